#!/usr/bin/env bash
# Makes a wheel in dist/ that needs no system packages. It runs on Debian, whose libraries it bundles.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/setup.sh
build="build-wheel"
tools=$PWD/$build/tools/bin
/usr/bin/python3 -m venv $build/tools
"$tools/pip" install --quiet 'auditwheel>=6.5' nanobind patchelf wheel
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"$tools/pip" wheel . --no-deps --wheel-dir "$work/plain" --config-settings build-dir=$build \
  --config-settings cmake.define.SVMTOOL_WHEEL=ON --config-settings build.targets=svmtool_wheel
# auditwheel finds the stand-ins of python/wheel before the libraries that they replace.
PATH=$tools:$PATH LD_LIBRARY_PATH=$PWD/$build/python/wheel auditwheel repair --wheel-dir "$work/whole" "$work"/plain/*.whl
"$tools/wheel" unpack --dest "$work/open" "$work"/whole/*.whl
"$tools/python" python/wheel/add_licences.py "$work"/open/*
mkdir -p dist
"$tools/wheel" pack --dest-dir dist "$work"/open/*
