"""Segmenter and ObjectCounter answer as the command does."""
import pickle

import numpy as np
import pytest
from PIL import Image
from slides import write_slides

import svmtool


def test_a_segmenter_gives_the_label_images_of_map(tmp_path, command):
    write_slides(tmp_path / "train", 3)
    write_slides(tmp_path / "test", 1, seed=9)
    fitted = svmtool.Segmenter(background="ground").fit("train/images", "train/masks")
    fitted.save("m.model")
    command("map", "m.model", "test/images", "-o", "out", "--label-images")
    pixels = np.asarray(Image.open("test/images/0.png"))
    for estimator in (fitted, svmtool.load("m.model"), pickle.loads(pickle.dumps(fitted))):
        for labels in estimator.predict(["test/images/0.png", pixels]):
            np.testing.assert_array_equal(labels, Image.open("out/0.png"))
    assert fitted.classes_.tolist() == ["100", "200", "ground"]
    scores = fitted.evaluate("test/images", "test/masks")
    assert scores["mean_iou"] > 0.9
    assert scores == command("eval", "m.model", "test/images", "--masks", "test/masks", "--format", "json")
    with pytest.raises(svmtool.Error, match="background"):
        svmtool.Segmenter().fit("train/images", "train/masks")
    with pytest.raises(svmtool.UsageError, match="PNG"):
        svmtool.Segmenter().fit("train/images", [pixels])


def test_a_counter_gives_the_points_of_predict(tmp_path, command, network):
    write_slides(tmp_path / "train", 3)
    [dots] = write_slides(tmp_path / "test", 1, seed=9)
    svmtool.ObjectCounter(features="deep", network=network).fit("train/images", "train/dots").save("m.model")
    counter = svmtool.load("m.model")
    [line] = command("predict", "m.model", "test/images", "--format", "jsonl")
    [points] = counter.locate([Image.open("test/images/0.png")])
    assert [point._asdict() for point in points] == line["points"]
    assert counter.predict(["test/images/0.png"]).tolist() == [len(dots)]
