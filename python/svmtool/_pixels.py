"""A class for every pixel, and counts of objects, from marks on a few pictures."""
import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._errors import UsageError
from ._fitted import ModelEstimator
from ._samples import Images, image_samples, is_path
from ._settings import FilePath, SeedSettings, checking, documented, path_text

Self = TypeVar("Self", bound="OnPixels")


class Point(NamedTuple):
    """An object, in the picture's own pixels. Its score is in units of the threshold, so at least 1."""

    x: int
    y: int
    label: str
    score: float


@dataclass(kw_only=True, eq=False, repr=False)
class OnPixels(SeedSettings, ModelEstimator):
    features: Literal["filters", "deep"] = "filters"
    network: FilePath | None = None

    def fit(self: Self, X: FilePath | Sequence[FilePath], y: FilePath) -> Self:
        """Learns from the files or folders of pictures `X`, and from `y`, which is whatever `--masks` takes."""
        paths, options = _paths(X), self._options(y)
        self._adopt(self._run(lambda monitor: _core.train_on_pixels(paths, options, monitor)))
        return self

    def evaluate(self, X: FilePath | Sequence[FilePath], y: FilePath) -> dict[str, Any]:
        """All that `svmtool eval --format json` says of the model on other marked pictures."""
        model, paths, options = self._fitted(), _paths(X), self._options(y)
        result: dict[str, Any] = json.loads(
            self._run(lambda monitor: _core.evaluate_pixels(model, paths, options, monitor)))
        return result

    @property
    def classes_(self) -> NDArray[np.str_]:
        return np.array(self._fitted().classes)

    def _reading(self) -> _core.FeatureOptions:
        options = _core.FeatureOptions()
        options.memory = _core.FeatureBudget(self._memory())
        with checking("features", self.features):
            options.sets = [_core.parse_feature_set(self.features)]
        if self.network is not None:
            options.network = path_text(self.network)
        return options

    def _options(self, masks: FilePath) -> _core.PixelOptions:
        if not is_path(masks):
            raise UsageError("`y` must be the path of the masks: save arrays as PNG files, named as their pictures are")
        loading = _core.LoadOptions()
        loading.features, loading.memory = self._reading(), _core.FeatureBudget(self._memory())
        return self._with_marks(loading, path_text(masks))

    def _with_marks(self, loading: _core.LoadOptions, masks: str) -> _core.PixelOptions:
        raise NotImplementedError


def _paths(X: Any) -> list[str]:
    paths = [X] if is_path(X) else list(X)
    if not all(map(is_path, paths)):
        raise UsageError("marked pictures must be files: give a folder, or a list of paths")
    return [path_text(path) for path in paths]


@documented
@dataclass(kw_only=True, eq=False, repr=False)
class Segmenter(OnPixels):
    """Gives every pixel a class, from masks or strokes, as `svmtool train --masks` does.

    `features` is "filters", or "deep" to add a pretrained `network`. `background` makes all that is 0 or not marked a
    class of that name. `ignore_label` lists values that mean no label. With `class_weight` "balanced", all classes are
    equally important, whatever their areas.
    """

    background: str | None = None
    ignore_label: Sequence[int | str] = ()
    class_weight: Literal["balanced"] | None = None

    def predict(self, X: Images) -> list[NDArray[np.int32]]:
        """For each picture, an array of its size with the masks' own values, which `info_["values"]` lists in the order
        of `classes_`. A pixel that is no-data gets -1."""
        model, options, samples = self._fitted(), self._reading(), image_samples(X)
        values = np.array([*self.info_["values"], -1], np.int32)
        return self._run(lambda monitor: [values[_core.segment(model, one, options, monitor)] for one in samples])

    def _with_marks(self, loading: _core.LoadOptions, masks: str) -> _core.PixelOptions:
        if self.class_weight not in (None, "balanced"):
            raise UsageError(f"`class_weight` must be None or 'balanced', not {self.class_weight!r}")
        with checking("ignore_label", self.ignore_label):
            ignored = [str(value) for value in np.ravel(self.ignore_label)]
        options = _core.PixelOptions(loading, self.class_weight is not None, self._seed())
        options.set_marks(masks, False, "" if self.background is None else str(self.background), ignored)
        return options


@documented
@dataclass(kw_only=True, eq=False, repr=False)
class ObjectCounter(OnPixels):
    """Finds and counts objects, from a dot on each, as `svmtool train --task count` does.

    `features` is "filters", or "deep" to add a pretrained `network`.
    """

    def _with_marks(self, loading: _core.LoadOptions, masks: str) -> _core.PixelOptions:
        options = _core.PixelOptions(loading, False, self._seed())
        options.set_marks(masks, True, "", [])
        return options

    def predict(self, X: Images) -> NDArray[np.int64]:
        """The number of objects in each picture."""
        return np.array([len(points) for points in self.locate(X)], np.int64)

    def locate(self, X: Images) -> list[list[Point]]:
        """The objects in each picture."""
        model, options, samples = self._fitted(), self._reading(), image_samples(X)
        answers = self._run(lambda monitor: _core.predict_images(model, samples, options, monitor))
        return [[Point(x, y, model.classes[label], score) for x, y, label, score in _core.found_objects(answer)]
                for answer in answers]
