"""The server behind `label --paint`: strokes become ordinary masks, and a quick model follows them."""
import io
import signal

import numpy as np
from PIL import Image

from harness import CliTest
from label_server import LabelServer
from slides import VALUES, slide, write_slides


class PaintingTest(CliTest):
    def setUp(self):
        super().setUp()
        self.cells = write_slides(self.dir, 2)

    def start(self, *arguments):
        server = LabelServer(["images", "--paint", "--no-browser", *arguments], self.dir)
        self.addCleanup(server.stop)
        return server

    def mask(self, name="images-masks/0.png"):
        return np.asarray(Image.open(self.dir / name))


class Painting(PaintingTest):
    def layer(self, server, name):
        return np.asarray(Image.open(io.BytesIO(server.request("GET", server.prefix + name).body)))

    def test_strokes_outlive_a_kill_and_train_a_model_with_their_names(self):
        server = self.start()
        values = {name: server.call("name-class", name=name)["value"] for name in ("ground", *VALUES)}
        server.call("paint", image=0, value=values["ground"], radius=1.5, points=[[0, 30], [149, 30]])
        self.assertIsNone(server.call("guess", image=0)["totals"])
        for x, y, kind in self.cells[0][:6]:
            server.call("paint", image=0, value=values[kind], radius=1.5, points=[[x - 7, y], [x + 7, y]])
            server.call("paint", image=0, value=values["ground"], radius=1.5, points=[[x - 7, y + 12], [x + 7, y + 12]])
        truth = slide(1)[1] // 100 + 1
        overlay, doubt = self.layer(server, "overlay/1"), self.layer(server, "doubt/1")
        self.assertGreater((overlay == truth).mean(), 0.9)
        self.assertGreater(doubt[overlay != truth].mean(), 3 * doubt[overlay == truth].mean())
        np.testing.assert_array_equal(self.layer(server, "picture/1"), slide(1)[0])
        command = server.call("status")["command"]
        server.stop(signal.SIGKILL)

        self.assertEqual([one["name"] for one in self.start().call("status")["classes"]], list(values))
        self.svmtool(*command.replace("deep", "filters").split()[1:])
        self.assertEqual(self.json("info", "painted.model")["classes"], ["grainy", "ground", "smooth"])
        self.svmtool("map", "painted.model", "images/1.png", "-o", "1.png", "--label-images")
        self.assertGreater((self.mask("1.png") == truth).mean(), 0.9)

    def test_erasing_undoing_and_redoing(self):
        server = self.start()
        server.call("name-class", name="a")
        server.call("paint", image=1, value=1, radius=0.5, points=[[10.5, 20.5], [30.5, 20.5]])
        line = self.mask("images-masks/1.png")
        self.assertEqual(np.argwhere(line).tolist(), [[20, x] for x in range(10, 31)])
        server.call("paint", image=1, value=0, radius=50, points=[[20, 20]])
        self.assertFalse((self.dir / "images-masks/1.png").exists())
        self.assertEqual(server.call("undo")["image"], 1)
        np.testing.assert_array_equal(self.mask("images-masks/1.png"), line)
        self.assertFalse(server.call("redo")["images"][1]["marked"])
        server.call("redo", 400)

    def test_what_another_program_has_painted_is_kept(self):
        server = self.start("--masks", "strokes")
        self.assertEqual([one["value"] for one in server.call("status")["classes"]], [50, 100, 200])
        server.call("paint", image=0, value=50, radius=2, points=[[3, 3]])
        changed = self.mask("strokes/0.png").copy()
        changed[119] = 100
        Image.fromarray(changed).save(self.dir / "strokes/0.png")
        self.assertIn("another program", server.call("undo", 400)["cause"])
        server.call("paint", image=0, value=50, radius=2, points=[[140, 3]])
        np.testing.assert_array_equal(self.mask("strokes/0.png")[10:], changed[10:])
        Image.fromarray(changed).convert("RGB").save(self.dir / "strokes/1.png")
        self.assertIn("8-bit grey", server.call("paint", 500, image=1, value=50, radius=2, points=[[3, 3]])["cause"])
        self.assertIn("8-bit grey", self.refused(1, "label", "images", "--paint", "--masks", "strokes"))

    def test_a_mask_keeps_its_palette(self):
        before = Image.fromarray(self.mask("strokes/0.png") // 50)
        before.putpalette([0, 0, 0, 255, 0, 0, 0, 255, 0, 9, 9, 9, 0, 0, 255])
        before.save(self.dir / "strokes/0.png")
        self.start("--masks", "strokes").call("paint", image=0, value=2, radius=2, points=[[3, 3]])
        after = Image.open(self.dir / "strokes/0.png")
        self.assertEqual((after.getpalette()[:15], after.getpixel((3, 3))), (before.getpalette()[:15], 2))
        np.testing.assert_array_equal(np.asarray(after)[10:], np.asarray(before)[10:])

    def test_dots_are_counted_in_the_other_picture(self):
        server = self.start("--task", "count")
        server.call("name-class", name="cell")
        for x, y, _ in self.cells[0]:
            server.call("paint", image=0, value=1, radius=2, points=[[x + 0.5, y + 0.5]])
        np.testing.assert_array_equal(self.mask("images-dots/0.png"), self.mask("dots/0.png") // 255)
        self.assertAlmostEqual(server.call("guess", image=1)["totals"][0], len(self.cells[1]), delta=2)
        self.svmtool(*server.call("status")["command"].replace("deep", "filters").split()[1:])
        self.assertEqual(list(self.predict("painted.model", "images/1.png")[0]["counts"]), ["cell"])

    def test_bad_calls_change_nothing(self):
        server = self.start()
        server.call("name-class", name="=a,b")
        for name in ("", "=A,B", "two\nlines", "x" * 101):
            server.call("name-class", 400, name=name)
        good = {"image": 0, "value": 1, "radius": 2, "points": [[3, 3]]}
        for fault in ({
                "image": 2
        }, {
                "value": 2
        }, {
                "radius": 1e9
        }, {
                "points": []
        }, {
                "points": [[1e300, 0]]
        }, {
                "points": "x"
        }):
            server.call("paint", 400, **{**good, **fault})
        self.assertEqual([path.name for path in (self.dir / "images-masks").iterdir()], ["classes.csv"])
        self.assertEqual(self.start().call("status")["classes"][0]["name"], "=a,b")
        self.assertEqual(server.request("GET", "/picture/0").status, 403)
        self.assertIn("folder of their own", self.refused(2, "label", "images", "--paint", "--masks", "images"))
