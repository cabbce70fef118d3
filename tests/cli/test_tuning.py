"""--features tuned and auto, on a tiny random network and drawn shapes."""
import os
import pty
import random
import re
import shutil
import signal
import subprocess

import numpy
from PIL import Image, ImageDraw

from harness import SVMTOOL, CliTest
from label_server import LabelServer
from tiny_network import CONFIG, write_network

SMALL = {**CONFIG, "hidden_size": 32, "image_size": 16}
NET = ("--network", "net", "--network-side", 16, "--independent")
TUNED = ("--features", "tuned", *NET)
AUTO = ("--features", "auto", *NET)
SHAPES = {"left": [(-5, 0), (4, -5), (4, 5)], "right": [(5, 0), (-4, -5), (-4, 5)],
          "up": [(0, -5), (-5, 4), (5, 4)], "down": [(0, 5), (-5, -4), (5, -4)],
          "square": [(-4, -4), (4, -4), (4, 4), (-4, 4)], "diamond": [(0, -6), (6, 0), (0, 6), (-6, 0)]}


def drawn(shape, rng, size=1, clutter=0):
    """A bright shape near the middle, on noise. `clutter` varies the colours, which then drown the shape."""
    tint = [rng.uniform(-clutter, clutter) for _ in range(3)]
    picture = Image.new("L", (64, 64))
    x, y = (rng.uniform(-1, 1) for _ in "xy")
    ImageDraw.Draw(picture).polygon([(4 * (8 + x + size * a), 4 * (8 + y + size * b)) for a, b in SHAPES[shape]], 255)
    noise = numpy.random.default_rng(rng.getrandbits(32)).normal(0, 8, (16, 16, 3))
    levels = 100 + numpy.array(tint) + numpy.asarray(picture.reduce(4))[:, :, None] * (0.4 - clutter / 300) + noise
    return Image.fromarray(levels.clip(0, 255).astype("uint8"))


class TuningTest(CliTest):
    def setUp(self):
        super().setUp()
        write_network(self.dir / "net", SMALL)

    def draw(self, folder, shapes, count, clutter=0, labels=None):
        rng = random.Random(folder)
        for i, shape in enumerate(shapes * count):
            label = rng.choice(labels) if labels else shape
            drawn(shape, rng, clutter=clutter).save(self.write(f"{folder}/{label}/{rng.getrandbits(40):x}{i}.png", ""))

    def train(self, *flags, data="data", model="m"):
        """What `info` says of the model."""
        self.said_in_training = self.svmtool("train", data, "-o", model, *flags).stderr
        return self.json("info", model)


