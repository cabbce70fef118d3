"""The network, on tiny generated ones: its values, its models and its refusals."""
import hashlib
import os
import shutil
import struct

import numpy
from PIL import Image

import tiny_network
from harness import CliTest
from tiny_network import CONFIG, random_tensors, safetensors, write_network

REGISTERS = {**CONFIG, "model_type": "dinov2_with_registers", "num_register_tokens": 3}
DEEP = ("--features", "deep", "--network", "net")


class NetworkTest(CliTest):
    def setUp(self):
        super().setUp()
        write_network(self.dir / "net")

    def extract(self, *flags, **options):
        self.svmtool("extract", "data", "--features", "network", "--network", "net", "--no-cache", "-o", "x.npy",
                     *flags, **options)
        return numpy.load(self.dir / "x.npy")


class Values(NetworkTest):
    def check(self, config, side=48, stored=lambda tensors: tensors, tolerance=3e-4):
        tensors = random_tensors(config)
        write_network(self.dir / "net", config, stored(tensors))
        rgb = numpy.random.default_rng(1).integers(0, 256, (side, side, 3), "uint8")
        Image.fromarray(rgb).save(self.write("data/a/0.png", ""))
        expected = tiny_network.features(config, tensors, rgb)
        [exact], [rough] = (self.extract("--network-side", side, "--precision", name) for name in ("float", "int8"))
        self.assertLess(numpy.abs(exact - expected).max(), tolerance)
        self.assertTrue(0 < numpy.abs(rough - exact).max() < 0.06)

    def test_they_are_those_of_a_plain_implementation(self):
        for config in (CONFIG, REGISTERS):
            for side in (20, 60, 84):  # Fewer positions than are stored, as many, and more.
                with self.subTest(config["model_type"], side=side):
                    self.check(config, side)

    def test_any_sizes_do(self):
        for width, heads, layers in ((6, 3, 1), (128, 2, 2), (72, 1, 5)):
            with self.subTest(width=width):
                self.check({**CONFIG, "hidden_size": width, "num_attention_heads": heads, "num_hidden_layers": layers})

    def test_a_fine_tuned_folder_may_have_a_classifier_and_half_precision(self):
        def saved_as(narrow):
            return lambda tensors: {"classifier.bias": numpy.zeros(2, "float32"),
                                    **{"dinov2." + name: narrow(values) for name, values in tensors.items()}}

        self.check(CONFIG, stored=saved_as(lambda values: values.astype("float16")), tolerance=0.01)
        self.check(CONFIG, stored=saved_as(lambda values: (values.view("uint32") + 0x8000 >> 16).astype("uint16")),
                   tolerance=0.05)

    def test_they_depend_on_neither_threads_nor_company_nor_avx512(self):
        self.draw_classes()
        whole = self.extract("--threads", 1)
        self.assertTrue((self.extract("--threads", 5) == whole).all())
        self.assertTrue((self.extract("--shard", "18/18") == whole[-1:]).all())
        self.assertTrue((self.extract(env={**os.environ, "SVMTOOL_MAX_ISA": "avx2"}) == whole).all())
        self.assertLess(numpy.abs(self.extract(env={**os.environ, "SVMTOOL_MAX_ISA": "sse4"}) - whole).max(), 0.05)


