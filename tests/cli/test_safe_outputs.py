"""An output replaces only an earlier output of its kind, and the files of one output change together."""
import fcntl
import os
import resource
import shutil
import subprocess
from pathlib import Path

import numpy as np
from osgeo import gdal
from PIL import Image

import tiny_network
from harness import COLOURS, SOURCE, SVMTOOL, CliTest, noisy_image
from label_server import wait_until
from scenes import QUICK, SceneTest, ground, labels

MINE = b"path,label\nmy own work,kept\n"
RINGS = SOURCE / "data" / "toy" / "rings.csv"
CV = ("cv", "data", *QUICK, "--folds", 2)

# Each command, and the files that it writes.
WRITERS = (
    (("train", "data", *QUICK, "-o", "out/m"), ["m"]),
    *((("extract", "data", "-o", f"out/x.{ending}"), [f"x.{ending}"])
      for ending in ("features", "csv", "tsv", "libsvm")),
    (("extract", RINGS, "-o", "out/rings.csv"), ["rings.csv"]),
    (("extract", "data", "-o", "out/x.npy"), ["x.npy", "x.labels.csv"]),
    (("gram", "data", "-o", "out/k.npy"), ["k.npy", "k.labels.csv"]),
    (("gram", "data", "-o", "out/k.gram"), ["k.gram"]),
    (("boundary", RINGS, *QUICK, "--gamma", 1, "-o", "out/b.svg"), ["b.svg"]),
    ((*CV, "--report", "out/r.html"), ["r.html"]),
    ((*CV, "--figures", "out"), [f"{name}.{ending}" for name in ("errors", "confusion", "reliability", "search-rgb-rbf")
                                 for ending in ("svg", "csv")]),
    (("eval", "m", "new", "--report", "out/r.html"), ["r.html"]),
    (("audit", "data", *QUICK, "--folds", 2, "--report", "out/r.html"), ["r.html"]),
    (("predict", "m", "new", "--report", "out/r.html"), ["r.html"]),
    (("map", "m", "data/red/0.ppm", "-o", "out/land.png"), ["land.png"]),
    (("map", "m", "data/red/0.ppm", "-o", "out/land.tif"), ["land.tif", "land.qml", "land.tif.aux.xml"]),
    (("map", "m", "data/red/0.ppm", "--overlays", "-o", "out"), ["0.map.png"]),
)
# Nothing in these files says who wrote them.
UNSIGNED = (["x.libsvm"], ["rings.csv"])


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def room_for(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


class WithModel(CliTest):
    def setUp(self):
        super().setUp()
        self.draw_classes()
        self.draw_classes("new", 2, seed=1)
        self.svmtool("train", "data", *QUICK, "-o", "m")
        self.out = self.dir / "out"
        self.empty_out()

    def empty_out(self):
        shutil.rmtree(self.out, ignore_errors=True)
        self.out.mkdir()


class OnlyOurOwn(WithModel):
    def test_no_output_replaces_a_file_of_the_users_unless_forced(self):
        for command, names in WRITERS:
            for name in names[:4]:
                with self.subTest(command=command, name=name):
                    self.empty_out()
                    self.write(f"out/{name}", MINE)
                    self.assertRegex(self.refused(1, *command), f"(?s)will not replace out/{name}.*--force")
                    self.assertEqual(files_in(self.out), {name: MINE})
                    self.svmtool(*command, "--force")
                    self.assertNotEqual(files_in(self.out)[name], MINE)

    def test_every_output_replaces_an_empty_file_an_earlier_output_and_a_copy_of_one(self):
        for command, names in WRITERS:
            with self.subTest(command=command):
                self.empty_out()
                for name in names:
                    self.write(f"out/{name}", "")
                self.svmtool(*command)
                first = files_in(self.out)
                self.assertEqual({name for name in first if first[name] and name[0] != "."}, set(names))
                self.svmtool(*command)
                self.empty_out()
                for name in names:
                    self.write(f"out/{name}", first[name])
                self.svmtool(*command, status=1 if names in UNSIGNED else 0)

    def test_an_output_of_another_kind_or_one_that_was_edited_stays(self):
        self.svmtool("extract", "data", "-o", "x.features")
        self.assertIn("not known as a model", self.refused(1, "train", "data", "-o", "x.features"))
        self.svmtool("extract", "data", "-o", "x.txt")
        self.assertIn("not known as a kernel matrix", self.refused(1, "gram", "data", "-o", "x.txt"))
        self.svmtool("extract", "data", "-o", "x.npy")
        corrected = (self.dir / "x.labels.csv").read_text().replace(",red", ",tan")
        self.write("x.labels.csv", corrected)
        self.assertIn("x.labels.csv: it has changed", self.refused(1, "extract", "data", "-o", "x.npy"))
        (self.dir / "x.labels.csv").unlink()
        self.write("x.labels.csv", corrected)
        self.refused(1, "extract", "data", "-o", "x.npy")
        self.assertEqual((self.dir / "x.labels.csv").read_text(), corrected)

    def test_a_users_matrix_picture_and_linked_file_stay(self):
        np.save(self.dir / "x.npy", np.zeros((18, 4), np.float32))
        Image.new("RGB", (9, 9)).save(self.dir / "mask.png")
        (self.dir / "link").symlink_to(self.write("thesis", MINE))
        before = files_in(self.dir)
        self.refused(1, "extract", "data", "-o", "x.npy")
        self.refused(1, "map", "m", "data/red/0.ppm", "-o", "mask.png")
        self.refused(1, "train", "data", "-o", "link")
        self.assertEqual(files_in(self.dir), before)

    def test_a_heat_map_replaces_only_a_heat_map(self):
        tiny_network.write_network(self.dir / "net")
        self.svmtool("train", "data/red", "--good-only", "--network", "net", "--network-side", 64, "-o", "parts")
        command = ("parts", "new/red/0.ppm", "--maps", "out")
        [first], [second] = self.predict(*command), self.predict(*command)
        self.assertEqual(Image.open(self.dir / second["map"]).text, {"Software": "svmtool"})
        self.write(first["map"], MINE)
        self.assertIn("will not replace", self.predict(*command, status=1)[0]["error"])
        self.assertEqual(list(files_in(self.out).values()), [MINE])

    def test_the_separate_programs_are_as_careful(self):
        page = self.write("mine.html", MINE)
        for name, *words in (("train", "data", "-o"), ("predict", "m", "new", "--report"),
                             ("crossval", *CV[1:], "--report")):
            program = SVMTOOL.with_name(f"svmtool-{name}")
            self.write(page, MINE)
            self.assertIn("--force", self.svmtool(*words, page, program=program, status=1).stderr)
            self.assertEqual(page.read_bytes(), MINE)
            self.svmtool(*words, page, "--force", program=program)

    def test_force_replaces_no_input(self):
        self.manifest("sheet.csv", self.dir.glob("data/*/*"))
        before = (self.dir / "data/red/0.ppm").read_bytes()
        for words in (("extract", "sheet.csv", "-o", "sheet.csv"), ("train", "sheet.csv", "-o", "data/red/0.ppm")):
            self.assertIn("also an input", self.refused(1, *words, "--force"))
        self.assertEqual((self.dir / "data/red/0.ppm").read_bytes(), before)

    def test_force_replaces_no_part_of_a_shapefile_that_is_read(self):
        self.write("fields.shp", MINE)
        table = self.write("fields.dbf", MINE)
        before = table.read_bytes()
        said = self.refused(1, "train", "data/red/0.ppm", "--masks", "fields.shp", "-o", "fields.dbf", "--force")
        self.assertIn("also an input", said)
        self.assertEqual(table.read_bytes(), before)

    def test_a_model_gets_no_name_that_promises_another_format(self):
        for words in (("model.onnx",), ("model.ONNX", "--force"), ("model.pkl",), ("model.json",)):
            self.assertIn("end the name with .model", self.refused(2, "train", "data", "-o", f"out/{words[0]}",
                                                                   *words[1:]))
        self.refused(2, "gram", "data", "-o", "out/k.onnx")
        self.assertEqual(files_in(self.out), {})

    def test_streams_are_written_and_a_log_keeps_what_it_has(self):
        self.assertIn("</html>", self.svmtool(*CV, "--report", "/dev/stdout").stdout)
        log = self.write("log", "yesterday\n")
        with open(log, "a") as stream:
            self.svmtool("gram", "data", "-o", "/dev/stdout", stdout=stream)
        self.assertRegex(log.read_text(), r"^yesterday\n1 0:1 1:")

    def test_a_figure_that_cannot_be_written_does_not_cost_the_result(self):
        self.write("out/confusion.csv", MINE)
        self.assertEqual(self.svmtool(*CV, "--figures", "out", status=1).stdout, self.svmtool(*CV).stdout)

    def test_a_page_that_cannot_be_written_does_not_cost_the_result(self):
        for command in (CV, ("eval", "m", "new"), ("audit", "data", *QUICK, "--folds", 2)):
            failed = self.svmtool(*command, "--report", "/dev/full", status=1)
            self.assertIn("No space left", failed.stderr)
            self.assertEqual(failed.stdout, self.svmtool(*command, "--report", "out/r.html").stdout)

    def test_without_extended_attributes_only_unsigned_outputs_get_a_hidden_stamp(self):
        self.write("plain.c", "int fsetxattr(void) { return -1; }\n")
        self.svmtool("-shared", "-fPIC", "plain.c", "-o", "plain.so", program="cc")
        os.environ.update(LD_PRELOAD=str(self.dir / "plain.so"), ASAN_OPTIONS="verify_asan_link_order=0")
        for name in ("x.libsvm", "x.csv") * 2:
            self.svmtool("extract", "data", "-o", f"out/{name}")
        self.assertEqual(set(files_in(self.out)), {"x.libsvm", ".x.libsvm.svmtool", "x.csv"})
        self.write("out/x.libsvm", "1 1:0.5\n")
        self.refused(1, "extract", "data", "-o", "out/x.libsvm")


class Together(WithModel):
    def test_a_full_disk_leaves_all_the_old_files(self):
        fewer = self.draw_classes("fewer", 4, seed=2)
        for command in (("extract", "-o", "out/x.npy"), ("gram", "-o", "out/k.npy"),
                        ("cv", *CV[2:], "--figures", "out")):
            with self.subTest(command=command):
                self.empty_out()
                self.svmtool(*command, "data")
                before = files_in(self.out)
                # The new labels and tables fit in this room, and the matrices and figures do not.
                self.svmtool(*command, fewer.name, status=1, preexec_fn=room_for(600))
                self.assertEqual(files_in(self.out), before)


class Scenes(SceneTest):
    def setUp(self):
        super().setUp()
        for year in (1999, 2002):
            self.raster(f"{year}.tif", ground(year)[1])
        self.raster("labels.tif", labels())
        self.svmtool("train", "1999.tif", "--masks", "labels.tif", "--per-class", 60, *QUICK, "-o", "m")

    def test_masks_scenes_and_the_tables_of_polygons_stay(self):
        gdal.VectorTranslate(str(self.dir / "polygons.shp"), str(self.polygons()))
        before = files_in(self.dir)
        for words in (("map", "m", "1999.tif", "-o", "labels.tif"), ("map", "m", "1999.tif", "-o", "2002.tif"),
                      ("train", "1999.tif", "--masks", "polygons.shp", "-o", "polygons.dbf")):
            self.assertRegex(self.refused(1, *words), "will not replace|polygons.dbf: it is also an input")
        self.assertEqual(files_in(self.dir), before)

    def test_a_map_that_a_gis_has_shown_is_still_replaced(self):
        self.svmtool("map", "m", "1999.tif", "-o", "land.tif")
        gdal.Info(str(self.dir / "land.tif"), stats=True)
        self.assertIn("STATISTICS", (self.dir / "land.tif.aux.xml").read_text())
        self.svmtool("map", "m", "2002.tif", "-o", "land.tif")
        self.assertNotIn("STATISTICS", (self.dir / "land.tif.aux.xml").read_text())

    def waiting_map(self, model):
        """Starts a run, and returns it once it has written its map and asks for the folder's lock."""
        process = subprocess.Popen([SVMTOOL, "map", model, "1999.tif", "-o", "out/land.tif"], cwd=self.dir,
                                   stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self.addCleanup(process.wait)

        def has_folder_open():
            self.assertIsNone(process.poll(), "it did not wait for its turn")
            links = [os.path.realpath(link) for link in Path(f"/proc/{process.pid}/fd").iterdir()]
            return str((self.dir / "out").resolve()) in links
        wait_until(has_folder_open)
        return process

    def locked_out_folder(self):
        (self.dir / "out").mkdir()
        folder = os.open(self.dir / "out", os.O_RDONLY)
        self.addCleanup(os.close, folder)
        fcntl.flock(folder, fcntl.LOCK_EX)
        return folder

    def test_two_runs_on_one_output_take_turns(self):
        self.svmtool("train", "1999.tif", "--masks", self.polygons(), "--per-class", 60, *QUICK, "-o", "named")
        folder = self.locked_out_folder()
        runs = [self.waiting_map(model) for model in ("m", "named")]
        fcntl.flock(folder, fcntl.LOCK_UN)
        self.assertEqual([run.wait() for run in runs], [0, 0])
        files = files_in(self.dir / "out")
        self.assertEqual(set(files), {"land.tif", "land.tif.aux.xml", "land.qml"})
        self.assertEqual(len({b"lake" in content for content in files.values()}), 1)

    def test_a_file_that_appears_during_the_work_stays(self):
        folder = self.locked_out_folder()
        run = self.waiting_map("m")
        self.write("out/land.qml", MINE)
        fcntl.flock(folder, fcntl.LOCK_UN)
        self.assertEqual((run.wait(), files_in(self.dir / "out")), (1, {"land.qml": MINE}))


class SortedCopies(WithModel):
    def setUp(self):
        super().setUp()
        self.names = [f"in/{name}.ppm" for name in COLOURS]
        for name, colour in zip(self.names, COLOURS.values()):
            self.write(name, noisy_image(colour, name))

    def read(self, *words):
        return [line["path"] for line in self.predict("m", *words)]

    def test_a_second_run_does_not_read_the_copies(self):
        for inputs in (["in"], ["in"], [*self.names, "in/sorted"]):
            self.assertEqual(self.read(*inputs, "--sort-into", "in/sorted"), self.names)
        self.assertEqual(len(list(self.dir.glob("in/sorted/*/*"))), 3)
        self.assertEqual(self.read("in", "--sort-into", "in/sorted", "--shard", "2/2"), self.names[1:2])

    def test_the_users_own_folders_in_the_target_are_read(self):
        self.write("in/2024/january/x.ppm", noisy_image(COLOURS["red"], "x"))
        self.assertIn("in/2024/january/x.ppm", self.read("in", "--sort-into", "in/2024"))

    def test_sorting_in_place_still_reads_the_users_sub_folders(self):
        self.write("in/red/older.ppm", noisy_image(COLOURS["red"], "older"))
        for _ in range(2):
            self.assertEqual(self.read("in", "--sort-into", "in"), [*self.names, "in/red/older.ppm"])
