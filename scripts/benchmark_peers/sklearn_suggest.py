"""One round of margin sampling in scikit-learn. Prints its seconds, without loading the features.

  sklearn_suggest.py FEATURES.npy SHEET
"""
import csv
import sys
import time
from pathlib import Path

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.svm import SVC


def main(features: Path, sheet: Path) -> None:
    points = np.load(features)
    with features.with_suffix(".labels.csv").open() as listed, sheet.open() as labelled:
        row_of = {Path(row["path"]).name: i for i, row in enumerate(csv.DictReader(listed))}
        labels = {row_of[Path(row["path"]).name]: row["label"] for row in csv.DictReader(labelled)}
    rows = list(labels)

    start = time.perf_counter()
    distances = euclidean_distances(points, points[rows])  # One BLAS product: far faster than SVC's own kernels.
    kernel = -np.log1p(distances / np.median(distances[rows]))
    scores = np.sort(SVC(C=16, kernel="precomputed").fit(kernel[rows], list(labels.values())).decision_function(kernel))
    KMeans(20, n_init=1).fit(points[np.argsort(scores[:, -1] - scores[:, -2])[:100]])
    print(time.perf_counter() - start)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
