"""Adds the licence of every library in an unpacked wheel, as Debian records it.  usage: add_licences.py FOLDER"""
import importlib.metadata
import re
import shutil
import subprocess
import sys
from pathlib import Path

# These are compiled into our own files, so auditwheel does not see them.
HEADER_ONLY = ["libcli11-dev", "libeigen3-dev", "libkainjow-mustache-dev", "libutfcpp-dev", "nlohmann-json3-dev"]
STAND_INS = ("libGLX", "libjbig", "libsvmtool")  # Our own: see CMakeLists.txt.
PREFACE = """\
This wheel holds these Debian packages' code, unchanged but for the names of the libraries, which may be replaced.
Each one's licence is in the file of its name, and the texts that those refer to are in common-licenses.
`apt-get source SOURCE=VERSION` fetches its source, which snapshot.debian.org also keeps.

"""


def package_of(library: Path) -> str:
    """Fails if it has none, as a licence would then be missing. auditwheel has put a hash into the name."""
    name = re.sub(r"-[0-9a-f]{8}(?=\.)", "", library.name)
    return subprocess.check_output(["dpkg-query", "--search", f"*/{name}"], text=True).split(":")[0]


def main() -> None:
    wheel = Path(sys.argv[1])
    [info] = wheel.glob("*.dist-info")
    bundled = [package_of(path) for path in (wheel / "svmtool.libs").iterdir() if not path.name.startswith(STAND_INS)]

    packages, folder = sorted({*bundled, *HEADER_ONLY}), info / "licenses" / "bundled"
    shutil.copytree("/usr/share/common-licenses", folder / "common-licenses")
    for package in packages:
        shutil.copy(Path("/usr/share/doc", package, "copyright"), folder / package)
    line = "${Package}: ${source:Package}=${source:Version}\n"
    sources = subprocess.check_output(["dpkg-query", "--show", f"--showformat={line}", *packages], text=True)
    nanobind = importlib.metadata.distribution("nanobind")  # Its headers are compiled in too.
    [licence] = [file for file in nanobind.files or [] if file.match("*.dist-info/licenses/LICENSE")]
    (folder / "nanobind").write_text(licence.read_text())
    (folder / "README").write_text(PREFACE + sources)


if __name__ == "__main__":
    main()
