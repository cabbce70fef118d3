#!/usr/bin/env python3
"""Draws the sample data set: small landscapes, one folder for each kind. The same seed gives the same pictures.

The hour of the day tints every scene, and each may have a patch of another kind in front of it. Colour alone therefore
confuses the classes, and texture tells most of them apart.
"""
import argparse
import math
import random
import struct
import zlib
from collections.abc import Callable
from pathlib import Path

Colour = tuple[float, ...]

WIDTH, HEIGHT = 120, 80
FINE = 2  # Scenes are drawn this many times larger, and averaged down to smooth their edges.
WHITE = (250, 250, 250)
HOURS = [  # The sky at the top, the sky at the horizon, and the tint of the land.
    ((84, 150, 226), (200, 228, 246), (1.0, 1.0, 1.0)),
    ((120, 164, 214), (250, 226, 190), (1.0, 0.95, 0.86)),
    ((104, 96, 168), (250, 176, 128), (0.94, 0.8, 0.78)),
    ((150, 164, 182), (218, 222, 226), (0.86, 0.9, 0.94)),
]


def mix(a: Colour, b: Colour, share: float) -> Colour:
    return tuple(x + (y - x) * share for x, y in zip(a, b))


class Scene:
    """A canvas under one light. Coordinates are in pixels of the finished picture, with y downwards."""

    def __init__(self, seed: str) -> None:
        self.random = random.Random(seed)
        self.zenith, self.haze, self.tint = self.random.choice(HOURS)
        self.rows = [[(0, 0, 0)] * (WIDTH * FINE) for _ in range(HEIGHT * FINE)]

    def between(self, low: float, high: float) -> float:
        return self.random.uniform(low, high)

    def lit(self, colour: Colour, distance: float = 0, spread: float = 12) -> Colour:
        """A variation of `colour` in this light, fading into the haze as `distance` goes from 0 to 1."""
        varied = tuple((value + self.between(-spread, spread)) * tint for value, tint in zip(colour, self.tint))
        return mix(varied, self.haze, 0.6 * distance)

    def fill(self, left: float, right: float, extent: Callable[[float], tuple[float, float]], colour: Colour) -> None:
        """Paints each column x from `left` to `right` between the two heights `extent(x)`."""
        red, green, blue = (min(255, max(0, round(value))) for value in colour)
        for column in range(max(0, round(left * FINE)), min(WIDTH * FINE, round(right * FINE))):
            top, bottom = extent((column + 0.5) / FINE)
            for row in self.rows[max(0, round(top * FINE)):max(0, round(bottom * FINE))]:
                row[column] = (red, green, blue)

    def box(self, x: float, y: float, width: float, height: float, colour: Colour) -> None:
        self.fill(x, x + width, lambda _: (y, y + height), colour)

    def oval(self, x: float, y: float, across: float, down: float, colour: Colour) -> None:
        def extent(at: float) -> tuple[float, float]:
            half = down * math.sqrt(max(0, 1 - ((at - x) / across) ** 2))
            return y - half, y + half

        self.fill(x - across, x + across, extent, colour)

    def cone(self, x: float, y: float, left: float, right: float, height: float, colour: Colour) -> None:
        """A triangle with its tip at (x, y), whose base reaches `left` and `right` of the tip."""
        self.fill(x - left, x + right,
                  lambda at: (y + height * ((x - at) / left if at < x else (at - x) / right), y + height), colour)

    def ground(self, y: float, swell: float, colour: Colour) -> None:
        """Paints everything below a wave about the height `y`."""
        length, phase = self.between(9, 22), self.between(0, math.tau)
        self.fill(0, WIDTH, lambda at: (y + swell * math.sin(at / length + phase), HEIGHT), colour)

    def png(self) -> bytes:
        def chunk(kind: bytes, body: bytes) -> bytes:
            return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

        lines = bytearray()
        for y in range(0, HEIGHT * FINE, FINE):
            lines.append(0)  # No filter.
            for block in zip(*(row[x::FINE] for row in self.rows[y:y + FINE] for x in range(FINE))):
                lines.extend(sum(channel) // FINE**2 for channel in zip(*block))
        header = struct.pack(">IIBBBBB", WIDTH, HEIGHT, 8, 2, 0, 0, 0)
        chunks = chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(lines, 9)) + chunk(b"IEND", b"")
        return b"\x89PNG\r\n\x1a\n" + chunks


def sky(scene: Scene) -> None:
    for y in range(HEIGHT):
        scene.box(0, y, WIDTH, 1, mix(scene.zenith, scene.haze, min(1, y / 48)))
    if scene.random.random() < 0.6:
        radius = scene.between(4, 7)
        scene.oval(scene.between(10, 110), scene.between(8, 26), radius, radius, (255, 242, 196))
    for _ in range(scene.random.randrange(4)):
        x, y = scene.between(0, WIDTH), scene.between(6, 24)
        for step in range(3):
            scene.oval(x + 6 * step, y - 2 * (step % 2), scene.between(6, 9), 2.8, mix(WHITE, scene.haze, 0.3))


