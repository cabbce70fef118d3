"""What `export` writes and refuses. python/tests/test_onnx.py runs the files."""
import re
import shlex
import shutil

import tiny_network
from harness import SAMPLE, SOURCE, SVMTOOL, CliTest

STORED = SOURCE / "tests" / "fixtures" / "v2"


class Export(CliTest):
    def test_stored_models_of_each_task_are_exported_the_same_each_time(self):
        for name, output in (("table", b"probabilities"), ("sparse", b"probabilities"), ("numbers", b"value"),
                             ("labels", b"labels"), ("tuned", b"probabilities"), ("deep", b"probabilities"),
                             ("parts", b"score")):
            with self.subTest(name):
                self.assertIn("Wrote m.onnx", self.svmtool("export", STORED / f"{name}.model", "-o", "m.onnx").stdout)
                first = (self.dir / "m.onnx").read_bytes()
                self.assertIn(output, first)
                self.svmtool("export", STORED / f"{name}.model", "-o", "m.onnx")
                self.assertEqual((self.dir / "m.onnx").read_bytes(), first)

    def test_other_descriptors_are_refused_with_a_command_that_works(self):
        data = self.draw_classes()
        tiny_network.write_network(self.dir / "net")
        for flags, nearest in ((["rich"], "rgb"), (["deep", "--network", "net", "--network-side", 16], "network")):
            self.svmtool("train", data, "--features", *flags, "-o", "my model")
            [command] = re.findall(r"svmtool (train .*)", self.refused(1, "export", "my model", "-o", "m.onnx"))
            self.assertIn(f"--features {nearest} ", command)
            self.assertFalse((self.dir / "m.onnx").exists())
            words = [data if word == "DATA" else word for word in shlex.split(command)]
            self.svmtool(*words)
            self.svmtool("export", words[-1], "-o", "other.onnx")

    def test_what_onnx_cannot_take_is_refused(self):
        self.assertIn("cannot be exported", self.refused(2, "export", STORED / "segmentation.model", "-o", "m.onnx"))
        self.assertIn("8-bit colour", self.refused(2, "export", STORED / "pixels.model", "-o", "m.onnx"))

    def test_no_other_file_is_replaced(self):
        self.svmtool("train", SAMPLE, "-C", 1, "--beta", 1, "-o", "m")
        theirs = self.write("theirs.onnx", b"\x08\x08\x12\x07pytorch")
        self.assertIn("will not replace", self.refused(1, "export", "m", "-o", theirs))
        self.assertIn("also an input", self.refused(1, "export", "m", "-o", "m", "--force"))
        self.assertIn(".onnx", self.refused(2, "export", "m", "-o", "m.csv"))
        self.assertIn("svmtool export", self.refused(2, "train", SAMPLE, "-o", "m.onnx"))
        self.assertEqual(theirs.read_bytes(), b"\x08\x08\x12\x07pytorch")

    def test_a_program_without_its_module_says_what_it_lacks(self):
        alone = shutil.copy(SVMTOOL, self.dir)
        said = self.svmtool("export", STORED / "table.model", "-o", "m.onnx", program=alone, status=1).stderr
        self.assertIn("svmtool-onnx.so", said)
