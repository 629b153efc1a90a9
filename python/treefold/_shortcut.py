"""The commonest calls, on a NumPy array with no option but the axis, in a third of the general way's time.

Each returns None for an array or an axis that needs more care.
"""

import functools
from typing import Any

import numpy as np

from treefold import _core
from treefold._arguments import Result, dtype_name, numpy_dtype, result_dtype
from treefold._places.base import Cpu


@functools.cache
def _types(op: str, dtype: np.dtype[Any]) -> tuple[str, str, np.dtype[Any]] | None:
    """The input's name, and the result's name and type."""
    if not dtype.isnative or dtype.kind not in "biuf":
        return None
    name = dtype_name(dtype)
    result_name = result_dtype(op, name)
    return name, result_name, numpy_dtype(result_name)


def reduce(op: str, x: np.ndarray[Any, Any], axis: object) -> Result:
    types = _types(op, x.dtype)
    if types is None or not x.flags.aligned:
        return None
    values = _core.Array(x, types[0])
    if axis is None:
        axes = None
        result = np.empty((), types[2])
    elif type(axis) is int and -x.ndim <= axis < x.ndim:
        axes = (axis,)
        result = np.empty(_core.reduced_shape(values, axes, False), types[2])
    else:
        return None
    _core.reduce(Cpu.executor, values, _core.Array(result, types[1]), op, axes, None, False, 0.0)
    return result if result.ndim else result[()]


def scan(op: str, x: np.ndarray[Any, Any], axis: object) -> Result:
    types = _types(op, x.dtype)
    if types is None or not x.flags.aligned:
        return None
    if axis is None:
        result = np.empty(x.size, types[2])
    elif type(axis) is int and -x.ndim <= axis < x.ndim:
        result = np.empty(x.shape, types[2])
    else:
        return None
    values, target = _core.Array(x, types[0]), _core.Array(result, types[1])
    _core.scan(Cpu.executor, values, target, op, axis, False, False, None, False)
    return result
