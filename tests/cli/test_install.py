"""What a user gets from `cmake --install` and from the .deb, used outside the checkout."""
import json
import os
import re
import shutil
import subprocess
import unittest

from harness import SAMPLE, SOURCE, SVMTOOL, CliTest

BUILD = SVMTOOL.parent
CACHE = BUILD / "CMakeCache.txt"

# Trains on the files that it is given, then prints what is said of each bad call.
CLIENT = r"""
#include <iostream>
#include <svmtool/svmtool.hpp>
static_assert(__cplusplus < 202000L, "svmtool.hpp needs only C++17");
using svmtool::Classifier;

void report(const std::function<void()>& call) {
  try { call(); } catch (const svmtool::Error& error) { std::cout << error.what(); }
  std::cout << '\n';
}

int main(int argc, char** argv) {
  std::vector<svmtool::LabelledImage> images;
  for (std::filesystem::path path : std::vector(argv + 1, argv + argc)) {
    images.push_back({path, path.parent_path().filename()});
  }
  const Classifier classifier = Classifier::train(images, {"rgb+lbp", "rbf"});
  classifier.save("library.model");
  report([&] { (void)classifier.classify(cv::Mat()); });
  report([&] { (void)Classifier::load("absent.model"); });
  report([&] { (void)Classifier::train({}); });
  report([&] { (void)Classifier::train({{"absent.png", "a"}}); });
  report([&] { (void)Classifier::train({{"absent.png", ""}}); });
  report([&] { (void)Classifier::train(images, {"rgb", "unheard"}); });
}
"""
CLIENT_PROJECT = """
cmake_minimum_required(VERSION 3.22)
project(client CXX)
find_package(svmtool REQUIRED)
add_executable(client client.cpp)
target_link_libraries(client svmtool::svmtool)
"""


def setting(name):
    return re.search(rf"^{name}:\w+=(.*)$", CACHE.read_text(), re.MULTILINE)[1]


