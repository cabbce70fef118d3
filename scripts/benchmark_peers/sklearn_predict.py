"""An RBF machine on colour histograms, in OpenCV and scikit-learn.

  sklearn_predict.py train MODEL FOLDER C GAMMA
  sklearn_predict.py predict MODEL < PATHS
"""
import os
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from histograms import histograms, read_folder
from sklearn.svm import SVC


def train(model: str, folder: str, cost: str, gamma: str) -> None:
    svm = SVC(C=float(cost), gamma=float(gamma)).fit(*read_folder(Path(folder)))
    Path(model).write_bytes(pickle.dumps(svm))


def predict(model: str) -> None:
    svm = pickle.loads(Path(model).read_bytes())
    paths = [Path(line) for line in sys.stdin.read().splitlines()]
    # libsvm predicts on one thread, but without Python's lock, so each core can take a part.
    parts = np.array_split(histograms(paths), min(len(paths), len(os.sched_getaffinity(0))))
    with ThreadPoolExecutor() as pool:
        labels = np.concatenate(list(pool.map(svm.predict, parts)))
    sys.stdout.writelines(f"{path},{label}\n" for path, label in zip(paths, labels))


if __name__ == "__main__":
    if sys.argv[1] == "train":
        train(*sys.argv[2:])
    else:
        predict(*sys.argv[2:])
