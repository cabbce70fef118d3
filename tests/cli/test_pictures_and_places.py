"""What a picture's file says of itself: where it lies, what its bands are, and which of its pages is the picture."""
import csv
import shutil
from xml.etree import ElementTree

import numpy as np
from osgeo import gdal
from PIL import Image, TiffImagePlugin

from harness import SOURCE
from scenes import CORNER, METRES, QUICK, SceneTest, ground, labels
from tiny_network import write_network

TURNS = {2: np.fliplr, 3: lambda a: np.rot90(a, 2), 4: np.flipud, 5: np.transpose, 6: lambda a: np.rot90(a, -1),
         7: lambda a: np.rot90(a, 2).T, 8: np.rot90}


class Places(SceneTest):
    def setUp(self):
        super().setUp()
        self.truth = ground()[0]
        self.raster("scene.tif", (70 * self.truth + np.arange(60) % 7).astype(np.uint8))
        self.raster("labels.tif", labels())
        self.svmtool("train", "scene.tif", "--masks", "labels.tif", "--per-class", 20, *QUICK, "-o", "m")

    def area(self, shape, *options, **place):
        self.raster("flat.tif", np.full(shape, 73, np.uint8), **place)
        [report] = self.json("map", "m", "flat.tif", "-o", "map.tif", *options)["maps"]
        return sum(own["square_metres"] for own in report["classes"])

    def test_areas_are_true_across_the_date_line_and_around_a_pole(self):
        degrees = {"epsg": 4326, "step": 0.001}
        self.assertAlmostEqual(self.area((9, 20), corner=(179.9895, -17), **degrees) /
                               self.area((9, 20), corner=(10, -17), **degrees), 1, 6)
        self.assertEqual(self.area((9, 20), corner=(819150, 8118000), epsg=32760), 9 * 20 * 900)  # Fiji.
        for west, stride in ((0, 1), (-180, 1), (0, 15)):
            earth = self.area((90, 180), "--stride", stride, corner=(west, 90), epsg=4326, step=2)
            self.assertAlmostEqual(earth / 510.0656e12, 1, delta=0.002)
        # This projection's scale at the pole is 0.97277.
        self.assertAlmostEqual(self.area((9, 9), corner=(-135, 135), epsg=3031) / (81 * 900), 0.97277 ** -2, 3)

    def save(self, name, pixels, orientation, world):
        exif = Image.Exif()
        exif[274] = orientation
        Image.fromarray(pixels).save(self.dir / name, exif=exif, **{"quality": 100} if "J" in name.upper() else {})
        self.write(world, f"{METRES}\n0\n0\n{-METRES}\n{CORNER[0] + 15}\n{CORNER[1] - 15}\n")

    def test_the_transform_is_that_of_the_stored_pixels(self):
        truth = np.random.default_rng(0).integers(1, 4, (3, 5)).repeat(8, 0).repeat(8, 1)
        for name, orientation in [("a.jpg", turn) for turn in range(1, 9)] + [("a.tif", 6), ("a.png", 7)]:
            with self.subTest(name, orientation=orientation):
                self.save(name, (70 * truth + 3).astype(np.uint8), orientation, "a.wld")
                self.svmtool("map", "m", name, "-o", "map.tif")
                classes = self.read("map.tif")[0]
                np.testing.assert_array_equal(classes, TURNS.get(orientation, np.array)(truth))
                t = gdal.Open(str(self.dir / "map.tif")).GetGeoTransform()
                y, x = np.indices(classes.shape) + 0.5
                columns = (t[0] + t[1] * x + t[2] * y - CORNER[0]) // METRES
                rows = (CORNER[1] - t[3] - t[4] * x - t[5] * y) // METRES
                np.testing.assert_array_equal(classes, truth[rows.astype(int), columns.astype(int)])

    def test_a_mask_must_be_turned_as_its_picture_is(self):
        self.save("a.tif", (70 * self.truth).astype(np.uint8), 3, "a.tfw")
        self.assertIn("orientation tag", self.refused(1, "cv", "a.tif", "--masks", "labels.tif"))

    def test_a_world_file_is_found_in_either_case(self):
        for name, world, placed in (("A.JPG", "A.jgw", True), ("b.jpg", "B.JGW", True), ("C.JPG", "D.jgw", False)):
            self.save(name, np.full((8, 8), 73, np.uint8), 1, world)
            self.svmtool("map", "m", name, "-o", "map.tif")
            self.assertEqual(gdal.Open(str(self.dir / "map.tif")).GetGeoTransform()[0] == CORNER[0], placed)
        Image.fromarray(labels()).save(self.dir / "M.PNG")
        self.write("M.pgw", "30\n0\n0\n-30\n15\n15\n")
        self.assertIn("other ground", self.refused(1, "cv", "scene.tif", "--masks", "M.PNG"))


