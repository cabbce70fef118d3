"""Counting from dots, in every form that dots come in."""
import json

import numpy as np
from PIL import Image

from harness import CliTest
from slides import RADIUS, write_slides

TRAIN = ("train", "train/images", "--task", "count", "-o", "m", "--masks")


class Counting(CliTest):
    def setUp(self):
        super().setUp()
        self.cells = write_slides(self.dir / "train", 3)
        self.truth = write_slides(self.dir / "test", 2, seed=10)
        self.rows = [(f"{i}.png", *cell) for i, cells in enumerate(self.cells) for cell in cells]

    def assert_found(self, line, cells, kinds=False):
        self.assertEqual(line["count"], len(cells))
        for x, y, kind in cells:
            nearest = min(line["points"], key=lambda point: np.hypot(point["x"] - x, point["y"] - y))
            self.assertLess(np.hypot(nearest["x"] - x, nearest["y"] - y), 3)
            self.assertEqual(nearest["label"], kind if kinds else "object")

    def test_dots_in_a_picture_give_positions_counts_and_marked_pictures(self):
        self.svmtool(*TRAIN, "train/dots")
        [large] = write_slides(self.dir / "large", 1, seed=20, height=300, width=540)
        lines = self.predict("m", "test/images", "large/images", "--maps", "marked", "--report", "page.html")
        for line, cells in zip(lines, (*self.truth, large), strict=True):
            self.assert_found(line, cells)
        marked, plain = (np.asarray(Image.open(self.dir / name), int) for name in (lines[0]["map"], lines[0]["path"]))
        changed = np.argwhere((marked != plain).any(axis=2))
        centres = np.array([(y, x) for x, y, _ in self.truth[0]])
        distances = np.linalg.norm(changed[:, None] - centres, axis=2)
        self.assertLess(distances.min(axis=1).max(), 18)
        self.assertLess(distances.min(axis=0).max(), 15)
        table = self.svmtool("predict", "m", "test/images/0.png", "--format", "csv").stdout
        self.assertEqual(table, f"path,count,map,error\ntest/images/0.png,{len(self.truth[0])},,\n")
        self.assertIn("--maps", self.refused(2, "map", "m", "test/images", "-o", "out"))

    def test_a_table_for_each_picture_as_fiji_saves_them(self):
        (self.dir / "tables").mkdir()
        for path in (self.dir / "train/dots").iterdir():
            dots = np.argwhere(np.asarray(Image.open(path))) + 0.5
            rows = "".join(f"{i + 1},0,{x},{y}\n" for i, (y, x) in enumerate(dots))
            self.write(f"tables/{path.stem}.csv", " ,Area,X,Y\n" + rows)
        self.svmtool(*TRAIN, "tables")
        for line, cells in zip(self.predict("m", "test/images"), self.truth, strict=True):
            self.assert_found(line, cells)

    def test_eval_and_cv_count_misses_and_false_objects(self):
        self.svmtool(*TRAIN, "train/dots")
        dots = np.array(Image.open(self.dir / "test/dots/0.png"))
        for x, y, _ in self.truth[0][:3]:
            dots[y, x] = 0
        dots[0, 0] = 255
        Image.fromarray(dots).save(self.dir / "test/dots/0.png")
        report = self.json("eval", "m", "test/images", "--masks", "test/dots", "--report", "page.html")
        found = sum(map(len, self.truth))
        self.assertAlmostEqual(report["f1"], 2 * (found - 3) / (2 * found - 2))
        self.assertAlmostEqual(report["error"], 1 - report["f1"])
        self.assertEqual(report["mae"], 1)
        [row] = self.json("cv", "train/images", "--masks", "train/dots", "--task", "count")["results"]
        self.assertGreater(row["f1"], 0.95)
        self.assertEqual([own["label"] for own in row["predictions"]], list(map(len, self.cells)))

    def test_every_form_of_dots_gives_the_same_model(self):
        self.write("plain.csv", "path,x,y\n" + "".join(f"{path},{x},{y}\n" for path, x, y, _ in self.rows))
        box = [-20.5, -20.5, 42, 42]  # Boxes that overlap stay apart.
        self.write(
            "coco.json",
            json.dumps({
                "images": [{
                    "id": f"{i}.png",
                    "file_name": f"{i}.png"
                } for i in range(3)],
                "categories": [{
                    "id": 1,
                    "name": "object"
                }],
                "annotations": [{
                    "image_id": path,
                    "category_id": 1,
                    "bbox": np.add(box, [x, y, 0, 0]).tolist()
                } for path, x, y, _ in self.rows]
            }))
        for i, cells in enumerate(self.cells):
            self.write(f"labelme/{i}.json", json.dumps({"shapes": [
                {"label": "object", "shape_type": "point", "points": [[x + 0.3, y + 0.6]]} for x, y, _ in cells]}))
            self.write(
                f"geo/{i}.geojson",
                json.dumps({
                    "type":
                    "FeatureCollection",
                    "features": [{
                        "type": "Feature",
                        "properties": {},
                        "geometry": {
                            "type": "Point",
                            "coordinates": [x, y]
                        }
                    } for x, y, _ in cells]
                }))
            rows, columns = np.mgrid[:120, :150]
            numbered = sum((np.hypot(columns - x, rows - y) <= RADIUS) * (n + 1) for n, (x, y, _) in enumerate(cells))
            (self.dir / "numbered").mkdir(exist_ok=True)
            Image.fromarray(numbered.astype(np.uint8)).save(self.dir / f"numbered/{i}.png")
        answers = []
        for masks in ("train/dots", "plain.csv", "coco.json", "labelme", "geo", "numbered"):
            self.svmtool(*TRAIN, masks)
            answers.append(self.predict("m", "test/images/0.png"))
            self.assertEqual(answers[-1], answers[0], masks)

    def test_several_kinds_are_counted_apart(self):
        self.write("kinds.csv", "path,x,y,class\n" + "".join(",".join(map(str, row)) + "\n" for row in self.rows))
        self.svmtool(*TRAIN, "kinds.csv")
        [line] = self.predict("m", "test/images/0.png")
        self.assert_found(line, self.truth[0], kinds=True)
        self.assertEqual(line["counts"]["grainy"], len(self.truth[0]) // 2)

    def test_one_picture_is_enough(self):
        write_slides(self.dir / "one", 1, height=240, width=240)
        self.svmtool("train", "one/images/0.png", "--masks", "one/dots/0.png", "--task", "count", "-o", "m")
        self.assert_found(self.predict("m", "test/images/0.png")[0], self.truth[0])

    def test_dots_that_leave_a_doubt_are_refused_or_left_out(self):
        self.write("where.csv", "x,y\n5,5\n40,40\n")
        self.assertIn("on which of the 3 pictures", self.refused(1, *TRAIN, "where.csv"))
        self.write("two.csv",
                   "path,x,y\n" + "".join(f"{path},{x},{y}\n" for path, x, y, _ in self.rows if path != "2.png"))
        self.assertIn("1 picture without a dot", self.svmtool(*TRAIN, "two.csv").stderr)
        self.assertIn("--masks", self.refused(2, *TRAIN[:-1]))
        self.assertIn("--tile", self.refused(2, *TRAIN, "train/dots", "--tile", 5))
        self.assertIn("--background", self.refused(2, *TRAIN, "train/dots", "--background", "x"))
        self.write("cut.png", (self.dir / "test/images/0.png").read_bytes()[:900])
        self.assertEqual(["error" in line for line in self.predict("m", "cut.png", "test/images/0.png", status=1)],
                         [True, False])
