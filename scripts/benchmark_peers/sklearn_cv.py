"""sklearn_cv.py FOLDER: the work of `svmtool cv`, in scikit-learn at its best.

Nested 3-fold cross-validation over the same grids. Each Gram matrix is computed once for all folds, classes and values
of C, and the search runs on all cores.
"""
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import sklearn
from histograms import Array, read_folder
from joblib import Parallel, delayed
from scipy.spatial.distance import pdist, squareform
from sklearn.model_selection import StratifiedKFold
from sklearn.svm import SVC

Parameters = dict[str, float]

COSTS = [2.0**k for k in range(-4, 11, 2)]
KERNELS: dict[str, Callable[[Array, Parameters], Any]] = {
    "rbf": lambda d, p: np.exp(-(d**2) / (2 * p["sigma"] ** 2)),
    "laplace": lambda d, p: np.exp(-d / p["sigma"]),
    "power": lambda d, p: -((d / p["scale"]) ** p["beta"]),
    "log": lambda d, p: -np.log1p((d / p["scale"]) ** p["beta"]),
}


def grid(kernel: str, median: float) -> list[Parameters]:
    if kernel == "rbf":
        return [{"sigma": median * 2 ** (k / 2)} for k in range(-4, 4)]
    if kernel == "laplace":
        return [{"sigma": median * 2.0**k} for k in range(-2, 6)]
    return [{"beta": k / 4, "scale": median} for k in range(1, 8 if kernel == "power" else 9)]


def folds(labels: Array) -> list[tuple[Array, Array]]:
    return list(StratifiedKFold(3, shuffle=True, random_state=0).split(labels, labels))


def error(gram: Array, labels: Array, train: Array, test: Array, cost: float) -> float:
    """Trains one class against the others on the rows `train`, and returns the error on the rows `test`."""
    classes = np.unique(labels[train])
    inner, outer = gram[np.ix_(train, train)], gram[np.ix_(test, train)]
    scores = []
    with sklearn.config_context(assume_finite=True):
        for name in classes:
            svm = SVC(kernel="precomputed", C=cost).fit(inner, labels[train] == name)
            scores.append(outer[:, svm.support_] @ svm.dual_coef_[0] + svm.intercept_[0])
    return float(np.mean(classes[np.argmax(scores, axis=0)] != labels[test]))


def validation_errors(distances: Array, labels: Array, kernel: str, parameters: Parameters) -> list[float]:
    gram = KERNELS[kernel](distances, parameters)
    splits = folds(labels)
    return [float(np.mean([error(gram, labels, train, test, cost) for train, test in splits])) for cost in COSTS]


def cross_validate(features: Array, labels: Array, kernel: str) -> Array:
    """The validation error and the test error of each outer fold."""
    distances = squareform(pdist(features))
    errors = []
    for train, test in folds(labels):
        inner = distances[np.ix_(train, train)]
        candidates = grid(kernel, float(np.median(inner[inner > 0])))
        search = (delayed(validation_errors)(inner, labels[train], kernel, p) for p in candidates)
        surface = np.array(Parallel(n_jobs=-1)(search))
        column, row = divmod(int(surface.T.argmin()), len(candidates))
        gram = KERNELS[kernel](distances, candidates[row])
        errors.append((surface.min(), error(gram, labels, train, test, COSTS[column])))
    return np.array(errors)


def main(folder: str) -> None:
    features, labels = read_folder(Path(folder))
    for kernel in KERNELS:
        validation, test = 100 * cross_validate(features, labels, kernel).mean(axis=0)
        print(f"{kernel:8} validation {validation:5.2f} %   test {test:5.2f} %")


if __name__ == "__main__":
    main(*sys.argv[1:])
