#!/usr/bin/env python3
"""Times svmtool against its peers on a folder of class folders of JPEGs, and prints a Markdown table.

Peers that are missing are installed: scikit-learn, OpenCV and libjpeg-turbo with apt-get; for the case `large`,
scikit-learn-intelex from conda-forge with micromamba; and for `network`, `tuning` and `defects`, several gigabytes from
PyPI. Some cases take scikit-learn from PyPI too. Use an otherwise idle machine.
"""
import argparse
import os
import sys
import tempfile
from pathlib import Path

from benchmarking import cases
from benchmarking.install import CACHE
from benchmarking.labelling import labelling
from benchmarking.measure import BenchmarkError
from benchmarking.pixels import pixels
from benchmarking.scaling import audit, avx2, classes, start, stream
from benchmarking.serving import serve
from benchmarking.table import FOOTNOTE, HEADER
from benchmarking.tuning import tuning

CASES = cases.CASES | {case.__name__: case
                       for case in (labelling, start, stream, classes, audit, avx2, tuning, pixels, serve)}


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def parse_arguments() -> argparse.Namespace:
    listing = "cases:\n" + "\n".join(f"  {name:11}{case.__doc__}" for name, case in CASES.items())
    parser = argparse.ArgumentParser(description=__doc__, epilog=listing,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="one sub-folder of JPEGs for each class; but see the cases")
    parser.add_argument("cases", nargs="+", choices=CASES, metavar="case", help="see below")
    parser.add_argument("--svmtool", type=Path, default=Path(__file__).resolve().parents[1] / "build" / "svmtool",
                        help="the program to time (default: the one in build/)")
    parser.add_argument("--runs", type=positive, default=3, help="runs of each side (default: %(default)s)")
    parser.add_argument("--big-images", type=positive, default=60, help="for extract (default: %(default)s)")
    parser.add_argument("--predictions", type=positive, default=10_000, help="for predict (default: %(default)s)")
    parser.add_argument("--scene-side", type=positive, default=20_000, help="for maps (default: %(default)s)")
    parser.add_argument("--epochs", type=positive, default=5, help="for tuning (default: %(default)s)")
    parser.add_argument("--intelex", type=Path, default=CACHE / "intelex",
                        help="where to keep scikit-learn-intelex (default: %(default)s)")
    parser.add_argument("--runtimes", type=Path, default=CACHE / "runtimes",
                        help="where to keep the network's other runtimes (default: %(default)s)")
    parser.add_argument("--anomalib", type=Path, default=CACHE / "anomalib",
                        help="where to keep anomalib (default: %(default)s)")
    return parser.parse_args()


def main() -> None:
    options = parse_arguments()
    with tempfile.TemporaryDirectory() as scratch:
        bench = cases.Bench(options, Path(scratch))
        print(f"{bench.folder.name}: {len(os.sched_getaffinity(0))} cores, median of {options.runs}\n\n{HEADER}",
              flush=True)
        for name in options.cases:
            for row in CASES[name](bench):
                print(row, flush=True)
    print(f"\n{FOOTNOTE}")


if __name__ == "__main__":
    try:
        main()
    except (BenchmarkError, OSError) as error:
        sys.exit(f"error: {error}")
