"""Types, axes and numbers as callers give them, turned into what the library takes.

Inside the package a type is its NumPy name, or "bfloat16".
"""

import functools
import operator
from collections.abc import Sequence
from typing import Any, SupportsIndex, TypeAlias

import numpy as np

from treefold import _core

# A NumPy, PyTorch, CuPy or JAX array, or anything that NumPy can make an array of.
ArrayLike: TypeAlias = Any
# A result, of the same kind as the arguments.
Result: TypeAlias = Any
# A NumPy or PyTorch type, or anything that names one.
DTypeLike: TypeAlias = Any
Axes: TypeAlias = SupportsIndex | Sequence[SupportsIndex] | None
Number: TypeAlias = complex | np.number[Any] | np.bool
Shape: TypeAlias = tuple[int, ...]


@functools.cache
def dtype_name(dtype: DTypeLike) -> str:
    if type(dtype).__module__ == "torch":
        return str(dtype).removeprefix("torch.")
    return dtype if isinstance(dtype, str) and dtype == "bfloat16" else str(np.dtype(dtype).name)


@functools.cache
def numpy_dtype(name: str) -> np.dtype[Any]:
    if name != "bfloat16":
        return np.dtype(name)
    try:
        import ml_dtypes
    except ImportError:
        raise TypeError("NumPy has no bfloat16 without the package ml_dtypes") from None
    bfloat16: np.dtype[Any] = np.dtype(ml_dtypes.bfloat16)
    return bfloat16


def check_op(op: object) -> None:
    if not isinstance(op, str):
        raise TypeError(f"op is {op!r}, but must be a name such as 'sum'")


@functools.cache
def result_dtype(op: str, dtype: str) -> str:
    return _core.result_dtype(op, dtype)


@functools.cache
def common_dtype(*names: str) -> str:
    """NumPy's type for a product of these, but never bool. bfloat16 counts as float16, unless they meet."""
    halves = {"bfloat16", "float16"} & set(names)
    common = np.result_type(*("float16" if name in halves else name for name in names))
    if common == np.bool:
        return "int64"
    if common == np.float16:
        return halves.pop() if len(halves) == 1 else "float32"
    return str(common.name)


def axis_tuple(axis: Axes) -> Shape | None:
    if axis is None:
        return None
    if type(axis) is int and abs(axis) < 64:
        return (axis,)
    return tuple(map(one_axis, axis)) if isinstance(axis, (tuple, list)) else (one_axis(axis),)


def one_axis(axis: Any) -> int:
    if isinstance(axis, bool):
        raise TypeError(f"axis is {axis}, but must be an integer")
    number = operator.index(axis)
    if abs(number) >= 2**63:
        raise np.exceptions.AxisError(f"axis {number} is out of range")
    return number


def is_number(value: object) -> bool:
    return isinstance(value, (int, float, complex, np.generic))


def number(name: str, value: Any) -> complex | None:
    """A Python number with the same value."""
    if value is None:
        return None
    is_numpys = isinstance(value, np.generic) or (type(value) is np.ndarray and value.ndim == 0)
    plain = value.item() if is_numpys else value
    if not isinstance(plain, (int, float, complex)):
        raise TypeError(f"{name} is a {type(value).__name__}, but must be one number on the host")
    return plain
