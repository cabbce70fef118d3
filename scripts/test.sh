#!/usr/bin/env bash
# Installs what is missing, builds with warnings as errors, and runs the tests. Arguments go to ctest.
# Tests on real data sets look in $SVMTOOL_DATASETS, and say that they skipped if it is not set.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/setup.sh test
cmake --preset strict --log-level=WARNING
cmake --build --preset strict
ctest --preset strict --parallel "$(nproc)" "$@"
