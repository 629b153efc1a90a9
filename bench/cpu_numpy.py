"""Times NumPy on the one-thread CPU sums in treefold_bench's JSON, and prints the ratios.

Run it on the machine that wrote the file:

    treefold_bench cpu --json cpu.json && python3 bench/cpu_numpy.py cpu.json
"""

import math
import timeit

import numpy as np
from timings import Row, rows_named_in_arguments


def is_one_thread_sum(row: Row) -> bool:
    return row.group.startswith("cpu/") and (row.call, row.op, row.threads) == ("reduce", "sum", 1)


def numpy_microseconds(work: Row) -> float:
    """The least time of a call, into an output that exists already, as treefold's does."""
    values = np.random.default_rng(1).random(work.shape, dtype=np.float32).astype(work.dtype, copy=False)
    out = np.array(values.sum(axis=work.axis))
    batch = max(2**20 // math.prod(work.shape), 1)
    timer = timeit.Timer(lambda: np.add.reduce(values, axis=work.axis, out=out))
    return min(timer.repeat(repeat=5 if values.size > 2**20 else 100, number=batch)) / batch * 1e6


def main() -> None:
    sums = rows_named_in_arguments(__doc__, "cpu", is_one_thread_sum)
    print(f"{'shape':<20}{'axis':>5}{'treefold us':>14}{'NumPy us':>14}  against NumPy {np.__version__}")
    for work in sums:
        peer = numpy_microseconds(work)
        ours = work.microseconds
        print(f"{work.shape!s:<20}{work.axis:>5}{ours:>14.1f}{peer:>14.1f}  {peer / ours:.2f} x", flush=True)


if __name__ == "__main__":
    main()
