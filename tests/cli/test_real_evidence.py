"""That evidence maps point at what decides, with the published network."""
import numpy as np
from PIL import Image, ImageDraw

from harness import DATASETS, CliTest, needs_datasets

SIDE, MARK = 224, 40
SHAPES = ("cross", "disc", "ring")


def marked(ground, shapes, rng):
    """A copy of `ground` with each of `shapes` at a random place, and the centres of those."""
    picture, centres = ground.convert("RGB").resize((SIDE, SIDE)), []
    pen = ImageDraw.Draw(picture)
    for shape in shapes:
        x, y = rng.integers(0, SIDE - MARK, 2).tolist()
        box = (x, y, x + MARK, y + MARK)
        if shape == "cross":
            pen.line(box, "red", 9)
            pen.line((x, y + MARK, x + MARK, y), "red", 9)
        elif shape == "disc":
            pen.ellipse(box, "yellow", "black", 3)
        else:
            pen.ellipse(box, "white", "blue", 9)
        centres.append((x + MARK / 2, y + MARK / 2))
    return picture, centres


def is_on(line, centres):
    """Whether the patch of the peak touches a mark."""
    return any(max(abs(line["peak"]["x"] - x), abs(line["peak"]["y"] - y)) <= MARK / 2 + 7 for x, y in centres)


@needs_datasets
class PlantedMarks(CliTest):
    """Small marks on photographs that have nothing to do with them."""

    def setUp(self):
        super().setUp()
        self.use_real_network()
        self.rng = np.random.default_rng(0)
        self.grounds = iter(self.rng.permutation(sorted((DATASETS / "corel1000").glob("*/*.jpg"))))

    def plant(self, name, shapes):
        picture, centres = marked(Image.open(next(self.grounds)), shapes, self.rng)
        (self.dir / name).parent.mkdir(parents=True, exist_ok=True)
        picture.save(self.dir / name)
        return centres

    def test_the_peak_lies_on_the_mark_and_greying_it_changes_the_answer(self):
        for i in range(150):
            self.plant(f"train/{SHAPES[i % 3]}/{i}.png", [SHAPES[i % 3]])
        truth = {f"test/{i}.png": (SHAPES[i % 3], self.plant(f"test/{i}.png", [SHAPES[i % 3]])) for i in range(45)}
        self.svmtool("train", "train", "--features", "deep", "-o", "m")
        right = [
            line for line in self.predict("m", "test", "--maps", "maps") if line["label"] == truth[line["path"]][0]
        ]
        hits = sum(is_on(line, truth[line["path"]][1]) for line in right)
        print(f"peaks on the mark: {hits} of {len(right)}")
        self.assertGreater(len(right), 30)
        self.assertGreaterEqual(hits, 0.9 * len(right))

        changed = {}
        for kind in ("strongest", "random"):
            (self.dir / kind).mkdir()
            for line in right:
                plain, lit = (np.array(Image.open(self.dir / line[key]), float) for key in ("path", "map"))
                light = (lit[..., 0] - 0.4 * plain[..., 0]) / (0.2 * plain[..., 0] + 140)
                cells = light.reshape(16, 14, 16, 14).mean(axis=(1, 3))
                if kind == "random":
                    cells = self.rng.random((16, 16))
                plain[np.kron(cells >= np.quantile(cells, 0.85), np.ones((14, 14))) > 0] = 128
                Image.fromarray(plain.astype(np.uint8)).save(self.dir / kind / line["path"][5:])
            changed[kind] = sum(line["label"] != truth["test" + line["path"][len(kind):]][0]
                                for line in self.predict("m", kind))
        print("answers changed by greying:", changed)
        self.assertGreater(changed["strongest"], max(2 * changed["random"], 0.4 * len(right)))

    def test_numbers_and_several_labels(self):
        sets = [[], ["cross"], ["ring"], ["cross", "ring"]] * 25
        centres = [self.plant(f"{'train' if i < 80 else 'test'}/{i}.png", shapes) for i, shapes in enumerate(sets)]
        for task, target in (("regression", len), ("multi-label", ";".join)):
            self.write("t.csv", "path,label\n" + "".join(f"train/{i}.png,{target(sets[i])}\n" for i in range(80)))
            self.svmtool("train", "t.csv", "--task", task, "--features", "deep", "-o", "m")
            lines = self.predict("m", "test", "--maps", "maps")
            hits = [is_on(line, own) for line, own in zip(lines, centres[80:], strict=True) if own]
            print(f"{task}: {sum(hits)} of {len(hits)}")
            self.assertGreaterEqual(np.mean(hits), 0.8, task)
