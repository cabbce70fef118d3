"""train --like."""
import shutil

import slides
import tiny_network
from harness import COLOURS, SOURCE, CliTest, noisy_image


class Like(CliTest):
    def assert_repeats(self, data, *flags):
        self.svmtool("train", *data, *flags, "-o", "first")
        self.svmtool("train", *data, "--like", "first", "-o", "second")
        first, second = self.json("info", "first"), self.json("info", "second")
        for report in (first, second):
            for found in ("validation_error", "threshold"):
                report.pop(found, None)
        self.assertEqual(first, second)
        return first

    def test_every_setting_of_a_classifier_is_taken(self):
        data = self.draw_classes(count=12, colours={name: COLOURS[name] for name in ("red", "blue")})
        info = self.assert_repeats([data], "--features", "rgb+lbp", "--bins", 3, "--max-side", 10, "--kernel", "rbf",
                                   "--class-weight", "balanced", "--seed", 5, "--positive", "red", "--miss-rate", 0.2,
                                   "--group-pattern", r"(\d)\.", "--split", "shuffled")
        self.assertEqual(info["options"], {"group-pattern": r"(\d)\.", "split": "shuffled"})

    def test_networks_good_parts_and_pixels(self):
        data = self.draw_classes(count=10)
        tiny_network.write_network(self.dir / "net")
        network = ("--network", "net", "--network-side", 16, "--precision", "float")
        self.assert_repeats([data], "--features", "deep", *network, "--self-contained")
        self.assert_repeats([data], "--features", "tuned", *network, "--epochs", 1, "--flips", "all", "-C", 1)
        self.assert_repeats([data / "red"], "--good-only", *network, "--false-alarms", 0.2)
        slides.write_slides(self.dir, 2, 0, height=60, width=90)
        self.assert_repeats(["images", "--masks", "dots"], "--task", "count")
        self.assert_repeats(["images", "--masks", "strokes"], "--tile", 1, "--per-class", 20, "--kernel", "linear")

    def test_tables_and_numbers(self):
        self.write("t.csv", "a,b,weight,lot\n" + "".join(f"{i},{i * i % 7},{2.5 * i},L{i % 8}\n" for i in range(40)))
        self.assert_repeats(["t.csv"], "--task", "regression", "--label-column", "weight", "--group-column", "lot",
                            "--epsilon", 0.2, "--standardize")

    def test_what_is_given_wins_and_ends_what_depends_on_it(self):
        data = self.draw_classes()
        self.svmtool("train", data, "--kernel", "rbf", "--sigma", 3, "-C", 7, "--bins", 3, "-o", "first")
        for flags, wanted in ((("-C", 2), {"C": 2, "sigma": 3}), (("--gamma", 0.5), {"C": 7, "sigma": 1})):
            self.svmtool("train", data, "--like", "first", *flags, "-o", "second")
            self.assertEqual(self.json("info", "second")["parameters"], wanted)
        self.svmtool("train", data, "--like", "first", "--kernel", "log", "--features", "hsv", "-o", "second")
        self.assertNotEqual(self.json("info", "second")["parameters"]["C"], 7)
        self.svmtool("train", data, "--standardize", "-o", "first")
        self.svmtool("train", data, "--like", "first", "--kernel", "rbf", "-o", "second")
        self.assertTrue(self.json("info", "second")["standardize"])
        self.assertIn("--good-only", self.refused(2, "train", data, "--like", "first", "--good-only", "-o", "second"))

    def test_a_model_of_the_first_format_will_do(self):
        self.svmtool("train", self.draw_classes(), "--like", SOURCE / "tests/fixtures/v1/images.model", "-o", "m")
        self.assertEqual(self.json("info", "m")["features"], "rgb+rich")

    def test_the_later_label_wins_for_a_file_and_for_its_copy(self):
        data = self.draw_classes()
        for name in ("wrong", "worse"):
            self.write(f"data/blue/{name}.ppm", noisy_image(COLOURS["red"], name))
        self.svmtool("train", data, "-o", "m")
        self.write("fixes.csv", "path,label\n./data/../data/blue/wrong.ppm,red\n")
        (self.dir / "sorted" / "red").mkdir(parents=True)
        shutil.copy(data / "blue" / "worse.ppm", self.dir / "sorted" / "red" / "renamed.ppm")
        for order, sizes in ((("fixes.csv", "sorted", data), [8, 6, 6]), ((data, "fixes.csv", "sorted"), [6, 6, 8])):
            self.svmtool("train", *order, "--like", "m", "-o", "m")
            self.assertEqual(self.json("info", "m")["class_sizes"], sizes)

    def test_the_first_sheet_keeps_its_columns_beside_any_corrections(self):
        files = sorted(self.draw_classes().glob("*/*"))
        self.write("all.csv", "file,label,kind,site\n" + "".join(
            f"{path},s{i % 2},{path.parent.name},site{i % 6}\n" for i, path in enumerate(files)))
        self.svmtool("train", "all.csv", "--label-column", "kind", "--group-column", "site", "-o", "m")
        self.write("fixes.csv", f"path,label\n{files[0]},red\n")
        self.write("sorted/green/1.ppm", files[1].read_bytes())
        printed = self.svmtool("train", "all.csv", "fixes.csv", "sorted", "--like", "m", "-o", "m").stdout
        self.assertIn("leaves 6 groups", " ".join(printed.split()))
        info = self.json("info", "m")
        self.assertEqual((info["classes"], info["class_sizes"]), (["blue", "green", "red"], [4, 7, 7]))

    def test_the_later_of_two_feature_files_wins(self):
        data = self.draw_classes()
        self.write("fixes.csv", f"path,label\n{data}/blue/0.ppm,red\n")
        self.svmtool("extract", data, "-o", "all.features")
        self.svmtool("extract", "fixes.csv", "-o", "fixes.features")
        self.svmtool("train", "all.features", "-o", "m")
        self.svmtool("train", "all.features", "fixes.features", "--like", "m", "-o", "m")
        self.assertEqual(self.json("info", "m")["class_sizes"], [5, 6, 7])
