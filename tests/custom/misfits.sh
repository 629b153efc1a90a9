#!/usr/bin/env bash
# misfits.sh LIST COMPILER... compiles each wrong statement of LIST, which is followed by a line with the words that
# the one error must have.
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")
source=$(mktemp)
trap 'rm -f "$source"' EXIT

status=0
while read -r statement && read -r words; do
  cat >"$source" <<END
#include <string>
#include <vector>
#include "treefold/treefold.hpp"
#ifdef __CUDACC__
#include "treefold/collectives.cuh"
#endif
namespace tf = treefold;
int plus(int a, int b) { return a + b; }
std::vector<int> ints;
std::vector<float> floats;
std::vector<std::string> texts;
$statement
END
  output=$("${@:2}" -std=c++20 "-I$here/../../include" "$source" 2>&1) && output="it compiled"
  places=$(grep -o '^.*error:' <<<"$output" | sort -u | wc -l) || true # nvcc says some things twice
  if [[ $output != *"$words"* || $places != 1 || $(wc -l <<<"$output") -gt 25 ]]; then
    printf '%s\nwanted one short error with "%s", but got\n%s\n\n' "$statement" "$words" "$output"
    status=1
  fi
done <"$here/$1"
exit $status
