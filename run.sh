#!/usr/bin/env bash
# ./run.sh ARGS installs what is missing, builds what this machine can use, and runs `treefold ARGS`.
# With no arguments it runs a short demonstration.
set -euo pipefail
scripts=$(dirname "$(readlink -f "$0")")/scripts
source "$scripts/common.sh"
source "$scripts/packages.sh"
source "$scripts/cuda.sh"

target=treefold_cli program=treefold
if (($# == 0)); then target=same_bits program=examples/same_bits; fi

# Standard input and output belong to the program. The lock lets run.sh stand twice in one pipeline.
(
  if has flock; then flock 9; fi
  need_build_packages
  if [[ " $* " == *" --mpi "* ]]; then need_mpi_packages; fi
  install_missing_packages
  choose_back_ends ""
  configure default build "${cuda_settings[@]}" "$(mpi_setting)"
  build build "treefold for $back_ends" treefold_cli "$target"
) </dev/null >&2 9<"$root/run.sh"

exec "$root/build/$program" "$@"
