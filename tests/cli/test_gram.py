"""svmtool gram, against NumPy and libsvm's own tools."""
import csv
import shutil
import subprocess
import unittest

import numpy as np

from harness import DATASETS, CliTest, needs_datasets

needs_libsvm = unittest.skipUnless(shutil.which("svm-train"), "libsvm's tools are not installed")


def distances(a, b):
    return np.linalg.norm(a[:, None] - b[None], axis=2)


def median_distance(points):
    return np.median(distances(points, points)[np.triu_indices(len(points), 1)])


class GramTest(CliTest):
    def table(self, name, count=42, seed=0, classes=("cat", "dog"), spread=1.0):
        """Writes overlapping classes of 3 features, and returns the features."""
        points = spread * np.random.default_rng(seed).normal(size=(count, 3))
        points[::len(classes)] += 1
        rows = [f"{classes[i % len(classes)]},{x},{y},{z}\n" for i, (x, y, z) in enumerate(points)]
        self.write(name, "label,a,b,c\n" + "".join(rows))
        return points

    def first_words(self, name):
        return [line.split()[0] for line in (self.dir / name).read_text().splitlines()]

    def test_verdicts_follow_the_theory(self):
        self.table("data.csv")
        expected = {"rbf": (True, True), "laplace": (True, True), "linear": (True, True), "poly": (True, True),
                    "log": (False, True), "log --beta 2": (False, True), "power --beta 0.25": (False, True),
                    "power --beta 2": (False, True), "power --beta 2.05": (False, False),
                    "power --beta 3": (False, False), "sigmoid": (False, False)}
        for kernel, verdict in expected.items():
            with self.subTest(kernel):
                found = self.json("gram", "data.csv", "--check", "--kernel", *kernel.split())
                self.assertEqual((found["positive_definite"], found["conditionally_positive_definite"]), verdict)

    def test_eigenvalues_are_numpys(self):
        points = self.table("data.csv")
        gram = -(distances(points, points) / 2) ** 3
        centring = np.eye(len(points)) - 1 / len(points)
        found = self.json("gram", "data.csv", "--kernel", "power", "--beta", 3, "--scale", 2)
        self.assertAlmostEqual(found["min_eigenvalue"], np.linalg.eigvalsh(gram)[0], places=3)
        self.assertAlmostEqual(found["min_centred_eigenvalue"], np.linalg.eigvalsh(centring @ gram @ centring)[0], 3)

    def test_a_large_set_is_checked_on_a_sample_and_written_whole(self):
        points = self.table("data.csv", count=1100)
        text = self.svmtool("gram", "data.csv", "--kernel", "linear", "--check", "-o", "gram.npy").stdout
        self.assertIn("1000 of the 1100 samples, drawn by the seed, the kernel is positive definite", text)
        np.testing.assert_allclose(np.load(self.dir / "gram.npy"), points @ points.T, atol=1e-4)

    def test_test_rows_take_their_scale_from_the_training_data(self):
        train = self.table("train.csv")
        test = self.table("test.csv", count=7, seed=1, spread=5)
        self.svmtool("gram", "test.csv", "--against", "train.csv", "-o", "gram.npy")
        expected = -np.log1p(distances(test, train) / median_distance(train))
        np.testing.assert_allclose(np.load(self.dir / "gram.npy"), expected, rtol=1e-5)
        with open(self.dir / "gram.labels.csv") as labels:
            self.assertEqual([row["label"] for row in csv.DictReader(labels)], ["cat", "dog"] * 3 + ["cat"])

    def test_test_rows_take_their_label_numbers_from_the_training_data(self):
        self.table("train.csv", classes=("ant", "cat", "dog"))
        self.table("test.csv", count=2, classes=("dog", "bee"))
        result = self.svmtool("gram", "test.csv", "--against", "train.csv", "-o", "test.gram")
        self.assertEqual(self.first_words("test.gram"), ["3", "4"])
        self.assertIn("written as 4: bee", result.stderr)

    def test_both_sides_may_be_npy(self):
        for name, rows in ("train", [[1, 0], [0, 2]]), ("test", [[3, 4]]):
            np.save(self.dir / f"{name}.npy", np.array(rows, dtype=float))
            self.write(f"{name}.txt", "-1\n1\n"[:3 * len(rows)])
        self.svmtool("gram", "test.npy", "--labels", "test.txt", "--against", "train.npy", "--against-labels",
                     "train.txt", "--kernel", "linear", "-o", "test.gram")
        self.assertEqual((self.dir / "test.gram").read_text(), "-1 0:1 1:3 2:8\n")

    def assert_stock_libsvm_agrees(self, train, test, *features):
        """The same predictions, and the same decision values from the model that svm-train wrote."""
        flags = ["--kernel", "log", "--beta", 1.5, "-C", 4, *features]
        self.svmtool("train", train, "-o", "ours.model", *flags)
        ours = self.predict("ours.model", test, "--scores")
        self.svmtool("gram", train, "-o", "train.gram", *flags)
        self.svmtool("gram", test, "--against", train, "-o", "test.gram", *flags)
        for command in "svm-train -t 4 -c 4 train.gram stock.model", "svm-predict test.gram stock.model stock.txt":
            subprocess.run(command.split(), cwd=self.dir, check=True, capture_output=True)
        classes = sorted(ours[0]["scores"])
        self.assertEqual([classes[int(n) - 1] for n in self.first_words("stock.txt")], [row["label"] for row in ours])

        self.svmtool("gram", test, "--against", train, "-o", "test.npy", *flags)
        gram = np.load(self.dir / "test.npy")
        header, vectors = (self.dir / "stock.model").read_text().split("SV\n")
        fields = dict(line.split(" ", 1) for line in header.splitlines())
        terms = [line.split(" 0:") for line in vectors.splitlines()]
        decisions = sum(float(weight) * gram[:, int(row) - 1] for weight, row in terms) - float(fields["rho"])
        positive = classes[int(fields["label"].split()[0]) - 1]
        np.testing.assert_allclose([row["scores"][positive] for row in ours], decisions, atol=5e-3)

    @needs_libsvm
    def test_stock_libsvm_gives_our_predictions_on_a_table(self):
        self.table("train.csv", count=80)
        self.table("test.csv", count=80, seed=1)
        self.assert_stock_libsvm_agrees("train.csv", "test.csv")

    @needs_libsvm
    @needs_datasets
    def test_stock_libsvm_gives_our_predictions_on_weighted_blocks(self):
        images = [path for name in ("beach", "mountains") for path in sorted((DATASETS / "corel1000" / name).iterdir())]
        self.svmtool("extract", self.manifest("test.csv", images[1::2]), "--features", "hsv+lbp", "-o", "test.features")
        self.assert_stock_libsvm_agrees(self.manifest("train.csv", images[::2]), "test.features",
                                        "--features", "hsv+lbp")

    def test_nothing_is_searched(self):
        self.table("data.csv")
        for flags in "--kernel log,rbf", "--kernel all", "--beta 1,2", "-C 1,2", "--features rgb,hsv":
            self.assertIn("takes one value", self.refused(2, "gram", "data.csv", *flags.split()))
        self.assertIn("above 0", self.refused(2, "gram", "data.csv", "--beta", 0))

    def test_values_that_a_kernel_cannot_take_are_refused(self):
        self.table("data.csv")
        self.assertIn("negative", self.refused(1, "gram", "data.csv", "--kernel", "chi2"))
        self.assertIn("exceed", self.refused(1, "gram", "data.csv", "--kernel", "power", "--beta", 500))

    def test_the_training_data_is_never_overwritten(self):
        self.table("train.csv")
        self.table("test.csv")
        before = (self.dir / "train.csv").read_bytes()
        self.assertIn("input", self.refused(1, "gram", "test.csv", "--against", "train.csv", "-o", "train.csv"))
        self.assertEqual((self.dir / "train.csv").read_bytes(), before)
