"""The docs' commands work, and their links lead somewhere."""
import os
import re
import sys

from harness import SOURCE, SVMTOOL, CliTest


class Docs(CliTest):
    def test_the_tutorial_runs_as_written(self):
        self.use_real_network()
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

    def test_the_include_check_catches_each_kind_of_fault(self):
        self.write("src/io/a.hpp", '#include "base/b.hpp"\n#include "svmtool/error.hpp"')
        self.write("apps/commands/a.cpp", '#include "cli/b.hpp"\n#include "svmtool/model.hpp"\n"--folds"')
        check = (SOURCE / "scripts" / "check_includes.py", self.dir)
        self.svmtool(*check, program=sys.executable)
        for path, text in (("src/base/b.hpp", '#include "io/a.hpp"'),
                           ("src/kernel/b.hpp", '#include "svmtool/dataset.hpp"'),
                           ("include/svmtool/model.hpp", '#include "model/model.hpp"'),
                           ("apps/cli/b.hpp", '#include "base/tokens.hpp"'),
                           ("src/training/b.cpp", 'throw Error("use --folds 2");')):
            self.write(path, text)
            self.assertIn(path, self.svmtool(*check, program=sys.executable, status=1).stderr)