@unittest.skipUnless(CACHE.exists() and not setting("SVMTOOL_SANITIZE"), "needs a build folder without sanitizers")
class InstallTest(CliTest):
    def run_program(self, program, *arguments, **options):
        return self.svmtool(*arguments, program=program, **options).stdout

    def check_programs(self, prefix):
        programs = prefix / "bin"
        self.assertEqual({path.name for path in programs.iterdir()},
                         {"svmtool", "svmtool-train", "svmtool-predict", "svmtool-crossval"})
        self.assertIn("mountains", self.run_program(programs / "svmtool-crossval", SAMPLE, "--kernel", "log"))
        self.run_program(programs / "svmtool-train", SAMPLE, "-o", "sample.model")
        self.assertIn("Wrote", self.run_program(programs / "svmtool", "export", "sample.model", "-o", "sample.onnx"))
        with subprocess.Popen([programs / "svmtool", "serve", "sample.model", "--port", "0", "--quiet"], cwd=self.dir,
                              stdout=subprocess.PIPE, text=True) as server:
            address = server.stdout.readline()
            server.terminate()
        self.assertIn("http://127.0.0.1:", address)
        image = SAMPLE / "city" / "city-01.png"
        answer = self.run_program(programs / "svmtool-predict", "sample.model", image)
        self.assertEqual(answer, self.run_program(programs / "svmtool", "predict", "sample.model", image))
        self.assertEqual(answer, self.run_program(SVMTOOL, "predict", "sample.model", image))

    def build(self, project, folder, prefix):
        self.run_program("cmake", "-S", project, "-B", folder, f"-DCMAKE_PREFIX_PATH={prefix}",
                         f"-DCMAKE_CXX_COMPILER={setting('CMAKE_CXX_COMPILER')}")
        self.run_program("cmake", "--build", folder, "--parallel", 3)

    def check_examples(self, prefix):
        self.build(prefix / "share/doc/svmtool/examples", "examples", prefix)
        classify, train = self.dir / "examples" / "classify", self.dir / "examples" / "train"

        images = sorted(SAMPLE.glob("*/*-0[12].png"))
        lines = self.run_program(classify, "sample.model", *images).splitlines()
        for line, expected in zip(lines, self.predict("sample.model", *images), strict=True):
            _, label, confidence = line.split("\t")
            self.assertEqual(label, expected["label"])
            self.assertAlmostEqual(float(confidence), expected["confidence"], places=4)
        self.assertIn("absent.png", self.svmtool("sample.model", "absent.png", program=classify, status=1).stderr)

        self.assertEqual(self.run_program(train, "patterns.model"), "spots\n")
        self.assertEqual(self.json("info", "patterns.model")["classes"], ["spots", "stripes"])

        error, *lines = self.run_program(self.dir / "examples" / "workflow", SAMPLE, SAMPLE / "city").splitlines()
        [row] = self.json("cv", SAMPLE, "--features", "rich", "--kernel", "log")["results"]
        self.assertAlmostEqual(float(error.split()[-1]), row["test_error"]["mean"], places=5)
        self.assertEqual([json.loads(line) for line in lines], self.predict("photos.model", SAMPLE / "city"))
        self.assertIn("Confusion matrix", (self.dir / "report.html").read_text())

    def test_install(self):
        self.run_program("cmake", "--install", BUILD, "--prefix", self.dir / "first")
        prefix = (self.dir / "first").rename(self.dir / "moved")
        self.check_programs(prefix)
        self.check_examples(prefix)
        self.assertEqual(*({path.relative_to(root) for path in root.glob("include/**/*.hpp")}
                           for root in (prefix, SOURCE)))
        for name in ("man/man1/svmtool.1", "bash-completion/completions/svmtool", "zsh/site-functions/_svmtool",
                     "fish/vendor_completions.d/svmtool.fish", "doc/svmtool/LICENSE", "doc/svmtool/docs/library.md"):
            self.assertTrue((prefix / "share" / name).is_file(), name)
        self.assertTrue(os.access(prefix / "share/svmtool/slurm_train.sh", os.X_OK))

        [library] = prefix.glob("lib*/**/libsvmtool.so.1")
        for symbol in self.run_program("nm", "--dynamic", "--defined-only", "--demangle", library).splitlines():
            self.assertRegex(symbol, r"^\w+ \w [a-z ]*svmtool::")
            self.assertNotIn("ContainerReader", symbol)

    def test_the_library_trains_as_the_command_does_and_names_what_is_wrong(self):
        self.run_program("cmake", "--install", BUILD, "--prefix", self.dir / "prefix")
        self.write("source/client.cpp", CLIENT)
        self.build(self.write("source/CMakeLists.txt", CLIENT_PROJECT).parent, "client", self.dir / "prefix")
        data = self.draw_classes()
        self.write("data/red/6.pgm", b"P2 2 2 65535 0 900 2000 3000\n")  # Deep, so that a range must be fitted.
        messages = self.run_program(self.dir / "client" / "client", *sorted(data.glob("*/*"))).splitlines()
        parts = ("cv::Mat", "absent.model", "no images", "absent.png", "no label", "unheard")
        for message, part in zip(messages, parts, strict=True):
            self.assertIn(part, message)
        self.svmtool("train", data, "--features", "rgb+lbp", "--kernel", "rbf", "-o", "command.model")
        self.assertEqual(self.predict("library.model", data, "--scores"),
                         self.predict("command.model", data, "--scores"))

    @unittest.skipUnless(shutil.which("dpkg-shlibdeps") and shutil.which("file"), "needs dpkg-dev and file")
    def test_debian_package(self):
        self.run_program("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.dir)
        [package] = self.dir.glob("svmtool_*.deb")
        depends = self.run_program("dpkg-deb", "--field", package, "Depends")
        for library in ("libsvm", "libopencv-core", "libjpeg", "libheif", "libtbb"):
            self.assertIn(library, depends)
        self.run_program("dpkg-deb", "--extract", package, "unpacked")
        prefix = self.dir / "unpacked" / "usr"
        self.check_programs(prefix)
        self.check_examples(prefix)
        for name in ("man/man1/svmtool.1.gz", "zsh/vendor-completions/_svmtool", "doc/svmtool/copyright"):
            self.assertTrue((prefix / "share" / name).is_file(), name)
