"""cv, train, predict, extract and info on the drawn sample."""
import csv
import io
import os
import pty
import shutil
import subprocess

from harness import SAMPLE, SVMTOOL, CliTest


def flags(parameters):
    return [word for name, value in parameters.items() for word in ("-C" if name == "C" else f"--{name}", repr(value))]


class CrossValidation(CliTest):
    def test_the_json_is_consistent_with_its_own_predictions(self):
        report = self.json("cv", SAMPLE, "--repeats", 2)
        self.assertEqual([row["kernel"] for row in report["results"]], ["rbf", "laplace", "power", "log"])
        self.assertEqual(report["classes"], sorted(path.name for path in SAMPLE.iterdir()))
        self.assertEqual(len(report["comparisons"]), 6)
        for row in report["results"]:
            self.assertTrue(0 < row["test_error"]["mean"] < 0.6)
            self.assertEqual(sum(map(sum, row["confusion"])), 2 * report["samples"])
            self.assertEqual(
                [p["fold"] for p in row["predictions"]], [p["fold"] for p in report["results"][0]["predictions"]]
            )
            for fold in row["folds"]:
                held_out = [p for p in row["predictions"] if (p["repeat"], p["fold"]) == (fold["repeat"], fold["fold"])]
                self.assertEqual(
                    fold["test_error"], sum(p["label"] != p["predicted"] for p in held_out) / len(held_out)
                )
                best = min(fold["search"], key=lambda point: (point["validation_error"], point["margin_loss"]))
                self.assertEqual(fold["parameters"], best["parameters"])

    def test_train_and_predict_redo_a_fold(self):
        for row in self.json("cv", SAMPLE, "--kernel", "log,rbf", "--features", "rgb,hsv+lbp")["results"]:
            labels = {p["path"]: p["label"] for p in row["predictions"]}
            self.manifest("train.csv", [p["path"] for p in row["predictions"] if p["fold"] != 1], labels.get)
            held_out = [p for p in row["predictions"] if p["fold"] == 1]
            for fixed in ([], flags(row["folds"][1]["parameters"])):
                self.svmtool(
                    "train", "train.csv", "-o", "m", "--kernel", row["kernel"], "--features", row["features"], *fixed
                )
                self.assertEqual(self.json("info", "m")["parameters"], row["folds"][1]["parameters"])
                self.assertEqual(
                    [line["label"] for line in self.predict("m", *(p["path"] for p in held_out))],
                    [p["predicted"] for p in held_out],
                )

    def test_all_nine_kernels_learn_alike_on_any_number_of_threads(self):
        one, eight = (self.json("cv", SAMPLE, "--kernel", "all", "-C", "1,64", "--threads", n) for n in (1, 8))
        self.assertEqual(one, eight)
        self.assertEqual(len(one["results"]), 9)
        self.assertLess(max(row["test_error"]["mean"] for row in one["results"]), 0.7)

    def test_every_format_gives_the_same_figure(self):
        command = ("cv", SAMPLE, "--kernel", "log,rbf")
        report = self.json(*command)
        error = report["results"][0]["test_error"]["mean"]
        for name in ("table", "markdown", "latex"):
            text = self.svmtool(*command, "--format", name).stdout
            self.assertIn(f"{100 * error:.2f}", text)
            self.assertIn(report["run"]["data_hash"], text)
            self.assertIn(" ".join(report["verdict"]["text"].split()[:3]), text)
        rows = list(csv.DictReader(io.StringIO(self.svmtool(*command, "--format", "csv").stdout)))
        self.assertEqual(float(rows[0]["test_error"]), error)


