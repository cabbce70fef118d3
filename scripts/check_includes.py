#!/usr/bin/env python3
"""Checks that includes point one way: a layer of the library may use only the layers before it, and never apps/."""
import re
import sys
from pathlib import Path
from typing import Iterator

LIBRARY = Path(__file__).resolve().parents[1] / "src" / "svmtool"


def layers(library: Path) -> list[str]:
    match = re.search(r"set\(layers ([^)]*)\)", (library / "CMakeLists.txt").read_text())
    if match is None:
        sys.exit("the library's CMakeLists.txt has no list of layers")
    return match[1].split() + ["svmtool.hpp", "svmtool.cpp"]


def faults(library: Path) -> Iterator[str]:
    order = layers(library)
    for path in sorted(library.rglob("*.[ch]pp")):
        layer = path.relative_to(library).parts[0]
        allowed = [f"svmtool/{name}" for name in order[:order.index(layer) + 1]]
        for header in re.findall(r'#\s*include\s*(?:"|<(?=svmtool/))([^">]+)', path.read_text()):
            if "/".join(header.split("/")[:2]) not in allowed or ".." in header:
                yield f"{path}: {layer} may not include {header}"


def main() -> None:
    found = list(faults(Path(sys.argv[1]) if len(sys.argv) > 1 else LIBRARY))
    sys.exit("\n".join(found) or None)


if __name__ == "__main__":
    main()
