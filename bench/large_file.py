"""Times the command on a large .npy file, beside merely reading or copying it, and gives its peak memory.

Each is timed with the file in the page cache and with it dropped from there. Arguments that this script
does not know, such as --device cuda, go to the command.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

BLOCK = 1 << 20  # elements
READ_SIZES = (128 << 10, 1 << 20, 8 << 20)  # the baseline is the fastest of them

# A child's peak starts at its parent's size, so a small parent comes between.
MEASURE = """import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024)"""


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_bytes: int = 0


def write_input(path: Path, elements: int) -> float:
    """Returns the sum, in float64."""
    generator = np.random.default_rng(1)
    total = 0.0
    with path.open("wb") as file:
        np.lib.format.write_array_header_1_0(
            file, {"descr": "<f4", "fortran_order": False, "shape": (elements,)}
        )
        for start in range(0, elements, BLOCK):
            block = generator.random(min(BLOCK, elements - start), np.float32)
            total += float(block.sum(dtype=np.float64))
            file.write(block.tobytes())
        file.flush()
        os.fsync(file.fileno())
    return total


def read(path: Path, size: int, copy: Path | None = None) -> Run:
    buffer = memoryview(bytearray(size))
    start = time.perf_counter()
    with path.open("rb", buffering=0) as source, open(copy or os.devnull, "wb") as sink:
        while count := source.readinto(buffer):
            if copy:
                sink.write(buffer[:count])
    return Run(time.perf_counter() - start)


def run(words: list[str]) -> Run:
    result = subprocess.run([sys.executable, "-S", "-c", MEASURE, *words], stdout=subprocess.PIPE, check=True)
    seconds, peak = result.stdout.split()
    return Run(float(seconds), int(peak))


def set_cache(path: Path, cached: bool) -> None:
    os.sync()
    if cached:
        read(path, READ_SIZES[1])
        return
    with path.open("rb") as file:
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def measure(folder: Path, binary: Path, elements: int, repeats: int, options: list[str]) -> None:
    path, out = folder / "in.npy", folder / "out.npy"
    total = write_input(path, elements)
    answers = set()

    def command(name: str) -> Run:
        result = run([str(binary), name, str(path), "-o", str(out), *options])
        answers.add(float(np.load(out, mmap_mode="r").reshape(-1)[-1]))
        if len(answers) > 1 or abs(min(answers) - total) > 1e-5 * total:
            sys.exit(f"wrong results: {sorted(answers)}, where the sum is {total}")
        return result

    trials: list[tuple[str, Callable[[], Run]]] = [("read", partial(read, path, size)) for size in READ_SIZES]
    trials += [("reduce", partial(command, "reduce")), ("copy", partial(read, path, READ_SIZES[1], out))]
    trials += [("scan", partial(command, "scan"))]
    print("| File | Work | Seconds | GB/s | Speed against reading | Peak memory |\n|---|---|--:|--:|--:|--:|")
    for cached in (True, False):
        runs: dict[str, list[Run]] = {}
        for name, trial in trials * repeats:
            out.unlink(missing_ok=True)
            set_cache(path, cached)
            runs.setdefault(name, []).append(trial())
        best = {name: min(one.seconds for one in several) for name, several in runs.items()}
        for name, seconds in best.items():
            peak = max(one.peak_bytes for one in runs[name])
            cells = ["cached" if cached else "uncached", name, f"{seconds:.2f}"]
            cells += [f"{path.stat().st_size / seconds / 1e9:.2f}", f"{best['read'] / seconds:.2f}"]
            print("|", " | ".join([*cells, f"{peak / 1e6:.0f} MB" if peak else ""]), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--binary", type=Path, default=Path(__file__).resolve().parents[1] / "build/treefold")
    parser.add_argument("--folder", type=Path, default=Path(), help="on the disk to test (default: here)")
    parser.add_argument("--gigabytes", type=float, default=4)
    parser.add_argument("--repeats", type=int, default=3, help="the best time counts")
    arguments, options = parser.parse_known_args()
    elements = int(arguments.gigabytes * 1e9) // 4
    if elements < 1 or arguments.repeats < 1:
        parser.error("--gigabytes and --repeats must be above 0")
    if not os.access(arguments.binary, os.X_OK):
        parser.error(f"{arguments.binary} is not a program; build it with ./run.sh")
    if not arguments.folder.is_dir() or shutil.disk_usage(arguments.folder).free < 9 * elements:
        parser.error(f"{arguments.folder} must be a folder with room for the file and its scan")
    with tempfile.TemporaryDirectory(prefix="large-file-", dir=arguments.folder) as folder:
        measure(Path(folder), arguments.binary.resolve(), elements, arguments.repeats, options)


if __name__ == "__main__":
    main()
