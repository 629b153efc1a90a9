"""What every reduction and every scan along axes does."""

import math
from typing import SupportsIndex

from treefold import _core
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
) -> Result:
    place = place_for(device, x, out)
    values, default = place.operand(x, op)
    axes = axis_tuple(axis)
    # NumPy lets a single number be reduced along its first or last axis.
    if axes in ((0,), (-1,)) and not values.shape:
        axes = None
    result, target = place.output(out, _core.reduced_shape(values, axes, bool(keepdims)), dtype, default)
    _core.reduce(
        place.executor, values, target, op, axes, number("initial", initial), bool(skip_nan), float(ddof)
    )
    return place.finish(result, target, out)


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
) -> Result:
    place = place_for(device, x, out)
    values, default = place.operand(x, op)
    shape = values.shape
    along = None if axis is None else one_axis(axis)
    if along in (0, -1) and not shape:
        along = None
    result, target = place.output(out, (math.prod(shape),) if along is None else shape, dtype, default)
    _core.scan(
        place.executor,
        values,
        target,
        op,
        along,
        bool(exclusive),
        bool(reverse),
        number("initial", initial),
        bool(skip_nan),
    )
    return place.finish(result, target, out)
