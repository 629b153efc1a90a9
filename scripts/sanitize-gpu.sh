#!/usr/bin/env bash
# Runs the GPU tests under each of compute-sanitizer's four tools. Usage: sanitize-gpu.sh BUILD_FOLDER
set -euo pipefail
build=${1:?give the build folder}
export TREEFOLD_REQUIRE_CUDA=1

for tool in memcheck racecheck initcheck synccheck; do
  echo "compute-sanitizer $tool"
  sanitize=(compute-sanitizer --tool "$tool" --error-exitcode 1)
  "${sanitize[@]}" "$build/tests/conformance/treefold_conformance" --gtest_filter='Sanitize*/cuda' --gtest_brief=1
  "${sanitize[@]}" "$build/tests/cuda/treefold_cuda_tests" --gtest_filter='Tilings.*' --gtest_brief=1
done
