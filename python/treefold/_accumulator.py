"""Reductions and scans of an array that arrives in chunks."""

import math
import operator
from typing import Self, SupportsIndex

from treefold import _core
from treefold._arguments import (
    ArrayLike,
    Axes,
    DTypeLike,
    Number,
    Result,
    axis_tuple,
    check_op,
    dtype_name,
    number,
)
from treefold._places import place_for


def _row(offset: SupportsIndex) -> int:
    row = operator.index(offset)
    if not 0 <= row < 2**63:
        raise ValueError(f"offset is {row}, but must be from 0 to 2^63 - 1")
    return row


class Accumulator:
    """Takes an array's rows in chunks of any sizes, from any devices, and gives the bits of a single call.

    `axis` must include the leading one, along which the array is cut; None is all. `offset` is the index of
    the first row. Accumulators of adjacent rows merge, and they can be pickled.

    >>> x = np.random.default_rng(1).random((1000, 3), np.float32)
    >>> head = treefold.Accumulator("sum").add(x[:7]).add(x[7:300])
    >>> tail = treefold.Accumulator("sum", offset=300).add(x[300:])
    >>> (head + tail).result() == treefold.sum(x, axis=0)
    array([ True,  True,  True])
    >>> np.array_equal(head.scan(x[300:]), treefold.cumsum(x, axis=0)[300:])
    True
    """

    def __init__(
        self,
        op: str = "sum",
        axis: Axes = 0,
        dtype: DTypeLike = None,
        *,
        offset: SupportsIndex = 0,
        initial: Number | None = None,
        skip_nan: bool = False,
    ) -> None:
        check_op(op)
        name = None if dtype is None else dtype_name(dtype)
        start = number("initial", initial)
        self._state = _core.Accumulator(op, axis_tuple(axis), _row(offset), name, start, bool(skip_nan))

    @classmethod
    def _of(cls, state: _core.Accumulator) -> Self:
        made = cls.__new__(cls)
        made._state = state
        return made

    @property
    def op(self) -> str:
        return self._state.op

    @property
    def offset(self) -> int:
        return self._state.offset

    @property
    def rows(self) -> int:
        return self._state.rows

    def add(self, chunk: ArrayLike, *, device: str | None = None) -> Self:
        """Takes the next rows."""
        place = place_for(device, chunk)
        self._state = self._state.added(place.executor, place.operand(chunk, self.op)[0])
        return self

    def scan(
        self,
        chunk: ArrayLike,
        out: ArrayLike = None,
        *,
        exclusive: bool = False,
        reverse: bool = False,
        device: str | None = None,
    ) -> Result:
        """Takes the next rows, and returns their part of the whole array's scan."""
        if reverse:
            raise ValueError(
                "a reverse scan starts at the end, which a stream has not reached; "
                "scan the chunks from last to first, each flipped"
            )
        place = place_for(device, chunk, out)
        values, default = place.operand(chunk, self.op)
        state = after = self._state

        def work(executor: _core.Executor, target: _core.Array) -> None:
            nonlocal after
            after = state.scanned(executor, values, target, bool(exclusive))

        flattens = state.axes is None or len(state.axes) > 1
        shape = (math.prod(values.shape),) if flattens else values.shape
        results = place.compute(work, out, shape, place.output_dtype(out, None, state.dtype or default))
        self._state = after
        return results

    def merge(self, other: "Accumulator") -> Self:
        """Takes in another's rows, which lie just after these or just before. `a + b` changes neither."""
        if not isinstance(other, Accumulator):
            raise TypeError(f"other is a {type(other).__name__}, but must be an Accumulator")
        self._state = self._state.merged(other._state)
        return self

    def __add__(self, other: "Accumulator") -> Self:
        return self.copy().merge(other) if isinstance(other, Accumulator) else NotImplemented

    def result(self, out: ArrayLike = None) -> Result:
        """The reduction of the rows so far, which must start at row 0: in NumPy, or in `out`."""
        state, place = self._state, place_for(None, out)
        shape = state.result_shape
        return place.compute(state.write_result, out, shape, place.output_dtype(out, None, str(state.dtype)))

    def second_pass(self, op: str = "var", *, offset: SupportsIndex = 0, ddof: float = 0) -> Self:
        """Of a mean that has had the whole array: a new accumulator for var or std, to be given it again."""
        return self._of(self._state.second_pass(op, _row(offset), float(ddof)))

    def copy(self) -> Self:
        return self._of(self._state)

    __copy__ = copy

    def save(self) -> bytes:
        """The state in a form that any machine and any later release can load, from C++ too."""
        return self._state.save()

    @classmethod
    def load(cls, saved: bytes) -> Self:
        return cls._of(_core.Accumulator.load(bytes(memoryview(saved))))

    def __getstate__(self) -> bytes:
        return self.save()

    def __setstate__(self, saved: bytes) -> None:
        self._state = _core.Accumulator.load(saved)

    def __repr__(self) -> str:
        return f"<treefold.Accumulator: {self.op} of rows {self.offset}:{self.offset + self.rows}>"


# Pickles name the class by its public module, so that this file is free to move.
Accumulator.__module__ = "treefold"
