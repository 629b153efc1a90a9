"""Reductions and scans of segments, and of groups of scattered keys.

They divide the first axis of the values. Any further axes are features.
"""

import operator
from typing import SupportsIndex

from treefold import _core
from treefold._arguments import ArrayLike, DTypeLike, Number, Result, number
from treefold._places import place_for


def _group_count(num_groups: SupportsIndex) -> int:
    if isinstance(num_groups, str):
        raise TypeError(f"num_groups is {num_groups!r}; pass the operator by name, as op={num_groups!r}")
    groups = operator.index(num_groups)
    if not 0 <= groups <= 2**55:
        raise ValueError(f"num_groups is {groups}, but must be from 0 to 2^55")
    return groups


def segment_reduce(
    values: ArrayLike,
    offsets: ArrayLike,
    op: str = "sum",
    *,
    dtype: DTypeLike = None,
    out: ArrayLike = None,
    initial: Number | None = None,
    fill: Number | None = None,
    skip_nan: bool = False,
    ddof: float = 0,
    device: str | None = None,
) -> Result:
    """Reduces values[offsets[i]:offsets[i + 1]] for each i.

    `op` is the name of any reduction. An empty segment gets `fill`, or else the identity.

    >>> treefold.segment_reduce([1.0, 2.0, 3.0, 7.0], [0, 3, 3, 4], "mean", fill=0)
    array([2., 0., 7.])
    """
    place = place_for(device, values, offsets, out)
    array, default = place.operand(values, op)
    bounds = place.take_indices(offsets)
    if len(bounds.shape) != 1 or bounds.shape[0] == 0:
        raise ValueError(
            f"offsets has shape {bounds.shape}, but needs one axis, with one more than there are segments"
        )
    start, empty = number("initial", initial), number("fill", fill)

    def work(executor: _core.Executor, target: _core.Array) -> None:
        _core.segment_reduce(executor, array, bounds, target, op, start, empty, bool(skip_nan), float(ddof))
        place.check_indices(executor)

    shape = (bounds.shape[0] - 1, *array.shape[1:])
    return place.compute(work, out, shape, place.output_dtype(out, dtype, default))


def segment_scan(
    values: ArrayLike,
    offsets: ArrayLike,
    op: str = "sum",
    *,
    dtype: DTypeLike = None,
    out: ArrayLike = None,
    exclusive: bool = False,
    reverse: bool = False,
    initial: Number | None = None,
    skip_nan: bool = False,
    device: str | None = None,
) -> Result:
    """Scans each segment by itself. Where no segment lies, a new result is zero and `out` stays as it was.

    `op` is sum, prod, min, max, any, all or logsumexp.

    >>> treefold.segment_scan([1, 2, 3, 4, 5], [0, 2, 5])
    array([ 1,  3,  3,  7, 12])
    """
    place = place_for(device, values, offsets, out)
    array, default = place.operand(values, op)
    bounds = place.take_indices(offsets)
    start = number("initial", initial)

    def work(executor: _core.Executor, target: _core.Array) -> None:
        # The scan may not write everything.
        if out is None:
            _core.clear(executor, target)
        _core.segment_scan(
            executor, array, bounds, target, op, bool(exclusive), bool(reverse), start, bool(skip_nan)
        )
        place.check_indices(executor)

    name = place.output_dtype(out, dtype, default)
    return place.compute(work, out, array.shape, name, updates=out is not None)


class Grouping:
    """Keys that are sorted once, for any number of calls to `scatter_reduce` on their device.

    >>> targets = treefold.Grouping([1, 0, 1], 2)
    >>> treefold.scatter_reduce([[1, 2], [3, 4], [5, 6]], targets)
    array([[3, 4],
           [6, 8]])
    """

    def __init__(
        self,
        keys: ArrayLike,
        num_groups: SupportsIndex,
        *,
        drop_out_of_range: bool = False,
        device: str | None = None,
    ) -> None:
        place = place_for(device, keys)
        self._num_groups = _group_count(num_groups)
        self._device = place.executor.name
        self._sorted = _core.Grouping(
            place.executor, place.take_indices(keys), self._num_groups, bool(drop_out_of_range)
        )

    def __deepcopy__(self, memo: object) -> "Grouping":
        """It never changes, so the copy of a model can share it."""
        return self

    @property
    def num_groups(self) -> int:
        return self._num_groups


def scatter_reduce(
    values: ArrayLike,
    keys: ArrayLike | Grouping,
    num_groups: SupportsIndex | None = None,
    op: str = "sum",
    *,
    dtype: DTypeLike = None,
    out: ArrayLike = None,
    initial: Number | None = None,
    fill: Number | None = None,
    skip_nan: bool = False,
    ddof: float = 0,
    drop_out_of_range: bool = False,
    device: str | None = None,
) -> Result:
    """Reduces values[keys == g], in their order, for each g below `num_groups`. A Grouping knows that number.

    >>> treefold.scatter_reduce([1.0, 2.0, 4.0], [2, 0, 2], 3)
    array([2., 0., 5.])
    >>> treefold.scatter_reduce([1, 2, 3], [0, 2, -1], 2, drop_out_of_range=True)
    array([1, 0])
    """
    place = place_for(device, values, keys, out)
    array, default = place.operand(values, op)
    by: _core.Array | _core.Grouping
    if isinstance(keys, Grouping):
        if keys._device != place.executor.name:
            raise ValueError(f"the grouping is on {keys._device}, but the values are {place}")
        by = keys._sorted
        num_groups = keys.num_groups if num_groups is None else num_groups
    elif num_groups is None:
        raise TypeError("scatter_reduce needs num_groups, unless the keys are a Grouping")
    else:
        by = place.take_indices(keys)
    start, empty = number("initial", initial), number("fill", fill)

    def work(executor: _core.Executor, target: _core.Array) -> None:
        _core.scatter_reduce(
            executor,
            array,
            by,
            target,
            op,
            start,
            empty,
            bool(skip_nan),
            float(ddof),
            bool(drop_out_of_range),
        )
        place.check_indices(executor)

    shape = (_group_count(num_groups), *array.shape[1:])
    return place.compute(work, out, shape, place.output_dtype(out, dtype, default))
