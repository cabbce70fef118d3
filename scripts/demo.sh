#!/usr/bin/env bash
# Installs what is missing, builds svmtool, and cross-validates it on the sample.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/setup.sh build
cmake --preset release -DSVMTOOL_TESTS=OFF --log-level=WARNING
cmake --build --preset release
build/svmtool cv data/sample --features rgb,rich --report build/sample.html
echo "The programs are in build/. Open build/sample.html for the report."
