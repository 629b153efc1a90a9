# shellcheck shell=bash
# Finds nvcc and the GPUs. Sourced after common.sh.

oldest_architecture=75
oldest_nvcc=$(sed -n 's/.*find_package(CUDAToolkit \([0-9.]*\).*/\1/p' "${root:?}/cmake/cuda.cmake")

# Prints the path of an nvcc that is new enough, or nothing.
find_nvcc() {
  local candidate
  for candidate in "${CUDACXX:-}" nvcc "${CUDA_HOME:-/usr/local/cuda}/bin/nvcc" /usr/local/cuda/bin/nvcc; do
    [[ $("$candidate" --version 2>&1) =~ release\ ([0-9.]+) ]] || continue
    if sort --version-sort --check=quiet <<<"$oldest_nvcc"$'\n'"${BASH_REMATCH[1]}"; then
      command -v "$candidate"
      return
    fi
  done
}

# Prints the architectures of this machine's GPUs, as 86 or 90, one to a line, if treefold runs on them.
gpu_architectures() {
  { nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null || true; } |
    awk -v oldest=$oldest_architecture '/^[0-9]+\.[0-9]$/ && sub(/\./, "") && $0 + 0 >= oldest' | sort -nu
}

# use_cuda NVCC ARCHITECTURE...: sets `cuda_settings` and `back_ends`.
# For a GPU newer than nvcc it takes nvcc's newest architecture, whose PTX the driver compiles.
use_cuda() {
  local wanted architectures
  architectures=$(for wanted in "${@:2}"; do
    "$1" --list-gpu-arch | awk -F_ -v wanted="$wanted" '$2 + 0 <= wanted { print $2 + 0 }' | sort -n | tail -1
  done | sort -nu | paste -sd';')
  cuda_settings=(-DTREEFOLD_CUDA=ON "-DCMAKE_CUDA_COMPILER=$1" "-DCMAKE_CUDA_ARCHITECTURES=$architectures")
  back_ends="the CPU and CUDA (sm_${architectures//;/, sm_})"
}

# leave_out_cuda REASON: sets the same two.
leave_out_cuda() {
  cuda_settings=(-DTREEFOLD_CUDA=OFF "-DTREEFOLD_WHY_NO_CUDA=${0##*/} left it out because $1")
  back_ends="the CPU only, because $1"
}

# choose_back_ends FALLBACK: CUDA for this machine's GPUs, or with none, for the architecture FALLBACK, if any.
# shellcheck disable=SC2034 # the caller reads cuda_settings and back_ends
choose_back_ends() {
  local nvcc architectures
  local no_nvcc="there is no nvcc $oldest_nvcc or newer on the PATH or in /usr/local/cuda"
  local no_gpu="nvidia-smi shows no GPU of sm_$oldest_architecture or newer"
  cuda_settings=() back_ends=
  if [[ ${TREEFOLD_CUDA:-} == OFF ]]; then
    leave_out_cuda "TREEFOLD_CUDA=OFF is in the environment"
    return
  fi
  nvcc=$(find_nvcc)
  architectures=$(gpu_architectures)
  architectures=${architectures:-$1}
  if [[ -z $architectures ]]; then
    leave_out_cuda "$no_gpu"
  elif [[ -z $nvcc ]]; then
    leave_out_cuda "$no_nvcc"
  else
    # shellcheck disable=SC2086 # one word for each
    use_cuda "$nvcc" $architectures
  fi
}
