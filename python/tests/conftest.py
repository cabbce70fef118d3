"""What the tests of the package share. Each runs offline, in an empty folder, with empty caches."""
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from tiny_network import write_network

import svmtool

SOURCE = Path(__file__).resolve().parents[2]


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("XDG_CACHE_HOME", "HF_HOME", "HF_HUB_CACHE"):
        monkeypatch.setenv(name, str(tmp_path / "cache"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")


@pytest.fixture
def source():
    return SOURCE


@pytest.fixture
def sample():
    """The paths and the labels of every third picture of the sample."""
    paths, labels = svmtool.list_images(SOURCE / "data" / "sample")
    return paths[::3], labels[::3]


@pytest.fixture
def blobs():
    """Three overlapping classes with no negative values, numbered so that their order as text is another."""
    y = np.repeat([2, 10, 7], 30)
    return np.abs(np.random.default_rng(0).normal(size=(90, 4)) + 2.5 * np.repeat(np.eye(3, 4), 30, axis=0)), y


@pytest.fixture
def network(tmp_path):
    return write_network(tmp_path / "network")


@pytest.fixture
def command():
    """Runs the package's own `svmtool`, and returns the JSON documents that it prints, or else None."""
    def run(*words):
        result = subprocess.run([sys.executable, "-c", "import svmtool_command; svmtool_command.main()",
                                 *map(str, words)], capture_output=True, text=True)
        assert result.returncode == 0, result.stderr
        if "jsonl" in words:
            return [json.loads(line) for line in result.stdout.splitlines()]
        return json.loads(result.stdout) if "json" in words else None
    return run