# Each kind of land is drawn from the height `top` down to the picture's lower edge.
def coast(scene: Scene, top: float) -> None:
    for band in range(3):
        scene.ground(top + 8 * band, 0.4 * band, scene.lit((40, 120 + 18 * band, 172), 0.3 - 0.15 * band))
    for _ in range(scene.random.randrange(6, 36)):
        scene.oval(scene.between(0, WIDTH), scene.between(top + 2, HEIGHT), scene.between(2, 7), 0.5, scene.lit(WHITE))
    for _ in range(scene.random.randrange(3)):
        x, y = scene.between(8, 112), top + scene.between(1, 9)
        scene.cone(x, y - 10, 5, 2, 9, scene.lit(WHITE))
        scene.box(x - 5, y - 0.5, 9, 2, scene.lit((150, 60, 50)))
    scene.ground(top + scene.between(22, 36), 2.5, scene.lit((230, 204, 150)))


def desert(scene: Scene, top: float) -> None:
    for band in range(4):
        sand = (232 - 10 * band, 190 - 15 * band, 126 - 14 * band)
        scene.ground(top + 10 * band, scene.between(1.5, 5), scene.lit(sand, 0.3 - 0.1 * band))
    for _ in range(scene.random.randrange(4)):
        x, y, green = scene.between(5, 115), scene.between(top + 12, HEIGHT + 4), scene.lit((62, 116, 72))
        for left, up, width, height in ((0, 16, 3, 16), (-4, 13, 2, 6), (5, 14, 2, 5), (-4, 8, 5, 2), (2, 10, 5, 2)):
            scene.box(x + left, y - up, width, height, green)


def forest(scene: Scene, top: float) -> None:
    for band in range(3):
        y, distance = top + 15 * band, 0.6 - 0.3 * band
        scene.ground(y, 2, scene.lit((88, 142, 78), distance))
        for _ in range(scene.random.randrange(2, 13)):
            x, size, green = scene.between(0, WIDTH), scene.between(3, 5) + band, scene.lit((40, 98, 66), distance)
            scene.box(x - 0.7, y, 1.4, 6, scene.lit((92, 66, 48), distance))
            for tier in range(3):
                reach = size * (0.6 + 0.2 * tier)
                scene.cone(x, y + 3 - size * (3 - 0.8 * tier), reach, reach, 1.4 * size, green)


def meadow(scene: Scene, top: float) -> None:
    for band in range(3):
        scene.ground(top + 11 * band, scene.between(1, 4), scene.lit((112 - 12 * band, 164, 80), 0.4 - 0.2 * band))
    petals = [scene.lit(colour) for colour in scene.random.sample([WHITE, (226, 70, 62), (248, 212, 80)], 2)]
    for _ in range(scene.random.randrange(8, 70)):
        x, y = scene.between(0, WIDTH), scene.between(top + 6, HEIGHT)
        radius = 0.6 + (y - top) / 32
        scene.oval(x, y, radius, radius, scene.random.choice(petals))


def mountains(scene: Scene, top: float) -> None:
    for distance in (0.7, 0.4, 0.1):
        for _ in range(scene.random.randrange(1, 4)):
            x, height = scene.between(0, WIDTH), scene.between(22, 42)
            y, reach = top + 20 - 12 * distance - height, height * scene.between(0.8, 1.3)
            rock = scene.lit((116, 120, 142), distance, spread=6)
            scene.cone(x, y, 3 * reach, 3 * reach, 3 * height, rock)
            scene.cone(x, y, 0.01, 3 * reach, 3 * height, mix(rock, (40, 44, 70), 0.25))
            scene.cone(x, y, 0.25 * reach, 0.25 * reach, 0.25 * height, scene.lit(WHITE, spread=3))
    scene.ground(top + scene.between(18, 30), 2, scene.lit((92, 140, 84)))


def city(scene: Scene, top: float) -> None:
    for distance in (0.7, 0.1):
        for _ in range(scene.random.randrange(3, 9)):
            x, y = scene.random.randrange(-5, WIDTH), round(top - scene.between(-6, 12 + 16 * distance))
            columns, window = scene.random.randrange(2, 5), scene.lit((250, 226, 160), distance)
            wall = scene.random.choice([(104, 112, 138), (176, 132, 108), (196, 180, 156)])
            scene.box(x, y, 4 * columns + 2, HEIGHT, scene.lit(wall, distance))
            for floor in range(y + 3, HEIGHT, 5):
                for column in range(columns):
                    if scene.random.random() < 0.6:
                        scene.box(x + 2 + 4 * column, floor, 2, 2, window)
    scene.ground(top + scene.between(20, 30), 0, scene.lit((96, 104, 112)))


LANDS = [city, coast, desert, forest, meadow, mountains]


def draw(land: Callable[[Scene, float], None], seed: str) -> Scene:
    scene = Scene(seed)
    sky(scene)
    land(scene, scene.between(32, 48))
    if scene.random.random() < 0.5:
        scene.random.choice([coast, desert, forest, meadow])(scene, scene.between(56, 70))
    return scene


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to put the class folders")
    parser.add_argument("--count", type=int, default=30, help="pictures of each class (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=0, help="(default: %(default)s)")
    arguments = parser.parse_args()
    for land in LANDS:
        folder = arguments.folder / land.__name__
        folder.mkdir(parents=True, exist_ok=True)
        for number in range(1, arguments.count + 1):
            name = f"{land.__name__}-{number:02}"
            (folder / f"{name}.png").write_bytes(draw(land, f"{arguments.seed}/{name}").png())


if __name__ == "__main__":
    main()
