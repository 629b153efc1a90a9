"""Reductions along axes, with NumPy's arguments. They hide built-in names, so _axes.py does the work."""

from treefold._arguments import ArrayLike, Axes, DTypeLike, Number, Result
from treefold._axes import reduce


def sum(
    x: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: ArrayLike = None,
    keepdims: bool = False,
    initial: Number | None = None,
    *,
    skip_nan: bool = False,
    device: str | None = None,
) -> Result:
    """The sum, whose bits depend on the values in each line alone.

    >>> treefold.sum([[1.0, 2.0], [3.0, 4.0]], axis=0)
    array([4., 6.])
    >>> treefold.sum(np.ones(3000, np.float16))
    np.float16(3e+03)
    """
    return reduce("sum", x, axis, dtype, out, keepdims, initial, skip_nan, 0, device)


def prod(
    x: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: ArrayLike = None,
    keepdims: bool = False,
    initial: Number | None = None,
    *,
    skip_nan: bool = False,
    device: str | None = None,
) -> Result:
    """The product. As in any parallel order, a block's can overflow where a loop's would not.

    >>> treefold.prod([2, 3, 4], initial=10)
    np.int64(240)
    """
    return reduce("prod", x, axis, dtype, out, keepdims, initial, skip_nan, 0, device)


def min(
    x: ArrayLike,
    axis: Axes = None,
    out: ArrayLike = None,
    keepdims: bool = False,
    initial: Number | None = None,
    *,
    skip_nan: bool = False,
    device: str | None = None,
) -> Result:
    """The least element. -0 is below +0.

    >>> treefold.min([3.0, np.nan, 2.0], skip_nan=True)
    np.float64(2.0)
    """
    return reduce("min", x, axis, None, out, keepdims, initial, skip_nan, 0, device)


def max(
    x: ArrayLike,
    axis: Axes = None,
    out: ArrayLike = None,
    keepdims: bool = False,
    initial: Number | None = None,
    *,
    skip_nan: bool = False,
    device: str | None = None,
) -> Result:
    """The greatest element.

    >>> treefold.max([[1, 5], [4, 2]], axis=1, keepdims=True)
    array([[5],
           [4]])
    """
    return reduce("max", x, axis, None, out, keepdims, initial, skip_nan, 0, device)


def any(
    x: ArrayLike,
    axis: Axes = None,
    out: ArrayLike = None,
    keepdims: bool = False,
    *,
    device: str | None = None,
) -> Result:
    """Whether any element is other than zero.

    >>> treefold.any([0.0, np.nan])
    np.True_
    """
    return reduce("any", x, axis, None, out, keepdims, None, False, 0, device)


def all(
    x: ArrayLike,
    axis: Axes = None,
    out: ArrayLike = None,
    keepdims: bool = False,
    *,
    device: str | None = None,
) -> Result:
    """Whether every element is other than zero.

    >>> treefold.all([[1, 0], [1, 1]], axis=1)
    array([False,  True])
    """
    return reduce("all", x, axis, None, out, keepdims, None, False, 0, device)


def argmin(
    x: ArrayLike,
    axis: Axes = None,
    out: ArrayLike = None,
    *,
    keepdims: bool = False,
    skip_nan: bool = False,
    device: str | None = None,
) -> Result:
    """The position of the first NaN, or else of the first least element.

    >>> treefold.argmin([4, 1, 1])
    np.int64(1)
    """
    return reduce("argmin", x, axis, None, out, keepdims, None, skip_nan, 0, device)


def argmax(
    x: ArrayLike,
    axis: Axes = None,
    out: ArrayLike = None,
    *,
    keepdims: bool = False,
    skip_nan: bool = False,
    device: str | None = None,
) -> Result:
    """The position of the first NaN, or else of the first greatest element.

    >>> treefold.argmax([0, np.nan, 5]), treefold.argmax([0, np.nan, 5], skip_nan=True)
    (np.int64(1), np.int64(2))
    """
    return reduce("argmax", x, axis, None, out, keepdims, None, skip_nan, 0, device)


def mean(
    x: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: ArrayLike = None,
    keepdims: bool = False,
    *,
    skip_nan: bool = False,
    device: str | None = None,
) -> Result:
    """The sum, divided by the count in float64.

    >>> treefold.mean([1, 2, 6])
    np.float64(3.0)
    """
    return reduce("mean", x, axis, dtype, out, keepdims, None, skip_nan, 0, device)


def var(
    x: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: ArrayLike = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    skip_nan: bool = False,
    device: str | None = None,
) -> Result:
    """The variance, in two passes.

    >>> treefold.var([1e9 + 1, 1e9 + 2, 1e9 + 3], ddof=1)
    np.float64(1.0)
    """
    return reduce("var", x, axis, dtype, out, keepdims, None, skip_nan, ddof, device)


def std(
    x: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: ArrayLike = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    skip_nan: bool = False,
    device: str | None = None,
) -> Result:
    """The standard deviation.

    >>> treefold.std([1, 5])
    np.float64(2.0)
    """
    return reduce("std", x, axis, dtype, out, keepdims, None, skip_nan, ddof, device)


def norm(
    x: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: ArrayLike = None,
    keepdims: bool = False,
    *,
    skip_nan: bool = False,
    device: str | None = None,
) -> Result:
    """The 2-norm, which overflows only if the result does.

    >>> treefold.norm(np.float32([3, 4]) * 2**100) / 2**100
    np.float32(5.0)
    """
    return reduce("norm", x, axis, dtype, out, keepdims, None, skip_nan, 0, device)


def logsumexp(
    x: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: ArrayLike = None,
    keepdims: bool = False,
    initial: Number | None = None,
    *,
    skip_nan: bool = False,
    device: str | None = None,
) -> Result:
    """log(sum(exp(x))), with no overflow.

    >>> treefold.logsumexp([1000.0, -np.inf])
    np.float64(1000.0)
    """
    return reduce("logsumexp", x, axis, dtype, out, keepdims, initial, skip_nan, 0, device)


def count(
    x: ArrayLike,
    axis: Axes = None,
    out: ArrayLike = None,
    keepdims: bool = False,
    *,
    skip_nan: bool = False,
    device: str | None = None,
) -> Result:
    """The number of elements, or with skip_nan of those that are not NaN.

    >>> treefold.count([1.0, np.nan, 2.0], skip_nan=True)
    np.int64(2)
    """
    return reduce("count", x, axis, None, out, keepdims, None, skip_nan, 0, device)
