"""Segmentation and counting on real images, at the figures that docs/results.md states."""
import re

import numpy as np
from osgeo import gdal

from harness import DATASETS, SVMTOOL, needs_datasets
from scenes import SceneTest
from slides import slide


class RealPixels(SceneTest):
    def scores(self, name, features, *options):
        train, test = ((DATASETS / name / part / "images", "--masks", DATASETS / name / part / "masks")
                       for part in ("train", "test"))
        self.svmtool("train", *train, "--features", features, *options, "-o", "m")
        return self.json("eval", "m", *test)

    def check_segmentations(self, features, least):
        for name, iou in least.items():
            report = self.scores(name, features, "--background", "ground")
            self.assertGreater(100 * report["mean_iou"], iou, name)
            for own in report["per_class"].values():
                self.assertAlmostEqual(own["predicted_share"], own["share"], delta=0.025)

    @needs_datasets
    def test_filters(self):
        self.check_segmentations("filters", {"blood": 90.9, "membrane": 72.7})
        self.assertGreater(self.scores("marrow", "filters", "--task", "count")["f1"], 0.87)
        blood = DATASETS / "blood" / "train"
        self.assertIn("--background", self.refused(1, "cv", blood / "images", "--masks", blood / "masks"))

    @needs_datasets
    def test_deep(self):
        self.use_real_network()
        self.check_segmentations("deep", {"blood": 91.8, "membrane": 75.9})
        self.assertGreater(self.scores("marrow", "deep", "--task", "count")["f1"], 0.878)

    @needs_datasets
    def test_landsat_is_as_good_as_with_an_svm_on_its_bands(self):
        for masks in ("polygons.shp", "labels.tif"):
            data = ("cv", DATASETS / "landsat" / "1999.tif", "--masks", DATASETS / "landsat" / masks, "--repeats", 5)
            ours, bands = (self.json(*data, *more)["results"][0]["test_error"]["mean"]
                           for more in ((), ("--kernel", "log")))
            self.assertLess(ours, bands + 0.02, masks)

    def test_a_large_scene_is_learned_and_mapped_in_little_memory(self):
        pixels, mask, _ = slide(0)
        truth = np.maximum(mask, 50)
        for name, small in (("scene.tif", pixels.transpose(2, 0, 1).clip(1)), ("labels.tif", truth[None])):
            file = gdal.GetDriverByName("GTiff").Create(str(self.dir / name), 12000, 9000, len(small), gdal.GDT_Byte,
                                                        ["TILED=YES", "SPARSE_OK=YES"])
            for number, band in enumerate(small, 1):
                file.GetRasterBand(number).SetNoDataValue(0)
                file.GetRasterBand(number).WriteArray(band, 11700, 8650)
            del file
        for words in (("train", "scene.tif", "--masks", "labels.tif", "-o", "m"),
                      ("map", "m", "scene.tif", "-o", "map.tif")):
            said = self.svmtool("-f", "peak %M", SVMTOOL, *words, "--memory", "300M", program="/usr/bin/time").stderr
            self.assertLess(int(re.search(r"peak (\d+)", said)[1]), 300 * 1024)
        self.assertGreater((self.read("map.tif")[8650:8770, 11700:11850] == truth).mean(), 0.99)
