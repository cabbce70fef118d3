"""The estimators that take pictures."""
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from numpy.typing import ArrayLike

from . import _core
from ._errors import UsageError
from ._features import extract_all
from ._fitted import ModelEstimator
from ._machines import Classes, Machine, Numbers
from ._samples import Images, image_samples, is_path
from ._settings import FeatureSettings, PictureSettings, checking, documented, path_text


class SeesPictures(PictureSettings, ModelEstimator):
    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        tags.input_tags.one_d_array = tags.input_tags.three_d_array = tags.input_tags.string = True
        return tags

    def _answers(self, samples: list[_core.Sample]) -> list[_core.Prediction]:
        model, options = self._fitted(), self._extracting()
        options.network = self._weights
        return self._run(lambda monitor: _core.predict_images(model, samples, options, monitor))


class OnImages(FeatureSettings, SeesPictures, Machine):
    def _training(self) -> _core.TrainingOptions:
        options = super()._training()
        options.feature_sets = self._feature_sets()
        options.tuning.resumable = bool(self.cache)
        with checking("network_side", self.network_side):
            options.tuning.side = self.network_side
        with checking("epochs", self.epochs):
            options.tuning.epochs = self.epochs
        with checking("flips", self.flips):
            options.tuning.flips = None if self.flips is None else _core.Flips[self.flips]
        return options

    def _features(self, X: Any, y: ArrayLike | None, groups: ArrayLike | None,
                  adjust: Callable[[_core.LoadOptions], None]) -> _core.Features:
        options = self._loading()
        # Unless told the task, the library refuses labels that look like lists or measurements.
        is_sheet = is_path(X) and not path_text(X).endswith(".features")
        options.targets = None if is_sheet and self._kind == _core.TargetKind.Class else self._kind
        adjust(options)
        if is_path(X):
            if y is not None or groups is not None:
                raise UsageError("a folder or a sheet has its own labels and groups; give `y` with a list of pictures")
            return self._run(lambda monitor: _core.load_features(path_text(X), options, monitor))
        if y is None and options.need_labels:
            raise UsageError("a list of pictures needs `y`, or in an audit `labelled=False`")
        return extract_all(image_samples(X, None if y is None else self._targets(y), groups), options, self)

    def _adopt(self, model: _core.Model, weights: str | None = None) -> None:
        if not model.space.of_images:
            raise UsageError("that is a table of features, and not pictures: use KernelSVC or KernelSVR")
        super()._adopt(model, weights)

    def _predictions(self, X: Images) -> list[_core.Prediction]:
        return self._answers(image_samples(X))


@documented
@dataclass(eq=False, repr=False)
class ImageClassifier(Classes, OnImages):
    """Classifies pictures, as `svmtool train` and `svmtool predict` do.

    `X` is a list of paths, PIL images, arrays or the bytes of files, or one array of them all. An array is height x
    width, or height x width x RGB or RGBA. `fit` also takes a folder of class folders or a label sheet, without `y`.
    After `fit` it has `classes_`, `best_params_`, the search's slightly hopeful `validation_error_`, and in `info_` all
    that `svmtool info` shows.
    """


@documented
@dataclass(eq=False, repr=False)
class ImageRegressor(Numbers, OnImages):
    """Estimates a number for each picture, such as a count. It takes what `ImageClassifier` takes."""
