"""The feature cache. An entry that keeps its inode was read, and not computed again."""
import os
import subprocess
import time

from harness import SVMTOOL, CliTest, noisy_image
from tiny_network import CONFIG, random_tensors, write_network

EXTRACT = ("extract", "data", "--features", "network", "--network", "net")


class Cache(CliTest):
    def setUp(self):
        super().setUp()
        write_network(self.dir / "net")
        self.draw_classes()

    def entries(self):
        return {path: path.stat().st_ino for path in self.cache.glob("svmtool/**/*") if path.is_file()}

    def extract(self, *flags):
        self.svmtool(*EXTRACT, *flags, "-o", "x.features")
        return (self.dir / "x.features").read_bytes()

    def test_the_network_is_paid_for_once_for_each_content(self):
        uncached = self.extract("--no-cache")
        self.assertEqual(self.entries(), {})
        self.svmtool("cv", "data", "--features", "deep", "--network", "net", "--kernel", "log")
        first = self.entries()
        self.assertEqual(len(first), 18)
        for path in first:
            os.utime(path, (0, 0))
        self.assertEqual(self.extract(), uncached)
        self.assertEqual(self.entries(), first)
        self.assertTrue(all(path.stat().st_mtime > 0 for path in first))

        (self.dir / "data/red/0.ppm").rename(self.dir / "data/red/renamed.ppm")
        self.write("data/red/1.ppm", noisy_image((9, 9, 9), 0))
        self.assertEqual(self.extract(), self.extract("--no-cache"))
        self.assertEqual(len(self.entries().items() - first.items()), 1)

    def test_other_settings_never_share_an_entry(self):
        self.write("data/red/deep.pgm", b"P2 2 2 65535 0 900 2000 3000\n")
        write_network(self.dir / "other", tensors=random_tensors(CONFIG, seed=1))
        write_network(self.dir / "heads", {**CONFIG, "num_attention_heads": 4})
        for flags in ((), (), ("--precision", "float"), ("--network-side", 24), ("--max-side", 5),
                      ("--range", "0,9999"), ("--max-pixels", 100), ("--network", "other"),
                      ("--network", "heads")):
            self.assertEqual(self.extract(*flags), self.extract(*flags, "--no-cache"), flags)

    def test_damaged_entries_are_computed_again(self):
        expected = self.extract()
        first, second, third, *_ = self.entries()
        first.write_bytes(b"")
        second.write_bytes(third.read_bytes())
        third.write_bytes(third.read_bytes()[:-4] + bytes(4))
        self.assertEqual(self.extract(), expected)

    def test_a_cache_that_cannot_be_written_is_one_warning(self):
        (self.cache / "svmtool").write_text("in the way")
        self.assertEqual(self.svmtool(*EXTRACT, "-o", "x.features").stderr.count("not being cached"), 1)

    def test_runs_at_once_and_a_killed_one_leave_only_whole_entries(self):
        self.draw_classes(count=50)
        runs = [subprocess.Popen([SVMTOOL, *EXTRACT, "-o", f"{i}.features"], cwd=self.dir, stdout=subprocess.DEVNULL)
                for i in range(3)]
        while not any(self.cache.glob("svmtool/*/*/*")) and runs[0].poll() is None:
            time.sleep(0.01)
        runs[0].kill()
        self.assertEqual([run.wait() for run in runs][1:], [0, 0])
        self.assertEqual(len([path for path in self.entries() if not path.name.startswith(".")]), 150)
        self.assertEqual({self.extract(), (self.dir / "1.features").read_bytes()}, {self.extract("--no-cache")})

    def test_it_keeps_to_its_size(self):
        self.draw_classes(count=200)
        self.extract("--cache-size", "1M", "--network-side", 4)
        self.assertTrue(200 < len(self.entries()) <= 256)  # Each takes a block of 4 KiB.
        self.assertIn("at least 1M", self.svmtool(*EXTRACT, "--cache-size", "9K", "--shard", "1/99",
                                                  "-o", "x.features").stderr)
        self.assertEqual(self.entries(), {})
