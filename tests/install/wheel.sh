#!/usr/bin/env bash
# tests/install/wheel.sh installs the Python package as a user would: from a wheel built from the sdist, and from a git
# URL. Each goes into a clean environment outside the checkout. TREEFOLD_CUDA=OFF in the environment saves time.
set -euo pipefail
scripts=$(dirname "$(readlink -f "$0")")/../../scripts
source "$scripts/common.sh"
# shellcheck source=tests/install/checker.sh
source "$root/tests/install/checker.sh"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset PYTHONPATH
if has ccache; then
  # The two builds are of the same files in other folders.
  export CMAKE_CXX_COMPILER_LAUNCHER=ccache CMAKE_CUDA_COMPILER_LAUNCHER=ccache CCACHE_BASEDIR=$scratch CCACHE_NOHASHDIR=1
  export TMPDIR=$scratch SKBUILD_BUILD_DIR=build
fi

# The working tree, so that what is not yet committed is tested too.
mkdir source
git -C "$root" ls-files -z --cached --others --exclude-standard | tar -C "$root" --null --ignore-failed-read -T - -c | tar -C source -x
git -C source init --quiet
git -C source add --all
git -C source -c user.name=test -c user.email=test@example.invalid commit --quiet --message "The working tree"

# install_and_use FOLDER REQUIREMENT
install_and_use() {
  quietly python3 -m venv "$1"
  quietly "$1/bin/pip" install "$2"
  [[ $("$1/bin/pip" freeze | grep -cv '^numpy=\|^treefold') == 0 ]] || die "$1: it installed more than NumPy"
  # shellcheck disable=SC2016 # the quotes are Markdown's
  sed -n '/^```python/,/^```/{/^```/!p}' "$root/README.md" >example.py
  [[ -s example.py ]] || die "the README has no Python example"
  "$1/bin/python" example.py
  "$1/bin/python" -c 'import numpy; numpy.save("numbers.npy", numpy.arange(101))'
  [[ $(PATH=$scratch/$1/bin:$PATH && treefold reduce numbers.npy) == 5050 ]] || die "$1: the command is wrong"
  check_the_checker "$scratch/$1/bin/treefold" "$scratch/$1"
  echo "$1: installs, and runs the README's example and the command"
}

quietly python3 -m build --outdir dist source
install_and_use from-wheel dist/*.whl
install_and_use from-git "git+file://$scratch/source"
