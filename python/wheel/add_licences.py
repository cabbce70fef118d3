"""Adds the licence of every library in an unpacked wheel, as Debian records it.  usage: add_licences.py FOLDER"""
import importlib.metadata
import json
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


def main() -> None:
    wheel = Path(sys.argv[1])
    [info] = wheel.glob("*.dist-info")
    components = json.loads((info / "sboms" / "auditwheel.cdx.json").read_text())["components"]
    bundled = [component["name"] for component in components if component["purl"].startswith("pkg:deb/")]
    libraries = [path.name for path in (wheel / "svmtool.libs").iterdir() if not path.name.startswith(STAND_INS)]
    if len(bundled) != len(libraries):
        sys.exit(f"error: not each of {libraries} comes from a Debian package, so a licence would be missing")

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
