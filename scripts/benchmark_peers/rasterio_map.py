#!/usr/bin/env python3
"""Pixel maps with rasterio and scikit-learn's SVC, and large scenes to draw them of.

usage: rasterio_map.py train MODEL SCENE LABELS
       rasterio_map.py map MODEL SCENE MAP
       rasterio_map.py grow SCENE SIDE OUTPUT
"""
import os
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

LAYOUT: dict[str, Any] = {"driver": "GTiff", "tiled": True, "blockxsize": 256, "blockysize": 256, "BIGTIFF": "IF_SAFER"}


def train(model: str, scene: str, labels: str) -> None:
    values, classes = rasterio.open(scene).read(), rasterio.open(labels).read(1)
    pipeline = make_pipeline(StandardScaler(), SVC()).fit(values[:, classes > 0].T, classes[classes > 0])
    Path(model).write_bytes(pickle.dumps(pipeline))
    print(len(pipeline[-1].support_))


def draw(model: str, scene: str, output: str) -> None:
    """A block at a time, on all cores: SVC lets go of the interpreter's lock."""
    pipeline, cores = pickle.loads(Path(model).read_bytes()), len(os.sched_getaffinity(0))

    def classify(values: Any) -> Any:
        return pipeline.predict(values.reshape(len(values), -1).T).reshape(values.shape[1:]).astype(np.uint8)

    with rasterio.open(scene) as source, ThreadPoolExecutor(cores) as pool:
        profile = {**source.profile, **LAYOUT, "count": 1, "dtype": "uint8", "nodata": 0, "compress": "deflate"}
        windows = [window for _, window in source.block_windows()]
        with rasterio.open(output, "w", **profile, zlevel=1) as target:
            for first in range(0, len(windows), 8 * cores):
                batch = windows[first:first + 8 * cores]
                for window, classes in zip(batch, pool.map(classify, [source.read(window=own) for own in batch])):
                    target.write(classes, 1, window=window)


def grow(scene: str, side: str, output: str) -> None:
    """Repeats the scene, with a little noise, so that hardly two pixels are equal."""
    source, rng = rasterio.open(scene), np.random.default_rng(0)
    values = source.read()
    noise = rng.integers(0, 4, (len(values), 512, 512), dtype=np.uint8) * (values.std(axis=(1, 2)) > 20)[:, None, None]
    profile = {**source.profile, **LAYOUT, "width": int(side), "height": int(side)}
    with rasterio.open(output, "w", **profile) as target:
        for _, window in target.block_windows():
            rows, columns = (np.arange(*span) % size for span, size in zip(window.toranges(), source.shape))
            y, x = rng.integers(0, 256, 2)
            target.write(values[:, rows][:, :, columns] + noise[:, y:y + len(rows), x:x + len(columns)], window=window)


if __name__ == "__main__":
    command: Any = {"train": train, "map": draw, "grow": grow}[sys.argv[1]]
    command(*sys.argv[2:])
