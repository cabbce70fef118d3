"""Learning from good parts alone, with a tiny random network, which sees a bright square on a dull ground."""
import csv
import ctypes
import io
import json
import shutil
import subprocess

import numpy
from PIL import Image

from harness import SVMTOOL
from parts import PartsTest


def auroc(positive, negative):
    """By its definition: the share of pairs that are in order."""
    positive, negative = numpy.array(positive)[:, None], numpy.array(negative)
    return ((positive > negative) + (positive == negative) / 2).mean()


class GoodParts(PartsTest):
    def setUp(self):
        super().setUp()
        for i in range(24):
            self.part(f"parts/train/good/day{i % 2}/{i:02}.png")

    def draw_tests(self):
        for i in range(6):
            self.part(f"parts/test/good/{i}.png")
            for kind, colour in (("stain", (255, 0, 255)), ("<faint>", (110, 110, 110))):
                self.part(f"parts/test/{kind}/{i}.png", (8 * i, 16, 12, 12), colour=colour)
                mask = numpy.zeros((64, 64), "uint8")
                mask[16:28, 8 * i:8 * i + 12] = 255 if i % 2 else 1
                self.picture(f"parts/ground_truth/{kind}/{i}_mask.png", mask)

    def assert_boxed(self, line, box, slack):
        self.assertEqual(line["label"], "defect")
        found = [line["regions"][0][key] for key in ("x", "y", "width", "height")]
        numpy.testing.assert_allclose(found, box, atol=slack)

    def test_a_defect_is_boxed_in_the_pictures_own_pixels(self):
        self.train()
        for size, box, slack in (((64, 64), (40, 8, 12, 16), 5), ((192, 64), (160, 40, 12, 12), 5),
                                 ((640, 1280), (80, 1000, 160, 120), 50)):
            [line] = self.predict("m", self.part("x.png", box, size))
            self.assertGreater(line["score"], 1)
            self.assert_boxed(line, box, slack)
        [line] = self.predict("m", "parts/train/good/day0/00.png")
        self.assertEqual((line["label"], line["regions"]), ("good", []))
        self.assertEqual(len(self.predict("m", self.part("a.png", size=(1, 1)), self.part("b.png", size=(9000, 1)))), 2)

    def test_boxes_follow_the_upright_picture(self):
        self.train()
        exif = Image.Exif()
        exif[274] = 6
        upright = numpy.asarray(Image.open(self.dir / self.part("x.png", (100, 8, 16, 16), (128, 64))))
        self.picture("turned.png", numpy.rot90(upright).copy(), exif=exif)
        self.assert_boxed(*self.predict("m", "turned.png"), (100, 8, 16, 16), 5)

    def test_the_model_and_its_scores_do_not_depend_on_threads_or_company(self):
        self.train("--threads", 1, "--network-side", 128)
        self.train("--threads", 3, "--network-side", 128, model="other")
        self.assertEqual((self.dir / "m").read_bytes(), (self.dir / "other").read_bytes())
        self.assertEqual(self.json("info", "m")["patches"], 16384)
        names = [self.part(f"{i}.png", (8, 8, 4 * i, 4)) for i in range(5)]
        self.assertEqual(self.predict("m", *names, "--threads", 1),
                         [self.predict("m", name, "--threads", 3)[0] for name in names])

    def test_false_alarms_come_at_the_rate_asked_for(self):
        for i in range(300):
            self.part(f"new/good/{i}.png")
        for i in range(100):
            self.part(f"many/{i}.png")
        self.train("--false-alarms", 0.2, "--network-side", 32, data="many")
        self.assertAlmostEqual(self.json("eval", "m", "new")["false_alarm_rate"], 0.2, delta=0.1)

    def test_near_copies_are_held_out_together(self):
        self.train()
        probe = self.part("probe.png")
        [before] = self.predict("m", probe)
        for path in sorted(self.dir.glob("parts/train/good/*/*.png")):
            shutil.copy(path, path.with_suffix(".copy.png"))
            Image.fromarray(numpy.asarray(Image.open(path)) + 1).save(path.with_suffix(".brighter.png"))
        self.assertIn("72 images that are copies", self.train().stdout)
        self.assertEqual(self.json("info", "m")["held_out"], 24)
        self.assertAlmostEqual(self.predict("m", probe)[0]["score"], before["score"], delta=0.15)

    def test_groups_are_held_out_together_and_too_few_are_reported(self):
        self.assertEqual(self.train().stderr, "note: parts/train/good: 24 pictures, in day0, day1\n")
        self.assertIn("too few pictures to promise --false-alarms 0.01: that takes 99",
                      self.train("--false-alarms", 0.01).stderr)
        paths = sorted(self.dir.glob("parts/train/good/*/*"))
        self.write("groups.csv", "path,group\n" + "".join(f"{path},{i % 6}\n" for i, path in enumerate(paths)))
        self.assertIn("estimate from 6", self.train(data="groups.csv").stderr)
        self.write("one.csv", "path,group\n" + "".join(f"{path},a\n" for path in paths))
        self.assertIn("none can be held out", self.train(data="one.csv", status=1).stderr)

    def test_flipped_copies_are_one_part(self):
        for path in sorted(self.dir.glob("parts/train/good/*/*.png")):
            self.picture(path.with_name(f"x{path.name}"), numpy.asarray(Image.open(path))[::-1].copy())
        self.train()
        self.assertEqual(self.json("info", "m")["held_out"], 24)

    def test_a_burst_that_is_most_of_the_set_is_one_part(self):
        frame = numpy.asarray(Image.open(self.dir / "parts/train/good/day0/00.png"))
        for i in range(80):
            self.picture(f"parts/train/good/day0/f{i}.png", frame + self.rng.integers(0, 3, frame.shape, "uint8"))
        self.train()
        self.assertEqual(self.json("info", "m")["held_out"], 24)

    def test_a_defective_training_picture_is_named_and_changes_nothing(self):
        self.assertNotIn(".png", self.train(model="clean").stdout)
        self.part("parts/train/good/oops.png", (8, 8, 12, 12))
        self.assertEqual([line.split("/")[-1] for line in self.train().stdout.splitlines() if ".png" in line],
                         ["oops.png"])
        self.assertEqual((self.dir / "m").read_bytes(), (self.dir / "clean").read_bytes())

    def test_folders_that_are_unlike_need_to_be_named(self):
        for i in range(16):
            self.part(f"varied/gut/{i}.png")
            self.part(f"varied/schlecht/{i}.png", (3 * i, 40 - i, 12, 12), colour=self.rng.integers(150, 256, 3))
            self.part(f"same/a/{i}.png")
            self.part(f"same/b/{i}.png", (8, 8, 16, 16))
            self.part(f"few/{'ab'[i < 2]}/{i}.png", (8, 8, 16, 16) if i == 0 else None)
        for data in ("varied", "same", "few"):
            self.assertRegex(self.train(data=data, status=1).stderr, "unlike the others(.|\n)*--good")
        self.train(data="varied/gut", model="alone")
        for name in ("gut", "g*"):
            self.train("--good", name, data="varied")
            self.assertEqual(*(self.svmtool("predict", model, "varied", "--format", "jsonl").stdout
                               for model in ("m", "alone")))
        self.assertIn("32 good images", self.train("--good", "*", data="same").stdout)
        self.assertIn("gut, schlecht", self.train("--good", "gud", data="varied", status=1).stderr)

    def test_deep_pictures_in_a_narrow_band(self):
        for i in range(9):
            pixels = self.rng.integers(30000, 30040, (64, 64), "uint16")
            if i == 8:
                pixels[20:32, 40:52] = 29965
            self.picture(f"deep/{i}.tif" if i < 8 else "dent.tif", pixels)
        self.train(data="deep")
        self.assert_boxed(*self.predict("m", "dent.tif"), (40, 20, 12, 12), 5)

    def test_eval_agrees_with_predict_and_with_the_definitions(self):
        self.train()
        self.draw_tests()
        result = self.json("eval", "m", "parts/test")
        scores = {kind: [line["score"] for line in self.predict("m", f"parts/test/{kind}")]
                  for kind in ("good", "stain", "<faint>")}
        defects = numpy.array(scores["stain"] + scores["<faint>"])
        self.assertAlmostEqual(result["auroc"], auroc(defects, scores["good"]))
        self.assertAlmostEqual(result["miss_rate"], (defects <= 1).mean())
        self.assertEqual(result["per_class"]["stain"], {"support": 6, "flagged": 6, "miss_rate": 0, "auroc": 1})
        self.assertAlmostEqual(result["per_class"]["<faint>"]["auroc"], auroc(scores["<faint>"], scores["good"]))
        for point in result["operating_points"][::3]:
            again = self.json("eval", "m", "parts/test", "--threshold", point["threshold"])
            self.assertEqual({key: again[key] for key in point}, point)

        shutil.rmtree(self.dir / "parts/test/<faint>")
        pixels = self.json("eval", "m", "parts/test")["pixel_auroc"]
        self.assertGreater(pixels, 0.98)
        (self.dir / "parts/ground_truth").rename(self.dir / "masks")
        (self.dir / "parts/test/good").rename(self.dir / "parts/test/ok")
        self.assertIn("--good", self.refused(1, "eval", "m", "parts/test"))
        self.assertNotIn("pixel_auroc", self.json("eval", "m", "parts/test", "--good", "ok"))
        named = self.json("eval", "m", "parts/test", "--good", "ok", "--masks", "masks")
        self.assertEqual(named["pixel_auroc"], pixels)

    def test_masks_mean_the_same_however_they_are_painted(self):
        self.train()
        self.draw_tests()
        expected = self.json("eval", "m", "parts")["pixel_auroc"]
        masks = {path: numpy.array(Image.open(path)) > 0 for path in self.dir.glob("parts/ground_truth/*/*")}
        numbered = numpy.where(numpy.arange(64) % 2, 1, 9)
        for paint in (lambda mask: mask[..., None] * [255, 0, 0, 255], lambda mask: mask * numbered):
            for path, mask in masks.items():
                self.picture(path, paint(mask).astype("uint8"))
            self.assertEqual(self.json("eval", "m", "parts")["pixel_auroc"], expected)
        for path, mask in masks.items():
            self.picture(path, (~mask * 255).astype("uint8"))
        inverted = self.svmtool("eval", "m", "parts")
        self.assertIn("must be black", inverted.stderr)
        self.assertNotIn("Pixel AUROC", inverted.stdout)
        stains = self.manifest("stains.csv", self.dir.glob("parts/test/stain/*"))
        self.assertIn("--good none", self.refused(1, "eval", "m", stains))
        self.assertEqual(self.json("eval", "m", stains, "--good", "none")["miss_rate"], 0)
        self.assertEqual(self.json("eval", "m", "parts/test/good")["samples"], 6)

    def test_defects_in_a_sheet_are_not_learned_as_good(self):
        paths = sorted(self.dir.glob("parts/train/good/*/*"))
        rows = [f"{path},{'OK,train' if i < 20 else 'scratch,test'}" for i, path in enumerate(paths)]
        self.write("s.csv", "\n".join(["file,status,split", *rows]))
        self.assertIn("20 good images", self.train(data="s.csv").stdout)
        self.assertIn("all would be learned as good", self.train("--part", "all", data="s.csv", status=1).stderr)

    def test_frames_of_one_part_are_warned_of(self):
        scene = self.rng.integers(0, 250, (128, 128, 3))
        for i in range(20):
            self.picture(f"burst/{i}.png", (scene + self.rng.integers(0, 3, scene.shape)).astype("uint8"))
        self.assertIn("one and the same part", self.train(data="burst").stderr)

    def test_masks_that_do_not_fit_are_reported(self):
        self.train()
        self.draw_tests()
        evaluate = ("eval", "m", "parts/test")
        self.assertIn("suits both", self.refused(1, *evaluate, "--masks", "parts/ground_truth/stain"))
        self.assertIn("no mask for any", self.refused(1, *evaluate, "--masks", "parts/test"))
        self.assertIn("not a folder", self.refused(1, *evaluate, "--masks", "absent"))
        (self.dir / "parts/ground_truth/stain/0_mask.png").unlink()
        self.assertIn("stain/0.png", self.svmtool(*evaluate).stderr)
        self.picture("parts/ground_truth/stain/0_mask.png", numpy.zeros((32, 64), "uint8"))
        self.assertIn("0_mask.png: the mask is 64 x 32", self.refused(1, *evaluate))

    def test_pages_show_maps_and_keep_names_as_text(self):
        self.train()
        self.draw_tests()
        self.svmtool("eval", "m", "parts/test", "--threshold", 1000, "--report", "eval.html")
        page = (self.dir / "eval.html").read_text()
        self.assertEqual([page.count(text) for text in ('img class="plain', 'img class="marked', "<faint>")],
                         [12, 12, 0])
        for text in ("Missed defects", "ROC curve", "&lt;faint&gt;"):
            self.assertIn(text, page)
        self.svmtool("predict", "m", "parts/test", "absent.png", "--report", "new.html", status=1)
        page = (self.dir / "new.html").read_text()
        self.assertEqual((page.count('img class="marked'), page.count("<faint>")), (18, 0))
        self.assertIn("absent.png", page)

    def test_maps_share_one_scale_and_replace_nothing_else(self):
        self.train()
        names = [self.part("a/x/0.png", (40, 8, 16, 16), (96, 64)), "parts/train/good/day0/00.png",
                 self.part("b/x/0.png"), self.part("b/x/0.bmp")]
        lines = self.predict("m", *names, "--maps", "maps")
        self.assertEqual(self.predict("m", *names, "--maps", "maps"), lines)
        self.assertEqual(len(list(self.dir.glob("maps/*.png"))), 4)
        (hot, defect), (cold, good) = ([numpy.asarray(Image.open(self.dir / line[key]), int) for key in ("map", "path")]
                                       for line in lines[:2])
        self.assertLess(hot[16, 48, 2], defect[16, 48, 2] - 100)
        numpy.testing.assert_array_equal(cold, good)
        self.assertIn("would be read as pictures", self.refused(1, "predict", "m", ".", "--maps", "maps"))
        self.assertIn(".html", self.refused(2, "predict", "m", "a", "--report", "a/x/0.png"))

    def test_each_path_on_stdin_is_answered_as_it_arrives(self):
        self.train()
        with subprocess.Popen([SVMTOOL, "predict", "m", "-", "--format", "jsonl", "--maps", "maps"], cwd=self.dir,
                              text=True, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
            for box in ((8, 8, 12, 12), (40, 40, 12, 12)):
                print(self.part("frame.png", box), file=process.stdin, flush=True)
                line = json.loads(process.stdout.readline())
                self.assert_boxed(line, box, 5)
                self.assertTrue((self.dir / line["map"]).exists())
        self.assertEqual(process.returncode, 0)

    def test_every_input_gets_a_row(self):
        self.train("--self-contained")
        shutil.rmtree(self.dir / "net")
        self.write("table.csv", "label,f0\na,1\n")
        output = self.svmtool("predict", "m", self.part("x.png", (8, 8, 12, 12)), "absent.png", "table.csv", "--format",
                              "csv", "--sort-into", "sorted", status=1).stdout
        found, absent, table = csv.DictReader(io.StringIO(output))
        self.assertRegex(found["regions"], r"^\d+x\d+\+\d+\+\d+$")
        self.assertTrue((self.dir / "sorted/defect/x.png").exists())
        self.assertTrue(absent["error"] and not absent["label"])
        self.assertIn("takes pictures", table["error"])

    def test_what_cannot_be_learned_is_refused(self):
        self.draw_tests()
        self.assertIn("--good, such as \"good\"", self.train(data="parts/test", status=1).stderr)
        self.assertIn("all would be learned as good", self.train(data=".", status=1).stderr)
        for i in range(3):
            self.part(f"few/{i}.png")
        self.write("few/broken.png", "not a picture")
        self.assertIn("at least 4 readable pictures, not 3", self.train(data="few", status=1).stderr)
        self.part("few/3.png")
        self.assertIn("--strict", self.train("--strict", data="few", status=1).stderr)
        self.assertIn("also an input", self.train(data="few", model="few/0.png", status=1).stderr)
        self.assertIn("pass --memory", self.train("--memory", "10M", status=1).stderr)

    def test_a_forged_model_is_refused(self):
        self.train()
        model = (self.dir / "m").read_bytes()
        xxh3 = ctypes.CDLL("libxxhash.so.0").XXH3_64bits
        xxh3.restype = ctypes.c_uint64
        for old, new in ((b'"patches":6144', b'"patches":6145'), (b'"patches":6144', b'"patches":   0'),
                         (b'"positive":0', b'"positive":1'), (b'"threshold":1.0', b'"threshold":-10'),
                         (b'"unit":0.', b'"unit":-0'), (b'"width":40', b'"width":80')):
            self.assertIn(old, model)
            body = model[:-8].replace(old, new, 1)
            self.write("forged", body + xxh3(body, ctypes.c_size_t(len(body))).to_bytes(8, "little"))
            self.assertIn("damaged", self.refused(1, "predict", "forged", "parts"))

    def test_flags_that_do_not_apply_are_usage_errors(self):
        for flags in (("--kernel", "rbf"), ("-C", 1), ("--features", "rgb"), ("--miss-rate", 0.1),
                      ("--false-alarms", 0), ("--false-alarms", 5), ("--network-side", 65)):
            self.assertIn(flags[0], self.train(*flags, status=2).stderr)
        self.train()
        for flags in (("--top", 1), ("--max-novelty", 2), ("--threshold", "nan"), ("--threshold", -1)):
            self.assertIn(flags[0], self.refused(2, "predict", "m", "parts", *flags))
        data = self.draw_classes()
        self.assertIn("--good-only", self.refused(2, "train", data, "--false-alarms", 0.1, "-o", "c"))
        self.svmtool("train", data, "-o", "c")
        for command, flag in (("predict", "--maps"), ("eval", "--good")):
            self.assertIn(flag, self.refused(2, command, "c", data, flag, "x"))
