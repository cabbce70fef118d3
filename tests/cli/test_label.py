"""svmtool label, through the calls of its page: the work itself, and that nothing is lost."""
import os
import resource
import shutil
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException

from harness import COLOURS, SAMPLE, noisy_image
from label_server import LabelTest, wait_until


def truth(name):
    return name.split("/")[0]


class Labelling(LabelTest):
    def test_from_groups_to_a_model_and_a_sheet_of_the_whole_folder(self):
        self.draw_classes(count=20)
        before = {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in self.dir.glob("data/*/*")}
        server = self.start()
        server.settled()
        server.call("save")
        self.assertIn("two classes", server.settled()["save_failure"]["cause"])

        groups = server.call("groups", count=4)
        self.assertEqual(sum(group["size"] for group in groups), 60)
        for group in groups:
            self.assertEqual(len({truth(card["name"]) for card in group["cards"]}), 1)
            server.label({card["id"]: truth(card["name"]) for card in group["cards"]})
        self.assertEqual(server.settled()["groups"], 0)
        cards = server.call("next", count=10)
        self.assertEqual([card["guess"] for card in cards], [truth(card["name"]) for card in cards])
        alike = server.call("alike", id=cards[0]["id"], count=19)
        self.assertEqual({truth(card["name"]) for card in alike}, {truth(cards[0]["name"])})
        server.label({cards[0]["id"]: "odd one"})

        server.call("save")
        mine = self.sheet()
        self.assertEqual(server.settled()["saved"],
                         {"by_person": len(mine), "by_model": 60 - len(mine), "left_out": ["odd one"],
                          "edited_sheet": ""})
        answers = {line["path"]: line for line in self.predict("data/labels.model", "data")}
        rows = self.rows("data/labels.all.csv")
        self.assertEqual(len(rows), 60)
        self.assertEqual({row["path"]: row["label"] for row in rows if row["source"] == "person"}, mine)
        for row in (row for row in rows if row["source"] == "model"):
            self.assertEqual(row["label"], answers["data/" + row["path"]]["label"])
            self.assertAlmostEqual(float(row["confidence"]), answers["data/" + row["path"]]["confidence"], places=3)
        self.assertEqual(sum(self.counts("data/labels.csv").values()), len(mine))
        said = self.svmtool("suggest", "data", "--features", "rgb", "--sheet", "data/labels.all.csv").stderr
        self.assertRegex(said, f'(?s){60 - len(mine)} labels whose source is "model", not used.*: {len(mine)} of 60')
        self.assertEqual(before, {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in before})

    def test_skipped_random_pictures_widen_the_interval(self):
        self.draw_classes(count=20)
        server = self.start()
        cards = server.call("random", count=40)
        server.label({card["id"]: truth(card["name"]) for card in cards[:30]})
        before = server.settled()["estimate"]
        server.call("skip", ids=[card["id"] for card in cards[30:]])
        after = server.settled()["estimate"]
        self.assertEqual((after["checked"], after["wrong"], after["skipped"]), (30, 0, 10))
        self.assertTrue(before["high"] < 10 / 40 < after["high"])

    def test_the_page_and_suggest_choose_alike(self):
        self.draw_classes(count=20)
        self.manifest("data/labels.csv",
                      [path.relative_to(self.dir / "data") for path in self.dir.glob("data/*/?.ppm")])
        server = self.start()
        server.settled()
        self.assertEqual([("data/" + card["name"], card["guess"]) for card in server.call("next", count=8)],
                         [(line["path"], line["label"]) for line in self.suggest("data", "--features", "rgb", "-n", 8)])

    def test_classes_are_renamed_merged_and_deleted_and_each_can_be_undone(self):
        self.draw_classes()
        server = self.start()
        ids = server.ids()
        server.label({ids["red/0.ppm"]: "z", ids["red/1.ppm"]: "b", ids["blue/0.ppm"]: "c"})
        states, edits = [], []

        def state():
            return self.sheet(), [one["name"] for one in server.call("status")["classes"]]

        for old, new, labels, classes in (("z", "y", "ybc", "ybc"), ("b", "y", "yyc", "yc"), ("c", "", "yy", "y")):
            states.append(state())
            edits.append(server.call("rename-class", **{"from": old, "to": new}))
            self.assertEqual(state(), (dict(zip(("red/0.ppm", "red/1.ppm", "blue/0.ppm"), labels)), list(classes)))
        while edits:
            server.call("undo", **edits.pop())
            self.assertEqual(state(), states.pop())
        for name in (" ", "NA", "unlabelled", "a;b", "two\nlines", "x" * 101):
            server.call("add-class", 400, name=name)

    def test_a_wrong_label_is_suspected_until_it_is_confirmed(self):
        self.draw_classes(count=10)
        server = self.start()
        ids = server.ids()
        server.label({**{key: truth(name) for name, key in ids.items()}, ids["red/3.ppm"]: "blue"})
        server.settled()
        [card] = server.call("suspects", count=10)
        self.assertEqual((card["name"], card["label"], card["guess"]), ("red/3.ppm", "blue", "red"))
        self.assertEqual(server.call("members", name="blue", guessed=False, count=1), [card])
        server.call("confirm", ids=[card["id"]])
        self.assertEqual(server.settled()["suspects"], 0)

    def test_a_folder_of_several_stages_is_measured_whole_with_one_intensity_range(self):
        for i in range(900):
            level = 60_000 if i == 0 else 300 + 600 * (i % 2)
            self.write(f"data/{i}.pgm", f"P2 2 2 65535 {level} {level + i % 50} {level} {level}\n")
        server = self.start()
        ids = server.ids()
        self.assertEqual(len(ids), 900, "labelling can begin at once")
        server.label({ids[f"{i}.pgm"]: "ab"[i % 2] for i in range(8)})
        server.call("save")
        self.assertEqual(server.settled()["saved"]["by_model"], 892)
        self.svmtool("train", "data/labels.csv", "-o", "direct.model")
        self.assertEqual(self.json("info", "data/labels.model")["range"], self.json("info", "direct.model")["range"])

    def test_what_cannot_work_is_refused_at_the_start(self):
        self.draw_classes()
        self.write("broken.csv", "path,label\ndata/red/0.ppm,a,b\n")
        self.write("thesis", "my own work")
        (self.dir / "empty").mkdir()
        for status, words, message in ((1, ("absent",), "no such folder"), (1, ("empty",), "no images"),
                                       (1, ("data", "--sheet", "broken.csv"), "broken.csv: line 2"),
                                       (1, ("data", "--sheet", "nowhere/a.csv"), "cannot write"),
                                       (1, ("data", "-o", "data/red/0.ppm"), "also an input"),
                                       (2, ("data", "-o", "data/labels.csv"), "would replace the sheet"),
                                       (1, ("data", "-o", "thesis"), "will not replace thesis"),
                                       (2, ("data", "-o", "a.onnx"), "end the name with .model"),
                                       (2, ("data", "--sheet", "a.json"), "end the name with .csv"),
                                       (2, ("data", "--sheet", "a.xlsx"), "save it as CSV"),
                                       (1, ("data", "--memory", "1k"), "--memory"),
                                       (1, ("data", "--port", self.start().port), "cannot listen")):
            self.assertIn(message, self.refused(status, "label", *words, "--features", "rgb", "--no-browser"))
        self.assertIn("go on with --features rich", self.refused(1, "label", "data", "--no-browser"))


