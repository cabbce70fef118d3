"""Chosen labels against random ones, on real pictures. The true classes stand in for a person."""
import random
import re
import statistics
import sys

from harness import DATASETS, needs_datasets
from label_server import LabelTest


@needs_datasets
class RealLabelling(LabelTest):
    def wrong_share(self, labelled, truth):
        """Of the whole folder, when a model that is trained on `labelled` answers for the others."""
        self.manifest("some.csv", labelled, truth.get)
        self.svmtool("train", "some.csv", "--features", "deep", "-o", "some.model")
        answers = self.predict("some.model", "tiles")
        return sum(one["label"] != truth[one["path"]] for one in answers if one["path"] not in labelled) / len(truth)

    def test_200_chosen_labels_beat_200_random_ones_on_eurosat(self):
        self.use_real_network()
        (self.dir / "tiles").mkdir()
        truth = {}
        for i, path in enumerate(sorted((DATASETS / "eurosat").glob("*/*"))[::6]):
            (self.dir / f"tiles/{i}.jpg").symlink_to(path)
            truth[f"tiles/{i}.jpg"] = path.parent.name
        labelled = []
        for _ in range(10):
            labelled += [line["path"] for line in self.suggest("tiles", "--sheet", "labels.csv")]
            self.manifest("labels.csv", labelled, truth.get)
        self.assertEqual(len(set(labelled)), 200)

        chosen = self.wrong_share(labelled, truth)
        by_chance = statistics.mean(self.wrong_share(random.Random(seed).sample(sorted(truth), 200), truth)
                                    for seed in range(3))
        said = self.svmtool("suggest", "tiles", "--sheet", "labels.csv").stderr
        print(f"wrong: {chosen:.4f} chosen, {by_chance:.4f} at random;", said, file=sys.stderr)
        self.assertLessEqual(chosen, 0.05)
        self.assertLessEqual(chosen, 0.75 * by_chance)
        low, high = re.search(r"interval: ([\d.]+) to ([\d.]+) %", said).groups()
        self.assertTrue(float(low) <= 100 * chosen <= float(high))
