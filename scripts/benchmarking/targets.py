"""The cases for numbers, and for several labels. Both make their targets from the folder's pictures."""
import json
import random
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING

from .install import PEERS, blas_python
from .measure import Process, in_turn
from .table import alone, compared

if TYPE_CHECKING:
    from .cases import Bench

PEER = PEERS / "sklearn_targets.py"


def sheet(path: Path, rows: list[str]) -> Path:
    path.write_text("".join(f"{row}\n" for row in ("path,label", *rows)))
    return path


def regression(bench: "Bench") -> Iterator[str]:
    """estimating each picture's contrast: the search against scikit-learn's, and 20,000 rows in 1 GB"""
    python, task = blas_python(), ("--task", "regression")
    rows = Process([python, PEER, "contrasts"], stdin=bench.listing("all", bench.images)).run().output.splitlines()
    random.Random(0).shuffle(rows)
    held_out = sheet(bench.scratch / "held-out.csv", rows[:len(rows) // 5])
    rows = rows[len(rows) // 5:]
    features, matrix, model = (bench.scratch / name for name in ("numbers.features", "numbers.npy", "numbers.model"))

    def extract(count: int) -> str:
        training = sheet(bench.scratch / "training.csv", rows[:count])
        bench.svmtool("extract", training, *task, "--features", "rich", "-o", features).run()
        return f"{len(rows[:count]):,} `rich` vectors"

    def scores() -> str:
        result = bench.ask("eval", model, held_out)
        return f"R² {result['r2']:.4f}, intervals cover {100 * result['coverage']:.1f} % of {result['samples']:,}"

    size = extract(1000)
    bench.svmtool("extract", features, "-o", matrix).run()
    rounds = [in_turn(1, bench.svmtool("train", features, "--kernel", "rbf", "-o", model),
                      Process([python, PEER, "regression", matrix])) for _ in range(bench.runs)]
    reports = [json.loads(theirs.output) for _, theirs in rounds]
    yield compared(f"`train`, {size}, RBF: validation RMSE {bench.ask('info', model)['validation_error']:.3g}, "
                   + scores(), replace(rounds[0][0], seconds=median(ours.seconds for ours, _ in rounds)),
                   f"scikit-learn, less start-up: {reports[0]['rmse']:.3g}",
                   replace(rounds[0][1], seconds=median(report["seconds"] for report in reports)))
    size = extract(20_000)
    [bounded] = in_turn(bench.runs, bench.svmtool("train", features, "--memory", "1G", "-o", model))
    yield alone(f"`train --memory 1G`, {size}: {scores()}", bounded)


def labels(bench: "Bench") -> Iterator[str]:
    """several labels, on 2×2 mosaics of the pictures, against scikit-learn's tuned SVC"""
    python, task = blas_python(), ("--task", "multi-label")
    count = min(3000, len(bench.images) // 4)
    Process([python, PEER, "mosaics", bench.scratch, count], stdin=bench.listing("all", bench.images)).run()
    mosaics, matrix, model = (bench.scratch / name for name in ("mosaics.csv", "mosaics.npy", "mosaics.model"))
    rows = mosaics.read_text().splitlines()[1:]
    training = sheet(bench.scratch / "training.csv", rows[:count // 3])
    bench.svmtool("extract", mosaics, *task, "--features", "rich", "-o", matrix).run()
    ours, theirs = in_turn(bench.runs, bench.svmtool("train", training, *task, "--features", "rich", "-o", model),
                           Process([python, PEER, "labels", matrix, count // 3]))
    result = bench.ask("eval", model, mosaics, "--unseen-only")
    yield compared(f"`train`, {count // 3:,} mosaics: macro F1 {100 * result['macro_f1']:.2f} % on "
                   f"{result['samples']:,}, calibration error {result['expected_calibration_error']:.3f}", ours,
                   f"scikit-learn: {100 * float(theirs.output):.2f} %", theirs)
