#!/usr/bin/env bash
# Runs the GPU tests under each of compute-sanitizer's four tools. Usage: sanitize-gpu.sh BUILD_FOLDER [TOOL]
set -euo pipefail
build=${1:?give the build folder}
export TREEFOLD_REQUIRE_CUDA=1

for tool in ${2:-memcheck racecheck initcheck synccheck}; do
  echo "compute-sanitizer $tool"
  sanitize=(compute-sanitizer --tool "$tool" --error-exitcode 1)
  "${sanitize[@]}" "$build/tests/conformance/treefold_conformance" --gtest_brief=1 \
    --gtest_filter='Sanitize*/cuda:Statistics.LongLines*/cuda:TwoInputs.EachStrategy/cuda:CsrFaults.*/cuda'
  "${sanitize[@]}" "$build/tests/cuda/treefold_cuda_tests" --gtest_brief=1 \
    --gtest_filter='Tilings.*:Warp.*:Block.EveryKind*-Warp.Many*'
  "${sanitize[@]}" "$build/tests/custom/treefold_custom_nvcc" --gtest_brief=1 \
    --gtest_filter='*Type*/cuda:*Feeds*/cuda:*Series*/cuda'
done
