# shellcheck shell=bash
# Installs what the tests and the linters need. Sourced after packages.sh.

PATH=${root:?}/.venv/bin:$PATH

# The formatter's and the linter's verdicts change between releases, so both are held to this one.
llvm_version=22

# Prints the command for clang-format or clang-tidy: the distribution's, or else PyPI's in .venv.
llvm_tool() {
  command -v "$1-$llvm_version" || command -v "$root/.venv/bin/$1"
}

# install_python_packages [PACKAGE...]: those and the pinned ones, into .venv.
install_python_packages() {
  local stamp=$root/.venv/installed wanted
  wanted="$root $(<"$root/scripts/requirements.txt") $*"
  [[ -f $stamp && $(<"$stamp") == "$wanted" ]] && return
  say "installing scripts/requirements.txt ${*:+and $* }into .venv"
  rm -rf "$root/.venv"
  hash -r
  quietly python3 -m venv "$root/.venv" || die "cannot create .venv"
  quietly "$root/.venv/bin/python" -m pip install -r "$root/scripts/requirements.txt" "$@" || die "pip failed"
  printf '%s\n' "$wanted" >"$stamp"
}

# PyTorch is some 5 GB, so only the full tests install these.
install_frameworks() {
  say "installing scripts/requirements-full.txt into .venv, unless it is there"
  quietly "$root/.venv/bin/python" -m pip install --no-compile -r "$root/scripts/requirements-full.txt" || die "pip failed"
}

# Mesa's is an OpenCL device that has no float64.
install_second_opencl() {
  need mesa-opencl-icd test -e /etc/OpenCL/vendors/rusticl.icd
  install_missing_packages
}

install_test_tools() {
  local tool from_pypi=()
  need_build_packages
  need_mpi_packages
  need libgtest-dev has_header gtest/gtest.h
  need libeigen3-dev has_header eigen3/Eigen/Core
  need libtbb-dev has_header tbb/parallel_reduce.h
  need libboost-dev has_header boost/compute/core.hpp
  need opencl-clhpp-headers has_header CL/opencl.hpp
  need ocl-icd-opencl-dev test -e "$("${CXX:-c++}" -print-file-name=libOpenCL.so)"
  need pocl-opencl-icd test -e /etc/OpenCL/vendors/pocl.icd
  need oclgrind has oclgrind
  need python3-venv python3 -c 'import ensurepip'
  need python3-dev python3 -c 'import os, sysconfig; os.stat(sysconfig.get_path("include") + "/Python.h")'
  need git has git
  need ccache has ccache
  need shellcheck has shellcheck
  for tool in clang-format clang-tidy; do
    has "$tool-$llvm_version" && continue
    apt_offers "$tool-$llvm_version" || has "$root/.venv/bin/$tool" || refresh_package_lists
    if apt_offers "$tool-$llvm_version"; then
      missing_packages+=("$tool-$llvm_version")
    else
      from_pypi+=("$tool==$llvm_version.*")
    fi
  done
  install_missing_packages
  install_python_packages "${from_pypi[@]}"
}
