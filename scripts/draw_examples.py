#!/usr/bin/python3
"""Makes a new folder with the pictures that the how-tos use. It needs NumPy and Pillow.

usage: draw_examples.py FOLDER
"""
import json
import shutil
import sys
from pathlib import Path

import numpy
from paint_defects import Random, noise, paint, weave
from PIL import Image, ImageDraw

SAMPLE = Path(__file__).resolve().parents[1] / "data" / "sample"
COVERS = {"field": (168, 158, 96), "forest": (62, 108, 66), "town": (150, 140, 136), "water": (60, 98, 128)}


def copy_landscapes(folder: Path) -> None:
    """Most are in class folders, and the others are new. All lie in one heap too."""
    for number, path in enumerate(sorted(SAMPLE.glob("*/*.png"))):
        for place in (Path("photos", path.parent.name) if number % 5 else Path("new"), Path("heap")):
            (folder / place).mkdir(parents=True, exist_ok=True)
            shutil.copy(path, folder / place)


def draw_scene(folder: Path, rng: Random) -> None:
    """Land from above, and six small squares on each kind of cover."""
    shape = (600, 800)
    truth = numpy.argmax([noise(rng, shape, 35, 35) for _ in COVERS], axis=0)
    light = 1 + 0.06 * noise(rng, shape, 6, 6)[..., None]
    pixels = numpy.array(list(COVERS.values()))[truth] * light + rng.normal(0, 9, (*shape, 3))
    Image.fromarray(pixels.clip(0, 255).astype("uint8")).save(folder / "scene.tif")
    squares = []
    for value, name in enumerate(COVERS):
        inside = [(x, y) for y in range(0, shape[0], 40) for x in range(0, shape[1], 40)
                  if (truth[y:y + 10, x:x + 10] == value).all()]
        for x, y in rng.permutation(inside)[:6].tolist():
            ring = [(x, y), (x + 10, y), (x + 10, y + 10), (x, y + 10), (x, y)]
            squares.append({"type": "Feature", "properties": {"class": name},
                            "geometry": {"type": "Polygon", "coordinates": [ring]}})
    (folder / "marks.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": squares}))


def draw_dishes(folder: Path, rng: Random) -> None:
    """Colonies on agar, and a sheet with the counts of most dishes."""
    rows = ["path,count"]
    for name in (*(f"dishes/{i:03}.png" for i in range(120)), *(f"new-dishes/{i}.png" for i in range(5))):
        picture, count = Image.new("RGB", (128, 128), (150, 60, 50)), int(rng.integers(5, 80))
        for x, y, size in rng.uniform((0, 0, 3), (120, 120, 7), (count, 3)):
            ImageDraw.Draw(picture).ellipse((x, y, x + size, y + size), (236, 226, 196))
        (folder / name).parent.mkdir(exist_ok=True)
        picture.save(folder / name)
        rows += [f"{name},{count}"] if name.startswith("dishes") else []
    (folder / "counts.csv").write_text("\n".join(rows) + "\n")


def draw_slides(folder: Path, rng: Random) -> None:
    """Cells with a nucleus each. Most slides have a mask, and their nuclei are in a sheet."""
    rows = ["path,x,y"]
    for name in (*(f"slides/{i}.png" for i in range(4)), *(f"new-slides/{i}.png" for i in range(2))):
        mask = Image.new("L", (240, 180))
        places = rng.permutation([(x, y) for y in range(18, 170, 29) for x in range(18, 230, 29)])[:20]
        centres = (places + rng.integers(-4, 5, places.shape)).tolist()
        for value, least, most in ((128, 10, 15), (255, 4, 7)):
            for (x, y), (across, down) in zip(centres, rng.uniform(least, most, places.shape)):
                ImageDraw.Draw(mask).ellipse((x - across, y - down, x + across, y + down), value)
        colours = numpy.array([(232, 222, 226), (206, 172, 204), (122, 84, 156)])[numpy.asarray(mask) // 127]
        pixels = colours * (1 + 0.05 * noise(rng, (180, 240), 20, 20)[..., None]) + rng.normal(0, 14, colours.shape)
        (folder / name).parent.mkdir(exist_ok=True)
        Image.fromarray(pixels.clip(0, 255).astype("uint8")).save(folder / name)
        if name.startswith("slides"):
            (folder / "slide-masks").mkdir(exist_ok=True)
            mask.save(folder / "slide-masks" / Path(name).name)
            rows += [f"{name},{x},{y}" for x, y in centres]
    (folder / "nuclei.csv").write_text("\n".join(rows) + "\n")


def main() -> None:
    if len(sys.argv) != 2 or Path(sys.argv[1]).exists():
        sys.exit(__doc__)
    folder, rng = Path(sys.argv[1]), numpy.random.default_rng(0)
    copy_landscapes(folder)
    draw_scene(folder, rng)
    draw_dishes(folder, rng)
    draw_slides(folder, rng)
    paint(folder / "cloth", weave, good=20, tests=3)


if __name__ == "__main__":
    main()
