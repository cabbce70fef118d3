"""svmtool suggest, and the other commands that take a folder without labels."""
import csv
import io
import shutil
from pathlib import Path

import numpy

from harness import COLOURS, noisy_image
from label_server import LabelTest
from workbooks import write_xlsx

RGB = ("--features", "rgb")


class Suggest(LabelTest):
    def setUp(self):
        super().setUp()
        for name, colour in COLOURS.items():
            for i in range(16):
                self.write(f"photos/{name}{i}.ppm", noisy_image(colour, f"{name}{i}"))
        self.labels = {f"{name}{i}.ppm": name for name in COLOURS for i in range(4)}

    def test_without_labels_it_starts_with_every_kind_of_picture(self):
        first = self.suggest("photos", *RGB, "-n", 6)
        self.assertEqual({key for line in first for key in line}, {"path", "reason"})
        self.assertEqual({line["path"].rstrip("0123456789.pm") for line in first},
                         {f"photos/{name}" for name in COLOURS})
        self.assertEqual(len(list((self.dir / "photos").iterdir())), 48, "it writes nothing")
        for text in ("", "\ufeff\r\n", "path,label\n", "path\n", "file;class\n", "path,label\nred0.ppm,\n"):
            self.write("photos/labels.csv", text)
            self.assertEqual(self.suggest("photos", *RGB, "-n", 6), first, text)

    def test_guesses_come_with_two_classes_and_no_picture_is_asked_for_twice(self):
        self.write("photos/labels.csv", "path,label\nred0.ppm,red\n")
        lines = self.suggest("photos", *RGB, "-n", 100)
        self.assertEqual((len({line["path"] for line in lines}), len(lines)), (47, 47))
        self.assertNotIn("label", lines[0])
        self.manifest("photos/labels.csv", self.labels, self.labels.get)
        lines = self.suggest("photos", *RGB)
        self.assertEqual(len(lines), 20)
        for line in lines:
            self.assertTrue(line["path"].startswith("photos/" + line["label"]) and 0.5 < line["confidence"] <= 1, line)
            self.assertNotIn(Path(line["path"]).name, self.labels)
        self.assertEqual(lines, self.suggest("photos", *RGB, "--threads", 1))
        rows = csv.DictReader(io.StringIO(self.svmtool("suggest", "photos", *RGB, "--format", "csv").stdout))
        self.assertEqual([(row["path"], row["label"]) for row in rows], [(one["path"], one["label"]) for one in lines])
        self.manifest("photos/labels.csv", (self.dir / "photos").glob("*.ppm"), lambda path: path.name[0])
        self.assertEqual(self.suggest("photos", *RGB), [])

    def test_a_picture_between_two_classes_is_asked_for_first(self):
        self.write("photos/between.ppm", noisy_image((120, 85, 120), 0))
        self.labels.update({f"{name}{i}.ppm": name for name in COLOURS for i in range(14)})
        self.manifest("photos/labels.csv", self.labels, self.labels.get)
        self.assertIn("photos/between.ppm", [line["path"] for line in self.suggest("photos", *RGB, "-n", 2)])

    def test_every_way_of_naming_the_pictures_gives_the_same(self):
        self.manifest("photos/labels.csv", self.labels, self.labels.get)
        expected = self.suggest("photos", *RGB)
        (self.dir / "link").symlink_to("photos")
        for header, form in (("path,label\n", "../photos/{}.ppm"), ("path,label\n", "photos/{}.ppm"),
                             ("path,label\n", f"{self.dir}/link/{{}}.ppm"), ("Bild,Art\n", "{}.ppm"), ("", "{}.ppm"),
                             ("id,class\n", "{}"), ("", "{}"), ("path,label\n", "C:\\Users\\me\\photos\\{}.ppm")):
            self.write("work/sheet.csv", header + "".join(f"{form.format(name[:-4])},{label}\n"
                                                          for name, label in self.labels.items()))
            self.assertEqual(self.suggest("photos", *RGB, "--sheet", "work/sheet.csv"), expected, (header, form))
        write_xlsx(self.dir / "sheet.xlsx", {"one": [["path", "label"], *map(list, self.labels.items())]})
        self.assertEqual(self.suggest("photos", *RGB, "--sheet", "sheet.xlsx"), expected)

    def test_the_sheet_of_another_folder_labels_nothing_here(self):
        shutil.copytree(self.dir / "photos", self.dir / "other")
        self.manifest("other/labels.csv", self.labels, self.labels.get)
        said = self.svmtool("suggest", "photos", *RGB, "--sheet", "other/labels.csv").stderr
        self.assertRegex(said, "(?s)12 labels for pictures that are not in the folder.*: 0 of 48")

    def test_doubts_about_the_sheet_are_said(self):
        self.write("photos/labels.csv", "path,label\nred0.ppm,red\nred1.ppm,Red\nblue0.ppm,red\nblue0.ppm,blue\n")
        said = self.svmtool("suggest", "photos", *RGB).stderr
        for part in ("(Red 1, blue 1, red 1)", '"Red" and "red" are treated as different', "last counts: blue0.ppm"):
            self.assertIn(part, said)

    def test_tiny_blank_and_unreadable_folders(self):
        for i in range(3):
            self.write(f"same/{i}.pgm", "P2 1 1 255 7\n")
            self.assertEqual(len(self.suggest("same", *RGB)), i + 1)
        self.write("same/labels.csv", "path,label\n0.pgm,a\n1.pgm,b\n")
        self.assertAlmostEqual(self.suggest("same", *RGB)[0]["confidence"], 0.5)
        self.write("broken/a.jpg", "text")
        self.assertIn("no readable images", self.refused(1, "suggest", "broken", *RGB))
        self.assertEqual(self.start(folder="broken").settled(pictures=0)["failure"], None)

    def test_the_network_is_the_default_and_rich_the_way_on_without_it(self):
        self.assertIn("go on with --features rich", self.refused(1, "suggest", "photos"))
        self.assertEqual(len(self.suggest("photos", "--features", "rich")), 20)

    def test_extract_and_audit_take_a_folder_without_labels(self):
        shutil.copy(self.dir / "photos/red0.ppm", self.dir / "photos/again.ppm")
        self.assertIn("49 images without classes", self.svmtool("extract", "photos", "-o", "all.features").stdout)
        self.svmtool("extract", "photos", "-o", "all.npy")
        self.assertEqual(numpy.load(self.dir / "all.npy").shape, (49, 64))
        for data in ("photos", "all.features"):
            found = self.json("audit", data, "--report", "audit.html")
            self.assertEqual((found["duplicates"], found["labels_judged"]),
                             ([["photos/again.ppm", "photos/red0.ppm"]], False))
        self.assertNotIn("warning", self.svmtool("audit", "photos").stderr)
        self.draw_classes("photos/by day")
        self.assertEqual(self.counts("photos", "--no-labels"), {"": 67})
