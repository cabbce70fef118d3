#!/usr/bin/env python3
"""Checks that includes point one way, and that few files know the command line's flags or ask which task they have.

usage: check_includes.py [ROOT]
"""
import re
import sys
from pathlib import Path
from typing import Iterator

# The folders of src/, lowest first, each with the public headers that it implements.
LAYERS: dict[str, list[str]] = {
    "base": ["error.hpp", "matrix.hpp", "names.hpp", "observer.hpp", "resources.hpp", "vectors.hpp"],
    "platform": [],
    "graph": [],
    "io": ["output.hpp"],
    "image": ["image.hpp"],
    "geo": [],
    "data": ["dataset.hpp"],
    "video": [],
    "nn": ["network.hpp"],
    "features": ["extractor.hpp", "features.hpp"],
    "kernel": ["kernel.hpp"],
    "solvers": [],
    "related": [],
    "document": [],
    "learning": ["evaluation.hpp", "model.hpp", "prediction.hpp", "training.hpp"],
    "tuning": [],
    "pixels": ["pixels.hpp"],
    "tasks": ["good_parts.hpp", "heat_maps.hpp"],
    "model": [],
    "evaluation": ["cross_validation.hpp"],
    "mapping": ["mapping.hpp"],
    "painting": ["painting.hpp"],
    "audit": ["audit.hpp"],
    "inspect": ["inspect.hpp"],
    "report": ["report.hpp"],
    "watch": ["watch.hpp"],
    "labelling": ["labelling.hpp"],
    "svmtool.cpp": ["svmtool.hpp"],
}
# These know matrices, and no files, pictures or data sets.
MATHEMATICS = {"kernel", "solvers"}
APP_FOLDERS = {"cli", "commands", "manual", "platform", "server"}
# The operating system's headers, which in src/ only platform/ may include.
POSIX_HEADER = re.compile(r"#\s*include\s*<((?:sys/\w+|dirent|dlfcn|fcntl|fnmatch|glob|iconv|poll|spawn|unistd)\.h)>")
# Outside src/tasks, only these files ask which task a model has. All others go through Task, Head and their two bases.
MAY_ASK_TASK = {"apps/commands/data_options.cpp", "apps/commands/eval.cpp", "apps/commands/like.cpp",
                "src/mapping/draw_map.cpp", "src/painting/live_model.cpp", "src/svmtool.cpp"}
ASKS_TASK = re.compile(r"(?:\.|->)sees_(?:images|pixels)\b|task(?:\(\))?(?:\.|->)(?:name|targets) [!=]="
                       r"|(?:head_if<|dynamic_cast<const )(?!Kernel|Pixel)\w+Head\b")


def layer_of(header: str) -> str | None:
    """The layer of a name as it is included: "io/csv.hpp" or "svmtool/model.hpp"."""
    first, *rest = header.split("/")
    if first != "svmtool":
        return first if first in LAYERS else None
    return next((layer for layer, public in LAYERS.items() if rest[0] in public), None)


def may_include(path: str, header: str) -> bool:
    """`path` starts with include/, src/, apps/, python/ or examples/."""
    top, name = path.split("/", 1)
    public, used = header.startswith("svmtool/"), layer_of(header)
    if ".." in header:
        return False
    if top == "python":
        return used is not None if public else "/" not in header
    if top in ("apps", "examples"):
        return (public and used is not None) or (top == "apps" and header.split("/")[0] in APP_FOLDERS)
    own = layer_of(name)
    if own is None or used is None or (top == "include" and not public):
        return False
    if own in MATHEMATICS and used not in MATHEMATICS | {"base", "platform", "graph"}:
        return False
    return list(LAYERS).index(used) <= list(LAYERS).index(own)


def faults(root: Path) -> Iterator[str]:
    for top in ("include", "src", "apps", "python", "examples"):
        for file in sorted((root / top).rglob("*.[ch]pp")):
            path, text = file.relative_to(root).as_posix(), file.read_text()
            for header in re.findall(r'#\s*include\s*(?:"|<(?=svmtool/))([^">]+)', text):
                if not may_include(path, header):
                    yield f"{path} may not include {header}"
            if top in ("include", "src") and not path.startswith("src/platform/"):
                for header in POSIX_HEADER.findall(text):
                    yield f"{path} may not include {header}"
            if top in ("include", "src") and not path.startswith(("src/report/", "src/tasks/")):
                for flag in re.findall(r'"(?:[^"\n]* )?(--[a-z{][\w{}-]*)', text):
                    yield f"{path} names the flag {flag}"
            if path not in MAY_ASK_TASK and not path.startswith("src/tasks/") and ASKS_TASK.search(text):
                yield f"{path} asks which task it has"


def main() -> None:
    root = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parents[1]
    sys.exit("\n".join(faults(root)) or None)


if __name__ == "__main__":
    main()
