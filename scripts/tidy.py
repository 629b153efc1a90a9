#!/usr/bin/env python3
"""Run clang-tidy on C, C++ and CUDA files, several at a time.

clang-tidy cannot read nvcc's command lines, so this passes on only the flags that change what the code means.
"""

import argparse
import json
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

Flags = tuple[str, ...]

ROOT = Path(__file__).resolve().parent.parent
# For files that this build does not compile, such as the project that tests the installed library.
DEFAULT_FLAGS: Flags = tuple(f"-I{ROOT / folder}" for folder in ("include", "src", "cli"))


def meaningful_flags(command: str) -> Flags:
    words = shlex.split(re.sub(r"-isystem[ =]", "-isystem", command))
    return tuple(word for word in words if word.startswith(("-I", "-isystem", "-D", "-m", "-fopenmp")))


def flags_by_file(build: Path) -> dict[Path, set[Flags]]:
    """A file may be compiled in several ways, as for each instruction set."""
    found = defaultdict(set)
    for entry in json.loads((build / "compile_commands.json").read_text()):
        found[Path(entry["file"]).resolve()].add(meaningful_flags(entry["command"]))
    return found


def cuda_flags(build: Path) -> Flags | None:
    """None if the build has no CUDA."""
    cache = (build / "CMakeCache.txt").read_text()
    nvcc = re.search(r"^CMAKE_CUDA_COMPILER:\w+=(.+)$", cache, re.MULTILINE)
    if nvcc is None or re.search(r"^TREEFOLD_CUDA:\w+=ON$", cache, re.MULTILINE) is None:
        return None
    toolkit = Path(nvcc[1]).resolve().parents[1]
    return (
        "-xcuda",
        f"--cuda-path={toolkit}",
        "--cuda-gpu-arch=sm_90",
        "--cuda-host-only",
        f"-isystem{toolkit}/include/cccl",
        "-Wno-unknown-cuda-version",
    )


def openmp_flags() -> Flags:
    """clang comes without omp.h, so it borrows g++'s."""
    return ("-idirafter" + subprocess.check_output(["g++", "-print-file-name=include"], text=True).strip(),)


def plan(files: list[Path], build: Path) -> list[tuple[Path, Flags]]:
    compiled = flags_by_file(build)
    cuda = cuda_flags(build)
    openmp = openmp_flags()
    used = {flag for ways in compiled.values() for flags in ways for flag in flags}
    mpi = tuple(sorted(flag for flag in used if flag.startswith("-isystem") and "mpi" in flag))
    runs = []
    for file in files:
        if file.resolve().is_relative_to(ROOT / "tests/checker/programs"):
            continue  # the checker's inputs, in other people's styles and with deliberate faults
        ways = compiled.get(file.resolve())
        if cuda is None and ways is None:
            print(f"skipping {file}: it may need CUDA, which this build lacks")
            continue
        language = cuda if cuda and file.suffix == ".cu" else ()
        runs += [(file, language + openmp + flags) for flags in sorted(ways or {DEFAULT_FLAGS + mpi})]
    return runs


def is_clean(tool: str, file: Path, flags: Flags) -> bool:
    standard = "-std=c99" if file.suffix == ".c" else "-std=c++20"
    command = [tool, "--quiet", str(file), "--", standard, *flags]
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    if result.returncode != 0:
        print(f"{shlex.join(command)}\n{result.stdout}", flush=True)
    return result.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tool", default="clang-tidy-22")
    parser.add_argument("--build", type=Path, required=True, help="a folder with compile_commands.json")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("files", type=Path, nargs="+")
    options = parser.parse_args()
    with ThreadPoolExecutor(options.jobs) as pool:
        verdicts = list(
            pool.map(lambda run: is_clean(options.tool, *run), plan(options.files, options.build))
        )
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
