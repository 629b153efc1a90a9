"""Scans along an axis, with NumPy's arguments. With no axis, the array is flattened by rows."""

from typing import SupportsIndex

from treefold._arguments import ArrayLike, DTypeLike, Number, Result
from treefold._axes import scan


def cumsum(
    x: ArrayLike,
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
    """The running sum. Each result has the bits of the sum of the elements so far.

    >>> treefold.cumsum([1, 2, 3, 4], exclusive=True)
    array([0, 1, 3, 6])
    >>> treefold.cumsum([1, 2, 3, 4], reverse=True)
    array([10,  9,  7,  4])
    """
    return scan("sum", x, axis, dtype, out, exclusive, reverse, initial, skip_nan, device)


def cumprod(
    x: ArrayLike,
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
    """The running product.

    >>> treefold.cumprod([1, 2, 3], initial=10)
    array([10, 20, 60])
    """
    return scan("prod", x, axis, dtype, out, exclusive, reverse, initial, skip_nan, device)


def cummin(
    x: ArrayLike,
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
    """The least element so far.

    >>> treefold.cummin([3, 4, 1, 2])
    array([3, 3, 1, 1])
    """
    return scan("min", x, axis, dtype, out, exclusive, reverse, initial, skip_nan, device)


def cummax(
    x: ArrayLike,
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
    """The greatest element so far.

    >>> treefold.cummax([[3, 1], [2, 4]], axis=0)
    array([[3, 1],
           [3, 4]])
    """
    return scan("max", x, axis, dtype, out, exclusive, reverse, initial, skip_nan, device)


def logcumsumexp(
    x: ArrayLike,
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
    """log(cumsum(exp(x))), with no overflow.

    >>> treefold.logcumsumexp([-np.inf, 1000.0, 0.0])
    array([ -inf, 1000., 1000.])
    """
    return scan("logsumexp", x, axis, dtype, out, exclusive, reverse, initial, skip_nan, device)
