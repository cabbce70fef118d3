"""Files that earlier releases wrote still open, and predict the same."""
import json
import platform

from PIL import Image

from harness import SOURCE, SVMTOOL, CliTest

VERSION_1, VERSION_2 = (SOURCE / "tests" / "fixtures" / name for name in ("v1", "v2"))
# On Arm, OpenCV rounds a few pixels the other way as it scales a picture for the network.
SCALED = 0.01 if platform.machine() == "aarch64" or SVMTOOL.name == "emulated" else 1e-4


class Fixtures(CliTest):
    def assert_predicts(self, name, inputs, folder=VERSION_1, delta=1e-4):
        expected = [json.loads(line) for line in (folder / f"{name}.jsonl").read_text().splitlines()]
        lines = self.predict(folder / f"{name}.model", VERSION_1 / inputs, "--scores")
        self.assertEqual([line["label"] for line in lines], [line["label"] for line in expected])
        for now, then in zip(lines, expected):
            for key in ("confidence", "novelty"):
                self.assertAlmostEqual(now[key], then[key], delta=delta)
            for label, score in then["scores"].items():
                self.assertAlmostEqual(now["scores"][label], score, delta=delta)

    def test_a_model_of_images(self):
        self.assert_predicts("images", "new")

    def test_a_model_of_a_table(self):
        self.assert_predicts("table", "table.csv")

    def test_a_feature_file(self):
        features = VERSION_1 / "images.features"
        report = self.json("eval", VERSION_1 / "images.model", features, "--include-seen")
        self.assertEqual((report["samples"], report["seen_in_training"], report["error"]), (12, 12, 0))
        self.assertEqual({line["novelty"] for line in self.predict(VERSION_1 / "images.model", features)}, {0})
        self.svmtool("train", features, "--features", "rgb", "-o", "m")
        self.assertEqual(len(self.predict("m", VERSION_1 / "new")), 6)

    def test_a_good_parts_model(self):
        expected = [json.loads(line) for line in (VERSION_2 / "parts.jsonl").read_text().splitlines()]
        for now, then in zip(self.predict(VERSION_2 / "parts.model", VERSION_1 / "new"), expected, strict=True):
            self.assertEqual(now["label"], then["label"])
            self.assertAlmostEqual(now["score"], then["score"], delta=0.02 * then["score"])

    def test_a_standardised_model_of_sparse_data(self):
        for name in ("sparse.svm", "sparse.features"):
            self.assert_predicts("sparse", VERSION_2 / name, VERSION_2)

    def test_a_regression_and_a_multi_label_model(self):
        for name, key in (("numbers", "interval"), ("labels", "probabilities")):
            expected = [json.loads(line) for line in (VERSION_2 / f"{name}.jsonl").read_text().splitlines()]
            lines = self.predict(VERSION_2 / f"{name}.model", VERSION_2 / f"{name}.features")
            for now, then in zip(lines, expected, strict=True):
                self.assertEqual(now.get("labels"), then.get("labels"))
                self.assertAlmostEqual(now.get("value"), then.get("value"), delta=1e-4)
                for part in (0, 1) if key == "interval" else then[key]:
                    self.assertAlmostEqual(now[key][part], then[key][part], delta=1e-4)
        for name, target in (("numbers", 10.5), ("labels", ["high", "wide"])):
            report = self.json("eval", VERSION_2 / f"{name}.model", VERSION_2 / f"{name}.features", "--include-seen")
            self.assertEqual((report["seen_in_training"], report["predictions"][-1]["label"]), (16, target))

    def test_stored_fingerprints_and_groups_are_still_recognised(self):
        pictures = sorted((VERSION_1 / "new").iterdir())
        for path in pictures[:4]:
            Image.open(path).convert("RGB").transpose(Image.FLIP_LEFT_RIGHT).save(self.dir / f"{path.stem}.jpg")
        for name, colour in (("known-site", "red"), ("new-site", "blue")):
            Image.new("RGB", (32, 32), colour).save(self.dir / f"{name}.png")
        rows = "".join(f"{path.stem}.jpg,0x,{path.stem}\n" for path in pictures[:4])
        sheet = self.write("s.csv", f"path,label,group\n{rows}known-site.png,1x,site5\nnew-site.png,1x,site6\n")
        self.svmtool("train", VERSION_2 / "seen.features", "-C", 1, "--beta", 1, "-o", "m")
        for model in (VERSION_2 / "seen.model", "m"):
            report = self.json("eval", model, sheet)
            self.assertEqual((report["seen_in_training"], report["samples"]), (5, 1))

    def test_a_tuned_model(self):
        self.assert_predicts("tuned", "new", VERSION_2, SCALED)

    def test_version_2(self):
        self.assert_predicts("deep", "new", VERSION_2, SCALED)
        self.assert_predicts("table", "table.csv", VERSION_2)
        report = self.json("eval", VERSION_2 / "deep.model", VERSION_2 / "deep.features", "--include-seen")
        self.assertEqual((report["samples"], report["seen_in_training"], report["error"]), (12, 12, 0))
