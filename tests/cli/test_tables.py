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

    def test_the_encoding_can_be_named_for_every_text_that_is_read(self):
        table = self.write("t.csv", self.table("t.csv", labels=("кот", "пёс")).read_text().encode("cp1251"))
        self.assertRegex(self.warnings(table), "read as Windows-1252; pass --encoding")
        named = ("--encoding", "windows-1251")
        self.assertEqual(self.svmtool("train", table, *named, "-o", "m").stderr, "")
        self.assertEqual({line["label"] for line in self.predict("m", table, *named)}, {"кот", "пёс"})
        self.assertIn("--encoding windows-1251", self.svmtool("cv", table, *named).stdout)

        self.svmtool("extract", table, *named, "-o", "x.npy")
        self.write("labels.txt", ("кот\n" * 20 + "пёс\n" * 20).encode("cp1251"))
        self.assertEqual(self.json("eval", "m", "x.npy", "--labels", "labels.txt", *named)["error"], 0)
        self.assertIn("no encoding named", self.refused(2, "cv", table, "--encoding", "klingon"))
        self.assertIn("--encoding", self.refused(1, "cv", table, "--encoding", "utf-8"))
