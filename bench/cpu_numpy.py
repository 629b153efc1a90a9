"""Times NumPy on the one-thread CPU sums in treefold_bench's JSON, and prints the ratios.

Run it on the machine that wrote the file:

    treefold_bench cpu --json cpu.json && python3 bench/cpu_numpy.py cpu.json
"""

import argparse
import json
import math
import timeit
from dataclasses import dataclass
from pathlib import Path

import numpy as np


@dataclass(frozen=True)
class Sum:
    """One of treefold's timings."""

    shape: tuple[int, ...]
    axis: int
    dtype: str
    microseconds: float


def read_sums(path: Path) -> list[Sum]:
    """The one-thread CPU sums whose results were right."""
    return [
        Sum(tuple(row["shape"]), row["axis"], row["dtype"], row["microseconds"]["treefold"])
        for row in json.loads(path.read_text(encoding="utf-8"))["rows"]
        if row["group"].startswith("cpu/")
        and (row["call"], row["op"], row["threads"]) == ("reduce", "sum", 1)
        and row["correct"]
    ]


def numpy_microseconds(work: Sum) -> float:
    """The least time of a call, into an output that exists already, as treefold's does."""
    values = np.random.default_rng(1).random(work.shape, dtype=np.float32).astype(work.dtype, copy=False)
    out = np.array(values.sum(axis=work.axis))
    batch = max(2**20 // math.prod(work.shape), 1)
    timer = timeit.Timer(lambda: np.add.reduce(values, axis=work.axis, out=out))
    return min(timer.repeat(repeat=5 if values.size > 2**20 else 100, number=batch)) / batch * 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("json", type=Path, help="the file that treefold_bench --json wrote")
    path = parser.parse_args().json
    try:
        sums = read_sums(path)
    except OSError as error:
        parser.error(f"cannot read {path}: {error.strerror}")
    except (ValueError, KeyError, TypeError) as error:
        parser.error(f"{path} is not treefold_bench's JSON: {error!r}")
    if not sums:
        parser.error(f"{path} has no one-thread CPU sums; run treefold_bench cpu")

    print(f"{'shape':<20}{'axis':>5}{'treefold us':>14}{'NumPy us':>14}  against NumPy {np.__version__}")
    for work in sums:
        peer = numpy_microseconds(work)
        ours = work.microseconds
        print(f"{work.shape!s:<20}{work.axis:>5}{ours:>14.1f}{peer:>14.1f}  {peer / ours:.2f} x", flush=True)


if __name__ == "__main__":
    main()
