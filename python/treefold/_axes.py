"""What every reduction and every scan along axes does."""

import math
from collections.abc import Callable
from typing import SupportsIndex

import numpy as np

from treefold import _core, _shortcut
from treefold._arguments import ArrayLike, Axes, DTypeLike, Number, Result, axis_tuple, number, one_axis
from treefold._places import place_for


def reduce(
    op: str,
    x: ArrayLike,
    axis: Axes,
    dtype: DTypeLike,
    out: ArrayLike,
    keepdims: bool,
    initial: Number | None,
    skip_nan: bool,
    ddof: float,
    device: str | None,
    call: Callable[..., None] = _core.reduce,
) -> Result:
    if (
        type(x) is np.ndarray
        and call is _core.reduce
        and (dtype is None and out is None and initial is None and device is None)
        and not (keepdims or skip_nan)
        and (type(ddof) is int and ddof == 0)
        and (result := _shortcut.reduce(op, x, axis)) is not None
    ):
        return result
    place = place_for(device, x, out)
    values, default = place.operand(x, op)
    axes = axis_tuple(axis)
    # NumPy lets a single number be reduced along its first or last axis.
    if axes in ((0,), (-1,)) and not values.shape:
        axes = None
    start = number("initial", initial)

    def work(executor: _core.Executor, target: _core.Array) -> None:
        call(executor, values, target, op, axes, start, bool(skip_nan), float(ddof))

    shape = _core.reduced_shape(values, axes, bool(keepdims))
    return place.compute(work, out, shape, place.output_dtype(out, dtype, default))


def scan(
    op: str,
    x: ArrayLike,
    axis: SupportsIndex | None,
    dtype: DTypeLike,
    out: ArrayLike,
    exclusive: bool,
    reverse: bool,
    initial: Number | None,
    skip_nan: bool,
    device: str | None,
    call: Callable[..., None] = _core.scan,
) -> Result:
    if (
        type(x) is np.ndarray
        and call is _core.scan
        and (dtype is None and out is None and initial is None and device is None)
        and not (exclusive or reverse or skip_nan)
        and (result := _shortcut.scan(op, x, axis)) is not None
    ):
        return result
    place = place_for(device, x, out)
    values, default = place.operand(x, op)
    shape = values.shape
    along = None if axis is None else one_axis(axis)
    if along in (0, -1) and not shape:
        along = None
    start = number("initial", initial)

    def work(executor: _core.Executor, target: _core.Array) -> None:
        call(executor, values, target, op, along, bool(exclusive), bool(reverse), start, bool(skip_nan))

    shape = (math.prod(shape),) if along is None else shape
    return place.compute(work, out, shape, place.output_dtype(out, dtype, default))