class NothingLost(LabelTest):
    def setUp(self):
        super().setUp()
        self.draw_classes()
        self.server = self.start()
        self.ids = self.server.ids()

    def label(self, name, label, status=200):
        return self.server.label({self.ids[name]: label}, status)

    def test_a_kill_keeps_every_label_that_was_acknowledged_and_all_else_that_was_said(self):
        self.server.call("add-class", name="none yet")
        self.server.call("skip", ids=[self.ids.pop("green/0.ppm")])
        saved = {}
        killer = threading.Timer(0, self.server.process.kill)
        with self.assertRaises((OSError, HTTPException)):
            for turn, (name, key) in enumerate(list(self.ids.items()) * 1000):
                if turn == 8:
                    killer.start()
                self.server.label({key: truth(name)})
                saved[name] = truth(name)
        self.server.stop(signal.SIGKILL)
        self.assertLessEqual(saved.items(), self.sheet().items())
        status = self.start().settled()
        self.assertEqual((status["labelled"], status["skipped"], status["classes"][0]["name"]),
                         (len(self.sheet()), 1, "none yet"))

    def test_two_tabs_and_a_second_process_add_to_each_other(self):
        other = self.start()
        servers = [self.server, self.server, other]
        with ThreadPoolExecutor(6) as pool:
            list(pool.map(lambda i, name: servers[i % 3].label({self.ids[name]: truth(name)}), range(18), self.ids))
        self.assertEqual(self.sheet(), {name: truth(name) for name in self.ids})
        self.assertEqual([server.call("status")["labelled"] for server in servers], [18] * 3)

    def test_an_undo_leaves_what_another_tab_has_changed_since(self):
        first = self.server.label({self.ids["red/0.ppm"]: "a", self.ids["red/1.ppm"]: "a"})
        self.label("red/1.ppm", "b")
        self.server.call("undo", **first)
        self.assertEqual(self.sheet(), {"red/1.ppm": "b"})
        self.assertIn("changed elsewhere", self.server.call("undo", 400, **first)["cause"])

    def test_a_full_disk_is_reported_and_harms_nothing(self):
        self.label("red/0.ppm", "a")
        files = {path: path.read_bytes() for path in (self.dir / "data").iterdir() if path.is_file()}
        usual = resource.prlimit(self.server.process.pid, resource.RLIMIT_FSIZE)
        everything = dict.fromkeys(self.ids.values(), "b")
        for room in (0, 100):  # With 100 bytes the notes fit, and the sheet is cut off.
            resource.prlimit(self.server.process.pid, resource.RLIMIT_FSIZE, (room, usual[1]))
            self.assertIn("cannot write", self.server.label(everything, 500)["cause"])
            self.assertEqual({path: path.read_bytes() for path in (self.dir / "data").iterdir() if path.is_file()},
                             files)
            [only] = self.server.call("status")["classes"]
        self.assertEqual((only["name"], only["labelled"]), ("a", 1))
        resource.prlimit(self.server.process.pid, resource.RLIMIT_FSIZE, usual)
        self.server.label(everything)
        self.assertEqual(len(self.sheet()), 18)

    def test_pictures_may_come_and_go(self):
        self.label("red/0.ppm", "kept")
        (self.dir / "data/red/0.ppm").rename(self.dir / "away.ppm")
        self.write("data/new/0.ppm", noisy_image(COLOURS["red"], "new"))
        self.write("data/new/half.ppm", b"P6 12 12 255\n")
        status = wait_until(lambda: len((now := self.server.settled())["warnings"]) == 2 and now)
        self.assertEqual((status["labelled"], status["pictures"]), (0, 18))
        self.assertIn("red/0.ppm", status["warnings"][0])
        self.server.label({self.server.ids()["new/0.ppm"]: "new"})
        self.assertEqual(self.sheet(), {"red/0.ppm": "kept", "new/0.ppm": "new"})

        (self.dir / "away.ppm").rename(self.dir / "data/red/0.ppm")
        self.write("data/new/half.ppm", noisy_image(COLOURS["red"], "whole"))
        self.server.settled(pictures=20, labelled=2, warnings=[])

    def test_a_picture_that_is_replaced_is_measured_again(self):
        self.server.label({key: truth(name) for name, key in self.ids.items() if name != "red/0.ppm"})
        self.server.settled()
        self.assertEqual(self.server.call("next", count=1)[0]["guess"], "red")
        self.write("data/red/0.ppm", noisy_image(COLOURS["blue"], "other"))
        wait_until(lambda: self.server.call("next", count=1)[0]["guess"] == "blue")
        self.server.settled(pictures=18, labelled=17)

    def test_a_removed_picture_does_not_give_its_label_to_a_namesake(self):
        self.label("red/0.ppm", "red")
        self.server.stop()
        for name in ("red", "green"):
            shutil.rmtree(self.dir / "data" / name)
        self.assertEqual(self.start().settled()["labelled"], 0)

    def test_a_sheet_saved_by_a_spreadsheet_keeps_its_form_and_its_other_cells(self):
        self.label("red/0.ppm", "red")
        lines = ["Survey of May;;", "note;Path;Label", '"dull; dark";red/0.ppm;rosé', ";blue\\0.ppm; blue ",
                 "to do;green/0.ppm;", "sold;gone.ppm;blue", ";green/1.ppm;NA"]
        self.write("data/labels.csv", "\r\n".join(lines).encode("utf-8-sig"))
        self.assertEqual({one["name"]: one["labelled"] for one in self.server.call("status")["classes"]},
                         {"red": 0, "rosé": 1, "blue": 1})
        self.server.label({self.ids["green/0.ppm"]: "=green", self.ids["red/1.ppm"]: "rosé"})
        lines[3:5] = [";blue/0.ppm;blue", "to do;green/0.ppm;'=green"]
        self.assertEqual((self.dir / "data/labels.csv").read_bytes().decode(),
                         "\ufeff" + "\r\n".join([*lines, ";red/1.ppm;rosé", ""]))
        self.assertEqual(self.counts("data/labels.csv"), {"'=green": 1, "blue": 1, "rosé": 2})

    def test_a_sheet_that_cannot_be_read_is_not_written_over(self):
        self.label("red/0.ppm", "red")
        broken = self.write("data/labels.csv", 'path,label\nred/0.ppm,red\nred/1.ppm,"open\n')
        self.assertIn("line 3", self.server.call("status")["failure"]["cause"])
        self.assertIn("line 3", self.label("red/2.ppm", "red", 500)["cause"])
        self.assertIn('"open', broken.read_text())
        self.write("data/labels.csv", broken.read_text().replace('"', ""))
        self.label("red/2.ppm", "red")
        self.assertEqual(self.server.settled(failure=None)["labelled"], 3)

    def test_labels_that_an_older_copy_or_a_deletion_took_can_be_put_back(self):
        self.label("red/0.ppm", "red")
        self.label("blue/0.ppm", "blue")
        self.write("data/labels.csv", "path,label\nred/0.ppm,pink\n")
        self.assertEqual(self.server.call("status")["vanished"], 1)
        os.remove(self.dir / "data/labels.csv")
        self.assertEqual(self.server.call("status")["vanished"], 2)
        self.server.call("vanished", restore=True)
        self.assertEqual(self.sheet(), {"red/0.ppm": "pink", "blue/0.ppm": "blue"})
        self.label("red/0.ppm", "")
        self.assertEqual(self.server.call("status")["vanished"], 0)

    def test_a_correction_that_an_older_copy_undid_can_be_put_back(self):
        self.label("red/0.ppm", "blue")
        older = (self.dir / "data/labels.csv").read_text()
        self.label("red/0.ppm", "red")
        self.write("data/labels.csv", older)
        self.assertEqual(self.server.call("status")["vanished"], 1)
        self.server.call("vanished", restore=True)
        self.assertEqual(self.sheet(), {"red/0.ppm": "red"})

    def test_what_an_older_copy_took_can_still_be_put_back_after_a_restart(self):
        self.label("red/0.ppm", "blue")
        older = (self.dir / "data/labels.csv").read_text()
        self.label("red/0.ppm", "red")
        self.label("blue/0.ppm", "blue")
        self.server.stop()
        self.write("data/labels.csv", older)
        server = self.start()
        server.label({server.ids()["green/0.ppm"]: "green"})
        server.stop(signal.SIGKILL)
        server = self.start()
        self.assertEqual(server.call("status")["vanished"], 2)
        server.call("vanished", restore=True)
        self.assertEqual(self.sheet(), {f"{name}/0.ppm": name for name in COLOURS})

    def test_labels_that_were_left_out_on_purpose_are_not_offered_again(self):
        self.label("red/0.ppm", "red")
        self.write("data/labels.csv", "path,label\n")
        self.assertEqual(self.server.call("status")["vanished"], 1)
        self.server.call("vanished", restore=False)
        self.server.stop()
        self.assertEqual((self.start().call("status")["vanished"], self.sheet()), (0, {}))

    def test_an_edited_sheet_of_the_whole_folder_is_set_aside(self):
        def save():
            self.server.call("save")
            return self.server.settled()["saved"]["edited_sheet"]
        self.server.label({key: truth(name) for name, key in self.ids.items()})
        self.assertEqual([save(), save()], ["", ""])
        self.write("data/labels.all.csv", "my corrections")
        self.assertEqual((self.dir / save()).read_text(), "my corrections")

    def test_a_column_of_notes_is_not_taken_for_the_labels(self):
        self.write("data/labels.csv", "path,notes\nred/0.ppm,blurred\n")
        self.label("red/0.ppm", "red")
        self.assertEqual(self.rows(), [{"path": "red/0.ppm", "notes": "blurred", "label": "red"}])

    def test_odd_names_come_back_as_they_were(self):
        self.server.stop()
        names = [b"caf\xe9.ppm", b'a,"b".ppm', b"=1+1.ppm", b" two\nlines.ppm"]
        for i, name in enumerate(names):
            self.write("odd/" + os.fsdecode(name), noisy_image(COLOURS["red"], i))
        server = self.start("--sheet", "data/odd.csv", folder="odd")
        server.label(dict.fromkeys(range(4), '-a, "b"'))
        server.stop()
        self.assertEqual(self.start("--sheet", "data/odd.csv", folder="odd").settled()["classes"],
                         [{"name": '-a, "b"', "labelled": 4, "guessed": 0, "missed": 0}])
        self.assertEqual(list(self.counts("data/odd.csv").values()), [4])


