"""intelex_fit.py MATRIX.npy LABELS.csv C GAMMA: prints the seconds that one fit of intelex's RBF SVC takes.

Importing and reading are left out of its time, though they are part of svmtool's.
"""
import csv
import sys
import time

import numpy as np
from sklearnex.svm import SVC


def main(matrix: str, labels: str, cost: str, gamma: str) -> None:
    features = np.load(matrix)
    with open(labels, newline="") as file:
        _, classes = np.unique([row["label"] for row in csv.DictReader(file)], return_inverse=True)
    start = time.perf_counter()
    SVC(C=float(cost), gamma=float(gamma)).fit(features, classes)
    print(time.perf_counter() - start)


if __name__ == "__main__":
    main(*sys.argv[1:])
