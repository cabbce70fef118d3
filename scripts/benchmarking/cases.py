"""What is timed against what. Each case yields rows of the table."""
import argparse
import csv
import json
import re
import statistics
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import cycle, groupby, islice
from pathlib import Path
from typing import Any

from .install import PEERS, anomalib_python, decoder, intelex_python, rasterio_python, runtimes_python, sklearn_python
from .measure import BenchmarkError, Process, in_turn
from .table import alone, compared
from .targets import labels, regression

MAX_SIDE = 512  # Given to both sides, so that they decode at the same scale.


def natural_order(path: Path) -> list[str]:
    return [re.sub(r"\d+", lambda digits: digits[0].zfill(20), part) for part in path.parts]


class Bench:
    """The user's options and images, and a scratch folder."""

    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options = options
        self.scratch = scratch
        self.runs: int = options.runs
        self.folder: Path = options.folder.resolve()

    @cached_property
    def images(self) -> list[Path]:
        images = sorted(self.folder.glob("*/*.*"), key=natural_order)
        if not images or any(path.suffix.lower() not in (".jpg", ".jpeg") for path in images):
            raise BenchmarkError(f"{self.folder} must hold one sub-folder for each class, with only JPEGs in them")
        return images

    def svmtool(self, *words: object) -> Process:
        return Process([self.options.svmtool, *words])

    def ask(self, *words: object) -> Any:
        return json.loads(self.svmtool(*words, "--format", "json").run().output)

    def listing(self, name: str, images: Sequence[Path]) -> Path:
        path = self.scratch / f"{name}.txt"
        path.write_text("".join(f"{image}\n" for image in images))
        return path

    def manifest(self, name: str, images: Sequence[Path]) -> Path:
        path = self.scratch / f"{name}.csv"
        with path.open("w", newline="") as file:
            csv.writer(file).writerows([("path", "label"), *((image, image.parent.name) for image in images)])
        return path

    def decoding(self, listing: Path) -> Process:
        return Process([decoder(self.scratch), MAX_SIDE], stdin=listing)

    def tune_rbf(self, data: Path, model: Path) -> tuple[float, float]:
        """Trains `model`, and returns the C and the gamma that its search chose."""
        self.svmtool("train", data, "--kernel", "rbf", "-o", model).run()
        parameters = self.ask("info", model)["parameters"]
        return parameters["C"], 1 / (2 * parameters["sigma"] ** 2)


def cv(bench: Bench) -> Iterator[str]:
    """cv with either solver, against scikit-learn on shared Gram matrices"""
    fast, libsvm, peer = in_turn(bench.runs, bench.svmtool("cv", bench.folder),
                                 bench.svmtool("cv", bench.folder, "--solver", "libsvm"),
                                 Process([sklearn_python(), PEERS / "sklearn_cv.py", bench.folder]))
    yield compared(f"`cv`, {len(bench.images):,} images, four kernels", fast, "scikit-learn", peer)
    yield compared("`cv --solver libsvm`", libsvm, "scikit-learn", peer)


def extract_against_decoding(bench: Bench, folder: Path, images: Sequence[Path], noun: str) -> Iterator[str]:
    def extracting(data: Path, features: str) -> Process:
        return bench.svmtool("extract", data, "--features", features, "--max-side", MAX_SIDE, "--strict",
                             "-o", bench.scratch / "extracted.features")

    # Start-up is the time that the same command takes for one of the user's images.
    one_image = bench.manifest("one", bench.images[:1])
    whole = [extracting(folder, "rgb"), extracting(folder, "rich"), bench.decoding(bench.listing("all", images))]
    start_up = [extracting(one_image, "rgb"), extracting(one_image, "rich"),
                bench.decoding(bench.listing("one", bench.images[:1]))]
    times = in_turn(bench.runs, *whole, *start_up)
    rgb, rich, decoding = (total.less(start) for total, start in zip(times, times[len(whole):]))
    yield compared(f"`extract` of `rgb`, {len(images):,} {noun}, less start-up", rgb, "decoding alone", decoding)
    yield compared("the same, of `rich`", rich, "`rgb`", rgb)


def extract(bench: Bench) -> Iterator[str]:
    """extract against decoding alone, on the folder and on 12-megapixel JPEGs made from it"""
    yield from extract_against_decoding(bench, bench.folder, bench.images, "images")
    big = bench.scratch / "big"
    Process([sklearn_python(), PEERS / "make_big_jpegs.py", big / "mosaics", bench.options.big_images],
            stdin=bench.listing("all", bench.images)).run()
    yield from extract_against_decoding(bench, big, sorted(big.glob("*/*.jpg")), "12-megapixel JPEGs")


