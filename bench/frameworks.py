"""Times treefold from Python beside NumPy, PyTorch, CuPy and JAX, whichever are installed.

Given treefold_bench's JSON from the same machine, it also gives each time over that from C++:

    treefold_bench cuda/shapes --json gpu.json && python3 bench/frameworks.py gpu.json
"""

import argparse
import math
import os
import statistics
import time
import timeit
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import treefold as tf
from timings import read_rows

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


@dataclass(frozen=True)
class Framework:
    name: str
    module: Any
    put: Callable[[Any], Any]
    fetch: Callable[[Any], Any]
    wait: Callable[[Any], object]


def host_frameworks() -> Iterator[Framework]:
    yield Framework("NumPy", np, np.asarray, np.asarray, id)
    with suppress(ImportError):
        import torch

        yield Framework("PyTorch CPU", torch, torch.from_numpy, np.asarray, id)


def gpu_frameworks() -> Iterator[Framework]:
    if not tf.devices()[1].available:
        return
    with suppress(ImportError):
        import torch

        yield Framework(
            "PyTorch",
            torch,
            lambda x: torch.from_numpy(x).cuda(),
            lambda x: x.cpu().numpy(),
            lambda _: torch.cuda.synchronize(),
        )
    with suppress(ImportError):
        import cupy

        yield Framework("CuPy", cupy, cupy.asarray, cupy.asnumpy, lambda _: cupy.cuda.Device().synchronize())
    with suppress(ImportError):
        os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
        import jax

        yield Framework("JAX", jax.numpy, jax.device_put, np.asarray, jax.block_until_ready)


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


def checked(framework: Framework, result: Any, expected: Any) -> None:
    if not np.array_equal(framework.fetch(result), expected):
        raise SystemExit(f"treefold gave a wrong result for {framework.name}")


def time_tiny_calls(framework: Framework) -> None:
    x = framework.put(np.arange(12, dtype=np.float32).reshape(3, 4))
    for name in ("sum", "cumsum"):
        ours, theirs = (
            microseconds(partial(getattr(module, name), x, 1), framework.wait)
            for module in (tf, framework.module)
        )
        print(f"tiny {name} {framework.name}: {ours:.1f} us, {ours / theirs:.2f} x its own time", flush=True)


def time_shapes(frameworks: list[Framework], from_cpp: dict[tuple[str, tuple[int, ...], int], float]) -> None:
    host = np.random.default_rng(1).random(LARGE, np.float32) * 2 - 1
    pools = [framework.put(host) for framework in frameworks]
    for shape, axis in SHAPES:
        size = math.prod(shape)
        totals = tf.sum(host[:size].reshape(shape), axis)
        for name, call in (("sum", "reduce"), ("cumsum", "scan")):
            line = f"{name} {shape} axis {axis}:"
            for framework, pool in zip(frameworks, pools, strict=True):
                x = pool[:size].reshape(shape)
                result = getattr(tf, name)(x, axis)
                checked(framework, result if name == "sum" else result[(slice(None),) * axis + (-1,)], totals)
                ours = microseconds(partial(getattr(tf, name), x, axis), framework.wait)
                line += f" | {framework.name} {ours:.0f} us"
                if (call, shape, axis) in from_cpp:
                    line += f", {ours / from_cpp[call, shape, axis]:.2f} x C++"
                if (framework.name, name, shape, axis) not in SKIPPED:
                    theirs = microseconds(partial(getattr(framework.module, name), x, axis), framework.wait)
                    line += f", {theirs / ours:.2f} x its speed"
            print(line, flush=True)


def time_one_thread_against_numpy() -> None:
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
        ours, theirs = (
            min(timeit.repeat(partial(module.sum, x, axis), number=calls, repeat=3)) / calls
            for module in (tf, np)
        )
        print(
            f"sum {shape} axis {axis}, one thread: {ours * 1e6:.1f} us, {theirs / ours:.2f} x NumPy's speed",
            flush=True,
        )
    tf.set_num_threads(0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("json", type=Path, nargs="?", help="a file that treefold_bench --json wrote")
    parser.add_argument(
        "--only", choices=["tiny", "gpu", "cpu"], action="append", help="by default all three"
    )
    options = parser.parse_args()
    parts = options.only or ["tiny", "gpu", "cpu"]
    rows = read_rows(options.json) if options.json else []
    on_gpu = list(gpu_frameworks())
    if "tiny" in parts:
        for framework in [*host_frameworks(), *on_gpu]:
            time_tiny_calls(framework)
    if "gpu" in parts and on_gpu:
        time_shapes(
            on_gpu,
            {(row.call, row.shape, row.axis): row.microseconds for row in rows if row.group == "cuda/shapes"},
        )
    if "cpu" in parts:
        time_one_thread_against_numpy()


if __name__ == "__main__":
    main()
