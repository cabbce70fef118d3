"""Drawn slides whose truth is known. Round cells of two kinds lie on a pale ground. Both have the same mean colour,
and differ in that one is smooth and the other grainy, so a pixel's own colour does not tell them apart."""
import numpy as np
from PIL import Image

VALUES = {"smooth": 100, "grainy": 200}
RADIUS = 9


def slide(seed, height=120, width=150):
    """The pixels, the mask, and a list of (x, y, kind)."""
    rng = np.random.default_rng(seed)
    places = [(x, y) for y in range(15, height - 12, 30) for x in range(15, width - 12, 30)]
    pixels = rng.normal((225, 220, 230), 4, (height, width, 3))
    mask, cells = np.zeros((height, width), np.uint8), []
    disc = np.hypot(*np.mgrid[-RADIUS:RADIUS + 1, -RADIUS:RADIUS + 1]) <= RADIUS
    for number, (x, y) in enumerate(rng.permutation(places)[:int(len(places) * rng.uniform(0.5, 0.8))].tolist()):
        x, y, kind = x + int(rng.integers(-3, 4)), y + int(rng.integers(-3, 4)), list(VALUES)[number % 2]
        around = np.s_[y - RADIUS:y + RADIUS + 1, x - RADIUS:x + RADIUS + 1]
        pixels[around][disc] = (120, 70, 150) + rng.normal(0, 30 if kind == "grainy" else 4, (disc.sum(), 1))
        mask[around][disc] = VALUES[kind]
        cells.append((x, y, kind))
    return pixels.clip(0, 255).astype(np.uint8), mask, cells


def write_slides(folder, count, seed=0, **size):
    """Writes images/, masks/, strokes/ and dots/, and returns each slide's cells. In strokes, the ground is 50."""
    found = []
    for i in range(count):
        pixels, mask, cells = slide(seed + i, **size)
        dots, strokes = np.zeros_like(mask), np.zeros_like(mask)
        for x, y, _ in cells:
            dots[y, x] = 255
        for x, y, _ in cells[:4]:
            across = np.s_[y:y + 2, max(0, x - 14):x + 15]
            strokes[across] = np.maximum(mask[across], 50)
        strokes[30:32] = 50
        for name, array in (("images", pixels), ("masks", mask), ("strokes", strokes), ("dots", dots)):
            (folder / name).mkdir(parents=True, exist_ok=True)
            Image.fromarray(array).save(folder / name / f"{i}.png")
        found.append(cells)
    return found
