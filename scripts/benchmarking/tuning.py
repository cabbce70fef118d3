"""Tuning the network, against PyTorch."""
import json
from collections.abc import Iterator
from dataclasses import replace

from .cases import Bench
from .install import PEERS, pip_python
from .measure import BenchmarkError, Measurement, Process
from .table import compared

RESNET_EPOCHS = 10


def tuning(bench: Bench) -> Iterator[str]:
    """train --features tuned and eval, once, against PyTorch; the folder has train/CLASS and test/CLASS"""
    if not (bench.folder / "train").is_dir() or not (bench.folder / "test").is_dir():
        raise BenchmarkError(f"{bench.folder} must hold train and test")
    python = pip_python(bench.options.runtimes, "torch", "transformers", "timm", "pillow")
    model, epochs = bench.scratch / "tuned.model", bench.options.epochs
    bench.svmtool("fetch").run()

    def peer(method: str, own_epochs: int) -> tuple[Measurement, dict[str, float]]:
        """Its own time leaves out Python's start-up."""
        run = Process([python, PEERS / "torch_tuning.py", bench.folder, method, own_epochs]).run()
        report = json.loads(run.output.splitlines()[-1])
        return replace(run, seconds=report["seconds"]), report

    def tuned(*flags: object) -> tuple[Measurement, str]:
        training = bench.svmtool("train", bench.folder / "train", "--features", "tuned", *flags, "--no-cache",
                                 "-o", model).run()
        testing = bench.svmtool("eval", model, bench.folder / "test", "--no-cache", "--format", "json").run()
        return (replace(training, seconds=training.seconds + testing.seconds),
                f"{100 * json.loads(testing.output)['error']:.1f} % error")

    ours, error = tuned("--network-side", 112, "--flips", "none", "--epochs", epochs)
    theirs, report = peer("low-rank", epochs)
    yield compared(f"`train --features tuned` and `eval`, {epochs} epochs at side 112: {error}", ours,
                   f"the same method in PyTorch: {100 * report['error']:.1f} %", theirs)
    ours, error = tuned()
    theirs, report = peer("resnet50", 1)
    yield compared(f"the same with default settings: {error}", ours,
                   f"a ResNet-50 for {RESNET_EPOCHS} epochs, of which one was timed",
                   replace(theirs, seconds=theirs.seconds + (RESNET_EPOCHS - 1) * report["epoch"]))
