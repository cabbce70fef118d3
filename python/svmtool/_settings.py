"""The estimators' parameters, in groups, and how each group becomes the library's options.

The groups are dataclasses, so an estimator that inherits some gets the `__init__` that scikit-learn asks for: one that
names each parameter, and only stores it. They are checked when they are used.
"""
import inspect
import numbers
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal, TypeAlias, TypeVar

import numpy as np
from sklearn.utils import check_random_state

from . import _core
from ._errors import UsageError
from ._running import Result, run

FilePath: TypeAlias = str | os.PathLike[str]
Grid: TypeAlias = float | Sequence[float] | None
Estimator = TypeVar("Estimator", bound=type)


def path_text(path: FilePath | bytes) -> str:
    text = os.fsdecode(path)
    if "\0" in text:
        raise UsageError(f"{text[:40]!r} is no path: it has a null character")
    return text


@contextmanager
def checking(name: str, value: object) -> Iterator[None]:
    """Names the parameter whose value cannot be converted."""
    try:
        yield
    except UsageError:
        raise
    except (TypeError, ValueError, KeyError, OverflowError):
        raise UsageError(f"`{name}` cannot be {value!r}") from None


def documented(estimator: Estimator) -> Estimator:
    """Adds the parameters of each group that `estimator` inherits to its docstring."""
    groups = [inspect.getdoc(base) or "" for base in estimator.__mro__ if base.__module__ == __name__]
    estimator.__doc__ = "\n".join([inspect.getdoc(estimator) or "", "", "Parameters", "----------", *groups])
    return estimator


@dataclass(kw_only=True, eq=False, repr=False)
class RunSettings:
    """
    n_jobs : int, optional
        Threads. By default, and with -1, one for each core. Results do not depend on it.
    memory : int, optional
        The budget in bytes. By default, half of the machine's or the container's.
    verbose : bool, optional
        Whether to draw progress bars. By default, in a terminal or a notebook, for what takes over a second.
    """

    n_jobs: int | None = None
    memory: int | None = None
    verbose: bool | None = None

    def _run(self, work: Callable[[_core.Monitor], Result], warn_of_skipped: bool = True) -> Result:
        if self.n_jobs not in (None, -1, *range(1, 1025)):
            raise UsageError(f"`n_jobs` must be None, -1, or from 1 to 1024, not {self.n_jobs!r}")
        return run(work, max(0, int(self.n_jobs or 0)), self.verbose, warn_of_skipped)

    def _memory(self) -> int:
        with checking("memory", self.memory):
            memory = _core.default_memory_budget() if self.memory is None else int(self.memory)
        if not 0 < memory < 2**63:
            raise UsageError(f"`memory` must be a number of bytes, not {self.memory!r}")
        return memory


@dataclass(kw_only=True, eq=False, repr=False)
class SeedSettings(RunSettings):
    """
    random_state : int, RandomState or None, default=0
        Decides the folds, and whatever else is drawn. An int is the command line's seed.
    """

    random_state: int | np.random.RandomState | None = 0

    def _seed(self) -> int:
        with checking("random_state", self.random_state):
            if isinstance(self.random_state, numbers.Integral) and 0 <= int(self.random_state) < 2**64:
                return int(self.random_state)
            return int(check_random_state(self.random_state).randint(2**31))


@dataclass(kw_only=True, eq=False, repr=False)
class SearchSettings(SeedSettings):
    """
    kernel : str or list of str, default="log"
        "log", "power", "rbf", "laplace", "linear", "poly", "sigmoid", "chi2" or "intersection". Of several, or "all",
        the best is kept.
    split : "auto", "shuffled" or "ordered", default="auto"
        How folds are made. "auto" cuts runs in name order if neighbouring pictures are alike, and else shuffles.
    C, beta, sigma, scale, gamma, degree, coef0 : float or list of float, optional
        A number fixes the parameter, and a list is its grid. One that is left out is searched, on a grid that suits
        the data.
    standardize : bool, optional
        Give each column the mean 0 and the deviation 1, as columns in different units need. By default, that is done
        where the search shows that it helps.
    """

    kernel: str | Sequence[str] = "log"
    split: Literal["auto", "shuffled", "ordered"] = "auto"
    C: Grid = None
    beta: Grid = None
    sigma: Grid = None
    scale: Grid = None
    gamma: Grid = None
    degree: Grid = None
    coef0: Grid = None
    standardize: bool | None = None

    def _training(self) -> _core.TrainingOptions:
        options = _core.TrainingOptions()
        options.seed, options.memory = self._seed(), self._memory()
        if self.standardize is not None:
            options.standardize = bool(self.standardize)
        with checking("split", self.split):
            options.split = _core.Split[self.split]
        with checking("kernel", self.kernel):
            options.grid.choose(self.kernel if isinstance(self.kernel, str) else ",".join(self.kernel))
        for name in ("C", "beta", "sigma", "scale", "gamma", "degree", "coef0"):
            if (given := getattr(self, name)) is None:
                continue
            with checking(name, given):
                values = np.asarray(given, dtype=float).ravel().tolist()
            if name == "C":
                options.grid.costs = values
            else:
                options.grid.give(name, values)
        return options


