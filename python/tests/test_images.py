"""Pictures in each form, and the same answers as the command line."""
import io
import json
import pickle
import shutil

import numpy as np
import pytest
from PIL import Image
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV

import svmtool
from svmtool import DefectDetector, ImageClassifier, ImageRegressor

pytestmark = pytest.mark.filterwarnings("ignore::svmtool.DataWarning")


def test_a_picture_may_come_as_the_bytes_of_its_file(sample):
    paths, labels = sample
    contents = [open(path, "rb").read() for path in paths]
    classifier = svmtool.ImageClassifier(C=8, beta=1).fit(contents, labels)
    given = [contents[0], bytearray(contents[1]), memoryview(contents[2]),
             io.BytesIO(contents[3]), paths[4].encode()]
    np.testing.assert_array_equal(classifier.predict_proba(given), classifier.predict_proba(paths[:5]))
    with open(paths[0], "rb") as file:
        assert list(classifier.predict(contents[0])) == list(classifier.predict(file)) == [labels[0]]
    with pytest.raises(svmtool.Error, match=r"X\[1\]"):
        classifier.predict([contents[0], contents[1][:200]])


def test_paths_pil_images_and_rgb_arrays_have_the_same_features(sample, command, tmp_path):
    paths = sample[0][::6]
    expected = svmtool.extract_features(paths, "rich")
    arrays = [np.asarray(Image.open(path).convert("RGB")) for path in paths]
    for form in ([Image.open(path) for path in paths], arrays, np.stack(arrays), map(np.asfortranarray, arrays),
                 [array[::-1, ::-1, ::-1].copy()[::-1, ::-1, ::-1] for array in arrays]):
        np.testing.assert_array_equal(svmtool.extract_features(form, "rich"), expected)
    assert not np.array_equal(svmtool.extract_features([array[:, :, ::-1] for array in arrays], "rich"), expected)

    (tmp_path / "list.csv").write_text("path,label\n" + "".join(f"{path},x\n" for path in paths))
    command("extract", "list.csv", "--features", "rich", "-o", "rich.npy")
    np.testing.assert_array_equal(svmtool.extract_features(paths, "rich", weighted=True), np.load("rich.npy"))


@pytest.mark.parametrize("mode", ["1", "L", "LA", "P", "RGBA", "I;16"])
def test_a_pil_image_is_read_as_its_file_is(sample, mode):
    picture = Image.open(sample[0][0])
    picture = Image.fromarray(np.uint16(picture.convert("L")) * 200) if mode == "I;16" else picture.convert(mode)
    if mode.endswith("A"):
        picture.putalpha(Image.linear_gradient("L").resize(picture.size))
    exif = Image.Exif()
    exif[0x0112] = 6  # On its side.
    picture.save("picture.png", exif=exif)
    np.testing.assert_array_equal(svmtool.extract_features([Image.open("picture.png")], "rich"),
                                  svmtool.extract_features(["picture.png"], "rich"))


def test_models_pass_both_ways(source, sample, command, network):
    folder, paths = source / "data" / "sample", sample[0]
    command("train", folder, "--features", "deep", "--network", network, "--network-side", 16, "-C", 4, "--beta", 1,
            "-o", "theirs.model")
    ours = ImageClassifier("deep", network=network, network_side=16, C=4, beta=1).fit(folder)
    ours.save("ours.model", self_contained=True)
    theirs = svmtool.load("theirs.model")
    assert (theirs.features, theirs.network_side) == ("deep", 16)
    for file in ("theirs.model", "ours.model"):
        lines = command("predict", file, *paths, "--probabilities", "--format", "jsonl")
        for model in (ours, theirs, pickle.loads(pickle.dumps(ours))):
            assert model.predict(paths).tolist() == [line["label"] for line in lines]
            np.testing.assert_allclose(model.predict_proba(paths), atol=1e-6,
                                       desired=[[line["probabilities"][name] for name in model.classes_]
                                                for line in lines])
    shutil.move(network, "moved")
    assert svmtool.load("ours.model").predict(paths).tolist() == [line["label"] for line in lines]
    assert svmtool.load("theirs.model", network="moved").predict(paths).tolist() == [line["label"] for line in lines]


def test_a_released_model_predicts_what_it_did(source):
    folder = source / "tests" / "fixtures" / "v1"
    lines = [json.loads(line) for line in (folder / "images.jsonl").read_text().splitlines()]
    model = svmtool.load(folder / "images.model")
    assert model.predict([folder / line["path"] for line in lines]).tolist() == [line["label"] for line in lines]


