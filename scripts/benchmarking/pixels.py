"""A class for every pixel, against a random forest."""
import json
from collections.abc import Iterator
from dataclasses import replace

from .cases import Bench
from .install import PEERS, blas_python
from .measure import BenchmarkError, Process, in_turn
from .table import compared


def pixels(bench: Bench) -> Iterator[str]:
    """train --masks and map, against a random forest; the folder has train and test, each with images and masks"""
    train, test = bench.folder / "train", bench.folder / "test"
    if not (train / "masks").is_dir() or not (test / "masks").is_dir():
        raise BenchmarkError(f"{bench.folder} must hold train and test, each with images and masks")
    model = bench.scratch / "pixels.model"
    forest = Process([blas_python(), PEERS / "forest_pixels.py", bench.folder, bench.scratch / "forest"],
                     times_itself=True)
    bench.svmtool("fetch").run()
    ours = [process for name in ("filters", "deep") for process in (
        bench.svmtool("train", train / "images", "--masks", train / "masks", "--background", "rest", "--features", name,
                      "-o", model.with_stem(name)),
        bench.svmtool("map", model.with_stem(name), test / "images", "--label-images", "-o", bench.scratch / name))]
    theirs, *runs = in_turn(bench.options.runs, forest, *ours)
    for name, training, mapping in zip(("filters", "deep"), runs[::2], runs[1::2]):
        report = json.loads(bench.svmtool("eval", model.with_stem(name), test / "images", "--masks", test / "masks",
                                          "--format", "json").run().output)
        yield compared(f"`train --masks` and `map` with `{name}`: mean IoU {100 * report['mean_iou']:.1f} %",
                       replace(training, seconds=training.seconds + mapping.seconds),
                       "scikit-learn's forest on OpenCV's filters", theirs)
