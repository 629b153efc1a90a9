"""Runs the benchmarks that this machine can, from programs that are built already, and stores the results.

It needs no network and draws nothing. A failure costs only its own group, and makes the exit status 1.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import programs
from store import RESULTS, ROOT

# treefold_bench's groups, in the order in which it runs them.
NATIVE = {
    "cuda": "flat shapes random views mixed types other statistics segments keys features scatter matvec csr "
    "series collectives",
    "opencl": "flat shapes ragged products",
    "cpu": "flat threads shapes threaded-shapes segments matvec csr",
}
SCRIPTS = {
    "promises": ["promises.py"],
    "cuda/scatter-torch": ["cuda_torch.py"],
    "python/shapes": ["frameworks.py", "shapes"],
    "python/tiny": ["frameworks.py", "tiny"],
    "python/numpy": ["frameworks.py", "numpy"],
}
GROUPS = [f"{back_end}/{name}" for back_end, names in NATIVE.items() for name in names.split()]
GROUPS += [*SCRIPTS, "mpi", "command/tables", "command/large-file"]


@dataclass(frozen=True)
class Step:
    name: str
    needs: dict[str, object]  # it is skipped if any is false
    run: Callable[[], bool]


def machine_name() -> str:
    """The first GPU's model, or else the processor's."""
    model = programs.processor()
    if shutil.which("nvidia-smi"):
        query = ["nvidia-smi", "--query-gpu=name", "--format=csv,noheader"]
        answer = subprocess.run(query, capture_output=True, text=True, check=False)
        if answer.returncode == 0 and answer.stdout.strip():
            model = answer.stdout.splitlines()[0]
    model = re.sub(r"NVIDIA|\(\w+\)|\d+GB|HBM\w+|Processor|CPU|@.*", "", model)
    return "-".join(re.findall(r"\w+", model))


def find(built: Path, name: str) -> Path | None:
    """In a build folder, or in one that holds just the programs."""
    return next((path for path in (built / "bench" / name, built / name) if path.is_file()), None)


def run_script(words: list[str], built: Path, results: Path) -> bool:
    # What the caller has put on the path comes first, since the build's package may suit another Python.
    paths = filter(None, [os.environ.get("PYTHONPATH"), str(built / "python")])
    command = [sys.executable, str(programs.HERE / words[0]), *words[1:], str(results)]
    if words[0] == "promises.py" and (module := find(built, "libtreefold_bench_cub.so")):
        command += ["--cub", str(module)]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(paths)}
    return subprocess.run(command, env=environment, check=False).returncode == 0


def steps(wanted: list[str], built: Path, ranks: int, results: Path) -> Iterator[Step]:
    native, mpi, command = (find(built, "treefold" + end) for end in ("_bench", "_bench_mpi", ""))
    for back_end in NATIVE:
        if names := [name for name in wanted if name.startswith(f"{back_end}/") and name not in SCRIPTS]:
            run = partial(programs.run_native, native or built, names, results)
            yield Step(back_end, {"treefold_bench": native}, run)
    others = [Step(name, {}, partial(run_script, words, built, results)) for name, words in SCRIPTS.items()]
    others += [
        Step(
            "mpi",
            {"treefold_bench_mpi": mpi, "mpirun": shutil.which("mpirun")},
            partial(programs.run_mpi, mpi or built, ranks, results),
        ),
        Step(
            "command/tables", {"treefold": command}, partial(programs.run_tables, command or built, results)
        ),
        Step(
            "command/large-file",
            {"treefold": command},
            partial(programs.run_large_file, command or built, results),
        ),
    ]
    yield from (step for step in others if step.name in wanted)


def went_well(step: Step) -> bool:
    if missing := [name for name, found in step.needs.items() if not found]:
        print(f"== {step.name} skipped: there is no {missing[0]}", flush=True)
        return True
    print(f"== {step.name}", flush=True)
    start = time.monotonic()
    try:
        well = step.run()
    except (OSError, ValueError) as error:
        print(error, file=sys.stderr)
        well = False
    print(f"== {step.name} {'ended' if well else 'FAILED'} in {time.monotonic() - start:.0f} s", flush=True)
    return well


def is_under(name: str, prefix: str) -> bool:
    return name == prefix or name.startswith(prefix.rstrip("/") + "/")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="groups: " + " ".join(GROUPS))
    parser.add_argument("groups", nargs="*", help="groups, or families such as cuda (default: all)")
    parser.add_argument("--prebuilt", type=Path, default=ROOT / "build-bench", help="the programs' folder")
    parser.add_argument("--output", type=Path, default=ROOT / RESULTS, help="the results' folder")
    parser.add_argument("--machine", help="names the results' file and columns (default: the GPU or the CPU)")
    parser.add_argument("--ranks", type=int, default=min(len(os.sched_getaffinity(0)), 16), help="for MPI")
    options = parser.parse_intermixed_args()
    for prefix in options.groups:
        if not any(is_under(name, prefix) for name in GROUPS):
            parser.error(f"there is no group {prefix}; choose from {' '.join(GROUPS)}")
    if not options.prebuilt.is_dir():
        parser.error(f"{options.prebuilt} is not a folder; bench/run.sh builds the programs")
    if options.machine and not re.fullmatch(r"[\w-]+", options.machine):
        parser.error("--machine takes letters, digits and hyphens")
    wanted = [name for name in GROUPS if any(is_under(name, prefix) for prefix in options.groups or [name])]
    results = options.output.resolve() / f"{options.machine or machine_name()}.json"
    planned = steps(wanted, options.prebuilt.resolve(), options.ranks, results)
    failed = [step.name for step in planned if not went_well(step)]
    if not results.exists():
        sys.exit("nothing was measured")
    print(f"The results are in {results}")
    if failed:
        sys.exit(f"FAILED: {' '.join(failed)}")


if __name__ == "__main__":
    main()
