"""Exported models, run in ONNX Runtime, answer as `predict` does. `scripts/setup.sh ci` installs that runtime."""
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from tiny_network import CONFIG, write_network

import svmtool

if os.environ.get("SVMTOOL_REQUIRE_NETWORK"):
    import onnxruntime
else:
    onnxruntime = pytest.importorskip("onnxruntime")

OUTSIDE = dict(os.environ)
SIZES = [(1, 1), (5, 3), (16, 16), (9, 70), (64, 48), (200, 11), (131, 97), (700, 530)]
FIXED = ("-C", 8, "--beta", 1)


class Exported:
    def __init__(self, command, model="m", *flags):
        command("export", model, "-o", "m.onnx", *flags)
        self.session = onnxruntime.InferenceSession("m.onnx")
        self.metadata = self.session.get_modelmeta().custom_metadata_map
        self.classes = json.loads(self.metadata["classes"])

    def run(self, **inputs):
        return dict(zip((output.name for output in self.session.get_outputs()), self.session.run(None, inputs)))

    def on_files(self, paths):
        answers = [self.run(image=np.asarray(Image.open(path).convert("RGB"))[None]) for path in paths]
        return {name: [answer[name][0] for answer in answers] for name in answers[0]}

    def probabilities(self, rows):
        return [[row["probabilities"][name] for name in self.classes] for row in rows]


@pytest.fixture
def pictures(sample):
    """Of sizes that are enlarged, shrunk, both, and reduced to the longest side first."""
    for i, size in enumerate(SIZES):
        Image.open(sample[0][7 * i]).convert("RGB").resize(size).save(f"new{i}.png")
    return [f"new{i}.png" for i in range(len(SIZES))]


def table(targets, offset=0.0, count=90):
    """Writes train.csv and new.csv. Returns the new features, of which the first are training samples."""
    rng = np.random.default_rng(0)
    X = (np.abs(rng.normal(size=(count + 30, 4))) * [1, 2, 3, 4] + offset).astype(np.float32)
    for name, rows in (("train.csv", X[:count]), ("new.csv", X[count - 10:])):
        Path(name).write_text("a,b,c,d,label\n" + "".join(
            f"{','.join(map(repr, row.tolist()))},{targets(row - offset + rng.normal(0, 0.4, 4))}\n" for row in rows))
    return X[count - 10:]


def three_classes(row):
    return "xyz"[int(row[0] > 0.7) + int(row[1] > 1.4)]


@pytest.mark.parametrize("kernel", ["rbf", "laplace", "power", "log", "linear", "poly", "sigmoid", "chi2",
                                    "intersection"])
def test_every_kernel_gives_the_same_scores(command, kernel):
    X = table(three_classes)
    command("train", "train.csv", "--kernel", kernel, "-C", 4, "-o", "m")
    rows = command("predict", "m", "new.csv", "--probabilities", "--scores", "--format", "jsonl")
    model = Exported(command)
    found = model.run(features=X)
    assert json.loads(model.metadata["columns"]) == list("abcd")
    assert [model.classes[label] for label in found["label"]] == [row["label"] for row in rows]
    np.testing.assert_allclose(found["scores"], [list(row["scores"].values()) for row in rows], atol=1e-3)
    np.testing.assert_allclose(found["probabilities"], model.probabilities(rows), atol=1e-3)
    assert np.isnan(model.run(features=-X)["scores"]).all() == (kernel in ("chi2", "intersection"))


def test_the_calibration_is_whole_and_distances_stay_exact_far_from_zero(command):
    X = table(three_classes, offset=1e4, count=2000)
    command("train", "train.csv", "--no-standardize", "-C", 1, "--beta", 0.25, "-o", "m")
    rows = command("predict", "m", "new.csv", "--probabilities", "--format", "jsonl")
    model = Exported(command)
    np.testing.assert_allclose(model.run(features=X)["probabilities"], model.probabilities(rows), atol=1e-4)
    assert Path("m.onnx").read_bytes().count(b"\x07Softmax") > 20  # The calibration has its broken line.


def test_a_threshold_decides(command):
    X = table(lambda row: "bad" if row[0] > 1 else "fine")
    command("train", "train.csv", "--positive", "bad", "--miss-rate", 0.05, *FIXED, "-o", "m")
    answers = []
    for flags in ((), ("--threshold", 0.8)):
        model = Exported(command, "m", *flags)
        answers.append([model.classes[label] for label in model.run(features=X)["label"]])
        assert answers[-1] == [row["label"] for row in command("predict", "m", "new.csv", *flags, "--format", "jsonl")]
    assert answers[0] != answers[1]


def test_numbers(command):
    X = table(lambda row: max(0, 10 * row[0] - 5))
    command("train", "train.csv", "--task", "regression", "--standardize", *FIXED, "-o", "m")
    rows = command("predict", "m", "new.csv", "--format", "jsonl")
    found = Exported(command).run(features=X)
    np.testing.assert_allclose(np.c_[found["value"], found["low"], found["high"]],
                               [[row["value"], *row["interval"]] for row in rows], atol=1e-3)


