"""svmtool audit, on sets with faults that were planted."""
import random
import shutil
from pathlib import Path

import numpy as np
from PIL import Image

from harness import COLOURS, DATASETS, CliTest, needs_datasets, noisy_image


def half_size_copy(source, target):
    with Image.open(source) as image:
        image.resize((image.width // 2, image.height // 2), Image.Resampling.LANCZOS).save(target, quality=75)


def name_sets(groups):
    return {frozenset(Path(path).name for path in group) for group in groups}


class AuditTest(CliTest):
    def picture(self, name, seed):
        """Smooth blobs, which survive resizing as a photograph's shapes do."""
        path = self.write(name, b"")
        blobs = np.random.default_rng(seed).integers(256, size=(12, 16, 3), dtype=np.uint8)
        Image.fromarray(blobs).resize((320, 240), Image.Resampling.BICUBIC).save(path)
        return path

    def test_a_clean_set_has_no_findings(self):
        self.assertIn("0 groups of duplicates, 0 suspect labels", self.svmtool("audit", self.draw_classes()).stdout)

    def test_copies_and_unreadable_files_are_listed_though_classes_are_tiny(self):
        self.picture("data/a/other.png", seed=0)
        with Image.open(self.picture("data/a/first.png", seed=1)) as image:
            image.save(self.dir / "data/a/same.bmp")
        half_size_copy(self.picture("data/a/second.png", seed=2), self.write("data/b/small.jpg", b""))
        self.write("data/b/broken.jpg", "<html>")
        before = {path: path.read_bytes() for path in self.dir.rglob("*.*")}

        found = self.json("audit", "data")
        self.assertEqual(found["duplicates"], [["data/a/second.png", "data/b/small.jpg"],
                                               ["data/a/first.png", "data/a/same.bmp"]])
        self.assertEqual([(group["exact"], group["crosses_classes"]) for group in found["duplicate_details"]],
                         [(False, True), (True, False)])
        self.assertEqual([file["path"] for file in found["skipped"]], ["data/b/broken.jpg"])
        self.assertEqual((found["labels_judged"], found["suspect_labels"]), (False, []))

        result = self.svmtool("audit", "data")
        self.assertIn("near, across classes", result.stdout)
        self.assertIn("the labels were not judged", result.stderr)
        self.assertEqual({path: path.read_bytes() for path in self.dir.rglob("*.*")}, before)

    def test_a_cropped_copy_stays_in_a_large_group(self):
        for seed in range(8):
            self.picture(f"data/{'ab'[seed % 2]}/{seed}.png", seed)
        with Image.open(self.dir / "data/a/0.png") as image:
            for quality in (70, 80, 90):
                image.save(self.dir / f"data/a/saved{quality}.jpg", quality=quality)
            image.crop((5, 4, 315, 236)).save(self.dir / "data/b/cropped.png")
        [group] = self.json("audit", "data")["duplicate_details"]
        self.assertEqual((len(group["samples"]), group["crosses_classes"]), (5, True))

    @needs_datasets
    def test_a_weak_model_doubts_no_label(self):
        found = self.json("audit", DATASETS / "signs-bursts")
        self.assertEqual((found["labels_judged"], found["suspect_labels"]), (False, []))

    def test_flat_images_match_only_their_exact_copies(self):
        ramp = np.tile(np.arange(64), (64, 1))
        images = {"black": 0 * ramp, "copy": 0 * ramp, "grey": 0 * ramp + 99, "ramp": ramp, "steep": 3 * ramp}
        for name, pixels in images.items():
            Image.fromarray(pixels.astype(np.uint8)).save(self.write(f"data/a/{name}.png", b""))
        Image.new("L", (1, 1), 7).save(self.dir / "data/a/dot.png")
        self.assertEqual(self.json("audit", "data")["duplicates"], [["data/a/black.png", "data/a/copy.png"]])

    def test_a_wrong_label_comes_first_with_the_right_class(self):
        self.draw_classes(count=12)
        self.write("data/red/stray.ppm", noisy_image(COLOURS["blue"], seed=1))
        first = self.json("audit", "data")["suspect_labels"][0]
        self.assertEqual((first["path"], first["label"], first["suggested"]), ("data/red/stray.ppm", "red", "blue"))
        self.assertGreater(first["confidence"], first["label_probability"])

    def test_in_a_table_copies_do_not_vouch_for_each_other(self):
        rows = [f"{label},{offset + i / 10},{i % 3}\n" for label, offset in (("a", 0), ("b", 10)) for i in range(20)]
        self.write("data.csv", "label,x,y\n" + "".join(rows) + "a,11.05,1\n" * 3)
        found = self.json("audit", "data.csv", "--beta", 0.5, "-C", 1000)
        self.assertEqual(found["duplicates"], [["row 41", "row 42", "row 43"]])
        self.assertLessEqual({41, 42, 43}, {suspect["row"] for suspect in found["suspect_labels"]})

    def test_a_feature_file_outlives_its_images(self):
        data = self.draw_classes()
        shutil.copy(data / "red/0.ppm", data / "red/copy.ppm")
        self.svmtool("extract", "data", "-o", "data.features")
        shutil.rmtree(data)
        result = self.svmtool("audit", "data.features")
        self.assertIn("1 group of duplicates", result.stdout)
        self.assertNotIn("warning", result.stderr)

    @needs_datasets
    def test_wrong_labels_are_found_among_photographs(self):
        images = sorted((DATASETS / "corel1000").glob("*/*"))
        classes = sorted({path.parent.name for path in images})
        rng = random.Random(0)
        moved = {path: rng.choice([c for c in classes if c != path.parent.name]) for path in rng.sample(images, 30)}
        self.manifest("data.csv", images, lambda path: moved.get(path, path.parent.name))
        suspects = self.json("audit", "data.csv", "--features", "rich")["suspect_labels"]
        self.assertGreaterEqual(sum(Path(suspect["path"]) in moved for suspect in suspects[:40]), 24)

    @needs_datasets
    def test_half_size_copies_are_found_among_photographs(self):
        images = sorted((DATASETS / "corel1000").glob("*/*"))
        copies = {self.dir / f"copy-{path.name}": path for path in random.Random(0).sample(images, 20)}
        for copy, original in copies.items():
            half_size_copy(original, copy)
        self.manifest("data.csv", images + list(copies), lambda path: "all")
        found, planted = name_sets(self.json("audit", "data.csv")["duplicates"]), name_sets(copies.items())
        self.assertGreaterEqual(len(found & planted), 19)
        self.assertLessEqual(len(found - planted), 3)
