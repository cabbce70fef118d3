"""A random forest on OpenCV's filters, as ilastik has it: trains on FOLDER/train, and writes masks for FOLDER/test.

usage: forest_pixels.py FOLDER OUTPUT
It prints the seconds that it took after its start-up.
"""
import sys
import time
from pathlib import Path
from typing import Any

import cv2
import numpy
from sklearn.ensemble import RandomForestClassifier

SCALES = (0.7, 1.6, 3.5, 7, 14)
PIXELS = 40_000


def filters(path: Path) -> Any:
    """A row for each pixel: at each scale, each channel's value, slope and two curvatures. Grey has one channel."""
    image = cv2.imread(str(path), cv2.IMREAD_ANYCOLOR).astype("float32") / 255
    planes = []
    for channel in cv2.split(cv2.cvtColor(image, cv2.COLOR_BGR2Lab)) if image.ndim == 3 else [image]:
        for scale in SCALES:
            smooth = cv2.GaussianBlur(channel, (0, 0), scale)
            x, y, xx, yy, xy = (cv2.Sobel(smooth, -1, *order) for order in ((1, 0), (0, 1), (2, 0), (0, 2), (1, 1)))
            mean, gap = (xx + yy) / 2, cv2.magnitude((xx - yy) / 2, xy)
            planes += [smooth, cv2.magnitude(x, y), mean + gap, mean - gap]
    return numpy.stack(planes, axis=-1)


def main() -> None:
    start = time.perf_counter()
    folder, output = map(Path, sys.argv[1:])
    images = sorted((folder / "train" / "images").iterdir())
    rows = numpy.concatenate([numpy.concatenate(filters(path)) for path in images])
    labels = numpy.concatenate([cv2.imread(str(folder / "train" / "masks" / f"{path.stem}.png"), 0).ravel()
                                for path in images])
    drawn = numpy.random.default_rng(0).permutation(len(labels))[:PIXELS]
    forest = RandomForestClassifier(n_jobs=-1, random_state=0).fit(rows[drawn], labels[drawn])
    output.mkdir(exist_ok=True)
    for path in (folder / "test" / "images").iterdir():
        planes = filters(path)
        cv2.imwrite(str(output / f"{path.stem}.png"),
                    forest.predict(numpy.concatenate(planes)).reshape(planes.shape[:2]))
    print(time.perf_counter() - start)


if __name__ == "__main__":
    main()
