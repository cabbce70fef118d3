"""A class for every pixel: what is learned, how it is scored, and the files that come out."""
import collections
import csv
import json
import shutil

import numpy as np
from osgeo import gdal
from PIL import Image, PngImagePlugin

from harness import SOURCE
from scenes import SceneTest, ground, labels
from slides import RADIUS, slide, write_slides
from tiny_network import write_network

WHOLE = ("train/images", "--masks", "train/masks", "--background", "ground")
TEST = ("test/images", "--masks", "test/masks")


def mean_iou(truth, answer):
    return np.mean([((truth == v) & (answer == v)).sum() / ((truth == v) | (answer == v)).sum()
                    for v in np.unique(truth)])


class SlideTest(SceneTest):
    def setUp(self):
        super().setUp()
        write_slides(self.dir / "train", 3)
        self.cells = write_slides(self.dir / "test", 2, seed=10)

    def pixels(self, *names):
        return np.stack([np.asarray(Image.open(self.dir / name)) for name in names])

    def label_images(self, *options, model="m"):
        self.svmtool("map", model, "test/images", "-o", "out", "--label-images", *options)
        return self.pixels("out/0.png", "out/1.png")


class Learning(SlideTest):
    def test_eval_scores_every_pixel_of_the_label_images(self):
        self.svmtool("train", *WHOLE, "-o", "m")
        truth, answer = self.pixels("test/masks/0.png", "test/masks/1.png"), self.label_images()
        report = self.json("eval", "m", *TEST)
        self.assertEqual((report["samples"], report["classes"]), (truth.size, ["100", "200", "ground"]))
        self.assertAlmostEqual(report["mean_iou"], mean_iou(truth, answer))
        self.assertAlmostEqual(report["error"], (truth != answer).mean())
        self.assertAlmostEqual(report["per_class"]["200"]["predicted_share"], (answer == 200).mean())
        self.assertGreater(report["mean_iou"], 0.95)
        shares = [line["shares"]["ground"] for line in self.predict("m", "test/images")]
        np.testing.assert_allclose(shares, (answer == 0).mean(axis=(1, 2)))
        self.svmtool("train", *WHOLE, "--tile", 1, "--kernel", "rbf", "-C", 8, "--per-class", 300, "-o", "colours")
        self.assertLess(self.json("eval", "colours", *TEST, "--background", "ground")["balanced_accuracy"], 0.93)

    def test_a_few_strokes_give_the_true_areas(self):
        self.svmtool("train", "train/images", "--masks", "train/strokes", "-o", "m")
        truth, answer = np.maximum(self.pixels("test/masks/0.png", "test/masks/1.png"), 50), self.label_images()
        self.assertGreater(mean_iou(truth, answer), 0.85)
        for value in (50, 100, 200):
            self.assertAlmostEqual((answer == value).mean(), (truth == value).mean(), delta=0.03)

    def test_masks_that_leave_out_the_background_stop_and_ask(self):
        for more in ((), ("--tile", 3)):
            message = self.refused(1, "train", *WHOLE[:3], *more, "-o", "m")
            self.assertRegex(message, r"(?s)8\d % of the pixels.*--background.*--ignore-label 0")
        self.svmtool("train", *WHOLE[:3], "--ignore-label", 0, "-o", "m")
        self.assertIn("--task count", self.refused(1, "train", "train/images", "--masks", "train/dots", "-o", "m"))

    def test_namesakes_in_sub_folders_keep_their_own_masks_and_maps(self):
        for day in range(3):
            for kind in ("images", "masks")[:2 if day < 2 else 1]:
                (self.dir / kind / f"day{day}").mkdir(parents=True)
                shutil.copy(self.dir / f"train/{kind}/{day}.png", self.dir / kind / f"day{day}/1.png")
        self.svmtool("train", "images", "--masks", "masks", "--background", "ground", "-o", "m")
        for _ in range(2):
            self.assertEqual(len(self.json("map", "m", "images", "-o", "images/out", "--label-images")["maps"]), 3)
        truth, answer = self.pixels("train/masks/2.png", "images/out/day2/1.png")
        self.assertGreater(mean_iou(truth, answer), 0.9)

    def test_an_overlay_leaves_the_background_clear_and_letters_any_script(self):
        legends = []
        for name in ("фон", "фен"):
            self.svmtool("train", *WHOLE[:4], name, "-o", "m")
            self.svmtool("map", "m", "test/images/0.png", "-o", "overlay.png")
            [overlay], [truth] = self.pixels("overlay.png"), self.pixels("test/masks/0.png")
            is_grey = np.ptp(overlay[:120, :150], axis=2) == 0
            self.assertGreater((is_grey == (truth == 0)).mean(), 0.98)
            legends.append(overlay[:, 150:].tobytes())
        self.assertNotEqual(*legends)

    def test_the_names_of_classes_are_read_in_any_order_of_columns(self):
        self.write("train/masks/classes.csv", "Name;note;Value\nsmooth;;100\ngrainy;rare;200\n")
        self.svmtool("train", *WHOLE, "-o", "m")
        self.assertEqual(self.json("info", "m")["classes"], ["grainy", "ground", "smooth"])

    def test_what_a_model_cannot_judge_is_refused(self):
        self.svmtool("train", *WHOLE, "-o", "m")
        Image.open(self.dir / "test/images/0.png").convert("L").save(self.dir / "grey.png")
        self.assertIn("it is grey", self.refused(1, "map", "m", "grey.png", "-o", "grey.tif"))
        for path in (self.dir / "test/masks").iterdir():
            Image.fromarray(np.asarray(Image.open(path)) // 100).save(path)
        self.assertIn("knows none of the masks' classes", self.refused(1, "eval", "m", *TEST))

    def test_a_class_that_cannot_be_learned_is_named(self):
        mask = np.array(Image.open(self.dir / "train/masks/0.png"))
        mask[29:31, 20:100] = 7
        Image.fromarray(mask).save(self.dir / "train/masks/0.png")
        self.assertRegex(self.svmtool("train", *WHOLE, "-o", "m").stderr, "found nothing of .?7")

    def test_folds_keep_images_and_their_copies_whole(self):
        for kind in ("images", "masks"):
            Image.open(self.dir / f"train/{kind}/0.png").transpose(Image.FLIP_LEFT_RIGHT).save(self.dir /
                                                                                               f"train/{kind}/9.png")
        report = self.json("cv", *WHOLE)
        [row] = report["results"]
        folds = collections.defaultdict(set)
        for pixel in row["predictions"]:
            folds[pixel["path"][-5]].add(pixel["fold"])
        self.assertEqual((report["groups"], report["samples"], np.sum(row["confusion"])), (3, 4 * 18000, 4 * 18000))
        self.assertEqual(folds["0"], folds["9"])
        self.assertEqual(sorted(map(sorted, (folds[name] for name in "012"))), [[0], [1], [2]])
        self.assertGreater(min(own["iou"] for own in row["per_class"].values()), 0.9)

    def test_labels_that_the_image_does_not_show_get_no_better_than_chance(self):
        rng = np.random.default_rng(0)
        self.raster("noise.tif", rng.integers(0, 256, (3, 128, 128), np.uint8), corner=None)
        self.raster("blocks.tif",
                    np.kron(rng.permutation(16).reshape(4, 4) % 2 + 1, np.ones((32, 32), int)).astype(np.uint8),
                    corner=None)
        self.assertGreater(self.json("cv", "noise.tif", "--masks", "blocks.tif")["results"][0]["error"], 0.35)

    def test_eval_leaves_out_what_the_model_has_seen(self):
        self.svmtool("train", *WHOLE, "-o", "m")
        Image.open(self.dir / "train/images/1.png").save(self.dir / "test/images/copy.jpg", quality=95)
        shutil.copy(self.dir / "train/masks/1.png", self.dir / "test/masks/copy.png")
        report = self.json("eval", "m", *TEST)
        self.assertEqual((report["samples"], report["seen_in_training"]), (36000, 18000))
        self.assertIn("--include-seen", self.refused(1, "eval", "m", *WHOLE[:3]))

        self.raster("scene.tif", ground()[1])
        self.raster("all.tif", labels())
        self.raster("upper.tif", labels() * (np.arange(60) < 40)[:, None].astype(np.uint8))
        self.svmtool("train", "scene.tif", "--masks", "upper.tif", "-o", "m")
        report = self.json("eval", "m", "scene.tif", "--masks", "all.tif")
        self.assertEqual((report["samples"], report["seen_in_training"]), (192, 384))

    def test_two_models_are_compared_and_pages_show_the_mistakes(self):
        write_slides(self.dir / "test", 6, seed=10)
        self.svmtool("train", *WHOLE, "-o", "m")
        for i in range(3):
            mask = self.pixels(f"train/masks/{i}.png")[0]
            Image.fromarray(np.roll(mask, 6, axis=1)).save(self.dir / f"train/masks/{i}.png")
        self.svmtool("train", *WHOLE, "-o", "shifted")
        report = self.json("eval", "shifted", *TEST, "--against", "m", "--report", "page.html")
        self.assertEqual(report["comparison"]["verdict"], "worse")
        self.assertEqual((self.dir / "page.html").read_text().count("data:image/jpeg"), 6)
        self.svmtool("cv", *WHOLE, "--figures", "figures")
        self.assertEqual({path.name for path in (self.dir / "figures").iterdir()}, {"confusion.svg", "confusion.csv"})

    def test_a_model_is_the_same_at_any_number_of_threads(self):
        network = write_network(self.dir / "network")
        for threads in (1, 3):
            self.svmtool("train", "train/images/0.png", "--masks", "train/strokes/0.png", "--features", "deep",
                         "--network", network, "--threads", threads, "--self-contained", "-o", f"m{threads}")
        self.assertEqual((self.dir / "m1").read_bytes(), (self.dir / "m3").read_bytes())
        shutil.rmtree(network)
        truth = np.maximum(self.pixels("test/masks/0.png", "test/masks/1.png"), 50)
        self.assertGreater((self.label_images(model="m1") == truth).mean(), 0.9)

    def test_options_of_an_svm_mean_tiles_and_say_so(self):
        said = self.svmtool("train", *WHOLE, "--kernel", "rbf", "-C", 1, "--per-class", 50, "-o", "m").stderr
        self.assertIn("asks for an SVM on tiles", said)
        self.assertEqual(self.json("info", "m")["tile"], 1)
        self.assertIn("--kernel", self.refused(2, "cv", *WHOLE, "--features", "filters", "--kernel", "rbf"))
        self.assertIn("--masks", self.refused(2, "cv", self.draw_classes(), "--features", "filters"))


class Outputs(SlideTest):
    def setUp(self):
        super().setUp()
        self.svmtool("train", *WHOLE, "-o", "m")

    def test_a_tiff_without_a_place_opens_anywhere_and_stands_alone(self):
        for _ in range(2):
            self.svmtool("map", "m", "test/images/0.png", "-o", "map.tif")
            shutil.copyfile(self.dir / "map.tif", self.dir / "copy")  # A copy loses its stamp.
            (self.dir / "copy").replace(self.dir / "map.tif")
        np.testing.assert_array_equal(self.pixels("map.tif")[0], self.label_images()[0])
        self.assertEqual([path.name for path in self.dir.glob("*map*")], ["map.tif"])

    def test_a_geotiff_keeps_0_for_the_background_and_has_another_no_data(self):
        values = slide(10)[0].transpose(2, 0, 1).copy()
        values[:, :4] = 0
        self.raster("placed.tif", values, no_data=0)
        [report] = self.json("map", "m", "placed.tif", "-o", "map.tif")["maps"]
        classes, confidence = self.read("map.tif")
        self.assertEqual(gdal.Info(str(self.dir / "map.tif"), format="json")["bands"][0]["noDataValue"], 255)
        self.assertTrue((classes[:4] == 255).all())
        self.assertGreater((classes[4:] == slide(10)[1][4:]).mean(), 0.98)
        self.assertGreater(np.median(confidence[4:]), 90)
        self.assertEqual(report["classes"][2]["square_metres"], 900 * (classes == 0).sum())
        self.svmtool("map", "m", "placed.tif", "-o", "map.tif", "--min-confidence", 0.9)
        withheld = self.read("map.tif")[0, 4:] == 255
        self.assertTrue(withheld[confidence[4:] < 90].all() and not withheld[confidence[4:] > 90].any())

    def test_label_images_never_replace_masks_or_pictures(self):
        before = self.pixels("test/masks/0.png")
        self.assertIn("will not replace",
                      self.refused(1, "map", "m", "test/images", "-o", "test/masks", "--label-images"))
        self.assertIn("also an input",
                      self.refused(1, "map", "m", "test/images", "-o", "test/images", "--label-images", "--force"))
        np.testing.assert_array_equal(self.pixels("test/masks/0.png"), before)
        for _ in range(2):
            self.assertEqual(
                len(self.json("map", "m", "test/images", "-o", "test/images/out", "--label-images")["maps"]), 2)

    def test_wide_values_and_colours_are_kept(self):
        colours = np.zeros((256, 3), np.uint8)
        colours[100], colours[200] = (255, 0, 0), (0, 80, 255)
        for spell in (lambda mask: mask.astype(np.uint16) * 300, lambda mask: colours[mask]):
            for i in range(3):
                Image.fromarray(spell(slide(i)[1])).save(self.dir / f"train/masks/{i}.png")
            self.svmtool("train", *WHOLE, "-o", "m")
            self.label_images()
            written = Image.open(self.dir / "out/0.png")
            answer = np.asarray(written.convert("RGB") if written.mode == "P" else written)
            self.assertGreater((answer == spell(slide(10)[1])).mean(), 0.98)

    def test_each_object_has_its_place_and_its_size_in_the_files_own_units(self):
        picture = Image.fromarray(slide(10)[0])
        ome = ('<OME><Image><Pixels SizeX="150" SizeY="120" PhysicalSizeX="500" PhysicalSizeXUnit="nm" '
               'PhysicalSizeY="0.5"/></Image></OME>')
        picture.save(self.dir / "ome.tif", description=ome)
        picture.save(self.dir / "imagej.tif", description="ImageJ=1.53\nunit=micron\n", resolution=2, resolution_unit=1)
        picture.save(self.dir / "fine.png", dpi=(50800, 50800), pnginfo=PngImagePlugin.PngInfo())
        picture.save(self.dir / "print.tif", dpi=(300, 300))
        report = self.json("map", "m", "ome.tif", "imagej.tif", "fine.png", "print.tif", "-o", "out", "--objects",
                           "objects.csv")
        *measured, printed = (own["classes"][0] for own in report["maps"])
        for cover in measured:
            self.assertAlmostEqual(cover["square_micrometres"], cover["cells"] / 4, places=3)
        self.assertIsNone(printed["square_micrometres"])
        self.assertIn("area µm²", self.svmtool("map", "m", "ome.tif", "-o", "out").stdout)

        with open(self.dir / "objects.csv") as file:
            rows = [row for row in csv.DictReader(file) if row["image"] == "ome.tif" and row["class"] == "100"]
        self.assertEqual(sum(int(row["pixels"]) for row in rows), measured[0]["cells"])
        large = [row for row in rows if int(row["pixels"]) > 50]
        self.assertEqual(sorted((round(float(row["x"])), round(float(row["y"]))) for row in large),
                         sorted((x, y) for x, y, kind in self.cells[0] if kind == "smooth"))
        for row in large:
            self.assertAlmostEqual(float(row["square_micrometres"]), np.pi * RADIUS ** 2 / 4, delta=6)

    def test_windows_leave_no_seams(self):
        large = slide(3, 330, 600)[0]
        self.raster("whole.tif", large.transpose(2, 0, 1), options=["TILED=YES", "BLOCKXSIZE=48", "BLOCKYSIZE=32"])
        self.raster("part.tif", large[100:, 130:].transpose(2, 0, 1))
        self.svmtool("map", "m", "whole.tif", "part.tif", "-o", "out", "--objects", "objects.csv")
        whole, part = self.read("out/whole.map.tif"), self.read("out/part.map.tif")
        np.testing.assert_allclose(whole[:, 145:, 175:].astype(int), part[:, 45:, 45:], atol=1)
        self.assertEqual((self.dir / "objects.csv").read_text().count("whole.tif,ground,"), 1)
        self.svmtool("map", "m", "whole.tif", "-o", "coarse.tif", "--stride", 3)
        np.testing.assert_allclose(self.read("coarse.tif").astype(int), whole[:, 1::3, 1::3], atol=1)

    def test_stored_models_open_and_answer_the_same(self):
        stored = SOURCE / "tests" / "fixtures" / "v2"
        self.svmtool("map", stored / "segmentation.model", stored / "slide.png", "-o", "map.png", "--label-images")
        self.assertLess((self.pixels("map.png") != self.pixels(stored / "slide.labels.png")).mean(), 0.001)
        [line] = self.predict(stored / "counting.model", stored / "slide.png")
        expected = json.loads((stored / "counting.jsonl").read_text())
        self.assertEqual([(p["x"], p["y"]) for p in line["points"]], [(p["x"], p["y"]) for p in expected["points"]])


class Bands(SceneTest):
    def test_any_number_of_bands_is_learned_and_others_are_refused(self):
        self.raster("labels.tif", labels())
        for bands in (1, 40, 5):
            truth, values = ground(bands=bands)
            values[:-1] += (40 * truth * np.sin(np.arange(bands - 1))[:, None, None]).astype(np.int16)
            self.raster("scene.tif", values)
            self.svmtool("train", "scene.tif", "--masks", "labels.tif", "-o", "m")
            self.assertNotIn("warning", self.svmtool("map", "m", "scene.tif", "-o", "map.tif").stderr)
            self.assertGreater((self.read("map.tif")[0] == truth).mean(), 0.9, bands)
        self.raster("three.tif", values[:3])
        self.assertIn("has 3 bands", self.refused(1, "map", "m", "three.tif", "-o", "map.tif"))
        self.raster("levels.tif", (values // 8).astype(np.uint8))
        self.assertIn("8-bit", self.refused(1, "map", "m", "levels.tif", "-o", "map.tif"))
        self.raster("reflectance.tif", values.astype(np.float32) / 10_000)
        self.assertIn("far from all training", self.svmtool("map", "m", "reflectance.tif", "-o", "map.tif").stderr)

    def test_sparse_regions_stay_whole_also_across_dates(self):
        for year in range(3):
            self.raster(f"years/{year}.tif", ground(seed=year)[1])
        report = self.json("cv", "years", "--masks", self.polygons())
        folds = collections.defaultdict(set)
        for pixel in report["results"][0]["predictions"]:
            folds[pixel["x"] // 20, pixel["y"] // 20].add(pixel["fold"])
        self.assertEqual(([len(own) for own in folds.values()], report["samples"]), ([1] * 9, 3 * 576))
        self.assertLess(report["results"][0]["error"], 0.01)
