"""Drives the painting page in a browser, with a real mouse.

Usage: SVMTOOL=PATH paint_test.py
"""
import shutil
import unittest

import numpy as np

from label_test import MARKUP
from tab import Tab
from label_server import wait_until  # Importing tab has put this folder on the path.
from test_painting import PaintingTest


class PaintTab(Tab):
    def place(self, x, y, width, height):
        """Where a pixel of a picture of that size lies in the window, while the whole picture is shown."""
        left, top, across, down = self.each("canvas",
                                            "(b => [b.x, b.y, b.width, b.height])(e.getBoundingClientRect())")[0]
        zoom = min(across / width, down / height)
        return left + across / 2 + (x + 0.5 - width / 2) * zoom, top + down / 2 + (y + 0.5 - height / 2) * zoom

    def drag(self, *places):
        steps = [("mousePressed", places[0]), *(("mouseMoved", place) for place in places[1:]),
                 ("mouseReleased", places[-1])]
        for kind, (x, y) in steps:
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1,
                      buttons=int(kind != "mouseReleased"))
        self.call("Input.dispatchMouseEvent", type="mouseMoved", x=0, y=0)
        self.settle()

    def settle(self):
        wait_until(lambda: self.each("#stored", "e.textContent") == ["Saved"])

    def colour_at(self, x, y):
        return self.each("canvas", f"""(b => [...e.getContext('2d').getImageData({x} - b.x, {y} - b.y, 1, 1).data])(
            e.getBoundingClientRect())""")[0]

    def add_class(self, name):
        self.click("#new-class input")
        self.enter(name)
        self.wait_for_text("#classes [aria-pressed=true]", name)


@unittest.skipUnless(shutil.which("chromium"), "chromium is not installed")
class PaintPage(PaintingTest):
    def visit(self, width, *arguments):
        self.tab = PaintTab()
        self.addCleanup(self.tab.close)
        self.tab.open(self.start(*arguments).address, width)
        wait_until(lambda: self.tab.colour_at(*self.at(75, 60))[3] == 255)
        return self.tab

    def at(self, x, y):
        return self.tab.place(x, y, 150, 120)

    def test_painting_with_an_overlay_zoom_an_eraser_and_undo(self):
        tab = self.visit(1440)
        (x, y, _), (other_x, other_y, _) = self.cells[0][0], self.cells[0][2]
        plain = tab.colour_at(*self.at(other_x, other_y))
        tab.add_class("ground")
        tab.drag(self.at(5, 30), self.at(70, 30), self.at(140, 30))
        tab.add_class(MARKUP)
        tab.drag(self.at(x - 4, y), self.at(x + 4, y))
        self.assertEqual((self.mask()[30, 100], self.mask()[y, x], self.mask()[other_y, other_x]), (1, 2, 0))
        self.assertEqual(tab.each("#classes img", "1"), [])

        tinted = tab.colour_at(*self.at(other_x, other_y))
        np.testing.assert_allclose(tinted[:3], 0.6 * np.array(plain[:3]) + 0.4 * np.array([0, 114, 178]), atol=3)
        tab.press("o")
        self.assertEqual(tab.colour_at(*self.at(other_x, other_y)), plain)

        corner = self.at(100, 30)
        tab.call("Input.dispatchMouseEvent", type="mouseWheel", x=corner[0], y=corner[1], deltaX=0, deltaY=-100)
        wait_until(lambda: tab.colour_at(*self.at(other_x, other_y)) != plain)
        tab.press("e")
        tab.drag(corner)
        self.assertEqual(self.mask()[30, [94, 100, 106]].tolist(), [1, 0, 1])
        tab.press("ArrowRight")
        tab.press("z")
        wait_until(lambda: self.mask()[30, 100] == 1)
        tab.wait_for("document.getElementById('images').selectedIndex === 0")
        self.assertEqual(tab.seen("Runtime.exceptionThrown"), [])
        # This test's own reading of the canvas draws a warning.
        self.assertEqual([one for one in tab.seen("Log.entryAdded") if "getImageData" not in one["entry"]["text"]], [])

    def test_dots_on_a_narrow_screen(self):
        tab = self.visit(400, "--task", "count")
        tab.add_class("cell")
        for x, y, _ in self.cells[0]:
            tab.drag(self.at(x, y))
        np.testing.assert_array_equal(self.mask("images-dots/0.png"), self.mask("dots/0.png") // 255)
        self.assertEqual(tab.text("#classes .total"), str(len(self.cells[0])))
        self.assertLessEqual(tab.evaluate("document.documentElement.scrollWidth"), 400)


if __name__ == "__main__":
    unittest.main(verbosity=2)
