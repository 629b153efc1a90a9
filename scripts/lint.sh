#!/usr/bin/env bash
# scripts/lint.sh BUILD_FOLDER runs every linter on all the code. test.sh installs them and makes the folder.
set -uo pipefail
scripts=$(dirname "$(readlink -f "$0")")
source "$scripts/common.sh"
source "$scripts/test-tools.sh"
build_folder=$(readlink -f "${1:?usage: scripts/lint.sh BUILD_FOLDER}")
cd "$root" || exit

# lint 'PATTERN...' COMMAND...: runs the command on the project's files with those names, committed or not.
lint() {
  local patterns files
  read -ra patterns <<<"$1"
  mapfile -t files < <(project_files "${patterns[@]}")
  echo "${2##*/}: ${#files[@]} files"
  ((${#files[@]} > 0)) && "${@:2}" "${files[@]}" || status=1
}

project_files() {
  local pattern
  for pattern; do
    find . \( -path './build*' -o -path ./.venv -o -path ./.git -o -path ./shared \) -prune -o \
      -type f -path "./$pattern" -printf '%P\n'
  done | sort
}

status=0
lint '*.c *.h *.cpp *.hpp *.cu *.cuh *.cl' "$(llvm_tool clang-format)" --dry-run --Werror
lint '*.sh .ci/run' shellcheck --external-sources --source-path=scripts
lint '*.py' ruff check --quiet
lint '*.py' ruff format --quiet --diff
mypy . || status=1
lint '*.c *.cpp *.cu' scripts/tidy.py --tool "$(llvm_tool clang-tidy)" --build "$build_folder" --jobs "$jobs"
exit $status
