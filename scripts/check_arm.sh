#!/usr/bin/env bash
# Cross-builds for 64-bit Arm with Debian's packages, and runs the unit tests and the stored fixtures under QEMU. The
# Arm libraries are unpacked into build-arm/root, so the machine's own stay as they are.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/setup.sh arm
root=$PWD/build-arm/root
packages="$(scripts/setup.sh libraries) libgmock-dev libstdc++-$(aarch64-linux-gnu-g++ -dumpversion)-dev"
if [[ $(cat "$root.packages" 2>/dev/null) != "$packages" ]]; then
  rm -rf "$root" && mkdir -p build-arm
  # shellcheck source=/dev/null
  mmdebstrap --quiet --variant=extract --architectures=arm64 --include="$packages" \
    "$(. /etc/os-release && echo "$VERSION_CODENAME")" "$root"
  # What installing would have done: links must stay inside the root, and one BLAS must be chosen.
  find "$root" -type l -lname '/*' -exec sh -c 'ln -sfnr "$0$(readlink "$1")" "$1"' "$root" {} \;
  ln -sfr "$root"/usr/lib/aarch64-linux-gnu/{blas,lapack}/*.so.3 "$root/usr/lib/aarch64-linux-gnu/"
  echo "$packages" >"$root.packages"
fi

cmake --preset arm --log-level=WARNING
cmake --build --preset arm
ctest --preset arm --parallel "$(nproc)"
# The tests above had the dot product of bytes. Older cores have not.
QEMU_CPU=cortex-a72 ctest --preset arm --parallel "$(nproc)" --tests-regex Arithmetic
printf '#!/bin/sh\nexec qemu-aarch64 -L "%s" "%s" "$@"\n' "$root" "$PWD/build-arm/svmtool" >build-arm/emulated
chmod +x build-arm/emulated
(cd tests/cli && SVMTOOL=../../build-arm/emulated /usr/bin/python3 -B -m unittest test_fixtures)
echo "Arm check: passed"
