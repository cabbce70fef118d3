"""make_big_jpegs.py FOLDER COUNT < PATHS: writes 12-megapixel JPEGs.

Each is a mosaic of the given images. One enlarged image would be smoother than a camera's, and quicker to decode.
"""
import random
import sys
from pathlib import Path

import cv2
import numpy as np

TILE = (400, 300)
TILES_A_SIDE = 10


def main(folder: str, count: str) -> None:
    paths = sys.stdin.read().splitlines()
    chooser = random.Random(0)
    Path(folder).mkdir(parents=True, exist_ok=True)
    for number in range(int(count)):
        rows = [np.hstack([cv2.resize(cv2.imread(path), TILE) for path in chooser.choices(paths, k=TILES_A_SIDE)])
                for _ in range(TILES_A_SIDE)]
        cv2.imwrite(f"{folder}/{number}.jpg", np.vstack(rows), [cv2.IMWRITE_JPEG_QUALITY, 90])


if __name__ == "__main__":
    main(*sys.argv[1:])