class Stopping(LabelTest):
    def labelled(self):
        """A server with so many labels that training takes far longer than stopping."""
        shutil.copytree(SAMPLE, self.dir / "data", dirs_exist_ok=True)
        server = self.start(features="rich")
        server.label({key: truth(name) for name, key in server.ids().items()})
        return server

    def test_a_save_that_is_under_way_finishes(self):
        for how in (signal.SIGINT, signal.SIGHUP):
            server = self.labelled()
            server.call("save")
            server.stop(how)
            self.assertEqual(self.json("info", "data/labels.model")["samples"], 180)
            self.assertEqual(len(self.rows("data/labels.all.csv")), 180)
            shutil.rmtree(self.dir / "data")

    def test_a_save_that_then_fails_is_an_error(self):
        server = self.labelled()
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (2000, 2000))
        server.call("save")
        server.stop(status=1)
        self.assertFalse((self.dir / "data/labels.model").exists())


class MovedPictures(LabelTest):
    SHEET = "path,label,note\nblue/0.ppm,blue,first\ngreen/0.ppm,green,\nred/0.ppm,red,third\n"

    def setUp(self):
        super().setUp()
        self.draw_classes(count=3)
        sheet = self.write("data/labels.csv", self.SHEET)
        self.start().stop()
        self.assertEqual(sheet.read_text(), self.SHEET, "opening a sheet does not change it")

    def move(self, *names):
        """Renames the first to the second, the third to the fourth, and so on."""
        for old, new in zip(names[::2], names[1::2]):
            os.renames(self.dir / "data" / old, self.dir / "data" / new)

    def test_a_label_and_its_row_follow_a_picture_that_moved_between_sessions(self):
        self.move("blue/0.ppm", "other/sea.ppm", "red", "warm")
        said = self.svmtool("suggest", "data", "--features", "rgb").stderr
        self.assertIn("3 of 9 pictures labelled", said)
        self.assertEqual((self.dir / "data/labels.csv").read_text(), self.SHEET, "suggest writes nothing")
        self.start().settled(labelled=3, vanished=0, warnings=[])
        self.assertEqual((self.dir / "data/labels.csv").read_text(),
                         self.SHEET.replace("blue/0", "other/sea").replace("red/0", "warm/0"))

    def test_labels_and_skips_follow_while_two_pages_are_open(self):
        servers = [self.start(), self.start()]
        servers[0].call("skip", ids=[servers[0].ids()["red/1.ppm"]])
        self.move("red/0.ppm", "a.ppm", "red/1.ppm", "b.ppm")
        for server in servers:
            wait_until(lambda: [card["name"] for card in server.call("skipped", count=9)] == ["b.ppm"])
            server.settled(labelled=3, vanished=0)
        self.assertEqual(self.sheet(), {"blue/0.ppm": "blue", "green/0.ppm": "green", "a.ppm": "red"})

    def test_pictures_that_change_places_take_their_labels_along(self):
        self.move("red/0.ppm", "x", "blue/0.ppm", "red/0.ppm", "x", "blue/0.ppm")
        self.start().settled(vanished=0)
        self.assertEqual(self.sheet(), {"red/0.ppm": "blue", "green/0.ppm": "green", "blue/0.ppm": "red"})

    def test_a_sheet_that_was_corrected_to_match_is_left_alone(self):
        self.move("red/0.ppm", "x", "blue/0.ppm", "red/0.ppm", "x", "blue/0.ppm", "green/0.ppm", "g.ppm")
        corrected = "path,label\nred/0.ppm,blue\nblue/0.ppm,red\ng.ppm,green\n"
        sheet = self.write("data/labels.csv", corrected)
        self.start().settled(labelled=3, vanished=0)
        self.assertEqual(sheet.read_text(), corrected)

    def test_the_label_of_a_picture_whose_name_was_taken_waits_for_it(self):
        self.move("red/0.ppm", "../away.ppm", "blue/0.ppm", "red/0.ppm")
        self.start().stop()
        self.assertEqual(self.sheet()["red/0.ppm"], "blue")
        self.move("../away.ppm", "back.ppm")
        self.start().stop()
        self.assertEqual(self.sheet(), {"red/0.ppm": "blue", "green/0.ppm": "green", "back.ppm": "red"})

    def test_an_edited_picture_keeps_its_label_and_a_copy_gets_none(self):
        self.write("data/red/0.ppm", noisy_image(COLOURS["red"], "retouched"))
        shutil.copy(self.dir / "data/blue/0.ppm", self.dir / "data/copy.ppm")
        self.start().stop()
        self.move("red/0.ppm", "later.ppm")
        self.start().stop()
        self.assertEqual(self.sheet(), {"blue/0.ppm": "blue", "green/0.ppm": "green", "later.ppm": "red"})

    def test_a_sheet_outside_follows_a_renamed_folder_and_may_serve_another(self):
        self.draw_classes("more", 3, seed=1)
        for folder, label in (("data", "one"), ("more", "two")):
            server = self.start("--sheet", "all.csv", folder=folder)
            self.assertEqual(server.call("status")["vanished"], 0)
            server.label({server.ids()["red/0.ppm"]: label})
            server.stop()
        (self.dir / "data").rename(self.dir / "photos")
        self.start("--sheet", "all.csv", folder="photos").settled(labelled=1)
        self.assertEqual(self.sheet("all.csv"), {"photos/red/0.ppm": "one", "more/red/0.ppm": "two"})

    def test_a_damaged_history_does_not_block_the_sheet(self):
        self.write("data/.labels.csv.history", b'fact,path,value\ncontent,red/0.ppm,x\nlabel,"\xff')
        self.start().settled(labelled=3, vanished=0, failure=None)
