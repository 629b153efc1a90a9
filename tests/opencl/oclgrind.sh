#!/usr/bin/env bash
# oclgrind.sh TESTS runs every kernel under Oclgrind, and shows that planted faults would fail that run.
set -euo pipefail
tests=${1:?give the path of treefold_under_oclgrind}
kernels=$(dirname "$(readlink -f "$0")")/../../src/opencl/kernels
if ! command -v oclgrind >/dev/null; then
  echo "skipped: oclgrind is not installed"
  [[ -n ${TREEFOLD_REQUIRE_OPENCL:-} ]] || exit 77
  exit 1
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# is_clean FILTER [OPTION...]: Oclgrind exits with 0 whatever it finds, so its log decides.
is_clean() {
  TREEFOLD_REQUIRE_OPENCL=1 oclgrind --data-races --uniform-writes --uninitialized --check-api --inst-counts \
    --max-errors 200 --log "$scratch/log" "${@:2}" \
    "$tests" --gtest_also_run_disabled_tests "--gtest_filter=$1" >"$scratch/output" 2>&1 && [[ ! -s $scratch/log ]]
}

fail() {
  echo "$1"
  head -60 "$scratch/log"
  grep -v '^ *[0-9,]* - \|^Instructions executed\|^$' "$scratch/output" | tail -50
  exit 1
}

# is_caught FINDING FILTER [OPTION...]
is_caught() {
  if is_clean "${@:2}" || ! grep -qi "$1" "$scratch/log"; then fail "a planted '$1' was missed in $2"; fi
  echo "a planted '$1' fails $2"
}

is_clean 'EveryKernel.*:Collectives.FloatSums-*DISABLED*' || fail "Oclgrind found a fault"
grep -rho '__kernel void [a-z_]*' "$kernels" | while read -r _ _ kernel; do
  grep -q "kernel '$kernel'" "$scratch/output" || fail "$kernel did not run"
  echo "$kernel is clean"
done

# The real kernels, with their barriers taken out.
is_caught 'data race' EveryKernel.Tiles --build-options '-Dbarrier(fence)='
is_caught 'data race' Collectives.FloatSums --build-options '-Dbarrier(fence)='
is_caught uninitialized 'EveryKernel.DISABLED*'
