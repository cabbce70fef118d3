"""Image classification with support vector machines, as scikit-learn estimators.

`ImageClassifier`, `ImageRegressor` and `DefectDetector` take pictures; `KernelSVC` and `KernelSVR` take matrices.
`Segmenter` and `ObjectCounter` learn from marks within pictures.
`cross_validate` gives an honest error, and `audit` finds duplicates and wrong labels. `load` and each estimator's
`save` use the model files of the `svmtool` command.
"""
from svmtool_command import share_certificates as _share_certificates

from . import _core
from ._assessment import Audit, CrossValidation, Suspect, audit, cross_validate
from ._defects import DefectDetector, Finding, Region
from ._errors import DataWarning, Error, UsageError
from ._features import extract_features, fetch_network, list_images
from ._image_estimators import ImageClassifier, ImageRegressor
from ._loading import load
from ._matrix_estimators import KernelSVC, KernelSVR
from ._pixels import ObjectCounter, Point, Segmenter

__version__ = _core.release
__all__ = ["Audit", "CrossValidation", "DataWarning", "DefectDetector", "Error", "Finding", "ImageClassifier",
           "ImageRegressor", "KernelSVC", "KernelSVR", "ObjectCounter", "Point", "Region", "Segmenter", "Suspect",
           "UsageError", "audit", "cross_validate", "extract_features", "fetch_network", "list_images", "load"]

# Tracebacks and pickles then use the public names, which stay when files move.
for _name in __all__:
    globals()[_name].__module__ = __name__
_share_certificates()