def predict(bench: Bench) -> Iterator[str]:
    """predict on repeated paths, against decoding alone and against OpenCV with scikit-learn"""
    model, peer_model = bench.scratch / "predict.model", bench.scratch / "predict.pickle"
    peer = [sklearn_python(), PEERS / "sklearn_predict.py"]
    Process([*peer, "train", peer_model, bench.folder, *bench.tune_rbf(bench.folder, model)]).run()
    count = bench.options.predictions
    paths = bench.listing("repeated", list(islice(cycle(bench.images), count)))
    ours, decoding, theirs = in_turn(
        bench.runs, Process([bench.options.svmtool, "predict", model, "-", "--format", "csv"], stdin=paths),
        bench.decoding(paths), Process([*peer, "predict", peer_model], stdin=paths))
    yield compared(f"`predict`, {count:,} images, `rgb`, RBF", ours, "decoding alone", decoding)
    yield compared("the same", ours, "OpenCV and scikit-learn", theirs)


def large(bench: Bench) -> Iterator[str]:
    """train with every 5th image of each class held out, against one fit of scikit-learn-intelex"""
    python = intelex_python(bench.options.intelex)
    classes = [list(images) for _, images in groupby(bench.images, key=lambda path: path.parent)]
    kept = [image for images in classes for number, image in enumerate(images, 1) if number % 5 != 0]
    training = bench.manifest("training", kept)
    held_out = bench.manifest("held-out", [image for images in classes for image in images[4::5]])
    features, matrix, model = (bench.scratch / name for name in ("rich.features", "rich.npy", "large.model"))

    def accuracy() -> str:
        """Of the model that was trained last."""
        return f"{100 * (1 - bench.ask('eval', model, held_out)['error']):.2f} % right"

    bench.svmtool("extract", training, "--features", "rich", "-o", features).run()
    bench.svmtool("extract", features, "-o", matrix).run()
    cost, gamma = bench.tune_rbf(features, model)
    rbf_accuracy = accuracy()
    fixed, peer, whole = in_turn(
        bench.runs, bench.svmtool("train", features, "--kernel", "rbf", "-C", cost, "--gamma", gamma, "-o", model),
        Process([python, PEERS / "intelex_fit.py", matrix, matrix.with_suffix(".labels.csv"), cost, gamma],
                times_itself=True),
        bench.svmtool("train", training, "--features", "rich", "-o", model))
    peer_name = "intelex's `SVC.fit` alone"
    yield compared(f"`train` from {len(kept):,} `rich` vectors, RBF, C = {cost:g}, γ = {gamma:.3g}: {rbf_accuracy}",
                   fixed, peer_name, peer)
    yield compared(f"`train --features rich` from JPEGs, with its search: {accuracy()}", whole, peer_name, peer)
    for flags in ("--features rich --memory 1G", "--features rgb --beta 0.5 -C 4 --memory 1G"):
        [bounded] = in_turn(bench.runs, bench.svmtool("train", training, *flags.split(), "-o", model))
        yield alone(f"`train {flags}`: {accuracy()}", bounded)


def network(bench: Bench) -> Iterator[str]:
    """extract with the network, against the network alone in other runtimes, and against the cache"""
    side = 168
    peers = Process([runtimes_python(bench.options.runtimes), PEERS / "network_runtimes.py", side])
    words = ["env", f"XDG_CACHE_HOME={bench.scratch}", bench.options.svmtool, "extract", bench.folder, "--features",
             "network", "--network", bench.svmtool("fetch").run().output.strip(), "--network-side", side,
             "-o", bench.scratch / "network.features"]
    Process(words).run()  # Fills the cache.
    rounds = [in_turn(1, Process([*words, "--no-cache"]), peers, Process(words)) for _ in range(bench.runs)]
    uncached, theirs, cached = (replace(own[0], seconds=statistics.median(run.seconds for run in own))
                                for own in zip(*rounds))
    rates = [json.loads(run.output.splitlines()[-1]) for _, run, _ in rounds]
    for name in rates[0]:
        seconds = len(bench.images) / statistics.median(rate[name] for rate in rates)
        yield compared(f"`extract --features network`, {len(bench.images):,} JPEGs, uncached", uncached,
                       f"{name}, the network alone", replace(theirs, seconds=seconds))
    yield compared("the same, cached", cached, "uncached", uncached)


