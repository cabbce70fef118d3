"""Long calls. Each runs on a thread of its own, without the GIL, while the caller's thread draws its progress and
listens for Ctrl-C, which Python delivers to the main thread alone."""
import inspect
import logging
import sys
import warnings
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import TypeVar

from sklearn.exceptions import ConvergenceWarning
from tqdm import tqdm

from . import _core
from ._errors import DataWarning

Result = TypeVar("Result")

_POLL_SECONDS = 0.1
_QUIET_SECONDS = 1  # A stage that is over sooner gets no bar, unless one was asked for.


def run(work: Callable[[_core.Monitor], Result], threads: int = 0, verbose: bool | None = None,
        warn_of_skipped: bool = True) -> Result:
    """The result of `work`. Its warnings are raised afterwards, and its notes go to the logger "svmtool"."""
    monitor = _core.Monitor(threads)
    try:
        with ThreadPoolExecutor(1, "svmtool") as pool:
            try:
                future = pool.submit(work, monitor)
                if verbose or (verbose is None and _is_watched()):
                    _draw_progress(future, monitor, delay=0 if verbose else _QUIET_SECONDS)
                while not future.done():
                    wait([future], _POLL_SECONDS)
                return future.result()
            finally:
                monitor.cancel()  # After Ctrl-C, leaving the pool then waits only for the step at hand.
    finally:
        for kind, message in monitor.take_messages():
            if kind == _core.Kind.Note:
                logging.getLogger("svmtool").info("%s", message)
            elif kind != _core.Kind.Skipped or warn_of_skipped:
                warn(message, ConvergenceWarning if kind == _core.Kind.NotConverged else DataWarning)


def warn(message: str, category: type[Warning] = DataWarning) -> None:
    warnings.warn(message, category, stacklevel=_depth_in_package())


def _is_watched() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


def _draw_progress(future: Future[Result], monitor: _core.Monitor, delay: float) -> None:
    """A bar for one stage after the other, until `future` is done."""
    while not wait([future], _POLL_SECONDS).done:
        if (position := monitor.position()) is None:
            continue
        stage, done, total, _ = position
        with tqdm(desc=stage, initial=done, total=total, unit="", leave=False, delay=delay, miniters=0) as bar:
            while not wait([future], _POLL_SECONDS).done and (position := monitor.position()) and position[0] == stage:
                _, done, bar.total, status = position
                bar.set_postfix_str(status, refresh=False)
                bar.update(done - bar.n)


def _depth_in_package() -> int:
    """The `stacklevel` at which a warning names the user's own line."""
    frame, depth = inspect.currentframe(), 0
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame, depth = frame.f_back, depth + 1
    return depth
