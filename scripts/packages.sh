# shellcheck shell=bash
# Finds out which Debian packages are missing, and installs them. Sourced after common.sh.
# A tool or a header counts wherever it came from, so a machine that has them all needs no apt.

missing_packages=()

# need PACKAGE TEST...: notes PACKAGE as missing unless the command TEST succeeds.
need() {
  "${@:2}" >/dev/null 2>&1 || missing_packages+=("$1")
}

has_header() {
  local prefix prefixes folders=()
  IFS=: read -ra prefixes <<<"${CMAKE_PREFIX_PATH:-}"
  for prefix in "${prefixes[@]}"; do folders+=("-I$prefix/include"); done
  printf '#if !__has_include(<%s>)\n#error\n#endif\n' "$1" | "${CXX:-c++}" "${folders[@]}" -E -x c++ -
}

need_build_packages() {
  need g++ has "${CXX:-c++}"
  need cmake has cmake
  need ninja-build has ninja
  need libcli11-dev has_header CLI/CLI.hpp
  need libfmt-dev has_header fmt/format.h
  need nlohmann-json3-dev has_header nlohmann/json.hpp
  need opencl-c-headers has_header CL/cl.h
}

need_mpi_packages() {
  need libopenmpi-dev test "$(mpi_setting)" == -DTREEFOLD_MPI=ON
  need openmpi-bin has mpirun
}

# CMake remembers what it once found, so it is told.
mpi_setting() {
  if has mpicxx && mpicxx -E -x c++ - <<<'#include <mpi.h>' >/dev/null 2>&1; then
    echo -DTREEFOLD_MPI=ON
  else
    echo -DTREEFOLD_MPI=OFF
  fi
}

# Prints the words that run a command as root; fails if there are none.
root_prefix() {
  if ((EUID == 0)); then
    echo env
  elif has sudo && { sudo -n true || { [[ -t 2 ]] && sudo -v; }; } 2>/dev/null; then
    echo sudo env
  else
    return 1
  fi
}

apt_get() {
  local as_root
  has apt-get && as_root=$(root_prefix) || return 1
  # shellcheck disable=SC2086 # one word or two
  quietly $as_root DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=120 "$@"
}

# Whether this release of the distribution has PACKAGE.
apt_offers() {
  has apt-cache && [[ $(LC_ALL=C apt-cache policy "$1") == *"Candidate: "[0-9]* ]]
}

# Fetches the package lists, once. One unreachable repository need not stop the others from serving.
refresh_package_lists() {
  [[ -n ${lists_are_fresh:-} ]] || apt_get update || true
  lists_are_fresh=yes
}

install_missing_packages() {
  ((${#missing_packages[@]} > 0)) || return 0
  say "installing missing packages: ${missing_packages[*]}"
  refresh_package_lists
  apt_get install -y --no-install-recommends "${missing_packages[@]}" ||
    die "cannot install them here. On Debian or Ubuntu, run this; elsewhere, install their equivalents:
  sudo apt-get install ${missing_packages[*]}"
  missing_packages=()
}
