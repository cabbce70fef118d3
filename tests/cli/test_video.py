"""Videos as inputs of predict. The program ffmpeg makes them, and its own frames are the truth."""
import csv
import shutil
import socket
import subprocess
import unittest

from harness import COLOURS, SAMPLE, CliTest

FRAMES = 60


@unittest.skipUnless(shutil.which("ffmpeg"), "ffmpeg is not installed")
class Video(CliTest):
    def setUp(self):
        super().setUp()
        self.svmtool("train", SAMPLE, "--features", "rgb+layout", "-C", 8, "--beta", 1, "-o", "m")

    def ffmpeg(self, *arguments):
        subprocess.run(["ffmpeg", "-v", "error", "-y", *map(str, arguments)], cwd=self.dir, check=True)

    def film(self, name, *flags):
        self.ffmpeg("-f", "lavfi", "-i", "testsrc2=size=130x74:rate=20", "-frames:v", FRAMES, *flags, name)
        return name

    def scores(self, *inputs, status=0):
        return [row.get("scores") for row in self.predict("m", *inputs, "--scores", status=status)]

    def stills(self, name):
        shutil.rmtree(self.dir / "stills", ignore_errors=True)
        (self.dir / "stills").mkdir()
        self.ffmpeg("-i", name, "-fps_mode", "passthrough", "-pix_fmt", "bgr24", "stills/%03d.bmp")
        return self.scores("stills")

    def test_each_frame_is_answered_as_its_still_would_be(self):
        for name, flags in (("a.mp4", ()), ("a.MKV", ("-colorspace", "bt709")), ("a.avi", ("-c:v", "mjpeg")),
                            ("a.webm", ("-deadline", "realtime")), ("a.ts", ()), ("pipe:0.mov", ())):
            with self.subTest(name):
                self.film("file:" + name, *flags)
                rows = self.predict("m", name)
                self.assertEqual([(row["path"], row["frame"], row["time"]) for row in rows],
                                 [(name, i, i / 20) for i in range(FRAMES)])
                self.assertEqual(self.scores(name), self.stills("file:" + name))

    def test_a_telephones_turn_is_followed(self):
        self.film("a.mp4")
        for degrees in (90, 180, 270):
            self.ffmpeg("-i", "a.mp4", "-c", "copy", "-metadata:s:v", f"rotate={degrees}", "turned.mp4")
            for ours, theirs in zip(self.scores("turned.mp4"), self.stills("turned.mp4"), strict=True):
                self.assertLess(max(abs(ours[name] - theirs[name]) for name in ours), 0.02)

    def test_every_nth_frame_beside_a_picture_in_csv(self):
        picture = SAMPLE / "city" / "city-01.png"
        printed = self.svmtool("predict", "m", picture, self.film("a.mp4"), "--every", 25, "--format", "csv").stdout
        self.assertEqual([(row["path"], row["frame"], row["time"]) for row in csv.DictReader(printed.splitlines())],
                         [(str(picture), "", ""), ("a.mp4", "0", "0"), ("a.mp4", "25", "1.25"), ("a.mp4", "50", "2.5")])
        self.assertIn("a.mp4 frame 25 at 1.250 s", self.svmtool("predict", "m", "a.mp4", "--every", 25).stdout)
        self.svmtool("predict", "m", "a.mp4", "--report", "page.html")
        self.assertIn("a.mp4 frame 59", (self.dir / "page.html").read_text())
        self.assertIn("passed over 1 video", self.refused(1, "predict", "m", "."))
        self.assertIn("without a video", self.refused(2, "predict", "m", picture, "--every", 2))
        self.assertIn("--sort-into", self.refused(2, "predict", "m", "a.mp4", "--sort-into", "sorted"))

    def test_a_cut_off_file_gives_its_good_frames_and_an_error(self):
        for name, flags in (("a.mp4", ("-movflags", "faststart")), ("a.mkv", ()), ("a.avi", ("-c:v", "mjpeg"))):
            whole = self.scores(self.film(name, *flags))
            content = (self.dir / name).read_bytes()
            for share in (0.5, 0.63, 0.8):
                with self.subTest(name=name, share=share):
                    cut = self.write("cut" + name, content[:int(share * len(content))])
                    *good, last = self.predict("m", cut, "--scores", status=1)
                    self.assertGreater(len(good), FRAMES * (share - 0.3))
                    self.assertEqual([row["scores"] for row in good], whole[:len(good)])
                    self.assertRegex(last["error"], f"after frame {len(good) - 1}: .*cut off")

    def test_what_is_no_video_gets_a_row_and_the_rest_goes_on(self):
        self.write("cut.mp4", (self.dir / self.film("a.mp4")).read_bytes()[:5000])
        self.write("empty.avi", b"")
        self.ffmpeg("-f", "lavfi", "-i", "sine", "-t", 1, "sound.mp4")
        rows = self.predict("m", "cut.mp4", "empty.avi", "sound.mp4", "absent.mp4", "a.mp4", "--every", 99, status=1)
        for row, reason in zip(rows, ("cut off", "empty", "no video", "No such file", ""), strict=True):
            self.assertRegex(row.get("error", ""), reason or "^$")
        self.assertIn("pixels", self.predict("m", "a.mp4", "--max-pixels", 1000, status=1)[0]["error"])

    def test_only_the_named_local_file_is_read(self):
        self.film("a.ts")
        with socket.create_server(("127.0.0.1", 0)) as listener:
            address = f"http://127.0.0.1:{listener.getsockname()[1]}/a.ts"
            self.write("list.mp4", f"#EXTM3U\n#EXT-X-TARGETDURATION:3\n#EXTINF:3,\n{address}\n#EXT-X-ENDLIST\n")
            self.write("joined.mp4", "ffconcat version 1.0\nfile a.ts\n")
            self.assertEqual(self.scores(address, "list.mp4", "joined.mp4", status=1), [None] * 3)
            listener.setblocking(False)
            self.assertRaises(BlockingIOError, listener.accept)

    def test_colours_are_in_the_right_order(self):
        self.svmtool("train", self.draw_classes(), "-o", "m")
        for name, colour in COLOURS.items():
            self.ffmpeg("-f", "lavfi", "-i", f"color=0x{bytes(colour).hex()}:size=32x32", "-frames:v", 1, "a.mp4")
            self.assertEqual([row["label"] for row in self.predict("m", "a.mp4")], [name])
