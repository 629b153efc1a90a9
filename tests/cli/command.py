"""Runs the binary that TREEFOLD_BINARY names, or else build/treefold."""

import io
import os
import subprocess
from functools import cache
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("TREEFOLD_BINARY", ROOT / "build/treefold")).resolve()
DATA = Path(os.environ.get("TREEFOLD_DATA", ROOT.parent / "shared/data"))

DTYPES = ["bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"]
DTYPES += ["float16", "float32", "float64", "complex64", "complex128"]


def command_line(*arguments, device="cpu"):
    """Starting CUDA takes a second, so a test gets the CPU unless it asks."""
    words = [str(BINARY), *map(str, arguments)]
    if device and arguments and arguments[0] in ("reduce", "scan", "matvec") and "--device" not in words:
        words += ["--device", device]
    return words


def run(*arguments, device="cpu", **options):
    options = {"stdout": subprocess.PIPE, "input": None if "stdin" in options else b"", **options}
    words = command_line(*arguments, device=device)
    return subprocess.run(words, stderr=subprocess.PIPE, timeout=120, check=False, **options)


def output(*arguments, **options):
    result = run(*arguments, **options)
    assert result.returncode == 0, result.stderr.decode()
    return result.stdout


def refusal(*arguments, **options):
    """The message of a run that must fail with status 2, one line of explanation and no result."""
    result = run(*arguments, **options)
    message = result.stderr.decode()
    assert result.returncode == 2, message
    assert not result.stdout
    assert message.startswith("treefold: ")
    assert message.count("\n") == 1
    return message


def npy(array, version=None):
    file = io.BytesIO()
    np.lib.format.write_array(file, np.asanyarray(array), version)
    return file.getvalue()


def text(command, array, *arguments):
    return output(command, "-", *arguments, input=npy(array)).decode()


def compute(command, array, *arguments, device="cpu"):
    """`array` may also be the bytes of a file."""
    data = array if isinstance(array, bytes) else npy(array)
    return np.load(io.BytesIO(output(command, "-", *arguments, "-o", "-", input=data, device=device)))


@cache
def device_table():
    """For each device, whether it is available, and its description."""
    rows = (line.split(maxsplit=2) for line in output("devices").decode().splitlines())
    return {name: (state == "available", description) for name, state, description in rows}


def available_devices():
    return [name for name, (available, _) in device_table().items() if available]


def random_array(shape, dtype):
    """Floats are of mixed magnitude: ones and small integers would hide a wrong order."""
    generator, dtype = np.random.default_rng(1), np.dtype(dtype)
    if dtype.kind == "b":
        return generator.random(shape) < 0.5
    if dtype.kind in "iu":
        return generator.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype, endpoint=True)
    real, imaginary = generator.normal(size=(2, *shape)) * 2.0 ** generator.integers(-6, 6, (2, *shape))
    return np.asarray(real + 1j * imaginary if dtype.kind == "c" else real).astype(dtype)


def assert_same_bits(found, expected):
    expected = np.asarray(expected)
    np.testing.assert_array_equal(found, expected, strict=True)
    assert found.tobytes() == expected.tobytes()
