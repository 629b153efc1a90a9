"""Reductions and scans of an array whose leading axis is split among MPI ranks, in rank order.

The results have the bits of a single call on the whole array. Every rank of the mpi4py communicator must make
the call, each with any kind of array and any number of rows. If they disagree, or one fails, all raise.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, SupportsIndex, TypeVar

import numpy as np
from mpi4py import MPI
from mpi4py.util import pkl5

from treefold import _axes, _core
from treefold._accumulator import Accumulator
from treefold._arguments import ArrayLike, Axes, DTypeLike, Number, Result, axis_tuple
from treefold._places import place_for
from treefold._products import product_dtype

__all__ = ["Merged", "allreduce", "dot", "merge", "scan"]

T = TypeVar("T")

# The first that fits. Any other exception reaches the ranks as a ValueError.
_KINDS = {
    np.exceptions.AxisError: _core.ErrorKind.axis,
    TypeError: _core.ErrorKind.type,
    MemoryError: _core.ErrorKind.memory,
    RuntimeError: _core.ErrorKind.device,
}


class _Link:
    """One call's messages. They use a duplicate of the communicator, which is freed with the original."""

    _key: int | None = None

    def __init__(self, comm: MPI.Intracomm) -> None:
        if not isinstance(comm, MPI.Intracomm) or comm == MPI.COMM_NULL:
            raise TypeError(f"comm is a {type(comm).__name__}, but must be an mpi4py intracommunicator")
        if _Link._key is None:
            _Link._key = MPI.Comm.Create_keyval(delete_fn=lambda _comm, _key, duplicate: duplicate.free())
        if comm.Get_attr(_Link._key) is None:
            comm.Set_attr(_Link._key, pkl5.Intracomm(comm.Dup()))  # that kind takes messages above 2 GiB
        self._duplicate: Any = comm.Get_attr(_Link._key)
        self.rank, self.size = comm.rank, comm.size
        self.used = False

    def exchange(self, message: bytes, to: int, source: int) -> bytes:
        self.used = True
        to, source = (MPI.PROC_NULL if rank < 0 else rank for rank in (to, source))
        return self._duplicate.sendrecv(message, to, source=source) or b""


def _on_all_ranks(comm: MPI.Intracomm, call: Callable[[_Link], T]) -> T:
    """A rank that fails before its first message must still send one, since the others are waiting for it."""
    link = _Link(comm)
    try:
        return call(link)
    except Exception as error:
        if not link.used and link.size > 1:
            kinds = (kind for caught, kind in _KINDS.items() if isinstance(error, caught))
            message = str(error).encode(errors="backslashreplace").decode()
            _core.ranks_fail(link, next(kinds, _core.ErrorKind.bad_value), message)
        raise


def allreduce(
    comm: MPI.Intracomm,
    x: ArrayLike,
    op: str = "sum",
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: ArrayLike = None,
    keepdims: bool = False,
    initial: Number | None = None,
    *,
    skip_nan: bool = False,
    ddof: float = 0,
    device: str | None = None,
) -> Result:
    """The reduction of the whole array, on every rank. The axes must include the leading one.

    >>> treefold.mpi.allreduce(MPI.COMM_SELF, [[1.0, 2.0], [3.0, 6.0]], "mean", axis=0)
    array([2., 4.])
    """

    def call(link: _Link) -> Result:
        on_ranks = partial(_core.ranks_allreduce, link)
        return _axes.reduce(op, x, axis, dtype, out, keepdims, initial, skip_nan, ddof, device, on_ranks)

    return _on_all_ranks(comm, call)


def scan(
    comm: MPI.Intracomm,
    x: ArrayLike,
    op: str = "sum",
    axis: SupportsIndex | None = None,
    dtype: DTypeLike = None,
    out: ArrayLike = None,
    *,
    exclusive: bool = False,
    reverse: bool = False,
    initial: Number | None = None,
    skip_nan: bool = False,
    device: str | None = None,
) -> Result:
    """This rank's part of the whole array's scan, along axis 0, or with none, of the flattened array.

    >>> treefold.mpi.scan(MPI.COMM_SELF, [1, 2, 3], exclusive=True)
    array([0, 1, 3])
    """

    def call(link: _Link) -> Result:
        on_ranks = partial(_core.ranks_scan, link)
        return _axes.scan(op, x, axis, dtype, out, exclusive, reverse, initial, skip_nan, device, on_ranks)

    return _on_all_ranks(comm, call)


def dot(
    comm: MPI.Intracomm,
    x: ArrayLike,
    y: ArrayLike,
    out: ArrayLike = None,
    *,
    axis: Axes = None,
    dtype: DTypeLike = None,
    device: str | None = None,
) -> Result:
    """The sum of x * y, on every rank, for two arrays of one shape that are split alike.

    >>> treefold.mpi.dot(MPI.COMM_SELF, [1.0, 2.0], [3.0, 4.0])
    np.float64(11.0)
    """

    def call(link: _Link) -> Result:
        place = place_for(device, x, y, out)
        first, second, axes = place.take(x), place.take(y), axis_tuple(axis)

        def work(executor: _core.Executor, target: _core.Array) -> None:
            _core.ranks_dot(link, executor, first, second, target, axes)

        name = place.output_dtype(out, dtype, product_dtype(place, first, second))
        return place.compute(work, out, _core.reduced_shape(first, axes, False), name)

    return _on_all_ranks(comm, call)


class Merged(NamedTuple):
    """The rows before this rank's, from which it can scan its own, and all the rows.

    >>> treefold.mpi.merge(MPI.COMM_SELF, treefold.Accumulator().add([1, 2])).before.scan([1, 2])
    array([1, 3])
    """

    before: Accumulator
    whole: Accumulator


def merge(comm: MPI.Intracomm, accumulator: Accumulator) -> Merged:
    """Merges the ranks' accumulators, whose rows must follow each other in rank order or in its reverse.

    >>> treefold.mpi.merge(MPI.COMM_SELF, treefold.Accumulator().add([1, 2])).whole.result()
    np.int64(3)
    """

    def call(link: _Link) -> Merged:
        if not isinstance(accumulator, Accumulator):
            raise TypeError(f"accumulator is a {type(accumulator).__name__}, but must be an Accumulator")
        return Merged(*map(Accumulator._of, _core.ranks_merge(link, accumulator._state)))

    return _on_all_ranks(comm, call)
