"""The learning curve of `cv --curve`."""
import numpy as np

from harness import SAMPLE, CliTest
from tiny_network import write_network


class Curve(CliTest):
    def table(self, name, rows):
        self.write(name, "label,patient_id," + ",".join(f"f{i}" for i in range(len(rows[0]) - 2)) + "\n"
                   + "".join(",".join(map(str, row)) + "\n" for row in rows))

    def words(self, data):
        return " ".join(self.svmtool("cv", data, "--kernel", "log", "--curve").stdout.split())

    def test_it_falls_to_the_test_error_and_changes_nothing_else(self):
        options = ("cv", SAMPLE, "--kernel", "log,rbf")
        report = self.json(*options, "--curve")
        for row in report["results"]:
            curve = row.pop("curve")
            self.assertEqual([point["samples"] for point in curve], [15, 30, 60, 120])
            self.assertEqual(curve[-1]["error"], row["test_error"]["mean"])
            self.assertGreater(curve[0]["error"], 1.3 * curve[-1]["error"])
        self.assertEqual(report, self.json(*options))
        write_network(self.dir / "net")
        self.assertIn("--features deep", self.refused(2, "cv", "--curve", self.draw_classes(), "--features", "auto",
                                                      "--network", "net"))

    def test_the_sentence_tells_a_hungry_model_from_noisy_labels(self):
        rng = np.random.default_rng(0)
        centres = rng.normal(0, 0.3, (4, 100))
        self.table("hungry.csv", [["abcd"[i % 4], i, *rng.normal(centres[i % 4], 1.5)] for i in range(400)])
        self.assertIn("are likely to help", self.words("hungry.csv"))
        self.table("noisy.csv",
                   [["ab"[(i + (rng.random() < 0.2)) % 2], i, i % 2 * 9 + rng.normal()] for i in range(900)])
        self.assertIn("unlikely to help", self.words("noisy.csv"))

    def test_groups_stay_whole(self):
        """Each patient has 10 rows, which tell only the patient, so no part can do better than chance."""
        rng = np.random.default_rng(0)
        centres = rng.normal(0, 1, (96, 8))
        self.table("t.csv", [["ab"[i % 2], i, *rng.normal(centres[i], 0.05)] for i in range(96) for _ in range(10)])
        [row] = self.json("cv", "t.csv", "--kernel", "log", "--curve")["results"]
        self.assertEqual([point["samples"] for point in row["curve"]], [40, 80, 160, 320, 640])
        self.assertGreater(min(point["error"] for point in row["curve"]), 0.35)

    def test_every_kind_of_target_and_threshold(self):
        rng = np.random.default_rng(0)
        points = rng.normal(0, 1, (300, 6))
        for options, target in ((("--task", "regression"), lambda p: p.sum()),
                                (("--task", "multi-label"), lambda p: ";".join("ab"[i] for i in (0, 1) if p[i] > 0)),
                                (("--class-weight", "balanced"), lambda p: "ab"[int(p.sum() > 1)]),
                                (("--positive", "b", "--miss-rate", 0.1), lambda p: "ab"[int(p.sum() > 0)])):
            self.table("t.csv", [[target(p), i, *p] for i, p in enumerate(points)])
            [row] = self.json("cv", "t.csv", "--kernel", "log", "--curve", *options)["results"]
            self.assertEqual(row["curve"][-1], {"samples": 200, "error": row["test_error"]["mean"]})
            self.assertGreater(row["curve"][0]["error"], 1.5 * row["curve"][-1]["error"], options)
