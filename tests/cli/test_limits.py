"""Inputs that would take a careless program all its memory or for ever."""
import os
import struct
import subprocess

from harness import SVMTOOL, CliTest


def npy(shape):
    header = f"{{'descr': '<f4', 'fortran_order': False, 'shape': {shape}, }}\n".encode()
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header + bytes(64)


class Limits(CliTest):
    def test_each_is_refused_by_name_in_little_memory(self):
        self.write("labels.txt", "a\nb\n")
        self.write("huge/a/0.pgm", b"P5 30000 30000 255\n")
        os.truncate(self.dir / "huge/a/0.pgm", 900_000_019)
        for words, cause in (
            ([self.write("index.svm", "1 2000000000:1\n")], "limit of 200000"),
            ([self.write("wide.csv", "label" + "," * 15_000_000 + "a\n")], "limit of 200000"),
            ([self.write("line.csv", "label,a\n" + "1" * 40_000_000)], "limit of 16 MiB"),
            ([self.write("tall.npy", npy((2_000_000_000, 100))), "--labels", "labels.txt"], "larger than the file"),
            ([self.write("long.features", b"SVMTOOLF" + b"\x7f" * 30)], "limit of 1 MiB"),
            (["huge"], "--max-pixels"),
        ):
            with subprocess.Popen([SVMTOOL, "cv", *words], cwd=self.dir, stderr=subprocess.PIPE, text=True) as process:
                self.assertIn(cause, process.stderr.read())
                _, status, usage = os.wait4(process.pid, 0)
            self.assertEqual(os.waitstatus_to_exitcode(status), 1)
            self.assertLess(usage.ru_maxrss, 300_000)

    def test_an_extreme_cost_on_conflicting_duplicates_ends_with_a_warning(self):
        rows = "".join(
            f"{label},{i * 37 % 101 / 101},{i * 53 % 89 / 89}\n" for i in range(30) for label in ("aab", "ab")[i % 2]
        )
        self.write("conflict.csv", "label,x,y\n" + rows)
        result = self.svmtool("train", "conflict.csv", "--kernel", "linear", "-C", "1e12", "-o", "m")
        self.assertIn("did not converge", result.stderr)
        self.assertNotIn("WARNING", result.stderr)
