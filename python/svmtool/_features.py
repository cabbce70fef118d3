"""From pictures to feature vectors."""
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._running import run, warn
from ._samples import Images, image_samples, labels_of, require_all_read
from ._settings import FeatureSettings, FilePath, RunSettings, path_text


def extract_all(samples: list[_core.Sample], options: _core.LoadOptions, settings: RunSettings) -> _core.Features:
    images = _core.Dataset(samples)
    data = settings._run(lambda monitor: _core.extract_features(images, options, monitor), warn_of_skipped=False)
    require_all_read(data.skipped)
    return data


def extract_features(X: Images, features: str = "rgb", *, weighted: bool = False,
                     **settings: Any) -> NDArray[np.float32]:
    """A row of features for each picture of `X`, which are paths, PIL images or RGB arrays.

    `features` and `settings` are those of `ImageClassifier`. A row holds a block for each descriptor. With `weighted`
    the blocks are scaled to count alike, as training and `svmtool extract` scale them. Those weights are fitted to `X`,
    so extract all that is to be compared in one call.
    """
    chosen = FeatureSettings(features, **settings)
    options = chosen._loading()
    options.features.sets = [_core.frozen_set(asked) for asked in options.features.sets]
    data = extract_all(image_samples(X), options, chosen)
    if data.space.has_own_range and chosen.range is None:
        warn("black and white were fitted to the values in X, so another call may have another scale: "
             "give range=(low, high)")
    if not weighted:
        return data.vectors()
    with tempfile.TemporaryDirectory() as folder:
        file = str(Path(folder, "weighted.npy"))
        _core.save_features(data, file, _core.Monitor(0))  # Its one warning is what `weighted` asks for.
        return np.asarray(np.load(file), dtype=np.float32)


def list_images(data: FilePath, *, labelled: bool = True) -> tuple[list[str], NDArray[Any]]:
    """The paths and the labels of a folder of class folders, or of a label sheet.

    With `labelled=False` it lists a folder at every depth, and the labels are empty.
    """
    options = _core.LoadOptions()
    options.need_labels, options.targets = labelled, _core.TargetKind.Class  # So any labels come back as text.
    samples = run(lambda monitor: _core.read_dataset(path_text(data), options, monitor)).samples
    if any(sample.group for sample in samples):
        warn("these lists lack the sheet's groups: for honest folds, give its path to fit or cross_validate")
    return [sample.name for sample in samples], labels_of([str(sample.target or "") for sample in samples])


def fetch_network(name: str = _core.default_network) -> Path:
    """Downloads a network from huggingface.co, unless the Hugging Face cache has it, and returns its folder."""
    return Path(run(lambda monitor: _core.fetch_network(path_text(name), monitor)))