class Learning(TuningTest):
    def test_tuning_learns_what_the_frozen_network_misses_and_is_calibrated(self):
        for folder, count in (("data", 60), ("new", 150)):
            self.draw(folder, list(SHAPES), count, clutter=80)
        self.train("--features", "network", *NET, model="frozen")
        info = self.train(*TUNED)
        frozen, tuned = (self.json("eval", model, "new") for model in ("frozen", "m"))
        self.assertLess(tuned["error"], frozen["error"] / 3)
        self.assertLess(tuned["expected_calibration_error"], 0.04)
        self.assertEqual((info["features"], info["tuning"]["held_out"], sum(info["class_sizes"])), ("tuned", 72, 360))
        novelty = numpy.median([line["novelty"] for line in self.predict("m", "new")])
        self.assertAlmostEqual(novelty, 1, delta=0.2)

    def test_with_shuffled_labels_every_figure_shows_chance(self):
        self.draw("data", list(SHAPES), 40, clutter=80, labels=["a", "b"])
        [row] = self.json("cv", "data", *TUNED, "--kernel", "log", "--epochs", 30, "--flips", "none")["results"]
        self.assertAlmostEqual(row["test_error"]["mean"], 0.5, delta=0.1)
        self.assertGreater(row["validation_error"]["mean"], 0.33)
        self.assertEqual([fold["search_samples"] for fold in row["folds"]],
                         [fold["tuning"]["held_out"] for fold in row["folds"]])

    def test_related_images_are_held_out_together(self):
        self.draw("data", ["left", "up"], 35)
        paths = sorted(self.dir.glob("data/*/*"))
        rows = "".join(f"{path},{path.parent.name},{i // 7}\n" for i, path in enumerate(paths))
        self.write("s.csv", "path,label,group\n" + rows)
        self.assertEqual(self.train(*TUNED, "--epochs", 1, data="s.csv")["tuning"]["held_out"], 14)

    def test_a_class_of_few_groups_is_among_the_held_out_or_tuning_is_refused(self):
        self.draw("data", ["left"], 30)
        self.draw("data", ["square"], 150)

        def sheet(rare_groups):
            rows = [f"{path},rare,r{i % rare_groups}" for i, path in enumerate(sorted(self.dir.glob("data/left/*")))]
            rows += [f"{path},usual,u{i % 25}" for i, path in enumerate(sorted(self.dir.glob("data/square/*")))]
            return self.write("s.csv", "\n".join(["path,label,group", *rows, ""]))

        self.train(*TUNED, "--epochs", 2, data=sheet(2))
        self.assertEqual({line["label"] for line in self.predict("m", "data/left")}, {"rare"})
        self.assertIn("too few separate groups", self.refused(1, "train", sheet(1), *TUNED, "-o", "m"))

    def test_numbers_get_intervals_that_hold(self):
        rng = random.Random(0)
        for name, count in (("data", 300), ("new", 400)):
            sizes = [rng.uniform(0.5, 1.5) for _ in range(count)]
            for i, size in enumerate(sizes):
                drawn("square", rng, size, clutter=80).save(self.write(f"{name}/{i}.png", ""))
            self.write(f"{name}.csv", "path,label\n" + "".join(f"{name}/{i}.png,{s}\n" for i, s in enumerate(sizes)))
        self.train("--features", "network", *NET, "--task", "regression", data="data.csv", model="frozen")
        self.train(*TUNED, "--task", "regression", data="data.csv")
        frozen, tuned = (self.json("eval", model, "new.csv") for model in ("frozen", "m"))
        self.assertLess(tuned["rmse"], 0.7 * frozen["rmse"])
        self.assertAlmostEqual(tuned["coverage"], 0.9, delta=0.08)

    def test_several_labels(self):
        tags = {"left": "pointed;across", "up": "pointed", "square": "blunt"}
        for name in ("data", "new"):
            self.draw(name, list(tags), 80, clutter=80)
            rows = "".join(f"{path},{tags[path.parent.name]}\n" for path in sorted(self.dir.glob(f"{name}/*/*")))
            self.write(f"{name}.csv", "path,label\n" + rows)
        self.train("--features", "network", *NET, "--task", "multi-label", data="data.csv", model="frozen")
        self.train(*TUNED, "--task", "multi-label", data="data.csv")
        frozen, tuned = (1 - self.json("eval", model, "new.csv")["macro_f1"] for model in ("frozen", "m"))
        self.assertLess(tuned, frozen / 2)

    def test_a_set_that_is_trained_by_blocks_is_calibrated_on_unseen_images_too(self):
        self.draw("data", ["left", "right"], 2100, clutter=80, labels=["a", "b"])
        info = self.train(*TUNED, "--epochs", 1, "--flips", "none", "-C", 1, "--beta", 1)
        self.assertEqual((info["trained_by"], info["tuning"]["held_out"]), ("blocks", 420))
        self.assertAlmostEqual(info["validation_error"], 0.5, delta=0.08)


