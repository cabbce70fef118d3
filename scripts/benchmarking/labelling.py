"""How soon the labelling page has its next suggestions."""
import csv
import json
import re
import statistics
import subprocess
import time
import urllib.request
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .cases import Bench
from .install import PEERS, blas_python
from .measure import BenchmarkError, Measurement, Process, in_turn
from .table import alone, compared

PICTURES = 20_000
LABELS = 500
ROUND = 20
# A small side gives as many features as the usual one, and their number is all that a round's time depends on.
FEATURES = ("--features", "deep", "--network-side", "28")


class Page:
    """Makes the calls that the page makes."""

    def __init__(self, address: str) -> None:
        self.address = address
        self.opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        self.slowest = 0.0  # Of the calls since this was reset.

    def call(self, name: str, **values: object) -> Any:
        start = time.perf_counter()
        request = urllib.request.Request(f"{self.address}api/{name}", json.dumps(values).encode(),
                                         {"Content-Type": "application/json"})
        with self.opener.open(request) as response:
            answer = json.load(response)
        self.slowest = max(self.slowest, time.perf_counter() - start)
        return answer

    def suggestions(self) -> Any:
        """From a model that has learned all the labels so far."""
        while (status := self.call("status"))["learning"] or status["measured"] < status["pictures"]:
            if status["failure"]:
                raise BenchmarkError(status["failure"]["cause"])
            time.sleep(0.05)
        return self.call("next", count=ROUND)


def labelling(bench: Bench) -> Iterator[str]:
    """the next suggestions among 20,000 pictures with 500 labels, against a round in scikit-learn"""
    folder, sheet = bench.scratch / "unlabelled", bench.scratch / "unlabelled.csv"
    folder.mkdir()
    for i in range(PICTURES):
        (folder / f"{i}.jpg").symlink_to(bench.images[i * len(bench.images) // PICTURES])
    features = bench.scratch / "unlabelled.npy"
    bench.svmtool("extract", folder, *FEATURES, "-o", features).run()

    words = [bench.options.svmtool, "label", folder, "--sheet", sheet, *FEATURES, "--no-browser", "--quiet"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as server:
        try:
            page = Page(server.stdout.readline().strip() if server.stdout else "")
            cards = page.suggestions()
            rounds = []
            for _ in range(LABELS // ROUND + bench.runs - 1):
                page.slowest, start = 0, time.perf_counter()
                page.call("label", labels=[{"id": card["id"], "label": (folder / card["name"]).readlink().parent.name}
                                           for card in cards])
                cards = page.suggestions()
                rounds.append((time.perf_counter() - start, page.slowest))
            peak = 1024 * int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())[0])
        finally:
            server.terminate()
    seconds, slowest = (statistics.median(own) for own in zip(*rounds[-bench.runs:]))
    with sheet.open() as file:
        size = f"{PICTURES:,} pictures, {len(list(csv.DictReader(file)))} labels"
    suggesting, theirs = in_turn(
        bench.runs, bench.svmtool("suggest", folder, "--sheet", sheet, *FEATURES),
        Process([blas_python(), PEERS / "sklearn_suggest.py", features, sheet], times_itself=True))
    yield compared(f"`label`, {size}: from {ROUND} new labels to suggestions that reflect them",
                   Measurement(seconds, peak, ""), "a round in scikit-learn, features in memory", theirs)
    yield alone("the same: the longest that the page waits for an answer", Measurement(slowest, peak, ""))
    yield alone(f"`suggest`, {size}, features cached", suggesting)