def test_a_search_over_features(sample):
    search = GridSearchCV(ImageClassifier(C=4, beta=1), {"features": ["rgb", "rich"]}, cv=2).fit(*sample)
    assert search.best_params_ == {"features": "rich"} and search.best_score_ > 0.7
    assert not hasattr(clone(search.best_estimator_), "classes_")


def test_a_number_for_each_picture(command):
    counts = np.arange(40)
    pictures = [np.uint8(255 * (np.arange(64) < count)).reshape(8, 8) for count in counts]
    model = ImageRegressor().fit(pictures[::2], counts[::2])
    assert model.score(pictures[1::2], counts[1::2]) > 0.95
    model.save("counts.model")
    Image.fromarray(pictures[21]).save("21.png")
    [line] = command("predict", "counts.model", "21.png", "--format", "jsonl")
    np.testing.assert_allclose(svmtool.load("counts.model").predict_interval([pictures[21]])[0], line["interval"])


def test_cross_validation_is_that_of_the_command(source, command, tmp_path):
    folder = source / "data" / "sample"
    result = svmtool.cross_validate(folder, kernel=["log", "rbf"], C=4)
    theirs = command("cv", folder, "--kernel", "log,rbf", "-C", 4, "--format", "json")
    assert [row["test_error"] for row in result.rows] == [own["test_error"]["mean"] for own in theirs["results"]]
    assert result.verdict == theirs["verdict"]["text"] and result.verdict in " ".join(repr(result).split())
    assert f"<td>{result.best['test_error']:.2%} ± " in result._repr_html_()
    result.save("cv.html")
    assert "data:image/" in (tmp_path / "cv.html").read_text()


def test_cross_validation_of_a_matrix(blobs):
    X, y = blobs
    assert svmtool.cross_validate(X, y, kernel="log").best["test_error"] < 0.2
    result = svmtool.cross_validate(X, X[:, 0], task="regression", kernel="rbf")
    assert result.best["r2"] > 0.9 and "test RMSE" in result._repr_html_()


def test_an_audit_finds_a_copy_and_a_wrong_label(source):
    paths, labels = svmtool.list_images(source / "data" / "sample")
    labels[5] = "coast"
    found = svmtool.audit([*paths, Image.open(paths[100])], [*labels, labels[100]], features="rich", C=4, beta=1)
    assert [100, len(paths)] in found.duplicates
    assert (found.suspects[0].position, found.suspects[0].label, found.suspects[0].suggested) == (5, "coast", "city")


def test_a_heat_map_is_hottest_at_the_defect(network, command):
    rng = np.random.default_rng(0)
    good = list(rng.integers(110, 140, (25, 48, 96, 3), dtype=np.uint8))
    marked = good.pop()
    marked[8:20, 70:82] = (255, 0, 0)
    detector = DefectDetector(network=network, network_side=64).fit(good)
    [finding] = detector.inspect([marked])
    heat = finding.heat_map()
    y, x = np.unravel_index(heat.argmax(), heat.shape)
    assert finding.label == "defect" and heat.shape == (48, 96) and 4 <= y < 24 and 66 <= x < 86
    assert finding.overlay().shape[2] == 3 and finding.regions[0].x <= x
    assert (finding.overlay() == finding.overlay()).all()  # Drawing leaves the picture itself as it was.
    detector.save("parts.model")
    Image.fromarray(marked).save("marked.png")
    [line] = command("predict", "parts.model", "marked.png", "--format", "jsonl")
    assert svmtool.load("parts.model").defect_score([marked])[0] == pytest.approx(line["score"]) == finding.score


def test_tuning_gives_the_command_lines_model(source, command, network, tmp_path):
    folder = source / "data" / "sample"
    settings = {"network": network, "network_side": 16, "epochs": 1, "flips": "mirror", "cache": False}
    ImageClassifier("tuned", **settings).fit(folder).save("python.model")
    command("train", folder, "--features", "tuned", "--network", network, "--network-side", 16, "--epochs", 1,
            "--flips", "mirror", "--no-cache", "-o", "command.model")
    assert (tmp_path / "python.model").read_bytes() == (tmp_path / "command.model").read_bytes()
    assert not (tmp_path / "cache" / "svmtool").exists()
    with pytest.raises(svmtool.UsageError, match="only training"):
        svmtool.extract_features(sorted(folder.glob("*/*")), "tuned", network=network)
    with pytest.raises(svmtool.UsageError, match="only training"):
        svmtool.audit(folder, features="tuned", network=network)
