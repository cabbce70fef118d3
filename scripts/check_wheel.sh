#!/usr/bin/env bash
# Tries a wheel in a bare Debian root that has nothing but Python. Run it as root, with debootstrap installed.
# Usage: scripts/check_wheel.sh WHEEL [DEBIAN_MIRROR]
set -euo pipefail
wheel=$(realpath "${1:?name the wheel that scripts/build_wheel.sh made}")
cd "$(dirname "$0")/.."

root=$(mktemp -d)
trap 'rm -rf --one-file-system "$root"' EXIT
debootstrap --variant=minbase --include=python3-venv bookworm "$root" "${@:2}" >/dev/null
/usr/bin/python3 -m venv "$root/downloader"
"$root/downloader/bin/pip" download --quiet --python-version 3.11 --only-binary :all: --dest "$root/wheels" "$wheel"
cp -r data/sample "$root/sample"

# The root gets a /proc of its own, which is gone when this ends.
unshare --mount --pid --fork --root "$root" --mount-proc env -i PATH=/env/bin:/usr/bin bash -euc '
  python3 -m venv /env
  pip install --quiet --no-index --find-links /wheels svmtool
  svmtool cv /sample --features rich --kernel log
  python -c "import svmtool; svmtool.ImageClassifier(\"rich\").fit(\"/sample\").save(\"/model\")"
  python -c "import svmtool; svmtool.ImageClassifier().fit(\"/sample\").export(\"/model.onnx\")"
  echo words >/film.mp4 && { svmtool predict /model /film.mp4 || true; } | grep "install the packages libavformat"
  svmtool predict /model /sample/coast/coast-01.png | grep "^coast "'
echo "wheel check: passed"
