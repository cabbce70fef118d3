"""What a run costs before its first answer, and how the cost follows the classes and the instruction set."""
from collections.abc import Iterator

from .cases import Bench
from .install import PEERS, runtimes_python
from .measure import BenchmarkError, Process, in_turn
from .table import compared
from .targets import sheet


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


def classes(bench: Bench) -> Iterator[str]:
    """cv on 500 classes of 6, cut from 3,000 of the pictures, against those pictures in their own classes"""
    if len(bench.images) < 3000:
        raise BenchmarkError(f"{bench.folder} must hold at least 3,000 pictures")
    chosen = [bench.images[i * len(bench.images) // 3000] for i in range(3000)]
    many = sheet(bench.scratch / "many.csv", [f"{path},part {i // 6}" for i, path in enumerate(chosen)])
    ours, few = in_turn(bench.runs, *(bench.svmtool("cv", data, "--kernel", "log")
                                      for data in (many, bench.manifest("few", chosen))))
    yield compared("`cv --kernel log`, 500 classes of 6", ours,
                   f"the same pictures in {len({path.parent for path in chosen})} classes", few)


def avx2(bench: Bench) -> Iterator[str]:
    """the network with AVX2 alone: int8 against float"""
    data = bench.manifest("some", bench.images[::max(1, len(bench.images) // 200)])
    bench.svmtool("fetch").run()
    int8, in_float = in_turn(bench.runs, *(
        Process(["env", "SVMTOOL_MAX_ISA=avx2", bench.options.svmtool, "extract", data, "--features", "network",
                 "--precision", precision, "--no-cache", "-o", bench.scratch / "avx2.features"])
        for precision in ("int8", "float")))
    yield compared("`extract --features network` with AVX2 alone", int8, "`--precision float`", in_float)
