#!/usr/bin/env python3
"""Draws the sets of points in data/toy, for `svmtool boundary`. The same files come out every time."""
import math
import random
from collections.abc import Callable, Iterator
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[1] / "data" / "toy"

Point = tuple[str, float, float]
Shape = Callable[[], Iterator[Point]]


def along(count: int) -> list[float]:
    """Evenly spaced values from 0 to 1."""
    return [i / (count - 1) for i in range(count)]


def moons() -> Iterator[Point]:
    for t in along(60):
        yield "upper", math.cos(math.pi * t), math.sin(math.pi * t)
        yield "lower", 1 - math.cos(math.pi * t), 0.5 - math.sin(math.pi * t)


def spirals() -> Iterator[Point]:
    for t in along(60):
        radius, angle = 0.25 + 1.25 * t, 2.5 * math.pi * t
        yield "first", radius * math.cos(angle), radius * math.sin(angle)
        yield "second", -radius * math.cos(angle), -radius * math.sin(angle)


def rings() -> Iterator[Point]:
    for name, radius, count in ("inner", 0.25, 25), ("middle", 1.0, 45), ("outer", 1.75, 65):
        for i in range(count):
            yield name, radius * math.cos(math.tau * i / count), radius * math.sin(math.tau * i / count)


def wave() -> Iterator[Point]:
    """A lattice, parted by an empty band along a sine."""
    for x in along(9):
        for y in along(9):
            height = 2 * y - 1 - 0.45 * math.sin(math.tau * x)
            if abs(height) > 0.2:
                yield "above" if height > 0 else "below", 2 * x - 1, 2 * y - 1


def write(shape: Shape, noise: float) -> None:
    """Moves each point of `shape` by Gaussian noise."""
    rng = random.Random(shape.__name__)
    rows = [f"{label},{rng.gauss(x, noise):.3f},{rng.gauss(y, noise):.3f}\n" for label, x, y in shape()]
    (FOLDER / f"{shape.__name__}.csv").write_text("label,x,y\n" + "".join(rows))


def main() -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    write(moons, noise=0.22)
    write(spirals, noise=0.05)
    write(rings, noise=0.18)
    write(wave, noise=0.045)


if __name__ == "__main__":
    main()
