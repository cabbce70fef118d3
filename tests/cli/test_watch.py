"""predict --watch."""
import json
import os
import signal
import subprocess
import time

from harness import COLOURS, SVMTOOL, CliTest, noisy_image
from label_server import PATIENCE_SECONDS, wait_until


class Watch(CliTest):
    def setUp(self):
        super().setUp()
        self.svmtool("train", self.draw_classes(), "-C", 1, "--beta", 1, "-o", "m")
        (self.dir / "in").mkdir()
        self.output = self.dir / "rows"
        self.markers = 0

    def start(self, folder="in", form="jsonl", *flags):
        with open(self.output, "a") as output:
            self.process = subprocess.Popen([SVMTOOL, "predict", "m", "--watch", folder, "--format", form, *flags],
                                            cwd=self.dir, stdout=output, stderr=subprocess.PIPE, text=True)
        self.addCleanup(self.process.communicate)
        self.addCleanup(self.process.kill)
        wait_until(lambda: "watching" in self.process.stderr.readline())

    def stop(self, how=signal.SIGTERM, status=0):
        self.process.send_signal(how)
        self.assertEqual(self.process.wait(PATIENCE_SECONDS), status)

    def put(self, name, colour="red"):
        return self.write(f"in/{name}", noisy_image(COLOURS[colour], name.encode(errors="replace")))

    def catch_up(self):
        """Waits until all that came before now has had its chance."""
        for _ in range(2):
            self.markers += 1
            self.put(f"zz-marker{self.markers}.ppm")
            wait_until(lambda: f"zz-marker{self.markers}.ppm" in self.output.read_text())

    def rows(self):
        self.catch_up()
        rows = map(json.loads, self.output.read_text().splitlines())
        return [(row["path"][3:], row.get("label", "error")) for row in rows if "marker" not in row["path"]]

    def test_a_picture_is_answered_once_and_only_when_it_is_whole(self):
        self.put("early.ppm", "blue")
        self.start()
        content = noisy_image(COLOURS["green"], 0)
        self.write("in/in-pieces.ppm", content[:200])
        self.write("in/hidden.ppm.part", content)
        with open(self.dir / "in" / "reserved.ppm", "wb", buffering=0) as file:
            file.write(content[:13].ljust(len(content), b"\0"))  # It can be decoded already.
            self.assertEqual(self.rows(), [("early.ppm", "blue")])
            file.seek(0)
            file.write(content)
        self.assertEqual(self.rows()[1:], [("reserved.ppm", "green")])
        self.write("in/in-pieces.ppm", content)
        os.utime(self.dir / "in" / "early.ppm")
        self.assertEqual(self.rows()[2:], [("in-pieces.ppm", "green")])
        self.put("early.ppm", "red")
        self.put("day 2/new.ppm")
        self.assertCountEqual(self.rows()[3:], [("day 2/new.ppm", "red"), ("early.ppm", "red")])
        self.stop()

    def test_a_file_that_stays_broken_gets_one_error(self):
        self.start()
        self.write("in/broken.png", b"\x89PNG")
        wait_until(self.rows)
        self.assertEqual(self.rows(), [("broken.png", "error")])
        self.stop(status=1)

    def test_a_restart_goes_on_where_the_output_ends(self):
        names = ["plain.ppm", 'a, "b".ppm', "two  spaces: x.ppm", "=1+1.ppm", "ü\n.ppm", os.fsdecode(b"\xff.ppm")]
        for form, header in (("jsonl", 0), ("csv", 1), ("table", 1)):
            with self.subTest(form):
                self.output.write_text("")
                for path in (self.dir / "in").iterdir():
                    path.unlink()
                for name in names:
                    self.put(name)
                self.start("in", form, "--top", "2")
                self.catch_up()
                self.stop(signal.SIGKILL, -signal.SIGKILL)
                whole = self.output.read_text()
                self.assertEqual(whole.count("\n"), header + len(names) + 2 + (form == "csv"))
                self.output.write_text(whole[:-5])
                time.sleep(0.05)
                self.put("plain.ppm", "blue")
                self.put("later.ppm")
                self.start(f"{self.dir}/./in/", form, "--top", "2")
                self.catch_up()
                self.stop()
                added = self.output.read_text().removeprefix(whole[:-5] + "\n").splitlines()
                self.assertEqual(len(added), 5, added)  # Those two, the row that was cut off, and two markers.

    def test_rows_that_a_spreadsheet_has_saved_still_count(self):
        self.put("a.ppm")
        self.start("in", "csv")
        self.catch_up()
        self.stop()
        rows = self.output.read_text().splitlines()
        self.output.write_text("\ufeff" + "".join('"' + row.replace(",", '","') + '"\r\n' for row in rows))
        self.start("in", "csv")
        self.catch_up()
        self.assertEqual(self.output.read_text().count("\n"), len(rows) + 2)

    def test_no_rows_are_added_below_columns_in_another_order(self):
        rows = "label,path,confidence,novelty,reason,error\nred,in/a.ppm,1,1,,\n"
        self.output.write_text(rows)
        with open(self.output, "a") as output:
            said = self.svmtool("predict", "m", "--watch", "in", "--format", "csv", stdout=output, status=1).stderr
        self.assertIn("other columns", said)
        self.assertEqual(self.output.read_text(), rows)

    def test_a_name_that_is_used_again_is_answered_after_a_restart(self):
        for name in ("copied.ppm", "open.ppm", "touched.ppm"):
            self.put(name)
        self.start()
        self.catch_up()
        with open(self.dir / "in" / "open.ppm", "wb") as file:
            file.write(noisy_image(COLOURS["green"], 0))
            self.catch_up()
            self.stop()
        os.utime(self.put("copied.ppm", "blue"), (1, 1))
        os.utime(self.dir / "in" / "touched.ppm")
        (self.dir / "ln").symlink_to("in")
        self.start("ln")
        self.assertCountEqual(self.rows()[3:], [("copied.ppm", "blue"), ("open.ppm", "green")])

    def test_a_picture_whose_copy_cannot_be_written_gets_no_row_until_it_can(self):
        obstacle = self.write("sorted/red", "")
        self.put("a.ppm")
        self.start("in", "jsonl", "--sort-into", "sorted")
        self.assertEqual((self.process.wait(PATIENCE_SECONDS), self.output.read_text()), (1, ""))
        obstacle.unlink()
        self.start("in", "jsonl", "--sort-into", "sorted")
        self.assertEqual(self.rows(), [("a.ppm", "red")])
        self.stop()
        with open(self.output, "a") as output:
            said = self.svmtool("predict", "m", "--watch", "in", "--format", "csv", stdout=output, status=1).stderr
        self.assertIn("another format", said)

    def test_a_folder_that_goes_away_for_a_while_is_not_answered_again(self):
        self.put("a.ppm")
        self.start()
        self.catch_up()
        (self.dir / "in").rename(self.dir / "away")
        self.assertIn("still watching", self.process.stderr.readline())
        (self.dir / "away").rename(self.dir / "in")
        self.assertEqual(self.rows(), [("a.ppm", "red")])

    def test_what_cannot_be_watched_is_refused(self):
        self.assertIn("not a folder", self.refused(1, "predict", "m", "--watch", self.put("a.ppm")))
        self.assertIn("answered again", self.refused(2, "predict", "m", "--watch", "in", "--sort-into", "in/sorted"))
        self.assertIn("answered again", self.refused(2, "predict", "m", "--watch", "in", "./in"))
