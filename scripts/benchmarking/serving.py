"""A model behind the server."""
import os
import re
import socket
import subprocess
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path

from .cases import Bench
from .install import CACHE, PEERS, pip_python
from .measure import BenchmarkError, Measurement, Process
from .table import alone, compared

CLIENTS = 8


def request_for(body: bytes) -> bytes:
    return b"POST /predict HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nContent-Length: %d\r\n\r\n%s" % (
        len(body), body)


def status_of(port: int, request: bytes) -> int:
    """A bare socket leaves the cores to the server, which shares them."""
    with socket.create_connection(("127.0.0.1", port)) as connection:
        connection.sendall(request)
        return int(b"".join(iter(lambda: connection.recv(4096), b""))[9:12])


def resident_bytes(server: "subprocess.Popen[bytes]") -> int:
    return 1024 * int(re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())[0])


@contextmanager
def running(*words: object) -> Iterator[tuple["subprocess.Popen[bytes]", int]]:
    """A server that takes --port, once it listens."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with subprocess.Popen([*map(str, words), "--port", str(port)], stdout=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None:
                with socket.socket() as trial:
                    if trial.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            yield server, port
        finally:
            server.terminate()


def load(server: "subprocess.Popen[bytes]", port: int, requests: Sequence[bytes], bad: int = 0) -> Measurement:
    start = time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as pool:
        shares = pool.map(lambda first: [status_of(port, one) for one in requests[first::CLIENTS]], range(CLIENTS))
        failed = sum(status != 200 for share in shares for status in share)
    if failed != bad:
        raise BenchmarkError(f"{failed} requests failed, where {bad} should")
    return Measurement(time.perf_counter() - start, resident_bytes(server), "")


def serve(bench: Bench) -> Iterator[str]:
    """serve with 8 clients, against predict and against FastAPI with ONNX Runtime; and its memory over many requests"""
    python = pip_python(CACHE / "fastapi", "fastapi", "uvicorn", "uvloop", "httptools", "onnxruntime", "pillow")
    model, exported = bench.scratch / "served.model", bench.scratch / "served.onnx"
    ours = (bench.options.svmtool, "serve", model, "--quiet")
    peer = ("env", f"MODEL={exported}", python, "-m", "uvicorn", "--app-dir", PEERS, "fastapi_server:app",
            "--log-level", "error", "--workers", len(os.sched_getaffinity(0)))
    for features, count in (("network", 400), ("rgb", 4000)):
        bench.svmtool("train", bench.folder, "--features", features, "-o", model).run()
        bench.svmtool("export", model, "-o", exported).run()
        images = list(islice(cycle(bench.images), count))
        requests = [request_for(image.read_bytes()) for image in images]
        served = []
        for words in (ours, peer):
            with running(*words) as (server, port):
                load(server, port, requests[:count // 4])  # Until every worker is up.
                served.append(load(server, port, requests))
        batch = Process([bench.options.svmtool, "predict", model, "-", "--no-cache"], bench.listing("served", images))
        yield compared(f"`serve`, {count:,} JPEGs, `{features}`", served[0], "FastAPI with ONNX Runtime", served[1])
        yield compared("the same", served[0], "`predict`", batch.run())
    mixed = [request_for(images[i].read_bytes()[:1000]) if i % 10 == 0 else one for i, one in enumerate(requests)]
    with running(*ours) as (server, port):
        for total, rounds in ((20_000, 5), (100_000, 20)):
            yield alone(f"`serve`, up to {total:,} requests, a tenth of them bad; its memory then",
                        load(server, port, mixed * rounds, bad=count // 10 * rounds))
