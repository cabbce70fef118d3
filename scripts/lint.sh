#!/usr/bin/env bash
# Checks formatting, the direction of includes, the scripts, and clang-tidy's rules.
set -euo pipefail
cd "$(dirname "$0")/.."

files() { git ls-files -z --cached --others --exclude-standard "$@"; }

files '*.cpp' '*.hpp' | xargs -0 clang-format --dry-run --Werror
python3 scripts/check_includes.py
files '*.sh' .ci/run | xargs -0 shellcheck
files '*.js' | NODE_PATH=/usr/share/nodejs xargs -0 eslint --format unix
files '*.py' | xargs -0 flake8 --max-line-length 120
files 'scripts/*.py' | xargs -0 mypy --strict --ignore-missing-imports
build-python/bin/mypy --strict --cache-dir build-python/mypy python/svmtool python/svmtool_command python/wheel

# The sanitize preset has every source, the fuzz targets and the Python binding included, with flags that Clang knows.
cmake --preset sanitize --log-level=WARNING >/dev/null
python3 scripts/tidy.py build-sanitize
echo "lint: passed"
