"""svmtool against itself: a first answer, one path at a time, many classes, an audit, and an older instruction set."""
import random
from collections.abc import Iterator
from dataclasses import replace

from .cases import Bench
from .install import PEERS, runtimes_python
from .measure import Process, in_turn
from .table import compared


def start(bench: Bench) -> Iterator[str]:
    """one prediction in a new process: rich against --version, and deep against Python with transformers"""
    rich, deep, picture = bench.scratch / "rich.model", bench.scratch / "deep.model", bench.images[0]
    for model in (rich, deep):
        bench.svmtool("train", bench.folder, "--features", model.stem, "-o", model).run()
    ours, bare = in_turn(30 * bench.runs, bench.svmtool("predict", rich, picture), bench.svmtool("--version"))
    yield compared("`predict` of one picture, `rich`", ours, "`svmtool --version`", bare)
    ours, theirs = in_turn(bench.runs, bench.svmtool("predict", deep, picture, "--no-cache"), Process(
        [runtimes_python(bench.options.runtimes), PEERS / "transformers_once.py",
         bench.svmtool("fetch").run().output.strip(), picture]))
    yield compared("the same, `deep`, uncached", ours, "Python with `transformers`, the network alone", theirs)


def stream(bench: Bench) -> Iterator[str]:
    """predict - with each path sent after the answer before it, against all paths at once; in processor time"""
    model = bench.scratch / "stream.model"
    for features, count in (("rgb", 1000), ("rich", 1000), ("deep", 200)):
        bench.svmtool("train", bench.folder, "--features", features, "-o", model).run()
        batch = Process([bench.options.svmtool, "predict", model, "-", "--format", "jsonl", "--no-cache"],
                        bench.listing("stream", bench.images[:count]), times_processor=True)
        ours, at_once = in_turn(bench.runs, replace(batch, converses=True), batch)
        yield compared(f"`predict -` with `{features}`, one path at a time; processor time", ours, "one batch", at_once)


def classes(bench: Bench) -> Iterator[str]:
    """cv on 3,000 rows of 64 random features around their class's centre, in 500 classes against 10"""
    draw = random.Random(0)
    for count in (500, 10):
        centres = [[draw.gauss(0, 1) for _ in range(64)] for _ in range(count)]
        rows = (" ".join(f"{j}:{draw.gauss(mean, 1):.5f}" for j, mean in enumerate(centres[i % count], 1))
                for i in range(3000))
        (bench.scratch / f"{count}.svm").write_text("".join(f"{i % count} {row}\n" for i, row in enumerate(rows)))
    many, few = in_turn(bench.runs, *(bench.svmtool("cv", bench.scratch / f"{count}.svm", "--kernel", "log")
                                      for count in (500, 10)))
    yield compared("`cv --kernel log`, 3,000 random rows in 500 classes", many, "in 10 classes", few)


def audit(bench: Bench) -> Iterator[str]:
    """audit of up to 20,000 pictures with rich, against eval on the same"""
    count = min(20_000, len(bench.images))
    data = bench.manifest("audited", [bench.images[i * len(bench.images) // count] for i in range(count)])
    model = bench.scratch / "audited.model"
    bench.svmtool("train", data, "--features", "rich", "-o", model).run()
    ours, evaluating = in_turn(bench.runs, bench.svmtool("audit", data, "--features", "rich"),
                               bench.svmtool("eval", model, data, "--include-seen"))
    yield compared(f"`audit --features rich`, {count:,} pictures", ours, "`eval`", evaluating)


def avx2(bench: Bench) -> Iterator[str]:
    """the network with AVX2 alone: int8 against float"""
    data = bench.manifest("some", bench.images[::max(1, len(bench.images) // 200)])
    bench.svmtool("fetch").run()
    int8, in_float = in_turn(bench.runs, *(
        Process(["env", "SVMTOOL_MAX_ISA=avx2", bench.options.svmtool, "extract", data, "--features", "network",
                 "--precision", precision, "--no-cache", "-o", bench.scratch / "avx2.features"])
        for precision in ("int8", "float")))
    yield compared("`extract --features network` with AVX2 alone", int8, "`--precision float`", in_float)
