"""The files and rows of `predict --maps`."""
import csv
import io

import numpy as np
from PIL import Image

from harness import CliTest
from tiny_network import write_network


class Rows(CliTest):
    def setUp(self):
        super().setUp()
        self.draw_classes()
        write_network(self.dir / "net")
        self.network = ("--features", "deep", "--network", "net")

    def test_rows_gain_a_map_and_a_peak_and_keep_their_answers(self):
        self.svmtool("train", "data", *self.network, "-o", "m")
        Image.open(self.dir / "data/red/0.ppm").resize((90, 40)).save(self.dir / "wide.png")
        inputs = ("m", "wide.png", "gone.png")
        line, failed = self.predict(*inputs, "--maps", "maps", status=1)
        self.assertEqual(np.array(Image.open(self.dir / line.pop("map"))).shape, (40, 90, 3))
        peak, explained = line.pop("peak"), line.pop("explained")
        self.assertTrue(0 <= peak["x"] < 90 and 0 <= peak["y"] < 40 and 0 < explained < 1)
        self.assertEqual([line, failed], self.predict(*inputs, status=1))
        table = self.svmtool("predict", *inputs, "--maps", "maps", "--format", "csv", status=1).stdout
        rows = [(row["peak_x"], row["peak_y"]) for row in csv.DictReader(io.StringIO(table))]
        self.assertEqual(rows, [(str(peak["x"]), str(peak["y"])), ("", "")])

    def test_features_alone_cannot_have_a_map(self):
        self.svmtool("extract", "data", *self.network, "-o", "data.features")
        self.svmtool("train", "data.features", "-o", "m")
        self.assertIn("needs the image", self.refused(1, "predict", "m", "data.features", "--maps", "maps"))

    def test_a_model_without_the_network_is_refused_with_advice(self):
        self.svmtool("train", "data", "-o", "m")
        self.assertIn("--features deep", self.refused(2, "predict", "m", "data", "--maps", "maps"))
        self.assertFalse((self.dir / "maps").exists())
