# shellcheck shell=bash
# What run.sh and test.sh share: messages, configuring and building. Nothing here writes to standard output.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." >/dev/null && pwd -P)
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

say() { printf '%s: %s\n' "${0##*/}" "$*" >&2; }

die() {
  say "$@"
  exit 2
}

has() { command -v "$1" >/dev/null; }

# Runs a command, and shows its output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1 </dev/null) || {
    printf '%s\n' "$output" >&2
    return 1
  }
}

# configure PRESET FOLDER [SETTING...]: starts afresh if the settings have changed or the checkout has moved.
configure() {
  local stamp=$root/$2/configured-with
  local command=(cmake -S "$root" --preset "$1" "${@:3}")
  if has ccache; then command+=(-DCMAKE_{CXX,CUDA}_COMPILER_LAUNCHER=ccache); fi
  local wanted
  wanted="${command[*]} ${CXX:-} $(cksum <"$root/CMakePresets.json")"
  [[ -f $root/$2/build.ninja && -f $stamp && $(<"$stamp") == "$wanted" ]] && return
  rm -f "$stamp"
  quietly "${command[@]}" --fresh || die "CMake failed"
  printf '%s\n' "$wanted" >"$stamp"
}

# build FOLDER DESCRIPTION TARGET...: says nothing if there is nothing to do.
build() {
  local command=(ninja -C "$root/$1" -j "$jobs" "${@:3}")
  [[ $("${command[@]}" -n 2>&1) == *"no work to do"* ]] && return
  say "building $2"
  if [[ -t 2 ]]; then "${command[@]}" >&2; else quietly "${command[@]}"; fi || die "the build failed"
}
