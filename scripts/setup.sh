#!/usr/bin/env bash
# Installs whatever is missing on Debian or Ubuntu.  Usage: scripts/setup.sh [build|test|ci|arm|libraries]
# `test` includes `build`, and puts the Python package's tools into build-python/. `ci` and `arm` each include `test`.
# `libraries` only lists what svmtool is built on.
set -euo pipefail

level=${1:-build}
libraries=(
  libopencv-core-dev libopencv-imgproc-dev libsvm-dev libcli11-dev nlohmann-json3-dev libfmt-dev libtbb-dev libhwy-dev
  libeigen3-dev libxxhash-dev libkainjow-mustache-dev libutfcpp-dev nettle-dev libminizip-dev libpugixml-dev
  libcurl4-openssl-dev libjpeg-dev libpng-dev libtiff-dev libwebp-dev libgif-dev libheif-dev
  libgdal-dev libpango1.0-dev libpcre2-dev libutf8proc-dev libcpp-httplib-dev libonnx-dev libprotobuf-dev
  libavformat-dev libavcodec-dev libswscale-dev)
if [[ $level == libraries ]]; then exec echo "${libraries[@]}"; fi
packages=(g++ cmake ninja-build pkg-config ca-certificates git python3-dev python3-venv "${libraries[@]}")
# Newer releases ship libheif's codecs as packages of their own.
if_available=(libheif-plugin-libde265 libheif-plugin-aomdec)
if [[ $level != build ]]; then
  packages+=(libgtest-dev libgmock-dev python3 python3-numpy python3-pil libsvm-tools make dpkg-dev file time
    gdal-bin python3-gdal fonts-dejavu-core ffmpeg curl)
  if_available+=(libheif-plugin-x265 libheif-plugin-aomenc)
fi
if [[ $level == arm ]]; then packages+=(g++-aarch64-linux-gnu qemu-user mmdebstrap); fi
if [[ $level == ci ]]; then
  packages+=(ccache clang clang-format clang-tidy libclang-rt-dev shellcheck mypy flake8 python3-sklearn
    python3-opencv zsh fish groff-base slurmctld slurmd slurm-client munge eslint)
  if_available+=(chromium)
fi

# The copy of the list says that all of it is installed.
make_python_environment() {
  cd "$(dirname "$0")/.."
  if [[ $level == build ]]; then return; fi
  if ! cmp --silent {python,build-python}/requirements.txt; then
    echo "Installing python/requirements.txt into build-python/" >&2
    PATH=/usr/bin:$PATH python3 -m venv --clear build-python
    build-python/bin/pip install --quiet --requirement python/requirements.txt
    cp python/requirements.txt build-python/
  fi
  # It runs exported models. Without it, those tests say that they skipped.
  if [[ $level == ci ]]; then build-python/bin/pip install --quiet onnxruntime; fi
}

if ! command -v apt-get >/dev/null; then
  echo "This is not Debian or Ubuntu. Make sure that the likes of these are installed: ${packages[*]}" >&2
  make_python_environment
  exit 0
fi

installed() { [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null) == installed* ]]; }
available() { [[ $(apt-cache show "$1" 2>/dev/null) == Package:* ]]; }
as_root() { if ((EUID == 0)); then "$@"; else sudo "$@"; fi; }

missing=()
for package in "${packages[@]}"; do installed "$package" || missing+=("$package"); done
if ((${#missing[@]} > 0)); then as_root apt-get update -qq; fi
for package in "${if_available[@]}"; do
  if ! installed "$package" && available "$package"; then missing+=("$package"); fi
done
if ((${#missing[@]} > 0)); then
  echo "Installing ${missing[*]}" >&2
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
fi
make_python_environment
