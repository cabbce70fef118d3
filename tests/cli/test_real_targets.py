"""Regression and the comparison of models, on public data sets."""
import shutil

import numpy
from PIL import Image

from harness import DATASETS, CliTest, needs_datasets


@needs_datasets
class RealTargets(CliTest):
    def test_cells_are_counted(self):
        result = self.json("cv", DATASETS / "cells" / "counts.csv", "--task", "regression", "--features", "rich")
        self.assertGreaterEqual(result["results"][result["verdict"]["best"]]["r2"]["mean"], 0.98)

    def test_intervals_cover_nine_in_ten(self):
        """The target is the contrast of a satellite tile, whose errors are far from alike."""
        paths = sorted((DATASETS / "eurosat").glob("*/*.jpg"))
        for name, chosen in (("training.csv", paths[::27]), ("test.csv", paths[4::9])):
            self.manifest(name, chosen, lambda path: numpy.asarray(Image.open(path).convert("L")).std())
        self.svmtool("train", "training.csv", "--task", "regression", "-o", "m")
        result = self.json("eval", "m", "test.csv", "--unseen-only")
        self.assertGreaterEqual(result["samples"], 2000)
        self.assertAlmostEqual(result["coverage"], 0.9, delta=0.03)

    def test_rich_beats_rgb_but_not_its_own_copy(self):
        paths = sorted((DATASETS / "corel1000").glob("*/*.jpg"))
        self.manifest("training.csv", [path for i, path in enumerate(paths) if i % 3 > 0])
        for features in ("rgb", "rich"):
            self.svmtool("train", "training.csv", "--features", features, "-o", features)
        shutil.copy(self.dir / "rich", self.dir / "copy")
        rgb, copy = (self.json("eval", "rich", DATASETS / "corel1000", "--against", other)["comparison"]
                     for other in ("rgb", "copy"))
        self.assertEqual((rgb["samples"], rgb["verdict"], copy["verdict"]), (334, "better", "undecided"))
