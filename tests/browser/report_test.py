"""Opens the HTML reports in a browser, and checks the figures against the JSON output.

Usage: report_test.py PATH_TO_SVMTOOL
"""
import csv
import json
import math
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

from tab import Tab

sys.path.append(str(Path(__file__).resolve().parents[1] / "cli"))
from tiny_network import write_network  # noqa: E402

MARKUP = "<img src=x onerror=alert(1)>"
ODD_BYTES = os.fsdecode(b"caf\xe9 \x01\xef\xbf\xbf&\"{{title}}")
COLOURS = {MARKUP: (170, 80, 70), ODD_BYTES: (80, 160, 90), "long" * 40: (70, 90, 170)}
PHONE_WIDTH = 390


def draw_classes(folder, colours, count):
    """Noise around each class's colour. The first image of a class has the colour of the class before it."""
    rng = random.Random(0)
    palette = list(colours.values())
    for c, name in enumerate(colours):
        (folder / name).mkdir(parents=True)
        for i in range(count):
            colour = palette[c - 1 if i == 0 else c]
            pixels = bytes(level + rng.randint(-60, 60) for _ in range(16 * 16) for level in colour)
            (folder / name / f"{i}.ppm").write_bytes(b"P6 16 16 255\n" + pixels)


@unittest.skipUnless(shutil.which("chromium"), "chromium is not installed")
class ReportTest(unittest.TestCase):
    program = None

    @classmethod
    def setUpClass(cls):
        cls.dir = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.dir)
        draw_classes(cls.dir / "data", COLOURS, 12)
        (cls.dir / "data" / MARKUP / "empty.jpg").touch()
        cls.cv = ("cv", "data", "--kernel", "rbf,log,linear,poly", "--repeats", "2", "--format", "json")
        cls.output = cls.svmtool(*cls.cv, "--report", "cv.html", "--figures", "figures")
        cls.rows = json.loads(cls.output)["results"]
        cls.best = min(cls.rows, key=lambda row: row["validation_error"]["mean"])
        cls.browser = Tab()
        cls.addClassCleanup(cls.browser.close)

    @classmethod
    def svmtool(cls, *arguments, status=0):
        result = subprocess.run([cls.program, *arguments], cwd=cls.dir, capture_output=True, encoding="utf-8")
        if result.returncode != status:
            raise AssertionError(f"exit status {result.returncode}: {result.stderr}")
        return result.stdout

    def open_page(self, name):
        """Checks what holds for every report, and returns its visible text."""
        browser, path = self.browser, self.dir / name
        path.read_text(encoding="utf-8")
        browser.open(path, PHONE_WIDTH)
        for event in ("Log.entryAdded", "Runtime.consoleAPICalled", "Runtime.exceptionThrown"):
            self.assertEqual(browser.seen(event), [])
        requests = [event["request"]["url"] for event in browser.seen("Network.requestWillBeSent")]
        self.assertEqual([url for url in requests if not url.startswith("data:")], [path.as_uri()])
        self.assertEqual(browser.each("script, [onerror]", "e.parentElement.tagName"), ["BODY"])
        self.assertTrue(all(browser.each("img", "e.naturalWidth > 0")))
        self.assertTrue(all(browser.each("a", "!!document.querySelector(e.getAttribute('href'))")))
        browser.each("details", "e.open = true")
        self.assertEqual(browser.each("html", "e.scrollWidth - e.clientWidth"), [0])
        return browser.evaluate("document.body.innerText")

    def numbers(self, name, folder="figures"):
        with open(self.dir / folder / name, newline="", encoding="utf-8") as file:
            return list(csv.DictReader(file))

    def test_the_audit_page_shows_its_findings(self):
        shutil.copytree(self.dir / "data", self.dir / "copied")
        shutil.copy(self.dir / "data" / MARKUP / "1.ppm", self.dir / "copied" / ODD_BYTES / "twin.ppm")
        self.svmtool("audit", "copied", "--report", "audit.html")
        text = self.open_page("audit.html")
        for expected in (MARKUP, "twin.ppm", "empty.jpg"):
            self.assertIn(expected, text)
        self.assertGreaterEqual(len(self.browser.each("img", "e.naturalWidth")), 2)

    def test_cv_page_shows_images_and_keeps_names_as_text(self):
        text = self.open_page("cv.html")
        for expected in (MARKUP, "caf\\xE9", "&\"{{title}}", "empty.jpg", "svmtool train data"):
            self.assertIn(expected, text)
        self.assertTrue(self.browser.each("img", "e.alt"))

    def test_a_confusion_cell_leads_to_its_images(self):
        self.open_page("cv.html")
        self.assertFalse(any(self.browser.each(".behind-cells img", "e.offsetWidth")))
        self.browser.each("a[href='#cell-0-2']", "e.dispatchEvent(new MouseEvent('click', {bubbles: true}))")
        classes = json.loads(self.output)["classes"]
        expected = {p["path"] for p in self.best["predictions"] if (p["label"], p["predicted"]) == (MARKUP, classes[2])}
        self.assertTrue(expected)
        shown = self.browser.each(".behind-cells .case > figure:first-child", "e.offsetWidth && e.title")
        self.assertCountEqual(filter(None, shown), expected)

    def test_eval_page_shows_unknown_classes(self):
        self.svmtool("train", "data", "-o", "model")
        draw_classes(self.dir / "new", {**COLOURS, "stranger": (150, 150, 70)}, 4)
        self.assertEqual(self.svmtool("eval", "model", "new", "--include-seen", "--report", "eval.html"),
                         self.svmtool("eval", "model", "new", "--include-seen"))
        text = self.open_page("eval.html")
        self.assertIn(MARKUP, text)
        self.assertIn("stranger →", text)
        self.assertTrue(self.browser.each("img", "e.alt"))

    def test_images_that_are_gone_show_their_names(self):
        draw_classes(self.dir / "gone", COLOURS, 6)
        self.svmtool("extract", "gone", "-o", "gone.features")
        shutil.rmtree(self.dir / "gone")
        self.svmtool("cv", "gone.features", "--kernel", "log", "-C", "4", "--beta", "1", "--report", "gone.html")
        self.assertIn(f"gone/{MARKUP}/0.ppm", self.open_page("gone.html"))
        self.assertEqual(self.browser.each("img", "e.alt"), [])
        self.assertEqual(self.browser.each("h2", "e.textContent")[-1], "Pictures that could not be shown")
        self.assertIn("No such file", self.browser.each("table", "e.innerText")[-1])

    def test_pages_name_their_subject_and_enlarge_a_picture(self):
        self.open_page("cv.html")
        self.assertEqual(self.browser.each(".subject dd", "e.textContent")[0], "data")
        self.assertEqual(len(self.browser.each(".colour-bar", "0")), 1 + len(self.rows))
        browser = self.browser
        browser.click(".case img")
        self.assertGreater(*browser.each("#viewer[open] img", "e.offsetWidth / 2"),
                           browser.each(".case img", "e.offsetWidth")[0])
        self.assertRegex(browser.text("#enlarged"), r"(?s)→.*\d+.%.*data/")
        browser.press("ArrowRight")
        self.assertIn("nearest", browser.text("#enlarged"))
        browser.press("Escape")
        browser.wait_for("!document.getElementById('viewer').open")
        browser.click(".case img")
        browser.click("#close")
        self.assertEqual(browser.each("#viewer", "e.open"), [False])

    def test_the_answer_comes_first_and_the_search_last(self):
        self.svmtool("cv", "data", "--kernel", "log", "--curve", "--report", "order.html")
        self.open_page("order.html")
        self.assertRegex(
            self.browser.each(".verdict", "e.textContent")[0],
            r"^\d+ of 100 new images should come out right \(\d+ to \d+\)")
        headings = self.browser.each("h2", "e.textContent")
        self.assertEqual(headings[:4],
                         ["The most confident mistakes", "What log confuses", "What to do next", "Errors"])
        self.assertEqual(self.browser.each("nav a", "e.textContent"), headings)
        self.assertGreater(
            self.browser.each("[aria-label='Learning curve']", "e.querySelectorAll('circle').length")[0], 1)
        for scheme, colour in (("dark", "rgb(17, 21, 27)"), ("light", "rgb(255, 255, 255)")):
            self.browser.call("Emulation.setEmulatedMedia", features=[{
                "name": "prefers-color-scheme",
                "value": scheme
            }])
            self.assertEqual(self.browser.each("body", "getComputedStyle(e).backgroundColor"), [colour])

    def test_each_mistake_stands_beside_its_nearest_training_images(self):
        draw_classes(self.dir / "plain", dict(zip("abc", COLOURS.values())), 12)
        self.svmtool("extract", "plain", "-o", "vectors.csv")
        vectors = {
            row["path"]: [float(value) for value in list(row.values())[-64:]]
            for row in self.numbers("vectors.csv", ".")
        }
        [row] = json.loads(self.svmtool("cv", "plain", "--kernel", "log", "--format", "json", "--report",
                                        "near.html"))["results"]
        answers = {one["path"]: one for one in row["predictions"]}
        self.open_page("near.html")
        cases = self.browser.each("#section-1 .case", "[...e.children].map(f => f.title)")
        self.assertEqual(len(cases), sum(one["label"] != one["predicted"] for one in answers.values()))
        for mistake, *beside in cases:
            for path, key in zip(beside, ("label", "predicted"), strict=True):
                rivals = [
                    other for other, one in answers.items()
                    if one["label"] == answers[mistake][key] and one["fold"] != answers[mistake]["fold"]
                ]
                self.assertEqual(path, min(rivals, key=lambda other: math.dist(vectors[other], vectors[mistake])))

    def test_evidence_shows_on_a_switch(self):
        write_network(self.dir / "net")
        deep = ("data", "--features", "deep", "--network", "net", "--kernel", "log", "-C", "1")
        self.svmtool("train", *deep, "-o", "deep.model")
        for command in (("cv", *deep), ("eval", "deep.model", "data", "--include-seen"), ("predict", "deep.model",
                                                                                          "data/" + MARKUP + "/0.ppm")):
            self.svmtool(*command, "--report", "why.html")
            self.assertNotIn("explains", self.open_page("why.html"))
            self.browser.click("body > .switch")
            self.assertRegex(self.browser.text("main"), r"the map explains \d+ % of the decision")
            self.assertEqual(
                set(self.browser.each("main img.plain, main img.marked", "e.className + ' ' + (e.offsetWidth > 0)")),
                {"plain false", "marked true"})

    def test_the_gallery_of_predictions_sets_the_doubtful_apart(self):
        self.svmtool("train", "data", "-o", "gallery.model")
        draw_classes(self.dir / "mixed", {**COLOURS, "stranger": (190, 190, 60)}, 4)
        lines = self.svmtool("predict", "gallery.model", "mixed", "--min-confidence", "0.85", "--max-novelty", "3",
                             "--format", "jsonl", "--report", "new.html").splitlines()
        self.assertRegex(self.open_page("new.html"), r"Data\s+mixed\s+Model\s+gallery.model: rgb features")
        shown = self.browser.each(".gallery", "[e.parentElement.previousElementSibling?.textContent ?? '', "
                                              "[...e.querySelectorAll('figure')].map(f => f.title)]")
        self.assertEqual(sum(len(paths) for _, paths in shown), 16)
        for reason, words in (("unfamiliar", "novelty over 3"), ("uncertain", "less than 85 %")):
            expected = [line["path"] for line in map(json.loads, lines) if line.get("reason") == reason]
            self.assertCountEqual([path for text, paths in shown if words in text for path in paths], expected)
        self.assertIn("mixed/stranger/1.ppm", shown[0][1])

    def test_a_table_with_many_classes_gets_a_part_of_the_matrix(self):
        rng = random.Random(0)
        rows = "".join(f"c{c},{rng.gauss(c, 1)}\n" for c in range(40) for _ in range(6))
        (self.dir / "many.csv").write_text("label,x\n" + rows)
        self.svmtool("cv", "many.csv", "--kernel", "log", "-C", "4", "--report", "many/cv.html", "--figures", "many")
        text = self.open_page("many/cv.html")
        self.assertIn("of 40 classes", text)
        self.assertRegex(text, r"row \d+")
        self.assertEqual(len(self.numbers("confusion.csv", "many")), 40)

    def test_stdout_is_the_same_without_a_report(self):
        self.assertEqual(self.svmtool(*self.cv), self.output)

    def test_outputs_never_replace_an_input(self):
        table = "label,x\n" + "".join(f"{i % 2},{i % 2 + i / 100}\n" for i in range(20))
        (self.dir / "errors.csv").write_text(table)
        self.svmtool("cv", "errors.csv", "--report", "errors.csv", status=1)
        self.svmtool("cv", "errors.csv", "--figures", ".", status=1)
        self.assertEqual((self.dir / "errors.csv").read_text(), table)

    def test_figures_are_svg_files_with_numbers(self):
        stems = ["errors", "confusion", "reliability"] + [f"search-rgb-{row['kernel']}" for row in self.rows]
        self.assertCountEqual(os.listdir(self.dir / "figures"), [s + end for s in stems for end in (".svg", ".csv")])
        for stem in stems:
            root = ElementTree.parse(self.dir / "figures" / f"{stem}.svg").getroot()
            self.assertEqual(root.tag, "{http://www.w3.org/2000/svg}svg")

    def test_error_and_confusion_numbers_match_the_json(self):
        for line, row in zip(self.numbers("errors.csv"), self.rows, strict=True):
            for kind in ("validation", "test"):
                self.assertEqual({"mean": float(line[f"{kind}_error"]), "std": float(line[f"{kind}_std"])},
                                 row[f"{kind}_error"])
        matrix = [[int(cell) for cell in list(line.values())[1:]] for line in self.numbers("confusion.csv")]
        self.assertEqual(matrix, self.best["confusion"])

    def test_reliability_bins_hold_every_prediction(self):
        bins, predictions = self.numbers("reliability.csv"), self.best["predictions"]
        self.assertEqual(sum(int(b["samples"]) for b in bins), len(predictions))
        self.assertAlmostEqual(sum(int(b["samples"]) * float(b["accuracy"]) for b in bins),
                               sum(p["label"] == p["predicted"] for p in predictions))

    def test_search_numbers_are_means_by_grid_position(self):
        for row in self.rows:
            lines = self.numbers(f"search-rgb-{row['kernel']}.csv")
            for line, *points in zip(lines, *(fold["search"] for fold in row["folds"]), strict=True):
                self.assertAlmostEqual(float(line["validation_error"]),
                                       statistics.mean(point["validation_error"] for point in points))
                for name in points[0]["parameters"]:
                    self.assertAlmostEqual(float(line[name]), statistics.mean(p["parameters"][name] for p in points))
                chosen = sum(p["parameters"] == fold["parameters"] for p, fold in zip(points, row["folds"]))
                self.assertEqual(int(line["times_chosen"]), chosen)


if __name__ == "__main__":
    ReportTest.program = Path(sys.argv.pop(1)).resolve()
    unittest.main()
