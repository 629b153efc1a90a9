"""Times NumPy on the one-thread sums of cpu/flat and cpu/shapes, which must be stored already."""

import argparse
import math
import timeit
from dataclasses import replace
from pathlib import Path

import numpy as np
from store import Group, Row, load_if_any, record, show


def numpy_microseconds(work: Row) -> float:
    """The least time of a call, into an output that exists already, as treefold's does."""
    values = np.random.default_rng(1).random(work.shape, dtype=np.float32).astype(work.dtype, copy=False)
    out = np.array(values.sum(axis=work.axis))
    batch = max(2**20 // math.prod(work.shape), 1)
    timer = timeit.Timer(lambda: np.add.reduce(values, axis=work.axis, out=out))
    return min(timer.repeat(repeat=5 if values.size > 2**20 else 100, number=batch)) / batch * 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="this machine's stored results")
    path = parser.parse_args().results
    groups = [group for name, group in load_if_any(path).items() if name in ("cpu/flat", "cpu/shapes")]
    if not groups:
        raise SystemExit("there is nothing to compare; measure cpu/flat and cpu/shapes first")
    rows = [
        show(replace(row, figures={"treefold": row.figures["treefold"], "NumPy": numpy_microseconds(row)}))
        for group in groups
        for row in group.rows
        if row.call == "reduce"
    ]
    record(path, "cpu/numpy", Group(groups[0].facts | {"NumPy": np.__version__}, rows))


if __name__ == "__main__":
    main()
