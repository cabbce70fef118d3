"""Finds each peer, and installs it if it is missing."""
import os
import shutil
import subprocess
import sys
from pathlib import Path

from .measure import BenchmarkError, Process

PEERS = Path(__file__).resolve().parents[1] / "benchmark_peers"
DEBIAN_PYTHON = Path("/usr/bin/python3")
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "svmtool"


def succeeds(*words: object) -> bool:
    try:
        Process(words).run()
    except (BenchmarkError, FileNotFoundError):
        return False
    return True


def install(*words: str) -> None:
    print("installing a peer:", *words, file=sys.stderr)
    if not shutil.which(words[0]) or subprocess.run(words, stdout=sys.stderr).returncode != 0:
        raise BenchmarkError(f"cannot install a peer; run this yourself: {' '.join(words)}")


def apt_install(*packages: str) -> None:
    install(*(["sudo"] if os.geteuid() != 0 else []), "apt-get", "install", "-y", "--no-install-recommends", *packages)


def sklearn_python() -> Path:
    """A Python that has scikit-learn and OpenCV."""
    if not succeeds(DEBIAN_PYTHON, "-c", "import cv2, sklearn"):
        apt_install("python3-sklearn", "python3-opencv")
    return DEBIAN_PYTHON


def rasterio_python() -> Path:
    if not succeeds(DEBIAN_PYTHON, "-c", "import rasterio, sklearn"):
        apt_install("python3-sklearn", "python3-rasterio")
    return DEBIAN_PYTHON


def intelex_python(prefix: Path) -> Path:
    """A Python that has scikit-learn-intelex, in an environment of its own at `prefix`."""
    python = prefix / "bin" / "python"
    if not succeeds(python, "-c", "import sklearnex"):
        action = "install" if (prefix / "conda-meta").is_dir() else "create"
        install("micromamba", action, "-y", "-p", str(prefix), "--override-channels", "-c", "conda-forge",
                "scikit-learn-intelex")
    return python


def pip_python(prefix: Path, *packages: str) -> Path:
    """A Python that has `packages` from PyPI, in an environment of its own at `prefix`."""
    python = prefix / "bin" / "python"
    if not all(succeeds(python, "-m", "pip", "show", package) for package in packages):
        install(sys.executable, "-m", "venv", str(prefix))
        install(str(python), "-m", "pip", "install", *packages)
    return python


def blas_python() -> Path:
    """For peers that multiply large matrices: NumPy from PyPI brings a fast BLAS, which Debian's may lack."""
    return pip_python(CACHE / "sklearn", "scikit-learn", "opencv-python-headless")


def runtimes_python(prefix: Path) -> Path:
    return pip_python(prefix, "torch", "transformers", "onnx", "onnxruntime", "openvino", "pillow")


def anomalib_python(prefix: Path) -> Path:
    return pip_python(prefix, "anomalib")


def decoder(folder: Path) -> Path:
    """The program that only decodes, compiled into `folder`."""
    program = folder / "decode_only"
    if not program.exists():
        command = ["c++", "-std=c++20", "-O2", "-pthread", PEERS / "decode_only.cpp", "-ljpeg", "-o", program]
        if not succeeds(*command):
            apt_install("g++", "libjpeg-dev")
            Process(command).run()
    return program