class Recipe(TuningTest):
    def flips(self, shapes, count=40, clutter=0):
        folder = "-".join(shapes) + str(count)
        self.draw(folder, shapes, count, clutter)
        return self.train(*TUNED, "--epochs", 1, data=folder)["tuning"]["flips"]

    def test_flips_are_those_under_which_every_class_looks_the_same(self):
        self.assertEqual(self.flips(["square", "diamond"]), "all")
        self.assertEqual(self.flips(["up", "down", "square"]), "mirror")
        self.assertEqual(self.flips(["square", "diamond", "up", "left"]), "none")
        self.assertEqual(self.flips(["square", "diamond"], count=12), "none")  # Too few to tell.

    def test_arrows_that_the_frozen_network_cannot_see_are_not_mirrored(self):
        self.assertEqual(self.flips(list(SHAPES), clutter=110), "none")

    def test_the_side_and_the_length_follow_from_the_data(self):
        for side, expected in ((16, 32), (40, 40), (90, 48)):
            for name in "ab":
                for i in range(15):
                    noise = numpy.random.default_rng([side, i, ord(name)]).integers(0, 256, (side, side), "uint8")
                    Image.fromarray(noise).save(self.write(f"{side}/{name}/{i}.png", ""))
            info = self.train("--features", "tuned", "--network", "net", "--epochs", 1, data=side)
            self.assertEqual(info["network"]["side"], expected)
        self.draw("data", ["left", "up"], 62)
        self.assertAlmostEqual(self.train(*TUNED)["tuning"]["epochs"], 25, delta=0.5)


class Auto(TuningTest):
    def test_it_tunes_where_that_helps_and_says_so(self):
        self.draw("data", list(SHAPES), 60, clutter=90)
        info = self.train(*AUTO, "--mix", 0.001)
        self.assertEqual((info["features"], info["chosen_by"]), ("tuned", "auto"))
        self.assertIn("auto chose tuned", self.said_in_training)
        self.train(*TUNED)
        self.assertNotIn("earlier run", self.said_in_training)  # Only one of the two may stop early.

    def test_the_labelling_page_saves_a_tuned_model_and_labels_the_rest_with_it(self):
        self.draw("data", ["left", "up"], 30)
        paths = sorted(self.dir.glob("data/*/*"))
        self.write("data/labels.csv", "path,label\n" + "".join(f"{p.parent.name}/{p.name},{p.parent.name}\n"
                                                               for p in paths[::2]))
        server = LabelServer(["data", "--no-browser", *TUNED[:-1]], self.dir)
        self.addCleanup(server.stop)
        server.settled()
        server.call("save")
        self.assertEqual(server.settled()["saved"]["by_model"], 30)
        self.assertEqual(self.json("info", "data/labels.model")["features"], "tuned")
        self.assertEqual(len(re.findall(r"(?m)^(\w+)/.*png,\1,", (self.dir / "data/labels.all.csv").read_text())), 60)

    def test_where_deep_is_nearly_perfect_it_is_deep_and_tunes_nothing(self):
        self.draw("data", ["left", "right"], 80)
        self.assertEqual(self.train(*AUTO)["features"], "deep")
        self.assertNotIn("tuning the network", self.said_in_training)
        self.train("--features", "deep", *NET, model="deep")
        self.assertEqual(self.predict("m", "data", "--scores"), self.predict("deep", "data", "--scores"))
        self.assertIn("In every fold, auto chose deep", self.svmtool("cv", "data", *AUTO, "--kernel", "log").stdout)

    def test_it_is_deep_where_tuning_cannot_be_done(self):
        self.draw("data", ["left"], 120, labels=["a", "b"])
        self.svmtool("extract", "data", *AUTO, "-o", "x.features")
        shutil.rmtree(self.dir / "data")
        self.assertEqual(self.train(*AUTO, data="x.features")["features"], "deep")
        self.assertRegex(self.said_in_training, "auto chose deep: .*png: ")
        self.assertRegex(self.refused(1, "train", "x.features", *TUNED, "-o", "m"), "data/.*png: ")


