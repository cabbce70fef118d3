"""The published network: its values against those of transformers, and its errors on public data sets."""
import os
import shutil
import sys

import numpy

from harness import DATASETS, SOURCE, CliTest, needs_datasets

FIXTURES = SOURCE / "tests" / "fixtures" / "dinov2"


class RealNetwork(CliTest):
    def setUp(self):
        super().setUp()
        self.use_real_network()

    def test_class_tokens_are_those_of_transformers(self):
        expected = numpy.load(FIXTURES / "class_tokens.npy")
        cosines = {}
        for precision in ("float", "int8"):
            self.svmtool("extract", FIXTURES, "--features", "network", "--precision", precision, "--no-cache",
                         "-o", "x.npy")
            ours = numpy.load(self.dir / "x.npy")[:, :384]
            cosines[precision] = (ours * expected).sum(1) / numpy.linalg.norm([ours, expected], axis=2).prod(0)
        self.assertGreater(cosines["float"].min(), 0.9999)
        self.assertGreater(cosines["int8"].mean(), 0.99)

        self.svmtool("extract", FIXTURES, "--features", "network", "--no-cache", "-o", "avx2.npy",
                     env={**os.environ, "SVMTOOL_MAX_ISA": "avx2"})
        self.assertEqual((self.dir / "avx2.npy").read_bytes(), (self.dir / "x.npy").read_bytes())

    def test_one_changed_bit_in_the_weights_is_refused(self):
        self.svmtool("train", SOURCE / "data" / "sample", "--features", "network", "-o", "m")
        shutil.copytree(self.svmtool("fetch").stdout.strip(), self.dir / "copy")
        words = ("predict", "m", FIXTURES, "--network", "copy")
        self.svmtool(*words)
        weights = bytearray((self.dir / "copy" / "model.safetensors").read_bytes())
        weights[len(weights) // 8 * 4] ^= 1
        (self.dir / "copy" / "model.safetensors").write_bytes(weights)
        self.assertIn("holds other weights", self.refused(1, *words))

    @needs_datasets
    def test_deep_meets_its_bounds(self):
        for name, bound in (("corel1000", 0.01), ("corel6", 0.05), ("caltech99", 0.08)):
            [row] = self.json("cv", DATASETS / name, "--features", "deep", "--kernel", "log")["results"]
            print(name, "deep error", row["test_error"]["mean"], file=sys.stderr)
            self.assertLessEqual(row["test_error"]["mean"], bound + 1e-9)

    @needs_datasets
    def test_a_short_tuning_beats_deep_on_signs_and_mirrors_none(self):
        self.svmtool("train", DATASETS / "signs" / "train", "--features", "tuned", "--epochs", 2, "--no-cache",
                     "-o", "m")
        self.assertEqual(self.json("info", "m")["tuning"]["flips"], "none")
        result = self.json("eval", "m", DATASETS / "signs" / "test")
        print("signs, tuned for 2 epochs:", result["error"], result["expected_calibration_error"], file=sys.stderr)
        self.assertLess(result["error"], 0.11)
