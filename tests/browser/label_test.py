"""Drives the labelling page in a browser, with real clicks and keys.

Usage: SVMTOOL=PATH label_test.py
"""
import resource
import shutil
import signal
import sys
import unittest
from pathlib import Path

from tab import Tab

sys.path.append(str(Path(__file__).resolve().parents[1] / "cli"))
from harness import SAMPLE  # noqa: E402
from label_server import LabelTest, wait_until  # noqa: E402

MARKUP = "<img src=x onerror=alert(1)>"
SHIFT = 8


def truth(name):
    return name.split("-")[0]


@unittest.skipUnless(shutil.which("chromium"), "chromium is not installed")
class LabelPage(LabelTest):
    @classmethod
    def setUpClass(cls):
        cls.tab = Tab()
        cls.addClassCleanup(cls.tab.close)

    def setUp(self):
        super().setUp()
        (self.dir / "data").mkdir()
        for path in SAMPLE.glob("*/*.png"):
            shutil.copy(path, self.dir / "data")

    def visit(self, server, view="", width=1440):
        server.settled()
        self.tab.open(server.address + view, width)
        self.addCleanup(self.tab.replace_tab)
        self.tab.wait_for("document.querySelector('.card') !== null")

    def test_from_an_empty_sheet_to_a_model_that_predict_uses(self):
        tab = self.tab
        self.write("data/labels.csv", "")
        server = self.start(features="rich")
        self.visit(server)
        tab.wait_for("document.querySelector('.card img').naturalWidth > 0")

        # Of each group, the two most typical: by the mouse, and a name.
        for group in range(1, len(tab.each(".group", "0")) + 1):
            cards = f".group:nth-child({group}) .card"
            names = tab.names(cards)
            for i in (i for i, name in enumerate(names[:2]) if truth(name) == truth(names[0])):
                tab.click(cards, i)
            tab.click(f".group:nth-child({group}) input")
            tab.enter(truth(names[0]))
        tab.wait_until_saved()
        self.assertEqual(len(set(self.sheet().values())), 6)
        server.settled()
        tab.press("n")

        # Then by keys: the random ones show no guess, the wrong guesses are corrected, and the rest accepted at once.
        for _ in range(3):
            tab.wait_for("document.querySelectorAll('.chip.guess').length > 9 && !document.querySelector('.group')")
            classes, names = tab.each("#classes .name", "e.innerText"), tab.names()
            guesses = tab.each(".card", "e.querySelector('.chip.guess .name')?.innerText")
            self.assertEqual([not guess for guess in guesses], tab.each(".card", "!!e.querySelector('.tag')"))
            for name, guess in zip(names, guesses):
                self.assertEqual(tab.names(".is-cursor"), [name])
                tab.wait_for("document.querySelector('.is-cursor').wasSeen")
                tab.press("ArrowRight" if guess == truth(name) + "?" else str(classes.index(truth(name)) + 1))
            tab.press("Enter", SHIFT)
            wait_until(lambda: not set(names) & set(tab.names()))
        mine = self.sheet()
        self.assertEqual(mine, {name: truth(name) for name in mine})
        tab.wait_for_text("#error-range", "likely")

        tab.click("#open-save")
        tab.click("#save-go")
        tab.wait_for_text("#save-note", f"Saved, with {len(mine)} labels of yours and {180 - len(mine)}")
        self.assertEqual(tab.text("#save-command"), "svmtool predict data/labels.model NEW-PICTURES")
        chooser = tab.call("Runtime.evaluate", expression="document.getElementById('try-file')")["result"]["objectId"]
        tab.call("DOM.setFileInputFiles", files=[str(SAMPLE / "coast/coast-01.png")], objectId=chooser)
        tab.wait_for_text("#try-answer", "coast-01.png: coast, ")
        self.assertRegex(tab.text("#error-note"), r"labels it was up to \d+.%.*Stop if")
        answers = self.predict("data/labels.model", "data")
        self.assertGreater(sum(one["label"] == truth(Path(one["path"]).name) for one in answers), 170)
        self.assertEqual(tab.seen("Runtime.exceptionThrown") + tab.seen("Log.entryAdded"), [])
        for event in tab.seen("Network.requestWillBeSent"):
            self.assertTrue(event["request"]["url"].startswith((server.address, "data:")), event["request"]["url"])

    def test_selecting_skipping_undoing_enlarging_and_look_alikes(self):
        tab = self.tab
        server = self.start()
        self.visit(server, "#random")
        names = tab.names()
        tab.click(".card", 1)
        tab.click(".card", 3, SHIFT)
        tab.press("l")
        tab.enter("some")
        tab.press("s")
        tab.wait_for_text("#count-skipped", "1")
        self.assertEqual(self.sheet(), dict.fromkeys(names[1:4], "some"))
        tab.wait_until_saved()
        self.assertEqual(tab.names(".is-skipped"), [names[4]])

        tab.call("Page.reload")
        wait_until(lambda: tab.names()[:2] == [names[0], names[5]])
        tab.press("z")
        tab.wait_for_text("#view-title", "Undone")
        self.assertEqual(tab.names(), [names[4]])
        tab.click("#undo")
        wait_until(lambda: tab.names() == names[1:4])
        self.assertEqual((self.sheet(), server.call("status")["skipped"]), ({}, 0))

        tab.press("e")
        tab.wait_for("document.querySelector('#viewer[open] img').naturalWidth > 0")
        tab.press("ArrowRight")
        self.assertEqual(tab.text("#viewer-name"), names[2])
        tab.press("f")
        tab.wait_for_text("#view-title", f"Look-alikes of {names[2]}")
        self.assertEqual(tab.names()[0], names[2])

    def test_names_complete_keys_stay_and_edits_are_redone(self):
        tab = self.tab
        server = self.start()
        for name in ("basophil", "lymphocyte", "monocyte", "myelocyte"):
            server.call("add-class", name=name)
        self.visit(server, "#random")
        names = tab.names()
        for typed, choice in (("lymph", None), ("m", 1), ("blast", 0)):
            tab.press("l")
            tab.enter(typed)
            if choice is not None:
                tab.click("#which[open] .choices button", choice)
            tab.wait_until_saved()
        expected = dict(zip(names, ("lymphocyte", "myelocyte", "blast")))
        self.assertEqual(self.sheet(), expected)

        tab.press("z")
        tab.wait_for_text("#reversal", "Undid labelling 1 picture as blast.")
        self.assertNotIn(names[2], self.sheet())
        tab.press("Z", SHIFT)
        tab.wait_for_text("#reversal", "Redid")
        self.assertEqual(self.sheet(), expected)

        def places():
            return tab.each("#classes li", "[e.querySelector('kbd').innerText, e.style.getPropertyValue('--hue')]")
        before = places()
        server.call("rename-class", **{"from": "basophil", "to": "monocyte"})
        wait_until(lambda: places() == before[1:])
        tab.click(".card img", 5)
        tab.press("3")
        wait_until(lambda: self.sheet().get(names[5]) == "monocyte")
        tab.press("e")
        tab.click("#viewer-classes button")
        wait_until(lambda: self.sheet().get(names[6]) == "lymphocyte")

    def test_suggestions_get_their_guesses_once_there_is_a_model(self):
        server = self.start()
        self.visit(server, "#next", width=400)
        shown, ids = self.tab.names(), server.ids()
        server.label({ids[name]: truth(name) for name in ids if name[-6] == "0" and name not in shown})
        self.tab.wait_for("document.querySelectorAll('.chip.guess').length > 9")
        self.tab.wait_for_text("#classes", "coast")
        self.assertEqual(self.tab.each("#classes .edit", "e.getBoundingClientRect().right < 400"), [True] * 6)
        scrolls = ("/auto|scroll/.test(getComputedStyle(e).overflow) && "
                   "e.scrollHeight + e.scrollWidth > e.clientHeight + e.clientWidth")
        self.assertEqual(set(self.tab.each("body *", scrolls)), {False})
        self.assertEqual(self.tab.each("html", "e.scrollWidth - e.clientWidth"), [0])

    def test_the_guess_on_a_random_picture_stays_hidden_wherever_it_is_shown(self):
        tab = self.tab
        self.manifest("data/labels.csv", [path.name for path in self.dir.glob("data/*-0?.png")], truth)
        server = self.start()
        self.visit(server, "#random")
        first = server.call("random", count=1)[0]
        self.assertEqual((tab.names()[0], bool(first["guess"])), (first["name"], True))
        tab.press("e")
        tab.wait_for_text("#viewer-name", first["name"])
        self.assertEqual(tab.text("#viewer-caption"), "")
        tab.press("f")
        tab.wait_for_text("#view-title", "Look-alikes")
        self.assertEqual(tab.each(".card:first-child .guess", "0"), [])

        tab.press("n")
        tab.wait_for_text("#view-title", "Most worth")
        tab.click(".card:has(.guess) img")
        tab.press("e")
        tab.wait_for_text("#viewer-caption", "?")

    def test_reviewing_mistakes_and_classes_with_names_that_stay_text(self):
        tab = self.tab
        (self.dir / "data/city-01.png").rename(self.dir / f"data/{MARKUP}.png")
        labels = {path.name: truth(path.name) for path in self.dir.glob("data/*-[01]?.png")}
        self.manifest("data/labels.csv", labels | {f"{MARKUP}.png": ""}, lambda name: labels.get(name, "desert"))
        self.visit(self.start(features="rich"), "#suspects", width=720)
        self.assertEqual(tab.names()[0], f"{MARKUP}.png")
        tab.press("Enter")
        wait_until(lambda: self.sheet()[f"{MARKUP}.png"] == "city")

        for old, new, verb in (("city", MARKUP, "Rename"), ("coast", MARKUP, "Merge")):
            tab.wait_until_saved()
            tab.click("#classes .review", tab.each("#classes .name", "e.innerText").index(old))
            tab.wait_for_text("#view-title", f"Labelled as {old}")
            tab.click("#view-actions button", 1)
            tab.call("Input.insertText", text=new)
            self.assertEqual(tab.text("#rename-go"), verb)
            tab.press("Enter")
            tab.wait_for_text("#view-title", f"Labelled as {new}")
        self.assertEqual(tab.each(".chip.label .name", "e.innerText"), [MARKUP] * 38)
        self.assertEqual(list(self.sheet().values()).count(MARKUP), 38)
        self.assertEqual(tab.each("img[src=x]", "0"), [])
        self.assertEqual(tab.evaluate("document.documentElement.scrollWidth"), 720)

    def test_a_label_is_shown_only_once_it_is_on_disk(self):
        tab = self.tab
        server = self.start()
        server.call("add-class", name="one")
        self.visit(server, "#random")
        names, ids = tab.names(), server.ids()

        server.process.send_signal(signal.SIGSTOP)
        try:
            tab.press("1")
            self.assertEqual((tab.text("#stored"), tab.text(".chip.label")), ("Saving…", ""))
        finally:
            server.process.send_signal(signal.SIGCONT)
        tab.wait_for_text(".chip.label", "one")
        self.assertEqual(self.sheet(), {names[0]: "one"})

        usual = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (0, usual[1]))
        tab.press("1")
        tab.wait_for_text("#stored", "Not saved")
        self.assertIn("cannot write", tab.text("#notices"))
        self.assertEqual(len(tab.each(".chip.label", "0")), 1)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, usual)
        tab.click("#notices button")
        tab.wait_for_text("#stored", "Labels saved")
        self.assertEqual(self.sheet(), dict.fromkeys(names[:2], "one"))

        server.label({ids[names[7]]: "from another tab"})
        tab.wait_for_text(".card:nth-child(8) .label", "from another tab")
        server.stop(signal.SIGKILL)
        tab.wait_for_text("#notices", "has stopped")


if __name__ == "__main__":
    unittest.main(verbosity=2)
