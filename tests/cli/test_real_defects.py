"""Defects with the published network: real ones on bottles, and painted ones. And a miss rate on satellite tiles."""
import random
import statistics
import sys

from harness import DATASETS, SOURCE, CliTest, needs_datasets

sys.path.append(str(SOURCE / "scripts"))
import paint_defects  # noqa: E402


class RealDefects(CliTest):
    @needs_datasets
    def test_eight_bottles_are_enough(self):
        self.use_real_network()
        good = sorted(DATASETS.glob("bottle/train/good/*"))[:8]
        self.svmtool("train", self.manifest("good.csv", good), "--good-only", "-o", "m")
        result = self.json("eval", "m", DATASETS / "bottle" / "test")
        self.assertGreaterEqual(result["auroc"], 0.995)
        self.assertGreaterEqual(result["pixel_auroc"], 0.98)

    @needs_datasets
    def test_other_bottles_are_no_near_copies_and_a_broken_one_is_named(self):
        self.use_real_network()
        broken = DATASETS / "bottle/test/broken_small/001.jpg"
        good = self.manifest("good.csv", [*sorted(DATASETS.glob("bottle/train/good/*"))[:30], broken], lambda _: "good")
        output = self.svmtool("train", good, "--good-only", "--network-side", 224, "-o", "m").stdout
        self.assertEqual([line.split()[-1] for line in output.splitlines() if ".jpg" in line], [str(broken)])
        self.assertGreaterEqual(self.json("info", "m")["held_out"], 29)

    def test_faint_marks_on_long_deep_pictures(self):
        self.use_real_network()
        paint_defects.paint(self.dir / "strip", paint_defects.strip, good=6, tests=5, deep=True)
        self.svmtool("train", "strip", "--good-only", "-o", "m")
        result = self.json("eval", "m", "strip/test")
        self.assertGreaterEqual(result["auroc"], 0.75)
        self.assertGreaterEqual(result["pixel_auroc"], 0.9)

    @needs_datasets
    def test_the_miss_rate_holds_on_crops_that_are_easily_confused(self):
        classes = [sorted(DATASETS.glob(f"eurosat/{name}/*")) for name in ("PermanentCrop", "HerbaceousVegetation")]
        rates = []
        for seed in range(8):
            crop, herbs = (random.Random(seed).sample(paths, 600) for paths in classes)
            self.svmtool("train", self.manifest("training.csv", crop[:200] + herbs[:200]), "--positive",
                         "PermanentCrop", "--miss-rate", 0.05, "-o", "m")
            rates.append(self.json("eval", "m", self.manifest("test.csv", crop[200:] + herbs[200:]))["miss_rate"])
        self.assertAlmostEqual(statistics.mean(rates), 0.05, delta=0.02)
