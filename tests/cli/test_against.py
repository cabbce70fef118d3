"""The intervals of eval, and one model against another."""
import shutil

import numpy

import tiny_network
from harness import COLOURS, CliTest, noisy_image

FIXED = ("--beta", 1.5, "-C", 1)


class Against(CliTest):
    def table(self, name, count, seed, label=lambda a: "ab"[int(a > 0)], group=lambda i: i):
        """The target follows the column a. The column b shows it only dimly."""
        rng = numpy.random.default_rng(seed)
        rows = (f"{label(a)},{group(i)},{a + rng.normal(0, 0.2)},{a + rng.normal(0, 1.5)}\n"
                for i, a in enumerate(rng.normal(size=count)))
        return self.write(name, "label,group,a,b\n" + "".join(rows))

    def rivals(self, *flags, **options):
        for model, ignored in (("sharp", "b"), ("dim", "a")):
            self.svmtool("train", self.table("training.csv", 80, 0, **options), "--ignore-columns", ignored, *FIXED,
                         *flags, "-o", model)
        return self.table("test.csv", 150, 1, **options)

    def test_the_better_model_is_named_for_each_task(self):
        for task, label in (("classes", lambda a: "ab"[int(a > 0)]), ("regression", float),
                            ("multi-label", lambda a: "x;" * int(a > 0) + "y" * int(a > 0.5))):
            test = self.rivals("--task", task, label=label)
            found, reverse = (self.json("eval", a, test, "--against", b)["comparison"]
                              for a, b in (("sharp", "dim"), ("dim", "sharp")))
            errors = [self.json("eval", model, test)["error"] for model in ("sharp", "dim")]
            self.assertEqual((found["verdict"], reverse["verdict"]), ("better", "worse"))
            self.assertAlmostEqual(found["difference"], errors[0] - errors[1])
            self.assertTrue(found["interval"][0] < found["difference"] < found["interval"][1] < 0)
            self.assertEqual(found["fixed"], reverse["broken"])
            self.assertGreater(len(found["fixed"]), len(found["broken"]))

            shutil.copy(self.dir / "sharp", self.dir / "copy")
            same = self.json("eval", "sharp", test, "--against", "copy")["comparison"]
            self.assertEqual([same[key] for key in ("verdict", "difference", "p_value", "fixed", "broken")],
                             ["undecided", 0, 1, [], []])

    def test_fixed_and_broken_are_what_the_predictions_say(self):
        test = self.rivals()
        sharp, dim = ({f"row {entry['row']}" for entry in self.json("eval", model, test)["predictions"]
                       if entry["label"] != entry["predicted"]} for model in ("sharp", "dim"))
        found = self.json("eval", "sharp", test, "--against", "dim")["comparison"]
        self.assertEqual((set(found["fixed"]), set(found["broken"])), (dim - sharp, sharp - dim))
        self.assertIn("This model is really better", self.svmtool("eval", "sharp", test, "--against", "dim").stdout)

    def test_copies_and_groups_add_no_certainty(self):
        test = self.rivals()
        once = self.json("eval", "sharp", test, "--against", "dim")
        header, rows = test.read_text().split("\n", 1)
        often = self.json("eval", "sharp", self.write("often.csv", header + "\n" + 5 * rows), "--against", "dim")
        numpy.testing.assert_allclose(often["error_interval"], once["error_interval"])
        numpy.testing.assert_allclose(often["comparison"]["interval"], once["comparison"]["interval"])
        lone = self.json("eval", "sharp", self.table("lone.csv", 150, 1, group=lambda i: "x"), "--against", "dim")
        self.assertEqual((lone["error_interval"], lone["comparison"]["verdict"]), (None, "undecided"))

    def test_what_either_was_trained_on_is_left_out(self):
        self.draw_classes("old", 4, {name: COLOURS[name] for name in ("blue", "green")}, seed=1)
        self.draw_classes("new", 4, seed=2)
        self.draw_classes("fresh", 7, seed=3)
        self.svmtool("train", "old", *FIXED, "-o", "old.model")
        self.svmtool("train", "new", *FIXED, "--features", "hsv", "--max-side", 8, "-o", "new.model")
        against = ("--against", "old.model")
        result = self.json("eval", "new.model", "old", "new", "fresh", *against, "--report", "page.html")
        self.assertEqual((result["samples"], result["seen_in_training"]), (21, 20))
        self.assertEqual(result["comparison"]["fixed"], [f"fresh/red/{i}.ppm" for i in range(7)])
        self.assertIn("<h2>Fixed</h2>", (self.dir / "page.html").read_text())
        self.assertIn("trained on all", self.refused(1, "eval", "new.model", "old", "new", *against))
        self.assertIn("old.model", self.refused(1, "eval", "new.model", "fresh", *against, "--report", "old.model"))

        self.svmtool("train", "new", "--task", "multi-label", *FIXED, "-o", "tags.model")
        self.assertIn("is for multi-label", self.refused(2, "eval", "new.model", "fresh", "--against", "tags.model"))

    def test_good_parts_models(self):
        tiny_network.write_network(self.dir / "net")
        for i in range(20):
            self.write(f"parts/train/good/{i}.ppm", noisy_image((110, 110, 110), i, 32, 20))
        for i in range(8):
            self.write(f"parts/test/good/{i}.ppm", noisy_image((110, 110, 110), -1 - i, 32, 20))
            self.write(f"parts/test/stained/{i}.ppm", noisy_image((230, 20, 230), i, 32, 20))
        self.svmtool("train", "parts", "--good-only", "--network", "net", "--network-side", 32, "-o", "m")
        result = self.json("eval", "m", "parts", "--threshold", 1e6, "--against", "m", "--report", "page.html")
        self.assertEqual(len(result["comparison"]["broken"]), 8)
        self.assertEqual(result["miss_rate_interval"][1], 1)
        self.assertIn("<h2>Broken</h2>", (self.dir / "page.html").read_text())
