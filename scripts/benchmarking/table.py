"""The rows of the Markdown table."""
from .measure import Measurement

HEADER = ("| work | svmtool | peak memory | against | its time | its peak memory | ratio |\n"
          "|---|--:|--:|---|--:|--:|---|")
FOOTNOTE = ("Times are of whole processes, unless the row says otherwise. Peak memory is the resident size of the "
            "largest single\nprocess, so a peer's worker processes are not added up; it is never below that of this "
            "script, about 20 MB.")


def cells(measurement: Measurement) -> str:
    return f"{measurement.seconds:.3f} s | {measurement.peak_bytes / 1e6:,.0f} MB"


def ratio(ours: float, theirs: float) -> str:
    if min(ours, theirs) <= 0:
        return "too short to tell"
    return f"{theirs / ours:.2f}× as fast" if ours < theirs else f"{ours / theirs:.2f}× as long"


def compared(work: str, ours: Measurement, peer: str, theirs: Measurement) -> str:
    return f"| {work} | {cells(ours)} | {peer} | {cells(theirs)} | {ratio(ours.seconds, theirs.seconds)} |"


def alone(work: str, ours: Measurement) -> str:
    return f"| {work} | {cells(ours)} | | | | |"
