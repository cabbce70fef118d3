"""--memory is a promise: a command keeps within a tenth of it, or refuses first and names a budget that works."""
import os
import re
import subprocess

import numpy as np
from harness import SVMTOOL, CliTest
from PIL import Image
from tiny_network import CONFIG, write_network

MEBIBYTE = 1 << 20


class Memory(CliTest):
    def run_measured(self, *words):
        """The exit status, stderr, and the peak beyond start-up in bytes."""
        def once(arguments):
            # A child's peak starts from its parent's size, so a small process stands between.
            result = subprocess.run(
                ["/usr/bin/time", "-f", "%M", "-o", self.dir / "peak", SVMTOOL, *map(str, arguments)], cwd=self.dir,
                stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
            return result.returncode, result.stderr, 1024 * int((self.dir / "peak").read_text().split()[-1])

        status, said, peak = once(words)
        return status, said, peak - once(["--version"])[2]

    def assert_refused_then_kept(self, budget, *words):
        status, said, peak = self.run_measured(*words, "--memory", f"{budget}M")
        self.assertEqual(status, 1, said)
        self.assertLess(peak, max(1.1 * budget, budget + 3) * MEBIBYTE)  # The 5 MB of code that ran count too.
        number, unit = re.findall(r"pass --memory ([\d.]+)([MG])", said)[-1]
        status, said, peak = self.run_measured(*words, "--memory", number + unit)
        self.assertEqual(status, 0, said)
        self.assertLess(peak, 1.1 * float(number) * MEBIBYTE * (1024 if unit == "G" else 1))

    def test_a_large_progressive_jpeg(self):
        self.draw_classes()
        self.svmtool("train", "data", "-o", "m")
        Image.new("RGB", (6000, 5000), (170, 80, 70)).save(self.dir / "data/red/large.jpg", progressive=True)
        for words in (("train", "data", "-o", "n"), ("predict", "m", "data"), ("extract", "data", "-o", "x.csv")):
            self.assert_refused_then_kept(40, *words)
        self.assert_refused_then_kept(4, "cv", "data", "--kernel", "log")
        Image.new("RGB", (6000, 5000), (170, 80, 70)).save(self.dir / "data/red/large.jpg")
        self.svmtool("predict", "m", "data", "--memory", "40M")

    def test_tuning(self):
        self.draw_classes(count=10)
        write_network(self.dir / "net", {**CONFIG, "hidden_size": 192, "num_hidden_layers": 12, "mlp_ratio": 4})
        self.assert_refused_then_kept(20, "train", "data", "--features", "tuned", "--network", "net", "--epochs", 1,
                                      "-o", "m")

    def test_a_large_model(self):
        np.save(self.dir / "x.npy", np.random.default_rng(0).random((300, 12_000), dtype=np.float32))
        self.write("y.txt", "a\nb\n" * 150)
        data = ("x.npy", "--labels", "y.txt")
        self.assert_refused_then_kept(30, "train", *data, "--beta", 1, "-C", 1, "-o", "m")
        for words in (("predict", "m", "x.npy"), ("eval", "m", *data, "--include-seen"), ("info", "m"),
                      ("gram", *data)):
            self.assert_refused_then_kept(30, *words)

    def test_a_large_set_is_held_twice(self):
        rows = np.random.default_rng(0).random((24_000, 1024), dtype=np.float32)
        np.save(self.dir / "x.npy", rows)
        self.write("y.txt", "a\nb\n" * 12_000)  # Labels that mean nothing make every row a support vector.
        budget = 3 * rows.nbytes
        status, said, peak = self.run_measured("train", "x.npy", "--labels", "y.txt", "--beta", 1, "-C", "0.001,0.002",
                                               "-o", "m", "--memory", f"{budget // MEBIBYTE}M")
        self.assertEqual(status, 0, said)
        self.assertLess(peak, budget)
        self.assertEqual(self.json("info", "m")["support_vectors"], 24_000)

    def test_many_classes(self):
        def table(classes):
            points = np.repeat(np.random.default_rng(0).random((classes, 2)), 3, axis=0)
            rows = (f"c{i // 3},{x + i % 3 * 1e-4},{y}\n" for i, (x, y) in enumerate(points))
            return self.write("t.csv", "label,x,y\n" + "".join(rows))

        fixed = ("--kernel", "rbf", "--sigma", 0.01, "-C", 1)
        status, said, peak = self.run_measured("cv", table(10_000), *fixed, "--memory", "100M")
        self.assertRegex(said, "10000 classes needs")
        self.assertLess(peak, 100 * MEBIBYTE)
        self.assert_refused_then_kept(10, "train", table(1400), *fixed, "-o", "m")  # Too large to be searched.
        self.assert_refused_then_kept(10, "train", table(500), *fixed, "-o", "m")
        self.assert_refused_then_kept(10, "eval", "m", "t.csv", "--format", "json", "--include-seen")
        self.assert_refused_then_kept(10, "cv", "t.csv", *fixed, "--format", "json")

    def test_sparse_rows_cost_what_they_hold(self):
        rng = np.random.default_rng(0)
        rows = ((i % 2, sorted({1 + i % 2, *rng.integers(3, 200_001, 20)})) for i in range(3000))
        self.write("s.svm", "".join(f"{label} " + " ".join(f"{j}:1" for j in row) + "\n" for label, row in rows))
        status, said, peak = self.run_measured("train", "s.svm", "--beta", 1, "-o", "m", "--threads", 2)
        self.assertEqual(status, 0, said)
        self.assertLess(peak, 180 * MEBIBYTE)
        self.assertLess(os.path.getsize(self.dir / "m"), 5 * MEBIBYTE)
        self.assertEqual(self.json("eval", "m", "s.svm", "--include-seen")["error"], 0)