class Running(TuningTest):
    def setUp(self):
        super().setUp()
        self.draw("data", ["left", "right", "up"], 20, clutter=80)

    def model(self, *flags, **options):
        self.svmtool("train", "data", *TUNED, "-o", "m", *flags, **options)
        return (self.dir / "m").read_bytes()

    def test_the_model_is_the_same_at_any_thread_count(self):
        self.assertEqual(len({self.model("--epochs", 4, "--no-cache", "--threads", n) for n in (1, 2, 5)}), 1)
        self.assertFalse((self.cache / "svmtool").exists())

    def test_a_killed_run_goes_on_and_ends_the_same(self):
        command = [SVMTOOL, "train", "data", *map(str, TUNED), "--epochs", "200", "-o", "m"]
        with subprocess.Popen(command, cwd=self.dir, stderr=subprocess.DEVNULL) as run:
            while run.poll() is None and not list(self.cache.glob("svmtool/tuning/[0-9a-f]*")):
                os.sched_yield()
            run.send_signal(signal.SIGKILL)
        self.train(*TUNED, "--epochs", 200)
        self.assertRegex(self.said_in_training, r"an earlier run did \d\d? %")
        self.assertEqual((self.dir / "m").read_bytes(), self.model("--epochs", 200, "--no-cache"))

    def test_a_damaged_checkpoint_or_other_labels_start_anew(self):
        first = self.model("--epochs", 2)
        [kept] = self.cache.glob("svmtool/tuning/*")
        kept.write_bytes(b"damaged")
        self.train(*TUNED, "--epochs", 2)
        self.assertNotRegex(self.said_in_training, "earlier run|warning: if tuning")
        self.assertEqual((self.dir / "m").read_bytes(), first)
        moved = sorted(self.dir.glob("data/left/*"))[0]
        moved.rename(self.dir / "data" / "up" / moved.name)
        self.train(*TUNED, "--epochs", 2)
        self.assertNotIn("earlier run", self.said_in_training)

    def test_the_bar_gives_the_time_left_and_the_error(self):
        ours, theirs = pty.openpty()
        command = [SVMTOOL, "cv", "data", "--features", "tuned", "--network", "net", "--network-side", "64",
                   "--epochs", "1000"]
        shown = ""
        with subprocess.Popen(command, cwd=self.dir, stderr=theirs, stdout=subprocess.DEVNULL) as run:
            os.close(theirs)
            while not (bar := re.search(r"tuning .*\d+ (s|min) left, held-out error [\d.]+ %", shown)):
                shown += os.read(ours, 4096).decode()
            run.kill()
        os.close(ours)
        self.assertLess(len(bar[0].split("\r")[-1]), 80)

    def test_the_cache_keeps_tuned_and_frozen_features_apart(self):
        self.model("--epochs", 4)
        self.assertEqual(self.predict("m", "data", "--scores"), self.predict("m", "data", "--scores", "--no-cache"))

    def test_what_cannot_be_tuned_is_refused(self):
        self.model("--epochs", 1)
        self.svmtool("extract", "data", "--features", "network", *NET, "-o", "x.features")
        self.assertIn("give the images themselves", self.refused(1, "eval", "m", "x.features"))
        for command in (("extract", "-o", "y.features"), ("audit",), ("gram",)):
            self.assertIn("only training and cross-validation", self.refused(2, *command, "data", *TUNED))
        self.assertIn("cannot be joined", self.refused(2, "cv", "data", "--features", "tuned+rich"))
        self.assertIn("--epochs and --flips belong to tuning", self.refused(2, "cv", "data", "--epochs", 3))
        self.assertIn("--epochs", self.refused(2, "cv", "data", *TUNED, "--epochs", 0))
        self.assertIn("auto alone", self.refused(2, "train", "data", "--features", "tuned,rgb", *NET, "-o", "m"))
        self.draw("few", ["left", "up"], 6)
        self.assertIn("at least 20 training images", self.refused(1, "train", "few", *TUNED, "-o", "m"))

    def test_the_command_that_cv_offers_trains_the_same_way(self):
        report = self.svmtool("cv", "data", *TUNED, "--epochs", 2, "--flips", "none", "--kernel", "log").stdout
        self.assertRegex(report, "--features tuned .*--network-side 16 --epochs 2 --flips none")