class Models(NetworkTest):
    def setUp(self):
        super().setUp()
        self.draw_classes()
        self.svmtool("train", "data", *DEEP, "-o", "m")
        self.expected = self.predict("m", "data", "--scores")

    def test_a_model_names_its_network_and_its_parameters_train_it_again(self):
        info = self.json("info", "m")
        self.assertEqual(info["network"], {
            "name": str((self.dir / "net").resolve()), "revision": None, "side": 48, "precision": "int8",
            "sha256": hashlib.sha256((self.dir / "net/model.safetensors").read_bytes()).hexdigest(),
            "self_contained": False})
        self.assertEqual([block["name"] for block in info["blocks"][3:5]], ["network.late", "hsv"])
        flags = [word for name, value in info["parameters"].items()
                 for word in ("-C" if name == "C" else "--" + name, repr(value))]
        self.assertIn("--mix", flags)
        self.svmtool("train", "data", *DEEP, *flags, "-o", "again")
        for again, first in zip(self.predict("again", "data", "--scores"), self.expected, strict=True):
            self.assertEqual(again["scores"], first["scores"])
            # The search reaches its C from smaller ones, which moves the calibration within the solver's tolerance.
            self.assertAlmostEqual(again["confidence"], first["confidence"], delta=0.002)

    def test_weights_may_move_but_not_change(self):
        shutil.move(self.dir / "net", self.dir / "moved")
        self.assertRegex(self.refused(1, "predict", "m", "data"), "(?s)no longer at.*--network")
        self.assertEqual(self.predict("m", "data", "--scores", "--network", "moved"), self.expected)
        self.assertEqual(self.json("eval", "m", "data", "--network", "moved", "--include-seen")["error"], 0)
        write_network(self.dir / "net", tensors=random_tensors(CONFIG, seed=1))
        for words in (("predict", "m", "data"), ("eval", "m", "data", "--network", "net")):
            self.assertIn("other weights", self.refused(1, *words))

    def test_missing_weights_leave_no_header_on_stdout(self):
        shutil.rmtree(self.dir / "net")
        self.assertEqual(self.svmtool("predict", "m", "data", "--format", "csv", status=1).stdout, "")

    def test_a_self_contained_model_needs_no_other_file(self):
        self.svmtool("train", "data", *DEEP, "--self-contained", "-o", "whole")
        shutil.rmtree(self.dir / "net")
        self.assertEqual(self.predict("whole", "data", "--scores", "--no-cache"), self.expected)

    def test_feature_files_stand_in_for_the_pictures_if_their_settings_match(self):
        for shard in "12":
            self.svmtool("extract", "data", *DEEP, "--shard", f"{shard}/2", "-o", f"{shard}.features")
        self.svmtool("train", "1.features", "2.features", "-o", "sharded")
        self.assertEqual(self.predict("sharded", "data", "--scores"), self.expected)
        self.svmtool("train", "1.features", "2.features", "--features", "rich", "-o", "plain")
        self.assertNotIn("network", self.json("info", "plain"))

        write_network(self.dir / "other", tensors=random_tensors(CONFIG, seed=1))
        for flag, value in (("--precision", "float"), ("--network-side", 24), ("--network", "other")):
            self.svmtool("extract", "data", *DEEP, flag, value, "-o", "odd.features")
            self.assertIn(flag + " ", self.refused(1, "eval", "m", "odd.features"))
            self.assertIn(flag + " ", self.refused(1, "cv", "1.features", "2.features", flag, value))

    def test_options_that_had_no_effect_are_named(self):
        warnings = self.svmtool("train", "data", "--mix", 0.5, "--self-contained", "-o", "m").stderr
        self.assertRegex(warnings, "(?s)--mix had no effect.*--self-contained had no effect")

    def test_every_command_that_takes_features_takes_these(self):
        text = self.svmtool("cv", "data", "--features", "deep,rgb", "--network", "net", "--kernel", "log",
                            "--network-side", 24, "--report", "r.html").stdout
        self.assertRegex(text, "(?s)mix=.*--features deep --network \\S+net --network-side 24 ")
        self.assertTrue(self.json("audit", "data", *DEEP)["labels_judged"])
        self.assertEqual(len(self.json("gram", "data", *DEEP, "--against", "data")["block_weights"]), 13)


class Refusals(NetworkTest):
    def setUp(self):
        super().setUp()
        self.draw_classes(count=1)

    def refusal(self, *flags, status=1):
        return self.refused(status, "extract", "data", *DEEP, *flags, "-o", "x.features")

    def test_options_that_do_not_fit(self):
        self.assertRegex(self.refusal("--network-side", 51, status=2), "(?s)--network-side.*multiple.*nearest is 52")
        self.assertIn("at most 320", self.refusal("--network-side", 2_000_000_000, status=2))
        self.assertIn("neither a folder nor", self.refusal("--network", "../up", status=2))
        self.assertIn("is a file", self.refusal("--network", "net/config.json", status=2))
        self.assertIn("no config.json", self.refusal("--network", "data"))
        self.assertIn("use no network", self.refused(2, "cv", "data", "--precision", "float"))
        self.assertIn("--mix must be", self.refused(2, "cv", "data", *DEEP, "--mix", 1))

    def test_other_architectures(self):
        tensors = random_tensors(CONFIG)
        for change, cause in (({"model_type": "vit"}, '"vit"'), ({"use_swiglu_ffn": True}, "SwiGLU"),
                              ({"hidden_act": "relu"}, "gelu"), ({"hidden_size": 1e12}, "limit is 1 to 2048"),
                              ({"patch_size": [4, 4]}, "wrong type"), ({"num_attention_heads": 3}, "heads"),
                              ({"hidden_size": 80}, "config.json implies"), ({"num_hidden_layers": 4}, "is missing"),
                              ({"num_hidden_layers": 2}, "more layers")):
            write_network(self.dir / "net", {**CONFIG, **change}, tensors)
            self.assertIn(cause, self.refusal())
        write_network(self.dir / "net", {**REGISTERS, "num_register_tokens": 0}, random_tensors(REGISTERS))
        self.assertIn("register_tokens is 1 x 3 x 40", self.refusal())

    def test_damaged_weights(self):
        tensors, name = random_tensors(CONFIG), "layernorm.bias"
        whole = safetensors(tensors)
        for content, cause in (
            (b"", "cut off"), (whole[:-1], "shorter than"), (b"\xff" * 99, "no safetensors"),
            (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
            (struct.pack("<Q", 2 << 20) + b" " * (2 << 20), "limit of 1 MiB"),
            (struct.pack("<Q", 9999) + b"[" * 9999, "nests deeper"),
            (safetensors(tensors, lambda header: header[name].update(data_offsets=[-4, 156])), "whole number"),
            (safetensors(tensors, lambda header: header[name].update(data_offsets=[0, 16])), "does not fit"),
            (safetensors(tensors, lambda header: header[name].update(dtype="I32")), '"I32"'),
            (safetensors(tensors, lambda header: header.update(twin=header[name])), "overlap"),
            (safetensors({**tensors, name: tensors[name] * numpy.float32("nan")}), "not finite"),
            (safetensors({**tensors, name: tensors[name] * numpy.float32(1e30)}), "check its weights"),
        ):
            self.write("net/model.safetensors", content)
            self.assertIn(cause, self.refusal())
