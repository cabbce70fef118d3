"""The time and memory of whole processes."""
import os
import shlex
import statistics
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

# These would hold OpenBLAS, and so the peers, to something less than the processor can do.
HANDICAPS = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")


class BenchmarkError(Exception):
    pass


@dataclass(frozen=True)
class Measurement:
    seconds: float
    peak_bytes: int
    output: str

    def less(self, start_up: "Measurement") -> "Measurement":
        return replace(self, seconds=self.seconds - start_up.seconds)


@dataclass(frozen=True)
class Process:
    words: Sequence[object]
    stdin: Path = Path(os.devnull)
    times_itself: bool = False  # It prints the seconds that count, and nothing else.
    times_processor: bool = False  # The time of all cores counts, and not that of the clock.
    converses: bool = False  # It gets each line of `stdin` once it has answered the one before with a line.

    def run(self) -> Measurement:
        words = [str(word) for word in self.words]
        environment = {name: value for name, value in os.environ.items() if name not in HANDICAPS}
        with self.stdin.open() as stdin, tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
            start = time.perf_counter()
            child = subprocess.Popen(words, stdin=subprocess.PIPE if self.converses else stdin.fileno(),
                                     stdout=subprocess.PIPE if self.converses else stdout.fileno(), stderr=stderr,
                                     env=environment)
            if child.stdin and child.stdout:
                for line in stdin:
                    child.stdin.write(line.encode())
                    child.stdin.flush()
                    stdout.write(child.stdout.readline())
                child.stdin.close()
            _, status, usage = os.wait4(child.pid, 0)
            seconds = usage.ru_utime + usage.ru_stime if self.times_processor else time.perf_counter() - start
            child.returncode = os.waitstatus_to_exitcode(status)
            stdout.seek(0)
            stderr.seek(0)
            if child.returncode != 0:
                raise BenchmarkError(f"{shlex.join(words)} failed:\n{stderr.read().decode(errors='replace')}")
            output = stdout.read().decode(errors="replace")
        return Measurement(float(output) if self.times_itself else seconds, usage.ru_maxrss * 1024, output)


def in_turn(runs: int, *processes: Process) -> list[Measurement]:
    """The median time and the highest peak of each. They take turns, so that a slow spell falls on all alike."""
    rounds = [[process.run() for process in processes] for _ in range(runs)]
    return [Measurement(statistics.median(run.seconds for run in own), max(run.peak_bytes for run in own),
                        own[0].output) for own in zip(*rounds)]
