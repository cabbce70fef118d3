"""The work of `svmtool train` for numbers and for several labels, in scikit-learn, on all cores.

sklearn_targets.py regression MATRIX.npy   prints the seconds of a 3-fold search over svmtool's RBF grid, on shared Gram
                                           matrices, with the final fit; and its least RMSE
sklearn_targets.py labels MATRIX.npy N     tunes a one-against-the-rest SVC for macro F1 on the first N rows, and prints
                                           its macro F1 on the others
sklearn_targets.py mosaics FOLDER COUNT    makes 2×2 mosaics of the pictures named on stdin, each used once
sklearn_targets.py contrasts               prints each picture named on stdin, with the deviation of its grey levels
"""
import csv
import json
import random
import sys
import time
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
import sklearn
from histograms import Array
from joblib import Parallel, delayed
from sklearn.metrics import f1_score
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.model_selection import KFold
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.svm import SVC, SVR

COSTS = [2.0**k for k in range(-4, 11, 2)]
EPSILON = 0.05


def read(matrix: str) -> tuple[Array, list[str]]:
    """The squared distances between the rows, and their labels."""
    with Path(matrix).with_suffix(".labels.csv").open() as file:
        labels = [row["label"] for row in csv.DictReader(file)]
    return euclidean_distances(np.load(matrix).astype(float), squared=True), labels


def gammas(squares: Array) -> list[float]:
    return [1 / (2 * float(np.median(squares[squares > 0])) * 2.0**k) for k in range(-4, 4)]


def folds(count: int) -> list[tuple[Array, Array]]:
    return list(KFold(3, shuffle=True, random_state=0).split(range(count)))


def squared_errors(squares: Array, y: Array, gamma: float, train: Array, test: Array) -> list[float]:
    inner, outer = (np.exp(-gamma * squares[np.ix_(rows, train)]) for rows in (train, test))
    with sklearn.config_context(assume_finite=True):
        machines = [SVR(kernel="precomputed", C=cost, epsilon=EPSILON).fit(inner, y[train]) for cost in COSTS]
        return [float(((machine.predict(outer) - y[test]) ** 2).sum()) for machine in machines]


def regression(matrix: str) -> None:
    start = time.perf_counter()
    squares, labels = read(matrix)
    targets = np.array(labels, dtype=float)
    y, grid = (targets - targets.mean()) / targets.std(), gammas(squares)
    search = (delayed(squared_errors)(squares, y, gamma, *fold) for gamma in grid for fold in folds(len(y)))
    surface = np.reshape(Parallel(n_jobs=-1, prefer="threads")(search), (len(grid), 3, -1)).sum(axis=1)
    row, column = divmod(int(surface.argmin()), len(COSTS))
    SVR(kernel="precomputed", C=COSTS[column], epsilon=EPSILON).fit(np.exp(-grid[row] * squares), y)
    print(json.dumps({"seconds": time.perf_counter() - start, "rmse": targets.std() * (surface.min() / len(y)) ** 0.5}))


def macro_f1(squares: Array, has: Array, point: tuple[float, float, str | None], train: Array, test: Array) -> float:
    gamma, cost, weights = point
    inner, outer = (np.exp(-gamma * squares[np.ix_(rows, train)]) for rows in (train, test))
    machines = OneVsRestClassifier(SVC(kernel="precomputed", C=cost, class_weight=weights)).fit(inner, has[train])
    return float(f1_score(has[test], machines.predict(outer), average="macro", zero_division=0))


def several_labels(matrix: str, first: str) -> None:
    squares, labels = read(matrix)
    has, count = MultiLabelBinarizer().fit_transform([cell.split(";") for cell in labels]), int(first)
    points = [(gamma, cost, weights) for gamma in gammas(squares[:count, :count]) for cost in COSTS
              for weights in (None, "balanced")]
    search = (delayed(macro_f1)(squares, has, point, *fold) for point in points for fold in folds(count))
    best = points[np.reshape(Parallel(n_jobs=-1, prefer="threads")(search), (-1, 3)).mean(axis=1).argmax()]
    print(macro_f1(squares, has, best, np.arange(count), np.arange(count, len(has))))


def mosaics(folder: str, count: str) -> None:
    """mosaics.csv gives each the classes of its four pictures."""
    paths = random.Random(0).sample(sys.stdin.read().splitlines(), 4 * int(count))
    with (Path(folder) / "mosaics.csv").open("w", newline="") as file:
        sheet = csv.writer(file)
        sheet.writerow(("path", "label"))
        for number in range(int(count)):
            four = paths[4 * number:4 * number + 4]
            a, b, c, d = (cv2.resize(cv2.imread(path), (64, 64), interpolation=cv2.INTER_AREA) for path in four)
            cv2.imwrite(f"{folder}/{number}.png", np.vstack([np.hstack([a, b]), np.hstack([c, d])]))
            sheet.writerow((f"{number}.png", ";".join(sorted({Path(path).parent.name for path in four}))))


def contrasts() -> None:
    sheet = csv.writer(sys.stdout)
    sheet.writerows((path, cv2.imread(path, cv2.IMREAD_GRAYSCALE).std()) for path in sys.stdin.read().splitlines())


if __name__ == "__main__":
    JOBS: dict[str, Callable[..., None]] = {
        "regression": regression, "labels": several_labels, "mosaics": mosaics, "contrasts": contrasts}
    JOBS[sys.argv[1]](*sys.argv[2:])
