#!/usr/bin/env python3
"""Redraws docs/figures/scale-invariance.svg: the same points in two units, under kernels that do not adapt."""
import argparse
import csv
import subprocess
import tempfile
from pathlib import Path
from xml.etree import ElementTree

SOURCE = Path(__file__).resolve().parents[1]
POINTS = SOURCE / "data" / "toy" / "wave.csv"
FIGURE = SOURCE / "docs" / "figures" / "scale-invariance.svg"

FIXED_KERNELS = ["--kernel", "power,rbf", "--beta", "1", "--scale", "1", "--sigma", "0.6", "-C", "1e6"]
ROWS = {"The points as they are": 1, "The same points, multiplied by 20": 20}
HEADING_HEIGHT = 32


def boundary_picture(svmtool: Path, factor: float) -> str:
    with POINTS.open() as table, tempfile.TemporaryDirectory() as folder:
        rows = [f"{row['label']},{factor * float(row['x'])},{factor * float(row['y'])}\n"
                for row in csv.DictReader(table)]
        points, picture = Path(folder, "points.csv"), Path(folder, "picture.svg")
        points.write_text("label,x,y\n" + "".join(rows))
        subprocess.run([str(svmtool), "boundary", str(points), "-o", str(picture), *FIXED_KERNELS], check=True)
        return picture.read_text()


def stacked(pictures: dict[str, str]) -> str:
    """One below the other, each under its heading."""
    body, width, height = "", 0, 0
    for heading, picture in pictures.items():
        size = ElementTree.fromstring(picture).attrib
        body += f'<text x="62" y="{height + HEADING_HEIGHT - 6}" font-size="18" font-weight="bold">{heading}</text>\n'
        body += f'<g transform="translate(0 {height + HEADING_HEIGHT})">\n{picture}</g>\n'
        width, height = max(width, int(size["width"])), height + HEADING_HEIGHT + int(size["height"])
    return (f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" font-family="sans-serif">\n'
            f'<rect width="{width}" height="{height}" fill="#fff"/>\n{body}</svg>\n')


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("svmtool", type=Path, nargs="?", default=SOURCE / "build" / "svmtool", help="the program")
    svmtool = parser.parse_args().svmtool
    FIGURE.write_text(stacked({heading: boundary_picture(svmtool, factor) for heading, factor in ROWS.items()}))


if __name__ == "__main__":
    main()
