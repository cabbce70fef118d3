"""Feature tables that would mislead."""
import random

from harness import CliTest


class Tables(CliTest):
    def table(self, name, extra=lambda i: random.Random(-i).random(), labels=("0", "1"), copies=1):
        rows = [f"{labels[i // 20]},{i // 20 + random.Random(i).random() / 2},{extra(i)}\n" for i in range(40)]
        return self.write(name, "label,size,extra\n" + "".join(rows * copies))

    def warnings(self, table):
        return self.svmtool("cv", table, "--kernel", "log", "--beta", 1, "-C", 1).stderr

    def test_each_trap_is_named(self):
        self.assertEqual(self.warnings(self.table("t.csv")), "")
        self.assertIn('"extra" varies so much', self.warnings(self.table("t.csv", lambda i: i * 7919 % 10007)))
        self.assertIn('"extra" counts the rows', self.warnings(self.table("t.csv", lambda i: i + 1)))
        self.assertIn("40 of the 80 rows repeat", self.warnings(self.table("t.csv", copies=2)))

    def test_labels_match_as_numbers_and_extracted_columns_by_position(self):
        self.svmtool("train", self.table("t.csv"), "-o", "m")
        self.svmtool("extract", self.table("floats.csv", labels=("0.0", "1.0")), "-o", "x.csv")
        self.assertEqual(self.json("eval", "m", "x.csv")["confusion"], [[20, 0], [0, 20]])
