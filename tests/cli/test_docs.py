"""The docs' commands work, and their links lead somewhere."""
import re
import sys

from harness import SOURCE, SVMTOOL, CliTest


class Docs(CliTest):
    def follow(self, name):
        """Runs a how-to after the common start, with the packages installed already. Returns what it prints."""
        (self.dir / "scripts").symlink_to(SOURCE / "scripts")
        (self.dir / "data").symlink_to(SOURCE / "data")
        (self.dir / "build").mkdir()
        (self.dir / "build" / "svmtool").symlink_to(SVMTOOL)
        text = "".join((SOURCE / "docs" / "how-to" / f"{page}.md").read_text() for page in ("README", name))
        script = "".join(re.findall(r"```sh\n(.*?)```", text, re.DOTALL)).replace("scripts/setup.sh", "true")
        self.examples = self.dir / "build" / "examples"
        return self.svmtool("-euo", "pipefail", "-c", script, program="bash").stdout

    def test_classifying(self):
        self.use_real_network()
        self.assertRegex(self.follow("classify"), r"coast .*new/coast-01.png")
        self.assertTrue(list(self.examples.glob("sorted/coast/coast-*.png")))

    def test_labelling(self):
        self.use_real_network()
        self.follow("label")
        self.assertEqual(len(set((self.examples / "labels.csv").read_text().split())), 61)
        self.assertGreater(len(re.findall(r"(?m)^(\w+) .*heap/\1-", (self.examples / "answers.txt").read_text())), 160)

    def test_inspecting(self):
        self.use_real_network()
        self.assertRegex(self.follow("inspect"), r"defect .*cloth/test/scratch")
        self.assertEqual(len(list(self.examples.glob("maps/*.png"))), 12)

    def test_mapping(self):
        self.assertEqual(len(re.findall(r"(?m)^forest +2 ", self.follow("map"))), 2)

    def test_segmenting(self):
        self.assertRegex(self.follow("segment"), r"mean IoU is 9\d")
        rows = [line.split(",") for line in (self.examples / "objects.csv").read_text().splitlines()]
        self.assertEqual(sum(row[1] == "255" for row in rows), 40)

    def test_counting(self):
        self.assertEqual(len(re.findall(r"(?m)^ +20  new-slides/", self.follow("count"))), 2)

    def test_predicting_a_number(self):
        self.assertEqual(len(re.findall(r"\d to [\d.]+ +new-dishes/", self.follow("numbers"))), 5)

    def test_exporting(self):
        self.use_real_network()
        self.assertRegex(self.follow("export"), r"Wrote photos.onnx \(2\d\.\d MB\)")

    def test_serving(self):
        printed = self.follow("serve")
        self.assertIn('{"path":"image","label":"coast"', printed)
        self.assertIn('[{"path":"coast-01.png","label":"coast"', printed)

    def test_following_a_camera(self):
        self.assertRegex(self.follow("camera"), r"(?m)^line.mp4,10,2,\w+,")
        rows = (self.examples / "answers.csv").read_text().splitlines()
        self.assertCountEqual([row.split(",")[0] for row in rows[1:]],
                              [f"incoming/{path.name}" for path in (self.examples / "new").iterdir()])

    def test_retraining(self):
        self.follow("retrain")
        before, after = (self.json("info", self.examples / f"week{week}.model") for week in (1, 2))
        self.assertEqual((after["features"], after["samples"]), ("rich", before["samples"] + 1))
        self.assertEqual(after["class_sizes"][0], before["class_sizes"][0] - 1)

    def test_links_lead_to_files_and_headings(self):
        for page in (SOURCE / "README.md", *SOURCE.glob("docs/**/*.md")):
            for link, part in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", page.read_text()):
                target = page.parent / link if link else page
                self.assertTrue(target.exists(), f"{page.name}: {link}")
                titles = re.findall(r"(?m)^#+ (.*)", target.read_text().lower()) if part else [""]
                self.assertIn(part, [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles], page.name)

    def test_the_include_check_catches_each_kind_of_fault(self):
        self.write("src/io/a.hpp", '#include "base/b.hpp"\n#include "svmtool/error.hpp"')
        self.write("apps/commands/a.cpp", '#include "cli/b.hpp"\n#include "svmtool/model.hpp"\n"--folds"')
        check = (SOURCE / "scripts" / "check_includes.py", self.dir)
        self.svmtool(*check, program=sys.executable)
        for path, text in (("src/base/b.hpp", '#include "io/a.hpp"'),
                           ("src/kernel/b.hpp", '#include "svmtool/dataset.hpp"'),
                           ("include/svmtool/model.hpp", '#include "model/model.hpp"'),
                           ("apps/cli/b.hpp", '#include "base/tokens.hpp"'),
                           ("src/image/b.cpp", "#include <unistd.h>"),
                           ("src/report/b.cpp", "if (model.task().sees_pixels) return;"),
                           ("src/model/b.cpp", "head_if<ClassifierHead>(model);"),
                           ("src/training/b.cpp", 'throw Error("use --folds 2");')):
            self.write(path, text)
            self.assertIn(path, self.svmtool(*check, program=sys.executable, status=1).stderr)
