"""What `audit` says of borders, sizes and formats that give the class away."""
import shutil

import numpy as np
from PIL import Image, ImageDraw

from harness import CliTest


class Shortcuts(CliTest):
    def shortcuts(self, ground=lambda c: 0, size=lambda c: 48, ending=lambda c: "png"):
        """Three classes of coloured discs, on grounds of random colours."""
        rng = np.random.default_rng(0)
        shutil.rmtree(self.dir / "data", ignore_errors=True)
        for i in range(120):
            c, side = i % 3, size(i % 3) + int(rng.integers(0, 6))
            pixels = rng.normal(rng.uniform(60, 140, 3) + ground(c), 25, (side, side, 3))
            picture = Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
            ImageDraw.Draw(picture).ellipse((10, 10, side - 10, side - 10), ("red", "green", "blue")[c])
            (self.dir / f"data/{c}").mkdir(parents=True, exist_ok=True)
            picture.save(self.dir / f"data/{c}/{rng.integers(1 << 40):x}.{ending(c)}")
        return {one["source"]: one for one in self.json("audit", "data")["shortcuts"]}

    def test_each_is_named_beside_chance_and_a_clean_set_has_none(self):
        self.assertEqual(self.shortcuts(), {})
        self.assertNotIn("shortcut", self.svmtool("audit", "data").stdout)
        self.assertEqual(list(self.shortcuts(ground=lambda c: 90 * np.eye(3)[c])), ["borders"])
        self.assertEqual(list(self.shortcuts(size=lambda c: 48 + 8 * c)), ["sizes"])
        formats = self.shortcuts(ending=lambda c: "bmp" if c == 0 else "png")
        self.assertEqual(list(formats), ["formats"])
        self.assertAlmostEqual(formats["formats"]["accuracy"], 2 / 3)
        self.assertAlmostEqual(formats["formats"]["chance"], 1 / 3)
        self.assertRegex(
            self.svmtool("audit", "data").stdout, r"file formats alone give the class 67 %.*chance is 33 %")
