"""Times treefold from Python beside NumPy, PyTorch, CuPy and JAX, whichever are installed."""

import argparse
import math
import statistics
import time
import timeit
import traceback
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import treefold as tf
from array_libraries import Library, is_installed, library
from store import Group, Row, record, show

LARGE = 2**28
SHAPES = [
    ((LARGE,), 0),
    ((3, 89478485), 1),
    ((89478485, 3), 0),
    ((89478485, 3), 1),
    ((3, 89478485), 0),
    ((261378, 1027), 1),
    ((1027, 261378), 0),
    ((16384, 16384), 1),
    ((16384, 16384), 0),
    ((4194304, 64), 1),
    ((4194304, 64), 0),
    ((2048, 128256), 1),
    ((64, 4096, 1024), 1),
]
# PyTorch takes minutes over this one.
SKIPPED = {("PyTorch", "cumsum", (89478485, 3), 0)}


CALLS = {"sum": "reduce", "cumsum": "scan"}
ON_GPU = [("PyTorch", True), ("CuPy", True), ("JAX", True)]


def microseconds(call: Callable[[], Any], wait: Callable[[Any], object]) -> float:
    """The median of 5 rounds of about 20 ms, each with one wait at its end, or one call that is slower."""

    def round_of(calls: int) -> float:
        start = time.perf_counter()
        for _ in range(calls - 1):
            call()
        wait(call())
        return (time.perf_counter() - start) / calls

    wait(call())
    once = round_of(1)
    return 1e6 * (
        once if once > 0.05 else statistics.median(round_of(math.ceil(0.02 / once)) for _ in range(5))
    )


def time_tiny_calls(label: str, peer: Library) -> Iterator[Row]:
    x = peer.put(np.arange(12, dtype=np.float32).reshape(3, 4))
    for name, call in CALLS.items():
        ours, theirs = (
            microseconds(partial(getattr(module, name), x, 1), peer.wait) for module in (tf, peer.module)
        )
        yield Row(call, {"treefold": ours, "peer": theirs}, shape=(3, 4), axis=1, note=label)


@cache
def large_input() -> Any:
    return np.random.default_rng(1).random(LARGE, np.float32) * 2 - 1


@cache
def totals_on_cpu(shape: tuple[int, ...], axis: int) -> Any:
    return tf.sum(large_input()[: math.prod(shape)].reshape(shape), axis)


def time_shapes(label: str, peer: Library) -> Iterator[Row]:
    pool = peer.put(large_input())
    for shape, axis in SHAPES:
        size = math.prod(shape)
        x = pool[:size].reshape(shape)
        for name, call in CALLS.items():
            result = getattr(tf, name)(x, axis)
            totals = result if name == "sum" else result[(slice(None),) * axis + (-1,)]
            correct = np.array_equal(peer.fetch(totals), totals_on_cpu(shape, axis))
            figures = {"treefold": microseconds(partial(getattr(tf, name), x, axis), peer.wait)}
            if (label, name, shape, axis) not in SKIPPED:
                figures["peer"] = microseconds(partial(getattr(peer.module, name), x, axis), peer.wait)
            moved = 4 * (size + (size // shape[axis] if name == "sum" else size))
            yield Row(call, figures, shape=shape, axis=axis, note=label, bytes=moved, correct=bool(correct))


def time_one_thread(label: str, peer: Library) -> Iterator[Row]:
    tf.set_num_threads(1)
    pool = np.random.default_rng(1).random(2**26, np.float32)
    flat = [((2**bits,), 0) for bits in (12, 16, 20)]
    quartered = [
        (
            tuple(
                extent // 4 if at == shape.index(max(shape)) else extent for at, extent in enumerate(shape)
            ),
            axis,
        )
        for shape, axis in SHAPES
    ]
    for shape, axis in flat + quartered:
        x = pool[: math.prod(shape)].reshape(shape)
        calls = max(2**22 // x.size, 1)
        timers = [timeit.Timer(partial(module.sum, x, axis)) for module in (tf, peer.module)]
        # In turn, so that a busy spell slows both alike.
        rounds = [[timer.timeit(calls) / calls for timer in timers] for _ in range(9)]
        ours, theirs = map(min, zip(*rounds, strict=True))
        yield Row(
            "reduce",
            {"treefold": 1e6 * ours, "peer": 1e6 * theirs},
            shape=shape,
            axis=axis,
            threads=1,
            note=label,
        )


PARTS = {
    "tiny": (time_tiny_calls, [("NumPy", False), ("PyTorch", False), *ON_GPU]),
    "shapes": (time_shapes, ON_GPU),
    "numpy": (time_one_thread, [("NumPy", False)]),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("results", type=Path, help="this machine's stored results, which it adds to")
    options = parser.parse_args()
    timer, peers = PARTS[options.part]
    cpu, gpu = tf.devices()[:2]
    group = Group({} if options.part == "shapes" else {"cpu": cpu.description})
    failed = False
    for name, on_gpu in peers:
        if not is_installed(name) or (on_gpu and not gpu.available):
            continue
        label = "PyTorch on the CPU" if (name, on_gpu) == ("PyTorch", False) else name
        try:
            peer = library(name, on_gpu)
            group.rows.extend([show(row) for row in timer(label, peer)])
        except Exception:  # one library's failure must not cost the others' figures
            traceback.print_exc()
            failed = True
            continue
        group.facts.update({name: peer.version} | ({"gpu": gpu.description} if on_gpu else {}))
        record(options.results, f"python/{options.part}", group)
    raise SystemExit(int(failed or not all(row.correct for row in group.rows)))


if __name__ == "__main__":
    main()
