"""Prints the seconds and the validation error of a search and its final fit, on all cores.

python_fit.py MATRIX.npy svmtool   KernelSVC().fit, which tries 8 values of C with 8 of beta, in 3 folds
python_fit.py MATRIX.npy sklearn   GridSearchCV over SVC, with the same 8 of C and 8 RBF widths, in 3 folds
"""
import csv
import json
import sys
import time
from pathlib import Path

import numpy as np
import svmtool
from scipy.spatial.distance import pdist
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.svm import SVC


def main(matrix: str, side: str) -> None:
    X = np.load(matrix)
    with Path(matrix).with_suffix(".labels.csv").open() as file:
        y = [row["label"] for row in csv.DictReader(file)]
    median = np.median(pdist(X[:2000], "sqeuclidean"))
    grid = {"C": 2.0 ** np.arange(-4, 11, 2), "gamma": 1 / (2 * median * 2.0 ** np.arange(-4, 4))}
    start = time.perf_counter()
    if side == "svmtool":
        error = svmtool.KernelSVC().fit(X, y).validation_error_
    else:
        folds = StratifiedKFold(3, shuffle=True, random_state=0)
        error = 1 - GridSearchCV(SVC(), grid, cv=folds, n_jobs=-1).fit(X, y).best_score_
    print(json.dumps({"seconds": time.perf_counter() - start, "error": error}))


if __name__ == "__main__":
    main(*sys.argv[1:])