def defects(bench: Bench) -> Iterator[str]:
    """train --good-only and predict against anomalib's PatchCore; the folder has train/good and test/CLASS"""
    good, test = bench.folder / "train" / "good", bench.folder / "test"
    if not good.is_dir() or not test.is_dir():
        raise BenchmarkError(f"{bench.folder} must hold train/good and test, as MVTec AD does")
    model = bench.scratch / "defects.model"
    # Each step of its coreset makes a huge temporary. Keeping freed memory makes that several times as fast.
    peer = Process(["env", "MALLOC_MMAP_MAX_=0", f"MALLOC_TRIM_THRESHOLD_={1 << 34}",
                    anomalib_python(bench.options.anomalib), PEERS / "patchcore.py", bench.folder])
    bench.svmtool("fetch").run()
    ours = [bench.svmtool("train", good, "--good-only", "-o", model), bench.svmtool("predict", model, test)]
    rounds = [in_turn(1, *ours, peer) for _ in range(bench.runs)]
    training, predicting, theirs = (replace(own[0], seconds=statistics.median(run.seconds for run in own))
                                    for own in zip(*rounds))
    reports = [json.loads(run.output.splitlines()[-1]) for _, _, run in rounds]
    train, predict, auroc = (statistics.median(report[key] for report in reports)
                             for key in ("train", "predict", "auroc"))
    name = f"PatchCore with `{reports[0]['backbone']}`, less start-up"
    about, result = bench.ask("info", model), bench.ask("eval", model, test)
    yield compared(f"`train --good-only`, {about['samples']:,} images: {model.stat().st_size / 1e6:.1f} MB", training,
                   name, replace(theirs, seconds=train))
    yield compared(f"`predict`, {result['samples']:,} images: AUROC {100 * result['auroc']:.2f} %", predicting,
                   f"the same: AUROC {100 * auroc:.2f} %", replace(theirs, seconds=predict))

    # The first eight of twelve layers make the patches, so two thirds of an extraction are their network pass.
    [extracting] = in_turn(bench.runs, bench.svmtool(
        "extract", good.parent, "--features", "network", "--network-side", about["network"]["side"], "--no-cache",
        "-o", bench.scratch / "defects.features"))
    yield compared("`train --good-only`", training, "its network pass: ⅔ of `extract` at that side",
                   replace(extracting, seconds=extracting.seconds * 2 / 3))


def maps(bench: Bench) -> Iterator[str]:
    """map against rasterio with SVC; the folder holds labels.tif, and its first other .tif is the scene"""
    labels, model, peer_model = bench.folder / "labels.tif", bench.scratch / "map.model", bench.scratch / "map.pickle"
    scene, grown = min(set(bench.folder.glob("*.tif")) - {labels}), bench.scratch / "scene.tif"
    peer = [rasterio_python(), PEERS / "rasterio_map.py"]
    bench.svmtool("train", scene, "--masks", labels, "--per-class", 1_000_000, "-o", model).run()
    vectors = Process([*peer, "train", peer_model, scene, labels]).run().output.strip()
    ours = bench.svmtool("map", model, grown, "--memory", "500M", "-o", bench.scratch / "ours.tif")

    side = bench.options.scene_side // 5
    Process([*peer, "grow", scene, side, grown]).run()
    small, theirs = in_turn(bench.runs, ours, Process([*peer, "map", peer_model, grown, bench.scratch / "peer.tif"]))
    yield compared(f"`map` of {side:,}² pixels, {bench.ask('info', model)['support_vectors']} support vectors", small,
                   f"rasterio and `SVC` on all cores, {vectors} support vectors", theirs)
    Process([*peer, "grow", scene, 5 * side, grown]).run()
    yield compared(f"`map --memory 500M` of {5 * side:,}² pixels", ours.run(), "25 times the row above",
                   replace(small, seconds=25 * small.seconds))


def python(bench: Bench) -> Iterator[str]:
    """KernelSVC's search against GridSearchCV over SVC; it needs what scripts/test.sh builds"""
    build, matrix = bench.options.svmtool.resolve().parent, bench.scratch / "rich.npy"
    site = bench.scratch / "site"
    Process(["cmake", "--install", build, "--component", "python", "--prefix", site]).run()
    bench.svmtool("extract", bench.folder, "--features", "rich", "-o", matrix).run()
    script = ["env", f"PYTHONPATH={site}", PEERS.parents[1] / "build-python" / "bin" / "python",
              PEERS / "python_fit.py", matrix]
    rounds = [in_turn(1, Process([*script, "svmtool"]), Process([*script, "sklearn"])) for _ in range(bench.runs)]
    ours, theirs = (replace(own[0], seconds=statistics.median(json.loads(run.output)["seconds"] for run in own))
                    for own in zip(*rounds))
    errors = [f"{100 * json.loads(run.output)['error']:.1f} % validation error" for run in (ours, theirs)]
    yield compared(f"`KernelSVC().fit` alone, {len(bench.images):,} `rich` vectors: {errors[0]}", ours,
                   f"`GridSearchCV` over `SVC`: {errors[1]}", theirs)


CASES: dict[str, Callable[[Bench], Iterator[str]]] = {
    case.__name__: case for case in (cv, extract, predict, large, network, defects, maps, regression, labels, python)}