class Contents(SceneTest):
    def values(self, *options):
        self.said("data", *options)
        with open(self.cache / "said.csv") as file:
            return np.array([[float(v) for k, v in row.items() if k[1:].isdigit()] for row in csv.DictReader(file)])

    def describe(self, name, names=(), scales=(), offset=0):
        file = gdal.Open(str(self.dir / name), gdal.GA_Update)
        for number, text in enumerate(names, 1):
            file.GetRasterBand(number).SetDescription(text)
        for number, scale in enumerate(scales, 1):
            file.GetRasterBand(number).SetScale(scale)
            file.GetRasterBand(number).SetOffset(offset)

    def test_scales_and_offsets_are_applied(self):
        stored = np.random.default_rng(0).integers(300, 900, (3, 9, 9)).astype(np.uint16)
        scales = np.array([2 ** -10, 2 ** -11, 2 ** -12])
        true = (stored.T * scales).T - 1 / 16
        stored[:, 0, 0], true[:, 0, 0] = 9999, 9999
        self.describe(self.raster("data/a/0.tif", stored, 9999, ["PHOTOMETRIC=RGB"]), scales=scales, offset=-1 / 16)
        self.raster("data/b/0.tif", true.astype(np.float32), 9999, ["PHOTOMETRIC=RGB"])
        for options in (("--features", "bands"), ("--rgb-bands", "3,1,2"), ()):
            np.testing.assert_array_equal(*self.values(*options))

    def test_a_stored_model_goes_on_without_them(self):
        stored = SOURCE / "tests" / "fixtures" / "v2"
        shutil.copy(stored / "pixels.tif", self.dir)
        self.describe("pixels.tif", scales=[0.01], offset=7)
        self.svmtool("map", stored / "pixels.model", stored / "pixels.tif", "-o", "before.tif")
        self.svmtool("map", stored / "pixels.model", "pixels.tif", "-o", "after.tif")
        np.testing.assert_array_equal(self.read("before.tif"), self.read("after.tif"))

    def test_named_bands_are_matched_by_name(self):
        pictures = np.random.default_rng(0).integers(20, 120, (12, 3, 9, 9)).astype(np.uint8)
        pictures[6:, 0] += 100
        for i, picture in enumerate(pictures):
            self.describe(self.raster(f"data/{i // 6}/{i}.tif", picture), ["B4", "B3", "B2"])
        for name, bands, names in (("turned", [2, 0, 1], "b2 b4 b3"), ("more", [1, 1, 2, 0], "B8 B3 B2 B4"),
                                   ("bare", [0, 1, 2], ""), ("other", [0, 1, 2], "x y z"),
                                   ("lacking", [0, 1, 2], "B4 B3 B8")):
            self.save_named(f"{name}.tif", pictures[7, bands], names.split())
        for options in (("--features", "bands"), ("--rgb-bands", "1,1,2"), ()):
            self.svmtool("train", "data", *QUICK, *options, "-o", "m")
            rows = self.predict("m", "data/1/7.tif", "turned.tif", "more.tif", "bare.tif", "other.tif")
            self.assertEqual([{**row, "path": ""} for row in rows], [{**rows[0], "path": ""}] * 5)
            self.assertIn("without b2", self.refused(1, "predict", "m", "lacking.tif"))

    def draw_named(self, folder, names_of, bands):
        """Two classes that differ only in the last band. Returns the pixels of FOLDER/1/7.tif."""
        pictures = np.random.default_rng(0).integers(20, 120, (12, bands, 9, 9)).astype(np.uint8)
        pictures[6:, -1] += 100
        for i, picture in enumerate(pictures):
            self.save_named(f"{folder}/{i // 6}/{i}.tif", picture, names_of(i))
        return pictures[7]

    def save_named(self, name, picture, names):
        self.describe(self.raster(name, picture, options=["ALPHA=UNSPECIFIED"]), names)

    def test_a_band_that_had_no_name_in_training_may_have_one(self):
        picture = self.draw_named("data", lambda _: "ab", bands=3)
        for name, bands, names in (("named", [0, 1, 2], "abc"), ("turned", [2, 1, 0], "cba"),
                                   ("between", [0, 0, 1, 2], "axb"), ("more", [0, 1, 2, 2], "abcd")):
            self.save_named(f"{name}.tif", picture[bands], names)
        for options in ((), ("--rgb-bands", "1,1,3"), ("--features", "bands")):
            self.svmtool("train", "data", *QUICK, *options, "-o", "m")
            rows = self.predict("m", "data/1/7.tif", "named.tif", "turned.tif", "between.tif")
            self.assertEqual([{**row, "path": ""} for row in rows], [{**rows[0], "path": ""}] * 4)
        self.assertIn("it has 4 bands, but the training pictures have 3", self.refused(1, "predict", "m", "more.tif"))

    def test_named_bands_give_the_colours_of_training_however_the_file_is_marked(self):
        pictures = np.random.default_rng(0).integers(20, 120, (12, 3, 9, 9))
        pictures[6:, ::2] += 100
        for kind, factor in ((np.uint8, 1), (np.uint16, 40)):
            for mark in ("RGB", "MINISBLACK"):
                for i, picture in enumerate((pictures * factor).astype(kind)):
                    name = self.raster(f"{mark}/{i // 6}/{i}.tif", picture, options=[f"PHOTOMETRIC={mark}"])
                    self.describe(name, "rgb")
            scene = (pictures[7, [1, 2, 1, 0, 1]] * factor).astype(kind)
            self.describe(self.raster("scene.tif", scene, options=["PHOTOMETRIC=MINISBLACK"]), "xbgry")
            for mark in ("RGB", "MINISBLACK"):
                self.svmtool("train", mark, *QUICK, "-o", "m")
                rows = self.predict("m", "RGB/1/7.tif", "MINISBLACK/1/7.tif", "scene.tif")
                self.assertEqual([{**row, "path": ""} for row in rows], [{**rows[0], "path": ""}] * 3)
            self.svmtool("extract", "RGB", "-o", "x.features")
            self.assertIn("read as RGB, not as grey", self.svmtool("eval", "m", "x.features", status=1).stderr)

    def test_one_file_that_is_marked_as_grey_does_not_make_the_others_grey(self):
        for folder in ("alike", "mixed"):
            self.draw_named(folder, lambda _: "rgb", bands=3)
        first = self.read("mixed/0/0.tif")
        self.describe(self.raster("mixed/0/0.tif", first, options=["PHOTOMETRIC=MINISBLACK"]), "rgb")
        for folder in ("alike", "mixed"):
            self.svmtool("extract", folder, "-o", f"{folder}.npy")
        np.testing.assert_array_equal(np.load(self.dir / "mixed.npy"), np.load(self.dir / "alike.npy"))

    def test_alpha_is_transparency_under_either_mark_and_no_band_stands_for_it(self):
        pictures = np.random.default_rng(0).integers(20, 120, (12, 4, 9, 9)).astype(np.uint8)
        pictures[6:, 2] += 100
        pictures[:, 3] = np.where(np.arange(9) < 3, 0, 255)
        for i, picture in enumerate(pictures):
            self.describe(self.raster(f"data/{i // 6}/{i}.tif", picture, options=["ALPHA=YES"]), "rgb")
        gdal.Translate(str(self.dir / "grey.tif"), str(self.dir / "data/1/7.tif"),
                       options="-co PHOTOMETRIC=MINISBLACK -colorinterp gray,undefined,undefined,alpha")
        self.save_named("infrared.tif", pictures[7, [0, 1, 2, 0]], "rgbn")
        self.save_named("plain.tif", pictures[7, :3], "rgb")
        for features in ("rgb", "bands"):
            self.svmtool("train", "data", *QUICK, "--features", features, "-o", "m")
            rows = [{**row, "path": ""} for row in self.predict("m", "data/1/7.tif", "grey.tif", "plain.tif",
                                                                "infrared.tif")]
            self.assertEqual(rows, [rows[0], rows[0], rows[2], rows[2]])

    def test_training_pictures_may_differ_in_whether_their_last_band_has_a_name(self):
        self.draw_named("alike", lambda _: "abcd", bands=5)
        self.draw_named("mixed", lambda i: "abcde" if i else "abcd", bands=5)
        for folder in ("alike", "mixed"):
            self.svmtool("extract", folder, "--features", "bands", "--strict", "-o", f"{folder}.npy")
        np.testing.assert_array_equal(np.load(self.dir / "mixed.npy"), np.load(self.dir / "alike.npy"))

    def test_the_cache_keeps_apart_models_that_read_other_bands(self):
        write_network(self.dir / "net")
        self.draw_named("four", lambda _: "abcd", bands=4)
        self.save_named("named.tif", self.draw_named("five", lambda _: "abcd", bands=5), "abcde")
        for folder in ("four", "five"):
            self.svmtool("train", folder, *QUICK, "--features", "network", "--network", "net", "--rgb-bands", "1,2,3",
                         "-o", "m")
            self.assertEqual(self.predict("m", "named.tif", "--network", "net"),
                             self.predict("m", "named.tif", "--network", "net", "--no-cache"))

    def pages(self, *pages, name="data/a/0.tif"):
        """Each page is a side, a grey level and its tags."""
        with TiffImagePlugin.AppendingTiffWriter(str(self.write(name, "")), True) as file:
            for side, level, tags in pages:
                Image.new("L", (side, side), level).save(file, "TIFF", tiffinfo=tags)
                file.newFrame()

    def means(self, *options):
        [values] = self.values("--features", "bands", *options)
        return list(values[:len(values) // 3])

    def test_the_full_picture_is_read_and_not_its_thumbnail(self):
        for side, tags, level in ((20, {254: 1}, 200), (20, {270: "Aperio\nlabel 20x20"}, 200), (8, {}, 200),
                                  (20, {270: "Macro"}, 200), (20, {}, 10), (30, {270: "label 3"}, 10)):
            self.pages((side, 10, tags), (30, 200, {}), (15, 90, {254: 1}))
            self.assertEqual(self.means(), [level], tags)
        self.pages((20, 10, {254: 1}))
        self.assertEqual(self.means(), [10])

    def test_the_preview_of_a_raw_file_is_refused(self):
        for tags in ({50706: b"\1\4\0\0"}, {254: 1, 330: 8}):
            self.pages((20, 10, tags))
            self.assertIn("only a preview", self.refused(1, "extract", "data", "-o", "x.csv"))

    def ome(self, planes, names="ab", count=4, name="data/a/0.tif"):
        channels = "".join(f'<Channel Name="{own}" SamplesPerPixel="1"/>' for own in names)
        text = ('<?xml version="1.0"?><OME UUID="urn:uuid:1"><Image><Pixels DimensionOrder="XYCZT" SizeC="2" '
                f'SizeZ="2" SizeT="1" SizeX="9" SizeY="9">{channels}{planes}</Pixels></Image></OME>')
        self.pages(*((9, 10 * i + 10, {} if i else {270: text}) for i in range(count)), name=name)

    def test_ome_planes_are_where_their_metadata_put_them(self):
        def plane(directory, c, z, file=1):
            return (f'<TiffData IFD="{directory}" FirstC="{c}" FirstZ="{z}">'
                    f'<UUID FileName="{file}.ome.tif">urn:uuid:{file}</UUID></TiffData>')

        for planes, means in (("<TiffData/>", [10, 20]), ('<TiffData IFD="2" PlaneCount="2"/>', [30, 40]),
                              (plane(3, 0, 0) + plane(2, 0, 1) + plane(1, 1, 0) + plane(0, 1, 1), [40, 20]),
                              (plane(0, 0, 0, 2) + plane(1, 1, 0, 2) + plane(1, 0, 1) + plane(0, 1, 1), [20, 10])):
            self.ome(planes)
            self.assertEqual(self.means(), means, planes)
        self.ome(plane(0, 0, 0) + plane(1, 0, 1) + plane(0, 1, 0, 2) + plane(1, 1, 1, 2), count=2)
        self.assertIn("in other files", self.refused(1, "extract", "data", "-o", "x.csv"))
        self.assertEqual(self.means("--pages", "first"), [10])

    def test_ome_channels_are_matched_by_name(self):
        self.ome("<TiffData/>")
        self.ome("<TiffData/>", "ba", name="data/b/0.tif")
        self.assertEqual(self.values("--features", "bands")[:, :2].tolist(), [[10, 20], [20, 10]])

    def test_any_class_name_leaves_the_side_files_well_formed(self):
        self.draw_classes(colours={"a\uffff": (200, 0, 0), "b\ufffd": (0, 0, 200)})
        self.svmtool("train", "data", *QUICK, "-o", "m")
        self.svmtool("map", "m", "data/b\ufffd/0.ppm", "-o", "map.tif")
        for name in ("map.tif.aux.xml", "map.qml"):
            self.assertIn("b\ufffd", ElementTree.tostring(ElementTree.parse(self.dir / name).getroot(), "unicode"))