@dataclass(kw_only=True, eq=False, repr=False)
class ClassSettings(SearchSettings):
    """
    class_weight : "balanced", optional
        Treat all classes as equally important, whatever their sizes.
    """

    class_weight: Literal["balanced"] | None = None

    def _training(self) -> _core.TrainingOptions:
        if self.class_weight not in (None, "balanced"):
            raise UsageError(f"`class_weight` must be None or 'balanced', not {self.class_weight!r}")
        options = super()._training()
        options.balanced = self.class_weight is not None
        return options


@dataclass(kw_only=True, eq=False, repr=False)
class NumberSettings(SearchSettings):
    """
    epsilon : float, optional
        A training error of up to this many standard deviations of `y` costs nothing. By default 0.05.
    """

    epsilon: float | None = None

    def _training(self) -> _core.TrainingOptions:
        options = super()._training()
        with checking("epsilon", self.epsilon):
            options.epsilon = self.epsilon
        return options


@dataclass(kw_only=True, eq=False, repr=False)
class PictureSettings(RunSettings):
    """
    max_side : int, optional
        A picture with a longer side is reduced to this. By default 512.
    range : (float, float), optional
        The values that are black and white in pictures that are not uint8. By default it is fitted to them all.
    network : str or path, optional
        A DINOv2 on huggingface.co, or its folder. By default "facebook/dinov2-small".
    network_side : int, optional
        The side in pixels at which the network sees a picture.
    precision : "int8" or "float", optional
        Of the network's products. By default "int8".
    independent : bool, default=False
        The pictures are separate shots, however alike they look. Only groups and identical ones then share a fold.
    cache : bool, default=True
        Keep the network's features of image files, and the state of tuning, under $XDG_CACHE_HOME/svmtool.
    """

    max_side: int | None = None
    range: tuple[float, float] | None = None
    network: FilePath | None = None
    network_side: int | None = None
    precision: Literal["int8", "float"] | None = None
    independent: bool = False
    cache: bool = True

    def _extracting(self) -> _core.FeatureOptions:
        """The choices that change no feature's value, and so apply to a fitted model too."""
        options = _core.FeatureOptions()
        options.memory = _core.FeatureBudget(self._memory())
        if not self.cache:
            options.cache_bytes = 0
        return options

    def _loading(self) -> _core.LoadOptions:
        options = _core.LoadOptions()
        options.features, options.memory = self._extracting(), _core.FeatureBudget(self._memory())
        options.independent = bool(self.independent)
        conversions: dict[str, Callable[..., object]] = {
            "max_side": lambda side: side,
            "range": lambda ends: _core.IntensityRange(*ends),
            "network": path_text,
            "network_side": lambda side: side,
            "precision": lambda name: _core.Precision[name]}
        for name, convert in conversions.items():
            if (value := getattr(self, name)) is not None:
                with checking(name, value):
                    setattr(options.features, name, convert(value))
        return options


@dataclass(eq=False, repr=False)
class FeatureSettings(PictureSettings):
    """
    features : str or list of str, default="rgb"
        What is measured: "auto" (the most accurate; it downloads a network once), "deep", "tuned", "rich", or
        descriptors joined by "+". Of several, the best is kept, but only `cross_validate` compares "auto" or "tuned"
        with others. None takes what a feature file holds.
    bins : int, optional
        Levels for each channel of "rgb". By default 4.
    epochs : int, optional
        For "auto" and "tuned": how often the network is shown each picture. By default it follows from their number.
    flips : "none", "mirror" or "all", optional
        For "auto" and "tuned": the flips that keep a picture's label. By default, those under which every class looks
        the same.
    """

    features: str | Sequence[str] | None = "rgb"
    bins: int | None = None
    epochs: int | None = field(default=None, kw_only=True)
    flips: Literal["none", "mirror", "all"] | None = field(default=None, kw_only=True)

    def _feature_sets(self) -> list[_core.FeatureSet]:
        if self.features is None:
            return []
        with checking("features", self.features):
            names = self.features.split(",") if isinstance(self.features, str) else self.features
            return [_core.parse_feature_set(name) for name in dict.fromkeys(names)]

    def _loading(self) -> _core.LoadOptions:
        options = super()._loading()
        options.features.sets = self._feature_sets()
        with checking("bins", self.bins):
            options.features.bins = self.bins
        return options
