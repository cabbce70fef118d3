"""Reading the command line's model files."""
from . import _core
from ._defects import DefectDetector
from ._image_estimators import ImageClassifier, ImageRegressor
from ._matrix_estimators import KernelSVC, KernelSVR
from ._pixels import ObjectCounter, Segmenter
from ._settings import FilePath, path_text

Loaded = ImageClassifier | ImageRegressor | KernelSVC | KernelSVR | DefectDetector | Segmenter | ObjectCounter
_SEE_IMAGES: dict[str, type[Loaded]] = {"good parts": DefectDetector, "segmentation": Segmenter, "count": ObjectCounter}


def load(path: FilePath, *, network: FilePath | None = None) -> Loaded:
    """The fitted estimator for a file from `save` or from `svmtool train`.

    Classes are text, unless all spell whole numbers or truth values. `network` is the folder of the model's network,
    if that has moved.
    """
    name = path_text(path)
    open(name, "rb").close()  # For Python's usual FileNotFoundError or PermissionError.
    model = _core.Model.load(name)
    if model.task in _SEE_IMAGES:
        estimator = _SEE_IMAGES[model.task]()
    elif model.targets == _core.TargetKind.Number:
        estimator = ImageRegressor() if model.space.of_images else KernelSVR()
    else:
        estimator = ImageClassifier() if model.space.of_images else KernelSVC()
    estimator._restore(model, None if network is None else path_text(network))
    return estimator
