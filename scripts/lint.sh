#!/usr/bin/env bash
# Checks formatting, the direction of includes, the scripts, and clang-tidy's rules.
set -euo pipefail
cd "$(dirname "$0")/.."

files() { git ls-files -z --cached --others --exclude-standard "$@"; }

files '*.cpp' '*.hpp' | xargs -0 clang-format --dry-run --Werror
python3 scripts/check_includes.py
files '*.sh' .ci/run | xargs -0 shellcheck
files '*.py' | xargs -0 flake8 --max-line-length 120
files 'scripts/*.py' | xargs -0 mypy --strict --ignore-missing-imports

# The sanitize preset has every source, the fuzz targets included, with flags that Clang knows.
cmake --preset sanitize --log-level=WARNING >/dev/null
python3 -c 'import json, sys; print(*{unit["file"] for unit in json.load(sys.stdin)}, sep="\n")' \
  <build-sanitize/compile_commands.json | sort |
  xargs -d '\n' -n 1 -P "$(nproc)" clang-tidy -p build-sanitize --quiet --extra-arg=-fno-caret-diagnostics \
    --extra-arg=-DHWY_COMPILE_ONLY_STATIC
echo "lint: passed"