def test_several_labels(command):
    X = table(lambda row: ";".join(name for name, value in zip("pqr", row) if value > 1) or "s")
    command("train", "train.csv", "--task", "multi-label", "-o", "m")
    rows = command("predict", "m", "new.csv", "--format", "jsonl")
    model = Exported(command)
    found = model.run(features=X)
    assert [list(np.array(model.classes)[given]) for given in found["labels"]] == [row["labels"] for row in rows]
    np.testing.assert_allclose(found["probabilities"], model.probabilities(rows), atol=1e-3)


@pytest.mark.parametrize("flags, tolerance", [
    (("--bins", 5), 0.01),
    (("--features", "network", "--precision", "float"), 0.01),
    (("--features", "rgb+network", "--precision", "float", "--max-side", 40), 0.01),
    (("--features", "tuned", "--precision", "float", "--epochs", 1), 0.01),
    (("--features", "network"), 0.05),
])
def test_pictures_of_any_size(command, source, pictures, tmp_path, flags, tolerance):
    write_network(tmp_path / "net", {**CONFIG, "model_type": "dinov2_with_registers", "num_register_tokens": 2})
    network = ("--network", "net", "--network-side", 16) if "--features" in flags else ()
    command("train", source / "data" / "sample", *flags, *network, *FIXED, "-o", "m")
    rows = command("predict", "m", *pictures, "--probabilities", "--format", "jsonl")
    model = Exported(command)
    alone = model.on_files(pictures)["probabilities"]
    np.testing.assert_allclose(alone, model.probabilities(rows), atol=tolerance)
    pixels = np.asarray(Image.open(pictures[4]))
    np.testing.assert_allclose(model.run(image=np.stack([255 - pixels, pixels]))["probabilities"][1], alone[4],
                               atol=1e-4)


def test_good_parts(command, source, pictures, network, capfd):
    command("train", source / "data" / "sample" / "city", "--good-only", "--network", network, "--network-side", 48,
            "--precision", "float", "--false-alarms", 0.3, "-o", "m")
    pictures += sorted(source.glob("data/sample/city/*"))[:3]
    rows = command("predict", "m", *pictures, "--format", "jsonl")
    model = Exported(command)
    found = model.on_files(pictures)
    np.testing.assert_allclose(found["score"], [row["score"] for row in rows], atol=0.02, rtol=0.02)
    assert [model.classes[label] for label in found["label"]] == [row["label"] for row in rows]
    assert {row["label"] for row in rows} == {"good", "defect"}
    assert [patches.shape for patches in found["patches"][3:6]] == [(54, 7), (12, 16), (4, 73)]
    assert capfd.readouterr().err == ""  # The runtime has nothing to warn of.


def test_an_estimator_exports_itself(sample):
    classifier = svmtool.ImageClassifier(C=8, beta=1).fit(*sample)
    classifier.export("python.onnx")
    pixels = np.asarray(Image.open(sample[0][0]).convert("RGB"))
    [found] = onnxruntime.InferenceSession("python.onnx").run(["probabilities"], {"image": pixels[None]})
    np.testing.assert_allclose(found, classifier.predict_proba([pixels]), atol=1e-4)


def test_the_how_to_runs_as_written(command, source, network, tmp_path):
    (tmp_path / "new").symlink_to(source / "data" / "sample" / "coast")
    command("train", source / "data" / "sample", "--features", "rgb+network", "--network", network, "-o", "m")
    command("export", "m", "-o", "photos.onnx")
    [example] = re.findall(r"```python\n(.*?)```", (source / "docs/how-to/export.md").read_text(), re.DOTALL)
    assert subprocess.check_output([sys.executable, "-c", example], text=True).startswith("coast 0.")


@pytest.mark.skipif("SVMTOOL_DATASETS" not in os.environ, reason="SVMTOOL_DATASETS is not set")
def test_real_pictures_with_the_published_network(command, monkeypatch):
    fetched = subprocess.run([sys.executable, "-m", "svmtool", "fetch"], env=OUTSIDE, capture_output=True, text=True)
    if fetched.returncode != 0 and not os.environ.get("SVMTOOL_REQUIRE_NETWORK"):
        pytest.skip(fetched.stderr)
    monkeypatch.setenv("HF_HUB_CACHE", str(Path(fetched.stdout.strip()).parents[2]))
    agreed = []
    for name, each in (("corel1000", 10), ("eurosat", 10), ("caltech99", 4)):
        classes = sorted(Path(os.environ["SVMTOOL_DATASETS"], name).iterdir())[:25]
        folders = [sorted(folder.iterdir()) for folder in classes]
        Path("train.csv").write_text("path,label\n" + "".join(
            f"{path},{path.parent.name}\n" for files in folders for path in files[each:3 * each]))
        new = [path for files in folders for path in files[:each]]
        command("train", "train.csv", "--features", "network", *FIXED, "-o", "m")
        model = Exported(command)
        rows = command("predict", "m", *new, "--format", "jsonl")
        agreed += [model.classes[label] == row["label"] for label, row in zip(model.on_files(new)["label"], rows)]
        assert Path("m.onnx").stat().st_size < 30e6
    assert len(agreed) == 300 and sum(agreed) >= 297
