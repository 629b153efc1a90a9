#!/usr/bin/env bash
# tests/install/check.sh BUILD_FOLDER uses treefold as another project would: installed, and as a subdirectory.
set -euo pipefail
scripts=$(dirname "$(readlink -f "$0")")/../../scripts
source "$scripts/common.sh"
# shellcheck source=tests/install/checker.sh
source "$root/tests/install/checker.sh"
build_folder=${1:?usage: tests/install/check.sh BUILD_FOLDER}

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -r "$root/tests/install" "$scratch/project"

# build_and_run FOLDER SETTING...
build_and_run() {
  quietly cmake -S "$scratch/project" -B "$scratch/$1" -G Ninja "${@:2}"
  quietly cmake --build "$scratch/$1" -j "$jobs"
  "$scratch/$1/consumer" >"$scratch/output" || die "$1: the consumer got a wrong result"
  grep -qx 'cpu: 16777218' "$scratch/output" || die "$1: the consumer did not run on the CPU"
  "$scratch/$1/c/c_consumer" || die "$1: the C consumer got a wrong result"
  "$scripts/mpirun.sh" 3 "$scratch/$1/mpi_consumer" || die "$1: the MPI consumer got a wrong result"
  echo "$1: builds and runs"
}

# The prefix is moved, so that no path may be baked into it.
quietly cmake --install "$build_folder" --prefix "$scratch/staged"
mv "$scratch/staged" "$scratch/prefix"
"$scratch/prefix/bin/treefold" --version
check_the_checker "$scratch/prefix/bin/treefold" "$scratch/prefix"
build_and_run installed "-DCMAKE_PREFIX_PATH=$scratch/prefix"
# Only at the start of a path, since a checkout in /treefold is also part of lib/cmake/treefold/.
if grep -oP '(^|[\s=,"]|-[IL])\Q'"$root"'/\E\S*' "$scratch/installed/build.ninja"; then
  die "the installed package points into the checkout"
fi

if cmake --build "$scratch/installed" --target consumer_with_fast_math >"$scratch/output" 2>&1; then
  die "-ffast-math was accepted"
fi
grep -q 'treefold cannot keep its result bits under -ffast-math' "$scratch/output" ||
  die "-ffast-math failed without the message: $(<"$scratch/output")"
echo "-ffast-math: refused with the message"

# This builds the library once more.
if [[ -n ${TREEFOLD_FULL:-} ]]; then build_and_run subdirectory "-DTREEFOLD_SOURCE=$root" -DTREEFOLD_CUDA=OFF; fi
