"""The estimators that take a row of numbers for each sample."""
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.utils.validation import validate_data

from . import _core
from ._errors import Error, UsageError
from ._machines import Classes, Machine, Numbers
from ._samples import Targets, make_samples
from ._settings import documented


def _table(matrix: Any, targets: Targets | None = None, groups: ArrayLike | None = None) -> _core.Features:
    samples = make_samples([""] * matrix.shape[0], targets, groups)
    if not sparse.issparse(matrix):
        return _core.dense_features(samples, np.require(matrix, requirements=["C", "ALIGNED"]))
    matrix = matrix.copy()
    matrix.check_format()
    matrix.sum_duplicates()
    return _core.sparse_features(samples, matrix.shape[1], matrix.indptr.astype(np.uint64),
                                 matrix.indices.astype(np.uint64), matrix.data)


class OnMatrices(Machine):
    n_features_in_: int

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.positive_only = self.kernel in ("chi2", "intersection")
        return tags

    def _matrix(self, X: Any, fitting: bool) -> Any:
        if np.ma.is_masked(X):
            raise Error("X has masked values: fill them in first")
        return validate_data(self, X, reset=fitting, accept_sparse="csr", dtype=np.float32,
                             ensure_min_samples=2 if fitting else 1,
                             ensure_non_negative=self.__sklearn_tags__().input_tags.positive_only)

    def _features(self, X: Any, y: ArrayLike | None, groups: ArrayLike | None,
                  adjust: Callable[[_core.LoadOptions], None]) -> _core.Features:
        if y is None:
            raise UsageError(f"{type(self).__name__} requires y to be passed, but the target y is None")
        data = _table(self._matrix(X, fitting=True), self._targets(y), groups)
        data.space.columns = list(getattr(self, "feature_names_in_", []))  # The command line matches columns by name.
        return data

    def _predictions(self, X: Any) -> list[_core.Prediction]:
        model = self._fitted()
        data = _table(self._matrix(X, fitting=False))
        data.space = model.space  # scikit-learn has compared the columns.
        return self._run(lambda monitor: _core.predict_rows(model, data, monitor))

    def _restore(self, model: _core.Model, weights: str | None) -> None:
        super()._restore(model, weights)
        self.n_features_in_ = model.space.dimensions
        if model.space.columns:
            self.feature_names_in_ = np.array(model.space.columns, dtype=object)


@documented
@dataclass(eq=False, repr=False)
class KernelSVC(Classes, OnMatrices):
    """A support vector classifier that searches its own parameters, and calibrates its probabilities.

    `X` is an array, a data frame or a sparse matrix, and is held in single precision. Each class needs two samples.
    After `fit` it has `classes_`, `best_params_`, the search's slightly hopeful `validation_error_`, and in `info_`
    all that `svmtool info` shows.
    """


@documented
@dataclass(eq=False, repr=False)
class KernelSVR(Numbers, OnMatrices):
    """Support vector regression that searches its own parameters, and gives intervals.

    `X` is an array, a data frame or a sparse matrix, and is held in single precision. After `fit` it has
    `best_params_`, the search's slightly hopeful RMSE as `validation_error_`, and in `info_` all that `svmtool info`
    shows.
    """
