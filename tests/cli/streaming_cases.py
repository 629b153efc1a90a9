"""Random computations on random files, and what else the tests of streaming and of --mpi share."""

import math
import os
import random
import sys
import time
from dataclasses import dataclass

import numpy as np
import pytest
from command import DTYPES, npy, output, random_array

FULL = bool(os.environ.get("TREEFOLD_FULL"))

SCANS = ["sum", "prod", "min", "max", "any", "all", "logsumexp"]
REDUCTIONS = [*SCANS, "argmin", "argmax", "mean", "var", "std", "norm", "count"]
NEED_ORDER = {"min", "max", "argmin", "argmax", "logsumexp"}
ONE_RESULT_TYPE = {"any", "all", "argmin", "argmax", "count"}


@dataclass
class Case:
    command: str
    array: np.ndarray
    options: list
    memory: int

    def __str__(self):
        order = "F" if np.isfortran(self.array) else "C"
        return (
            f"{self.command} {self.array.dtype.str} {self.array.shape} {order} {self.options} {self.memory}"
        )

    def may_go_out_of_order(self):
        """Down the columns, it does if the running totals of a whole row exceed the memory."""
        axes = [word.removeprefix("--axis=") for word in self.options if word.startswith("--axis=")]
        down_columns = self.command == "scan" and axes not in ([], ["-1"], [str(self.array.ndim - 1)])
        return down_columns or "--reverse" in self.options or np.isfortran(self.array)

    def save(self, folder):
        path = folder / "in.npy"
        path.write_bytes(npy(self.array))
        return path

    def in_one_call(self, path, *target):
        return output(self.command, path, *self.options, "--memory", "1G", *target)


def random_shape(chance, elements):
    weights = [chance.choice([0, 0.2, 1, 1, 3]) for _ in range(chance.randint(1, 4))]
    scale = math.log(elements) / max(sum(weights), 1)
    return tuple(round(math.exp(weight * scale) * chance.uniform(0.8, 1.3)) for weight in weights)


def random_elements(chance, shape, op):
    # Only floats show a wrong order, so they come up most.
    dtypes = [name for name in DTYPES + 6 * ["float32"] if op not in NEED_ORDER or "complex" not in name]
    array = random_array(shape, chance.choice(dtypes))
    if array.dtype.kind in "fc":
        if op == "prod":  # kept from overflowing
            array = (1 + array / 512).astype(array.dtype)
        if chance.random() < 0.3:
            array.flat[[chance.randrange(array.size) for _ in range(3)]] = np.nan
    if op in ("any", "all"):  # so that the answer turns on a few elements
        array = (np.random.default_rng(2).random(shape) < 3 / array.size) == (op == "any")
    return array


def random_case(seed, elements=20_000, wide_fortran=False):
    """`wide_fortran` makes lines that jump about in the file, and allows the memory to follow them."""
    chance = random.Random(seed)
    command = chance.choice(["reduce", "scan"])
    op = chance.choice((SCANS if command == "scan" else [*REDUCTIONS, "var"]) + 3 * ["sum"])
    shape = random_shape(chance, elements)
    if wide_fortran:
        leading = [chance.randint(2, 9) for _ in range(chance.randint(1, 2))]
        shape = (*leading, chance.randint(9000, 20_000), *chance.choice([(), (2,), (3,)]))
    array = random_elements(chance, shape, op)
    options = ["--op", op]

    def maybe(*words, probability=0.3):
        if chance.random() < probability:
            options.extend(words)

    axes = chance.sample(range(array.ndim), 1 if command == "scan" else chance.randint(1, array.ndim))
    if wide_fortran:
        axes = [axis for axis in range(array.ndim) if axis in (0, len(leading)) or axis in axes]
    if command == "reduce" or not wide_fortran:
        maybe(
            "--axis=" + ",".join(str(axis - chance.choice([0, array.ndim])) for axis in axes), probability=0.6
        )
    maybe("--skip-nan", probability=0.5)
    for flag in ["--exclusive", "--reverse"] if command == "scan" else ["--keepdims"]:
        maybe(flag, probability=0.4)
    if op in ("var", "std"):
        maybe("--ddof", "1")
    if op in SCANS or op.startswith("arg"):
        maybe("--initial", "1", probability=1 if "--exclusive" in options and op in ("min", "max") else 0.3)
    if op not in ONE_RESULT_TYPE and array.dtype.kind == "f":
        maybe("--dtype", "float64")
    if array.dtype == np.float16 and chance.random() < 0.5:
        array = (array.astype(np.float32).view(np.uint32) >> 16).astype(np.uint16)
        options.append("--bf16")
    if chance.random() < 0.25:
        array = array.astype(array.dtype.newbyteorder())
    array = np.asarray(array, order="F" if wide_fortran else chance.choice("CF"))
    return Case(
        command,
        array,
        options,
        max(1024, int(array.nbytes * 2 ** chance.uniform(-2 if wide_fortran else -4, 0))),
    )


def sparse_file(path, shape, dtype="float32", order="C"):
    """Zeros that take no room on the disk."""
    header = {"descr": np.dtype(dtype).str, "fortran_order": order == "F", "shape": shape}
    with open(path, "wb") as file:
        np.lib.format.write_array_header_1_0(file, header)
        file.truncate(file.tell() + math.prod(shape) * np.dtype(dtype).itemsize)
    return path


# A child's peak memory starts at its parent's size, so a small parent comes between.
# The address sanitizer's quarantine keeps freed blocks, which would count as the command's own.
MEASURE = """import os, resource, subprocess, sys
os.environ["ASAN_OPTIONS"] = os.environ.get("ASAN_OPTIONS", "") + ":quarantine_size_mb=0"
def counts():
    fields = dict(line.split(": ") for line in open("/proc/self/io"))
    return int(fields["rchar"]), int(fields["syscr"])
before = counts()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024
os.write(1, b"%d %d %d\\n" % (peak, *(new - old for new, old in zip(counts(), before))))"""


def measured(words):
    """The command, made to print its Usage in place of its output."""
    if not os.path.exists("/proc/self/io"):
        pytest.skip("this system does not count a process's reads")
    return [sys.executable, "-S", "-c", MEASURE, *words]


@dataclass
class Usage:
    peak_memory: int
    bytes_read: int
    reads: int

    @classmethod
    def parse(cls, line):
        return cls(*map(int, line.split()))


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def temporary_files(folder):
    return list(folder.glob(".treefold-*"))
