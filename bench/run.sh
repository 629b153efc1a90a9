#!/usr/bin/env bash
# bench/run.sh [GROUP...] installs what is missing, builds, measures, and redraws the figures.
#   --prebuilt FOLDER  installs and builds nothing, and takes the programs from there
#   --output FOLDER    puts the results there and draws nothing; `bench/draw.py FOLDER/*.json` takes them in
#   --build-only       stops after building, into build-bench
# --help lists the groups and the other options.
set -euo pipefail
scripts=$(dirname "$(readlink -f "$0")")/../scripts
source "$scripts/common.sh"
source "$scripts/packages.sh"
source "$scripts/cuda.sh"

# Unpinned on purpose: the peer is whatever is newest. Without a network, the last one fetched serves.
fetch_newest_cccl() {
  local folder=$root/build-cccl header
  quietly python3 -m pip install --upgrade --no-deps --target "$folder" nvidia-cuda-cccl ||
    say "cannot fetch the newest CCCL"
  header=$(find "$folder" -path '*/cub/version.cuh' 2>/dev/null | sort --version-sort | tail -1) || true
  [[ -n $header ]] || die "there is no CCCL in $folder"
  cuda_settings+=("-DTREEFOLD_NEWEST_CCCL=${header%/cub/version.cuh}")
}

set_up_and_build() {
  source "$scripts/test-tools.sh"
  install_test_tools
  choose_back_ends "$1"
  if [[ ${cuda_settings[0]} == *=ON ]]; then fetch_newest_cccl; fi
  if [[ -n $(gpu_architectures) ]]; then
    say "installing scripts/requirements-gpu.txt into .venv, unless it is there"
    quietly python3 -m pip install --no-compile -r "$scripts/requirements-gpu.txt" ||
      say "cannot install the frameworks, so only those that are there will be measured"
  fi
  configure default build-bench -B "$root/build-bench" "${cuda_settings[@]}" -DTREEFOLD_{BENCH,OPENCL,MPI,PYTHON}=ON \
    -DTREEFOLD_EXAMPLES=OFF "-DPython_EXECUTABLE=$root/.venv/bin/python"
  build build-bench "the benchmarks for $back_ends" all
}

builds=yes draws=yes
for argument; do
  case $argument in
    --build-only)
      set_up_and_build 90
      exit
      ;;
    -h | --help) sed -n '2,5s/^# //p' "$0" && exec python3 "$root/bench/measure.py" --help ;;
    --prebuilt | --prebuilt=*) builds= ;;
    --output | --output=*) draws= ;;
  esac
done

if [[ -n $builds ]]; then set_up_and_build ""; fi
status=0
python3 "$root/bench/measure.py" "$@" || status=$?
if [[ -n $draws ]] && ((status < 2)); then
  python=$root/.venv/bin/python
  [[ -x $python ]] || python=python3
  "$python" "$root/bench/draw.py"
fi
exit $status
