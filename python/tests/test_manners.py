"""Errors, warnings, progress, Ctrl-C, and living with other libraries."""
import _thread
import itertools
import subprocess
import sys
import threading
import time

import numpy as np
import pytest
from PIL import Image

import svmtool
from svmtool import DefectDetector, ImageClassifier, KernelSVC, KernelSVR, _core


def test_warnings_name_the_callers_line(blobs):
    with pytest.warns(svmtool.DataWarning, match="largest") as caught:
        KernelSVC(C=1e-3, beta=1).fit(np.random.default_rng(0).normal(size=(90, 4)), np.arange(90) < 5)
    assert {warning.filename for warning in caught} == {__file__}


@pytest.mark.parametrize("settings, cause", [
    ({"kernel": "rfb"}, "rbf"), ({"kernel": 3}, "kernel"), ({"C": -1}, "C"), ({"C": "high"}, "C"), ({"C": []}, "C"),
    ({"C": float("nan")}, "C"), ({"beta": 3}, "beta"), ({"sigma": 1}, "sigma"), ({"n_jobs": 0}, "n_jobs"),
    ({"memory": "2G"}, "memory"), ({"class_weight": {2: 1}}, "class_weight"), ({"random_state": -1}, "random_state")])
def test_a_wrong_setting_is_named(blobs, settings, cause):
    with pytest.raises(svmtool.UsageError, match=cause):
        KernelSVC(**settings).fit(*blobs)


def test_a_bad_picture_is_named_and_shifts_no_result(sample, tmp_path):
    paths, labels = sample
    (tmp_path / "cut.png").write_bytes(open(paths[0], "rb").read()[:200])
    model = ImageClassifier(C=4, beta=1).fit(paths, labels)
    for bad in ("cut.png", "missing.png"):
        with pytest.raises(svmtool.Error, match=bad):
            model.predict([paths[0], bad, paths[1]])
        with pytest.raises(svmtool.Error, match=bad):
            ImageClassifier().fit([bad, *paths[1:]], labels)
    for single in (paths[0], np.zeros((32, 32, 3), np.uint8)):
        with pytest.raises(svmtool.UsageError, match="in a list"):
            model.predict(single)
    with pytest.raises(svmtool.Error, match="moveaxis"):
        model.predict([np.zeros((3, 32, 32), np.uint8)])
    with pytest.raises(svmtool.Error, match="cut.png"):
        svmtool.load("cut.png")
    with pytest.raises(FileNotFoundError):
        svmtool.load("missing.model")


def test_what_could_be_misread_is_refused(sample, blobs):
    paths, labels = sample
    gaps = ["a", "b", np.nan] * 30
    for call, cause in ((lambda: svmtool.extract_features(np.zeros((3, 32, 32), np.uint8)), "three grey"),
                        (lambda: svmtool.extract_features([None]), "NoneType"),
                        (lambda: ImageClassifier().fit(set(paths), labels), "no order"),
                        (lambda: DefectDetector().fit(paths, labels), "several values"),
                        (lambda: KernelSVC().fit(blobs[0], gaps), "y contains NaN"),
                        (lambda: KernelSVC().fit(*blobs, groups=gaps), "groups contains NaN")):
        with pytest.raises(svmtool.Error, match=cause):
            call()


def test_other_scales_and_lost_groups_are_warned_of_and_joined_labels_refused(sample, tmp_path):
    paths, labels = sample
    pixels = np.stack([Image.open(path).convert("RGB") for path in paths]).astype(np.float32)
    with pytest.warns(svmtool.DataWarning, match="far from all"):
        ImageClassifier(C=4, beta=1).fit(pixels, labels).predict(pixels / 255)
    with pytest.warns(svmtool.DataWarning, match="range="):
        svmtool.extract_features(pixels)
    rows = (f"{path},{label};x,{i}\n" for i, (path, label) in enumerate(zip(paths, labels)))
    (tmp_path / "sheet.csv").write_text("path,label,group\n" + "".join(rows))
    with pytest.warns(svmtool.DataWarning, match="groups"):
        svmtool.list_images("sheet.csv")
    with pytest.raises(svmtool.Error, match="several labels"):
        ImageClassifier(C=4, beta=1).fit("sheet.csv")


@pytest.mark.filterwarnings("ignore")
def test_no_array_crashes_the_interpreter(blobs):
    pictures = ImageClassifier("rich", C=1, beta=1).fit(
        np.random.default_rng(0).integers(0, 256, (6, 9, 9, 3), dtype=np.uint8), [0, 1] * 3)
    rows, answered = KernelSVC(C=1, beta=1).fit(*blobs), 0
    calls = (lambda a: pictures.predict([a]), pictures.predict, rows.predict, lambda a: KernelSVR(C=1).fit(a, a),
             lambda a: KernelSVC(C=1).fit(a, np.arange(len(a)) % 2), lambda a: svmtool.extract_features([a], "rich"))
    shapes = [(), (0,), (4,), (0, 4), (4, 0), (1, 1), (6, 4), (1, 700), (1, 1, 1), (6, 1, 2), (6, 6, 4), (6, 6, 5),
              (2, 5, 5, 3), (1, 1, 1, 1, 1)]
    for shape, kind, value in itertools.product(shapes, "? u1 >u2 i2 i8 f2 f8 c8 O U1 M8[s]".split(), (1, np.inf)):
        if value == 1 or kind[0] == "f":
            for call in calls:
                try:
                    call(np.broadcast_to(np.array(value).astype(kind), shape))  # All its strides are 0.
                    answered += 1
                except (ValueError, TypeError):
                    pass
    assert answered > 50
    with pytest.raises(svmtool.Error, match="limit"):
        pictures.predict([np.broadcast_to(np.uint8(0), (10**6, 10**6, 3))])


def test_ctrl_c_stops_a_fit_that_shows_its_progress(monkeypatch, capfd):
    monitors, make_monitor = [], _core.Monitor
    monkeypatch.setattr(_core, "Monitor", lambda threads: monitors.append(make_monitor(threads)) or monitors[0])

    def interrupt():  # This thread could not run if the fit held the GIL.
        while "%|" not in capfd.readouterr().err and not stopped.is_set():
            time.sleep(0.05)
        if not stopped.is_set():
            _thread.interrupt_main()

    rng, stopped, model = np.random.default_rng(0), threading.Event(), KernelSVC(kernel="all", verbose=True)
    threading.Thread(target=interrupt).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            model.fit(rng.uniform(size=(3000, 20)), rng.integers(0, 10, 3000))
    finally:
        stopped.set()
    _, done, total, _ = monitors[0].position()
    assert done < total / 2 and not hasattr(model, "classes_")


@pytest.mark.parametrize("order", ["cv2, svmtool", "svmtool, cv2"])
def test_another_opencv_in_the_process(sample, order):
    script = (f"import sys, {order}\n"
              "pixels = cv2.cvtColor(cv2.imread(sys.argv[1]), cv2.COLOR_BGR2RGB)\n"
              "both = svmtool.extract_features([pixels, sys.argv[1]], 'rich')\n"
              "print((both[0] == both[1]).all(), cv2.resize(pixels, (5, 4)).shape)")
    assert subprocess.check_output([sys.executable, "-c", script, sample[0][0]], text=True) == "True (4, 5, 3)\n"
