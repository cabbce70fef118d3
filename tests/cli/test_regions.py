"""Training from masks: every kind marks the right pixels, and folds keep neighbours together."""
import collections
import itertools
import json

import numpy as np
from osgeo import gdal
from PIL import Image

from scenes import NAMES, QUICK, SceneTest, boxes, ground, labels, to_degrees


def pixels_of(marked, names=None):
    return {(x, y): names[value] if names else str(value) for (y, x), value in np.ndenumerate(marked) if value}


class Masks(SceneTest):
    def setUp(self):
        super().setUp()
        self.truth, self.values = ground()
        self.raster("scene.tif", self.values, -9999)

    def test_a_label_raster_in_any_form(self):
        marked = labels()
        self.raster("plain.tif", marked, options=["TILED=YES", "BLOCKXSIZE=16", "BLOCKYSIZE=16"])
        self.raster("no-data.tif", np.where(marked == 0, -1, marked).astype(np.float32), -1)
        palette = Image.fromarray(marked, "P")
        palette.putpalette([9, 9, 9, 200, 0, 0, 0, 200, 0, 0, 0, 200])
        palette.save(self.dir / "palette.png", bits=2)
        for name in ("plain.tif", "no-data.tif", "palette.png"):
            self.assertEqual(self.marked("scene.tif", "--masks", name), pixels_of(marked), name)
        Image.fromarray(np.uint8([[0, 0, 0], [255, 0, 0], [0, 255, 0], [1, 2, 3]])[marked]).save(self.dir / "rgb.png")
        self.assertEqual(self.marked("scene.tif", "--masks", "rgb.png"),
                         pixels_of(marked, {1: "#ff0000", 2: "#00ff00", 3: "#010203"}))

    def test_polygons_in_another_projection_or_in_pixels(self):
        self.polygons()
        gdal.VectorTranslate(str(self.dir / "fields.gpkg"), str(self.dir / "fields.geojson"), dstSRS="EPSG:3857")
        self.raster("placeless.tif", self.values, corner=None)
        self.polygons("pixels.geojson", lambda x, y: (x, y))
        self.polygons("below.geojson", lambda x, y: (x, -y))
        for image, masks in (("scene.tif", "fields.geojson"), ("scene.tif", "fields.gpkg"),
                             ("placeless.tif", "pixels.geojson"), ("placeless.tif", "below.geojson")):
            self.assertEqual(self.marked(image, "--masks", masks), pixels_of(labels(), NAMES), masks)
        by_id = self.marked("scene.tif", "--masks", "fields.geojson", "--label-column", "ID")
        self.assertEqual(len(set(by_id.values())), 9)

    def test_slanted_polygons_with_holes_cover_what_gdal_burns(self):
        rings = [[(3.2, 2.1), (28.7, 6.4), (22.3, 27.9), (5.5, 20.2)], [(10.1, 10.3), (18.8, 11.2), (14.4, 18.6)]]
        shapes = [({"class": 1 + i % 2}, {"type": "Polygon", "coordinates": [
            [to_degrees(x + 30 * (i % 2), y + 30 * (i // 2)) for x, y in ring + ring[:1]] for ring in rings]})
            for i in range(4)]
        self.raster("burnt.tif", np.zeros((60, 60), np.uint8))
        gdal.Rasterize(gdal.Open(str(self.dir / "burnt.tif"), gdal.GA_Update), str(self.geojson("a.json", shapes)),
                       attribute="class")
        self.assertEqual(self.marked("scene.tif", "--masks", "a.json"), pixels_of(self.read("burnt.tif")))

    def test_points_in_a_table(self):
        points = {(left, top): NAMES[value] for value, left, top, _, _ in boxes()}
        rows = "".join("{},{},{}\n".format(*to_degrees(x + 0.5, y + 0.5), name) for (x, y), name in points.items())
        self.write("points.csv", "lon,lat,class\n" + rows)
        self.assertEqual(self.marked("scene.tif", "--masks", "points.csv"), points)
        self.write("both.csv", "x,y,lon,lat,class\n" + "".join(f"1,2,{row}\n" for row in rows.splitlines()))
        self.assertEqual(self.marked("scene.tif", "--masks", "both.csv"), points)

    def test_points_in_pixels_belong_to_the_picture_that_they_name(self):
        for name in "ab":
            self.raster(f"slides/{name}.tif", self.values, corner=None)
        self.write("p.csv", "image,x,y,class\na.tif,5,5,one\nb,9,9,two\nb.tif,7,7,two\nb.tif,99,9,two\n")
        self.assertEqual(self.counts("slides", "--masks", "p.csv"), {"one": 1, "two": 2})
        self.assertIn("1 of 4 shapes cover no pixel", self.said("slides", "--masks", "p.csv"))
        self.write("p.csv", "x,y,class\n5,5,one\n9,9,two\n")
        self.assertIn("laid over each of 2 pictures", self.said("slides", "--masks", "p.csv"))

    def test_coco_does_not_mark_a_namesake_in_another_folder(self):
        for part in ("one", "other"):
            self.raster(f"set/{part}/0.tif", self.values)
        coco = {"images": [{"id": 1, "file_name": "one/0.tif"}], "categories": [{"id": 1, "name": "pond"}],
                "annotations": [{"image_id": 1, "category_id": 1, "bbox": [4, 4, 2, 2]}]}
        self.assertEqual(self.counts("set", "--masks", self.write("coco.json", json.dumps(coco))), {"pond": 4})
        self.write("coco.json", json.dumps(coco).replace("one/", ""))
        self.assertIn("could be", self.refused(1, "cv", "set", "--masks", "coco.json"))

    def test_coco_polygons_boxes_and_run_lengths(self):
        def outline(i, left, top, right, bottom):
            inside = np.zeros((60, 60), bool)
            inside[top:bottom, left:right] = True
            counts = [len(list(run)) for _, run in itertools.groupby(inside.T.ravel())]
            return [{"segmentation": [[left, top, right, top, right, bottom, left, bottom]]},
                    {"segmentation": [], "bbox": [left, top, right - left, bottom - top]},
                    {"segmentation": {"size": [60, 60], "counts": counts}}][i % 3]
        annotations = [{"image_id": 7, "category_id": box[0], **outline(i, *box[1:])} for i, box in enumerate(boxes())]
        # 366 = 14 + 11 * 32, then 8, 52 = 20 + 1 * 32, 13 differences of 0, and 2806 - 52 = 2 + 22 * 32 + 2 * 1024.
        annotations[0]["segmentation"] = {"size": [60, 60], "counts": "^;8d1" + "0" * 13 + "Rf2"}
        coco = {"images": [{"id": 7, "file_name": "elsewhere\\scene.tif", "width": 60, "height": 60}],
                "categories": [{"id": value, "name": name} for value, name in NAMES.items()],
                "annotations": annotations}
        self.write("coco.json", "\ufeff" + json.dumps(coco))
        self.assertEqual(self.marked("scene.tif", "--masks", "coco.json"), pixels_of(labels(), NAMES))
        for fault, message in (({"category_id": 9}, '"9"'), ({"segmentation": "x"}, "COCO"),
                               ({"segmentation": {"size": [60, 60], "counts": [1e99]}}, "no number of pixels"),
                               ({"segmentation": {"size": [60, 60], "counts": [5, 5]}}, "another size")):
            self.write("bad.json", json.dumps({**coco, "annotations": [{**annotations[1], **fault}]}))
            self.assertIn(message, self.refused(1, "cv", "scene.tif", "--masks", "bad.json"))

    def test_the_smaller_shape_wins_and_the_rest_can_be_a_class(self):
        self.write("coco.json", json.dumps({
            "images": [{"id": 1, "file_name": "scene.tif"}],
            "categories": [{"id": 1, "name": "pond"}, {"id": 2, "name": "wood"}],
            "annotations": [{"image_id": 1, "category_id": 1, "bbox": [4, 4, 2, 2]},
                            {"image_id": 1, "category_id": 2, "bbox": [0, 0, 10, 10]}]}))
        self.assertEqual(self.counts("scene.tif", "--masks", "coco.json", "--background", "rest", "--per-class", 9999),
                         {"pond": 4, "rest": 3500, "wood": 96})

    def test_no_data_gives_no_samples_and_classes_are_bounded(self):
        self.values[2, 6:14, 6:10] = -9999
        self.raster("holed.tif", self.values, -9999)
        self.raster("labels.tif", labels())
        self.assertEqual(self.counts("holed.tif", "--masks", "labels.tif"), {"1": 160, "2": 192, "3": 192})
        few = self.marked("scene.tif", "--masks", "labels.tif", "--per-class", 30)
        self.assertEqual(set(collections.Counter((x // 20, y // 20) for x, y in few).values()), {10})

    def test_what_does_not_fit_is_refused(self):
        self.raster("small.tif", labels()[:50])
        self.raster("elsewhere.tif", labels(), corner=(500000, 1741000))
        self.raster("empty.tif", 0 * labels())
        self.raster("heights.tif", labels() / np.float32(2))
        self.polygons("far.geojson", lambda x, y: to_degrees(x + 5000, y))
        self.write("notes.txt", "hello")
        Image.fromarray(labels()).save(self.dir / "lossy.jpg")
        for masks, message in (("small.tif", "60x50 pixels, but scene.tif has 60x60"), ("empty.tif", "unlabelled"),
                               ("elsewhere.tif", "other ground"), ("heights.tif", "0.5"), ("lossy.jpg", "JPEG"),
                               ("far.geojson", "cover no pixel of the image"), ("notes.txt", "not a label raster"),
                               ("absent.shp", "absent.shp")):
            self.assertIn(message, self.refused(1, "cv", "scene.tif", "--masks", masks))
        self.assertIn("id, class", self.refused(1, "cv", "scene.tif", "--masks", "far.geojson", "--label-column", "x"))
        self.assertIn("without --masks", self.refused(2, "cv", "scene.tif", "--tile", 3))
        self.assertIn("4096", self.refused(2, "cv", "scene.tif", "--masks", "small.tif", "--tile", 5000))

    def test_feature_files_keep_the_pixels_and_eval_knows_them(self):
        self.raster("labels.tif", labels())
        self.svmtool("extract", "scene.tif", "--masks", "labels.tif", "--tile", 3, "-o", "a.features")
        self.assertEqual(self.samples("a.features"), self.samples("scene.tif", "--masks", "labels.tif", "--tile", 3))
        self.svmtool("train", "a.features", *QUICK, "-o", "m")
        self.raster("later.tif", ground(seed=5)[1])
        for image, seen in (("scene.tif", 576), ("later.tif", 0)):
            report = self.json("eval", "m", image, "--masks", "labels.tif", "--include-seen")
            self.assertEqual((report["samples"], report["seen_in_training"]), (576, seen))
            self.assertLess(report["error"], 0.01)


class Folds(SceneTest):
    def folds_of(self, samples, key):
        folds = collections.defaultdict(set)
        for sample in samples:
            folds[key(sample)].add(sample["fold"])
        return folds

    def test_a_region_stays_in_one_fold_though_far_pixels_are_equal(self):
        self.raster("flat.tif", ground()[0].astype(np.uint8))
        self.raster("labels.tif", labels())
        folds = self.folds_of(self.samples("flat.tif", "--masks", "labels.tif"), lambda s: (s["x"] // 20, s["y"] // 20))
        self.assertEqual(sorted(map(sorted, folds.values())),
                         sorted([[fold] for fold in set.union(*folds.values())] * 3))

    def test_every_fold_has_some_of_the_background(self):
        self.raster("scene.tif", ground()[1])
        self.raster("labels.tif", labels())
        samples = self.samples("scene.tif", "--masks", "labels.tif", "--background", "rest", "--per-class", 200)
        self.assertEqual(len(self.folds_of(samples, lambda s: s["label"])["rest"]), 3)

    def test_a_region_stays_together_across_dates(self):
        for year in range(6):
            self.raster(f"years/{year}.tif", ground(seed=year)[1])
        samples = self.samples("years", "--masks", self.polygons(), "--per-class", 100)
        self.assertEqual(len({sample["path"] for sample in samples}), 6)
        self.assertEqual({len(f) for f in self.folds_of(samples, lambda s: (s["x"] // 20, s["y"] // 20)).values()}, {1})

    def test_many_pictures_stay_whole_and_masks_pair_by_name(self):
        for i in range(6):
            self.raster(f"data/images/img_{i}.tif", ground(seed=i)[1])
            self.raster(f"data/masks/{i}_mask.tif", labels())
        self.raster("data/images/unmarked.tif", ground()[1])
        for data in ("data/images", "data"):
            folds = self.folds_of(self.samples(data, "--masks", "data/masks", "--per-class", 90), lambda s: s["path"])
            self.assertEqual([len(own) for own in folds.values()], [1] * 6)
        self.assertIn("1 picture without a mask", self.said("data", "--masks", "data/masks"))

    def test_tiles_of_different_folds_never_overlap(self):
        truth, values = ground(side=90)
        self.raster("scene.tif", values)
        self.raster("sparse.tif", labels(90))
        self.raster("dense.tif", np.where(np.arange(90) % 30 == 0, 0, truth).astype(np.uint8))
        for masks, tile in (("sparse.tif", 15), ("dense.tif", 7)):
            samples = self.samples("scene.tif", "--masks", masks, "--tile", tile, "--per-class", 80)
            self.assertEqual(len({sample["fold"] for sample in samples}), 3)
            for a, b in itertools.combinations(samples, 2):
                apart = max(abs(a["region"][axis] - b["region"][axis]) for axis in "xy") >= tile
                self.assertTrue(apart or a["fold"] == b["fold"])

    def test_too_few_regions_are_said_and_still_give_the_table(self):
        self.raster("scene.tif", ground()[1])
        marked = labels()
        marked[20:][marked[20:] == 3] = 0
        self.raster("one-town.tif", marked)
        marked[:, 40:] = marked[20:] = marked[7:] = 0
        self.raster("two.tif", marked)
        for masks, warning in (("one-town.tif", "divide the only region of 3"), ("two.tif", "only 2 folds")):
            result = self.svmtool("cv", "scene.tif", "--masks", masks, "--tile", 1, "--report", "cv.html")
            self.assertIn(warning, result.stderr)
            self.assertIn("test error", result.stdout)
        self.svmtool("train", "scene.tif", "--masks", "two.tif", "-o", "m")
        self.svmtool("map", "m", "scene.tif", "-o", "map.tif")
        self.assertEqual(self.read("map.tif")[0, 10, [10, 30]].tolist(), [1, 2])
