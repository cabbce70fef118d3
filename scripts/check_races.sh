#!/usr/bin/env bash
# Runs every threaded path under the thread sanitizer.
set -euo pipefail
cd "$(dirname "$0")/.."

cmake --preset races --log-level=WARNING
cmake --build --preset races
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# TBB is not instrumented; base/parallel.cpp tells the sanitizer what it guarantees.
# GDAL takes two of its own locks in either order, as it starts on one thread.
printf '%s\n' called_from_lib:libtbb.so deadlock:libgdal.so >"$work/suppressions"
export TSAN_OPTIONS="halt_on_error=1:suppressions=$work/suppressions"

svmtool() {
  echo "svmtool $*"
  build-races/svmtool "$@" --threads 4 >/dev/null
}
svmtool cv data/sample --features rgb,rich --kernel log,linear --class-weight balanced --report "$work/cv.html"
svmtool train data/sample --solver libsvm -C 1,8 -o "$work/model"
svmtool predict "$work/model" data/sample
svmtool eval "$work/model" data/sample --include-seen
svmtool audit data/sample
svmtool gram data/sample --check -o "$work/gram.npy"
/usr/bin/python3 -B tests/cli/tiny_network.py "$work/network"
XDG_CACHE_HOME=$work svmtool train data/sample --features deep --network "$work/network" --network-side 16 -C 1 \
  --beta 1 -o "$work/model"
XDG_CACHE_HOME=$work svmtool train data/sample --features tuned --network "$work/network" --network-side 16 --epochs 1 \
  -C 1 --beta 1 -o "$work/model"
svmtool train data/sample/city --good-only --network "$work/network" --network-side 96 -o "$work/model"
svmtool predict "$work/model" data/sample/coast/coast-01.png --maps "$work/maps" --report "$work/page.html"
svmtool train tests/fixtures/v2/pixels.features -o "$work/model"
svmtool map "$work/model" tests/fixtures/v2/pixels.tif -o "$work/map.png"
svmtool map tests/fixtures/v1/images.model tests/fixtures/v2/pixels.tif --rgb-bands 5,2,1 --range 0,999 --tile 4 \
  -o "$work/map.png"
PYTHONPATH=tests/cli /usr/bin/python3 -B -c "import pathlib, slides; slides.write_slides(pathlib.Path('$work'), 2, 0, height=60, width=270)"
svmtool train "$work/images" --masks "$work/strokes" -o "$work/model"
svmtool map "$work/model" "$work/images" -o "$work/labels" --label-images
svmtool train "$work/images" --masks "$work/dots" --task count --features deep --network "$work/network" -o "$work/model"
# Too many samples for this budget, so they are trained by blocks.
awk 'BEGIN { for (i = 0; i < 2500; i++) print i % 3, "1:" i % 3 + 2 * rand(), "2:" rand() }' >"$work/many.svm"
svmtool train "$work/many.svm" --memory 5M -C 1 --beta 1 -o "$work/model"
echo "race check: passed"