class Models(CliTest):
    def test_a_model_is_the_same_from_any_threads_and_needs_no_training_data(self):
        data = self.draw_classes()
        for threads in (1, 8):
            self.svmtool("train", data, "--features", "rich", "-o", f"m{threads}", "--threads", threads)
        self.assertEqual((self.dir / "m1").read_bytes(), (self.dir / "m8").read_bytes())
        shutil.rmtree(data)
        lines = self.predict("m1", self.draw_classes("new", seed=1))
        self.assertEqual([line["label"] for line in lines], ["blue"] * 6 + ["green"] * 6 + ["red"] * 6)

    def test_feature_files_stand_in_for_the_images(self):
        self.svmtool("train", SAMPLE, "-o", "direct")
        expected = [line["scores"] for line in self.predict("direct", SAMPLE, "--scores")]
        for name in ("x.features", "x.csv", "x.npy"):
            self.svmtool("extract", SAMPLE, "-o", name)
            self.svmtool("train", name, "-o", "m", *(["--labels", "x.labels.csv"] if name == "x.npy" else []))
            self.assertEqual([line["scores"] for line in self.predict("m", name, "--scores")], expected)
            self.assertEqual([line["scores"] for line in self.predict("direct", name, "--scores")], expected)
        self.assertIn("table of features", self.predict("m", SAMPLE, status=1)[0]["error"])
        self.svmtool("extract", SAMPLE, "--max-side", 20, "-o", "small.features")
        self.assertIn("--max-side", self.refused(1, "eval", "direct", "small.features"))
        self.assertIn(
            "fitted on this DATA", self.svmtool("extract", SAMPLE, "--features", "hsv+lbp", "-o", "w.csv").stderr
        )

    def test_shards_make_one_model_and_must_be_a_whole_set(self):
        data = self.draw_classes()
        for k in (1, 2, 3):
            self.svmtool("extract", data, "--shard", f"{k}/3", "-o", f"{k}.features")
        self.svmtool("train", data, "-o", "whole")
        self.svmtool("train", "3.features", "1.features", "2.features", "-o", "joined")
        self.assertEqual((self.dir / "whole").read_bytes(), (self.dir / "joined").read_bytes())
        parts = [line for k in (1, 2) for line in self.predict("whole", data, "--shard", f"{k}/2")]
        self.assertEqual(sorted(parts, key=lambda line: line["path"]), self.predict("whole", data))

        self.assertIn("shard 2/3 is missing", self.refused(1, "cv", "1.features", "3.features"))
        self.assertIn("twice", self.refused(1, "cv", "1.features", "2.features", "2.features", "3.features"))
        for cause, options in (("--bins", ("--bins", 5)), ("hsv", ("--features", "hsv")), ("another list", ())):
            if not options:
                (data / "red" / "0.ppm").unlink()
            self.svmtool("extract", data, "--shard", "3/3", "-o", "3.features", *options)
            self.assertIn(cause, self.refused(1, "cv", "1.features", "2.features", "3.features"))

    def test_the_executables_are_their_commands(self):
        data = self.draw_classes()
        for program, command, *words in (
            ("train", "train", data, "-o", "m"),
            ("predict", "predict", "m", data),
            ("crossval", "cv", data),
        ):
            alone = self.svmtool(*words, program=SVMTOOL.with_name(f"svmtool-{program}"))
            self.assertEqual(alone.stdout, self.svmtool(command, *words).stdout)


class Usage(CliTest):
    def test_bad_usage_is_refused_with_the_allowed_values_before_any_data_is_read(self):
        for words, expected in {
            "--beta 3": "at most 2",
            "-C nan": "above 0",
            "-C -1": "above 0",
            "-C 1,,2": "a number",
            "--folds 1": "at least 2",
            "--kernel lgo": "laplace",
            "--features rbg": "rich",
            "--format xml": "latex",
            "--kernel log --sigma 1": "rbf, laplace",
            "--scale 1,2": "one value",
            "--threads -1": "from 1",
            "--kernel rbf --sigma 1 --gamma 1": "same parameter",
            "--memory lots": "512M",
            "--bins 99": "2 to 16",
            "--range 5,1": "LO,HI",
            "--seed 1.5": "whole number",
            "--kernal log": "--kernal",
            "--folds": "needs a value",
        }.items():
            self.assertIn(expected, self.refused(2, "cv", "absent", *words.split()))
        self.assertIn("-o MODEL", self.refused(2, "train", "absent"))
        self.assertIn("K/N", self.refused(2, "extract", "absent", "-o", "x.features", "--shard", "0/2"))
        self.assertIn("predict", self.refused(2, "fit"))

    def test_a_folder_may_be_named_like_a_command_or_a_list(self):
        for name in ("train", "[x]"):
            self.draw_classes(name)
            self.assertEqual(self.json("cv", "--kernel", "log", name)["samples"], 18)

    def on_terminal(self, *arguments, **environment):
        try:
            reader, writer = pty.openpty()
        except OSError:
            self.skipTest("this system has no pseudo-terminals")
        subprocess.run(
            [SVMTOOL, *arguments],
            stdout=subprocess.DEVNULL,
            stderr=writer,
            check=True,
            env={**os.environ, "TERM": "xterm", "NO_COLOR": "", **environment},
        )
        os.write(writer, b".")
        text = os.read(reader, 65536).decode()
        os.close(reader)
        os.close(writer)
        return text

    def test_colour_appears_only_on_a_terminal_and_advice_everywhere(self):
        data = self.draw_classes()
        self.assertRegex(self.svmtool("cv", data).stderr, r"\Anote: [^\n\x1b]*\n\Z")
        self.assertRegex(self.on_terminal("cv", data), "\x1b.*note:")
        for command in (("cv", data), ("train", data, "-o", "m")):
            self.assertRegex(self.svmtool(*command).stdout, "colour alone.*--features deep")
            self.assertNotIn("colour alone", self.svmtool(*command, "--features", "rich").stdout)
        self.assertNotIn("\x1b", self.on_terminal("cv", data, NO_COLOR="1"))
        self.assertEqual(self.on_terminal("cv", data, "--quiet"), ".")
