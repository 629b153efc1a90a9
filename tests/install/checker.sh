# shellcheck shell=bash
# Sourced after scripts/common.sh.

# check_the_checker COMMAND PREFIX: an installed `treefold check` finds its files in PREFIX, and they work.
check_the_checker() {
  local runtime file status=0
  runtime=$("$1" check --print-runtime)
  [[ $runtime == "$(readlink -f "$2")"/* ]] || die "the checker's runtime is not the installed one: $runtime"
  for file in device_properties.cpp libtreefold_check_opencl.so; do
    [[ -f ${runtime%/*}/$file ]] || die "$file is not installed"
  done
  if ! has nvcc; then
    echo "treefold check: its files are installed, but there is no nvcc to try it with"
    return
  fi
  "$1" check --only optimized "${root:?}/tests/checker/programs/pairs/inplace_scan.bad.cu" >/dev/null || status=$?
  ((status == 1)) || die "the installed checker gave status $status for a race"
  echo "treefold check: finds a race"
}
