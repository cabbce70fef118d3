"""Drives the page of svmtool serve in a browser.

Usage: SVMTOOL=PATH serve_test.py
"""
import base64
import shutil
import unittest

from label_test import MARKUP
from tab import Tab
from harness import SAMPLE, SOURCE  # Importing tab has put this folder on the path.
from prediction_server import ServeTest

STORED = SOURCE / "tests" / "fixtures" / "v2"
TOKEN = "0123456789abcdef"


@unittest.skipUnless(shutil.which("chromium"), "chromium is not installed")
class ServePage(ServeTest):
    def visit(self, model, width=1440, **options):
        self.serve(model, **options)
        self.tab = Tab()
        self.addCleanup(self.tab.close)
        self.tab.open(self.address, width)
        return self.tab

    def drop(self, name, content):
        self.tab.evaluate(f"""(() => {{
            const dataTransfer = new DataTransfer();
            const bytes = Uint8Array.from(atob('{base64.b64encode(content).decode()}'), c => c.charCodeAt(0));
            dataTransfer.items.add(new File([bytes], {name!r}));
            document.body.dispatchEvent(new DragEvent('drop', {{dataTransfer, bubbles: true, cancelable: true}}));
        }})()""")

    def test_a_dropped_picture_gets_its_bars_and_its_evidence(self):
        tab = self.visit(STORED / "deep.model", 400)
        picture = SAMPLE / "coast" / "coast-01.png"
        [row] = self.predict(STORED / "deep.model", picture, "--top", 6)
        tab.wait_for_text("#model", "coast")
        self.drop(MARKUP, picture.read_bytes())
        tab.wait_for_text("article h2", row["label"])
        self.assertEqual(tab.each(".bars > :nth-child(3n + 1)", "e.textContent"), [one["label"] for one in row["top"]])
        self.assertIn("evidence", tab.text("figcaption"))
        self.assertIn(MARKUP, tab.text("article section"))
        tab.wait_for("document.querySelector('article img').naturalWidth > 0")
        self.assertLessEqual(tab.evaluate("document.documentElement.scrollWidth"), 400)
        self.assertEqual(tab.seen("Runtime.exceptionThrown") + tab.seen("Log.entryAdded"), [])
        self.drop("notes.txt", b"words")
        tab.wait_for_text("article .is-bad", "not an image")

    def test_it_asks_for_the_token_and_shows_other_tasks(self):
        tab = self.visit(STORED / "counting.model", token=TOKEN)
        tab.wait_for("!document.getElementById('token').hidden")
        for typed, place, text in (("wrong", "#notice", "not the token"), (TOKEN, "#model", "object")):
            tab.click("#token input")
            tab.enter(typed)
            tab.wait_for_text(place, text)
        self.drop("slide.png", (STORED / "slide.png").read_bytes())
        tab.wait_for_text("article h2", "3 objects")


if __name__ == "__main__":
    unittest.main(verbosity=2)
