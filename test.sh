#!/usr/bin/env bash
# ./test.sh installs what is missing, builds everything, and runs the tests and the linters.
# ./test.sh --full adds PyTorch and JAX, older GPUs, the wheel, a second OpenCL device, the large cases, the rest of the
# checker's programs and the sanitizers.
set -euo pipefail
scripts=$(dirname "$(readlink -f "$0")")/scripts
source "$scripts/common.sh"
source "$scripts/packages.sh"
source "$scripts/cuda.sh"
source "$scripts/test-tools.sh"
cd "$root"

[[ $# == 0 || $* == --full ]] || die "usage: ./test.sh [--full]"

failed=()

# stage NAME COMMAND...: a failure is noted and the later stages still run.
stage() {
  local start=$SECONDS outcome=passed
  printf '\n== %s\n' "$1"
  ("${@:2}") || { outcome=FAILED && failed+=("$1"); }
  printf '== %s %s in %d s\n' "$1" "$outcome" $((SECONDS - start))
}

test_cli() {
  TREEFOLD_BINARY=$root/$1/treefold pytest tests/cli
}

test_checker() {
  TREEFOLD_BINARY=$root/build-test/treefold pytest tests/checker
}

test_tree() {
  TREEFOLD_BINARY=$root/build-test/treefold pytest tests/tree -rs
}

test_python() {
  PYTHONPATH=$root/build-test/python pytest tests/python -rs
}

report_lint() {
  cat "$lint_output"
  return "$lint_status"
}

test_under_sanitizers() {
  unset TREEFOLD_REQUIRE_CUDA TREEFOLD_REQUIRE_MPI
  configure sanitize build-sanitize
  build build-sanitize "the CPU and OpenCL back ends under the address and undefined-behaviour sanitizers" all
  ctest --preset sanitize -j "$jobs" &&
    OCL_ICD_VENDORS=pocl.icd LSAN_OPTIONS=suppressions=$root/tests/driver-leaks.supp:print_suppressions=0 test_cli build-sanitize
}

install_test_tools
if [[ $* == --full ]]; then
  export TREEFOLD_FULL=1
  install_frameworks
  install_second_opencl
fi
export TREEFOLD_REQUIRE_OPENCL=1 TREEFOLD_REQUIRE_MPI=1
choose_back_ends 90
if [[ ${cuda_settings[0]} == *=ON && -n $(gpu_architectures) ]]; then
  export TREEFOLD_REQUIRE_CUDA=1 # so that a GPU that will not start fails its tests, and does not skip them
fi
configure test build-test "${cuda_settings[@]}" -DTREEFOLD_OPENCL=ON -DTREEFOLD_MPI=ON -DTREEFOLD_PYTHON=ON \
  "-DPython_EXECUTABLE=$root/.venv/bin/python"
build build-test "everything for $back_ends" all

stage ctest ctest --preset test -j "$jobs"
# Most of the next stages keep only one core busy, so the linters run beside them.
lint_output=$(mktemp)
nice scripts/lint.sh build-test >"$lint_output" 2>&1 &
linter=$!
trap 'rm -f "$lint_output"; kill "$linter" 2>/dev/null || true' EXIT
stage "the command" test_cli build-test
stage "the Python package" test_python
stage "the checker" test_checker
stage "the manual and the layers" test_tree
stage install tests/install/check.sh build-test
stage run.sh env TREEFOLD_WERROR=ON ./run.sh # with the same flags, ccache has most of it
lint_status=0
wait "$linter" || lint_status=$?
stage lint report_lint

if [[ $* == --full ]]; then
  if [[ ${cuda_settings[0]} == *=ON ]]; then
    stage "older GPUs" build build-test "the sums for sm_75 and sm_80" treefold_older_gpus
  fi
  stage wheel env TREEFOLD_CUDA=OFF tests/install/wheel.sh
  stage "a limited OpenCL device" env RUSTICL_ENABLE=llvmpipe build-test/tests/opencl/treefold_opencl_tests --gtest_filter='EveryDevice.*'
  stage "large cases" ctest --preset large
  stage sanitizers test_under_sanitizers
  if [[ -n ${TREEFOLD_REQUIRE_CUDA:-} ]]; then
    # Only on a GPU, since PoCL takes minutes over each.
    stage "large cases on OpenCL" env TREEFOLD_LARGE=1 build-test/tests/conformance/treefold_conformance --gtest_filter='Large*/opencl'
    stage compute-sanitizer scripts/sanitize-gpu.sh build-test
  else
    say "skipping compute-sanitizer and the large cases on OpenCL, which need nvcc and a GPU"
  fi
fi

if ((${#failed[@]} > 0)); then
  printf '\nFAILED: %s\n' "${failed[@]}"
  exit 1
fi
printf '\nAll stages passed, for %s, in %d s.\n' "$back_ends" $SECONDS
