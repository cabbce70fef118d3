#!/usr/bin/env python3
"""Paints faint scratches and spots on drawn textures, as sets in the layout of MVTec AD, to develop against.

usage: paint_defects.py FOLDER
"""
import math
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy
from PIL import Image, ImageDraw

Plane = Any  # Grey levels from 0 to 255, as an array of floats.
Random = numpy.random.Generator


def blurred(plane: Plane, across: float, down: float) -> Plane:
    y, x = numpy.fft.fftfreq(plane.shape[0], 1)[:, None], numpy.fft.rfftfreq(plane.shape[1], 1)
    gaussian = numpy.exp(-2 * math.pi ** 2 * ((x * across) ** 2 + (y * down) ** 2))
    return numpy.fft.irfft2(numpy.fft.rfft2(plane) * gaussian, plane.shape)


def noise(rng: Random, shape: tuple[int, int], across: float, down: float) -> Plane:
    plane = blurred(rng.normal(size=shape), across, down)
    return plane / plane.std()


def weave(rng: Random) -> Plane:
    shape, angle = (640, 640), rng.normal(0, 0.04)
    y, x = numpy.indices(shape)
    warp, weft = (numpy.sin((along + 1.2 * noise(rng, shape, 14, 14)) / 2.2 + rng.uniform(0, 6))
                  for along in (x + angle * y, y - angle * x))
    return 120 + 28 * warp * weft + 9 * noise(rng, shape, 1.2, 1.2) + 4 * noise(rng, shape, 30, 30)


def strip(rng: Random) -> Plane:
    """Brushed metal, five times as long as it is wide, with a shadow along one edge."""
    shape = (240, 1200)
    plane = rng.normal(110, 8) + 9 * noise(rng, shape, 14, 0.9) + 5 * noise(rng, shape, 1, 1)
    plane[:rng.integers(10, 25)] *= 0.4
    return plane + 7 * noise(rng, shape, 60, 60)


def stone(rng: Random) -> Plane:
    return 120 + sum(7 * noise(rng, (512, 512), size, size) for size in (1, 2, 5, 12, 30))


def mark(rng: Random, kind: str, shape: tuple[int, int]) -> Image.Image:
    """The mask of a scratch or of a spot."""
    mask, side = Image.new("L", shape[::-1]), min(shape)
    points = [(rng.uniform(0.2, 0.8) * shape[1], rng.uniform(0.2, 0.8) * shape[0])]
    if kind == "spot":
        (x, y), radii = points[0], side * rng.uniform(0.01, 0.025, 2)
        ImageDraw.Draw(mask).ellipse((x - radii[0], y - radii[1], x + radii[0], y + radii[1]), 255)
        return mask
    for angle in rng.uniform(0, math.pi) + rng.normal(0, 0.25, 6).cumsum():
        points.append((points[-1][0] + side / 50 * math.cos(angle), points[-1][1] + side / 50 * math.sin(angle)))
    ImageDraw.Draw(mask).line(points, 255, 3)
    return mask


def paint(folder: Path, texture: Callable[[Random], Plane], good: int = 40, tests: int = 15,
          deep: bool = False) -> None:
    """`deep` pictures have 16 bits, of which they use a narrow band."""
    rng = numpy.random.default_rng(0)

    def save(name: str, picture: Image.Image) -> None:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        picture.save(folder / name, compress_level=1)

    def shoot(name: str, plane: Plane) -> None:
        levels = (plane + rng.normal(0, 1.5, plane.shape)).clip(0, 255)
        save(name, Image.fromarray((30000 + 4 * levels).astype("uint16") if deep else levels.astype("uint8")))

    for number in range(good):
        shoot(f"train/good/{number:03}.png", texture(rng))
    for number in range(2 * tests):
        shoot(f"test/good/{number:03}.png", texture(rng))
    for kind, softness in (("scratch", 1), ("spot", 2)):
        for number in range(tests):
            plane = texture(rng)
            mask = mark(rng, kind, plane.shape)
            change = blurred(numpy.asarray(mask) / 255, softness, softness) * rng.uniform(25, 45) * rng.choice((-1, 1))
            shoot(f"test/{kind}/{number:03}.png", plane + change)
            save(f"ground_truth/{kind}/{number:03}_mask.png", mask)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    for drawn in (weave, strip, stone):
        paint(Path(sys.argv[1]) / drawn.__name__, drawn, deep=drawn is strip)
