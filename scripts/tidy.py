#!/usr/bin/env python3
"""Runs clang-tidy on each unit that has not passed it as it now stands.  usage: tidy.py BUILD_FOLDER

A unit is a source, or with SVMTOOL_UNITE those of a folder. A pass is remembered by a hash of all our files that it
includes, its flags, the checks and the tool's version. The hashes are kept under $XDG_CACHE_HOME/svmtool-tidy; without
them, everything is checked.
"""
import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PASSES = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "svmtool-tidy"


@functools.cache
def includes(file: Path) -> list[Path]:
    names = re.findall(r'#\s*include\s*(?:"|<(?=svmtool/))([^">]+)', file.read_text())
    folders = [file.parent, *(ROOT / top for top in ("include", "src", "apps", "tests"))]
    return [folder / name for name in names for folder in folders if (folder / name).is_file()]


def with_headers(source: Path) -> list[Path]:
    files = [source]
    for file in files:
        files.extend(header for header in dict.fromkeys(includes(file)) if header not in files)
    return files


def flags_of(command: str) -> list[str]:
    """Without the precompiled header, so that a missing include is found, and without the names of files."""
    command = re.sub(r"-Xclang -include(-pch)? -Xclang \S+| -o \S+ -c .*", "", command)
    command = command.replace("=nanobind-backend", "=nanobind_backend")  # clang-tidy would take it for a subtraction.
    # At its default of 225,000 steps a function, the path analyser takes longer than all other checks together.
    analyser = ["-Xclang", "-analyzer-config", "-Xclang", "max-nodes=10000"]
    return [*shlex.split(command)[1:], "-fno-caret-diagnostics", "-DHWY_COMPILE_ONLY_STATIC", *analyser]


def passes(source: Path, flags: list[str], tool: str) -> bool:
    facts = [tool, " ".join(flags), *(file.read_text() for file in with_headers(source))]
    stamp = PASSES / hashlib.sha256("\0".join(facts).replace(str(ROOT), "").encode()).hexdigest()
    if not stamp.exists():
        united = ["--checks=-bugprone-suspicious-include"] if "UnifiedSource" in source.name else []  # It includes .cpp
        result = subprocess.run(["clang-tidy", "--quiet", *united, source, "--", *flags], capture_output=True,
                                text=True)
        print(f"clang-tidy {source.name}\n{result.stdout}", end="", flush=True)
        if result.returncode != 0:
            print(result.stderr, file=sys.stderr)
            return False
        stamp.touch()
    return True


def main() -> None:
    build = Path(sys.argv[1]).resolve()
    units = {Path(unit["file"]): flags_of(unit["command"])
             for unit in json.loads((build / "compile_commands.json").read_text())
             if "UnifiedSource" in unit["file"] or not Path(unit["file"]).is_relative_to(build)}
    tool = subprocess.check_output(["clang-tidy", "--version"], text=True) + (ROOT / ".clang-tidy").read_text()
    PASSES.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        failed = list(pool.map(lambda source: passes(source, units[source], tool), sorted(units))).count(False)
    if failed or not units:
        sys.exit(f"clang-tidy: {failed} of {len(units)} units failed")


if __name__ == "__main__":
    main()
