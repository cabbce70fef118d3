"""The docs' commands work, and their links lead somewhere."""
import os
import re
import sys

from harness import SOURCE, SVMTOOL, CliTest


class Docs(CliTest):
    def test_the_tutorial_runs_as_written(self):
        (self.dir / "data").symlink_to(SOURCE / "data")
        script = "".join(re.findall(r"```sh\n(.*?)```", (SOURCE / "docs" / "tutorial.md").read_text(), re.DOTALL))
        output = self.svmtool("-euo", "pipefail", "-c", script, program="bash",
                              env={**os.environ, "PATH": f"{SVMTOOL.parent}:{os.environ['PATH']}"}).stdout
        self.assertIn("on 5 images", output)
        self.assertTrue(list(self.dir.glob("tutorial/sorted/*/*.png")))

    def test_links_lead_to_files(self):
        for page in (SOURCE / "README.md", *SOURCE.glob("docs/*.md")):
            for link in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text()):
                self.assertTrue((page.parent / link).exists(), f"{page.name}: {link}")

    def test_the_include_check_catches_an_include_that_points_up(self):
        self.write("CMakeLists.txt", "set(layers base io)")
        self.write("io/a.hpp", '#include "svmtool/base/b.hpp"')
        check = (SOURCE / "scripts" / "check_includes.py", self.dir)
        self.svmtool(*check, program=sys.executable)
        self.write("base/b.hpp", '#include "svmtool/io/a.hpp"')
        self.assertIn("base may not include", self.svmtool(*check, program=sys.executable, status=1).stderr)
