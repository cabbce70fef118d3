#!/usr/bin/env bash
# Searches for inputs that break our parsers.  Usage: scripts/fuzz.sh [SECONDS [PARSER...]]
# Whatever it finds is saved in build-sanitize/fuzz/. Once mended, such an input belongs in tests/fuzz/corpus/.
set -euo pipefail
cd "$(dirname "$0")/.."

seconds=${1:-600}
parsers=("${@:2}")
if ((${#parsers[@]} == 0)); then mapfile -t parsers < <(ls tests/fuzz/corpus); fi

cmake --preset sanitize --log-level=WARNING
for parser in "${parsers[@]}"; do
  cmake --build --preset sanitize --target "${parser}_fuzzer"
  mkdir -p "build-sanitize/fuzz/$parser"
  "build-sanitize/tests/${parser}_fuzzer" -max_total_time="$seconds" -timeout=20 -malloc_limit_mb=300 \
    -artifact_prefix="build-sanitize/fuzz/$parser-" "build-sanitize/fuzz/$parser" "tests/fuzz/corpus/$parser"
done
