"""The descriptor `rgb` in OpenCV, on all cores. It equals svmtool's on images no larger than --max-side."""
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import cv2
import numpy as np

Array = np.ndarray[Any, Any]


def histogram(path: Path) -> Array:
    counts = cv2.calcHist([cv2.imread(str(path))], [2, 1, 0], None, [4] * 3, [0, 256] * 3).ravel().astype(float)
    return np.asarray(counts / counts.sum())


def histograms(paths: Iterable[Path]) -> Array:
    with ThreadPoolExecutor() as pool:
        return np.array(list(pool.map(histogram, paths)))


def read_folder(folder: Path) -> tuple[Array, Array]:
    """The histograms and the labels."""
    paths = sorted(folder.glob("*/*.*"))
    return histograms(paths), np.array([path.parent.name for path in paths])
