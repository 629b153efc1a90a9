"""Dot products, matrix-vector products and linear recurrences."""

from typing import Any, NamedTuple, SupportsIndex

import numpy as np

from treefold import _core
from treefold._arguments import (
    ArrayLike,
    DTypeLike,
    Number,
    Result,
    Shape,
    common_dtype,
    is_number,
    number,
    one_axis,
)
from treefold._places import place_for
from treefold._places.base import Place


def product_dtype(place: Place, *arrays: _core.Array) -> str:
    common = common_dtype(*(array.dtype for array in arrays))
    # A framework's narrower habit cannot hold an input that is wide already.
    return common if any(array.dtype == common for array in arrays) else place.usual_dtype(common, common)


def dot(
    x: ArrayLike, y: ArrayLike, out: ArrayLike = None, *, dtype: DTypeLike = None, device: str | None = None
) -> Result:
    """As NumPy's dot, with each product rounded and nothing conjugated. It is no fast matrix product.

    >>> treefold.dot([1.0, 2.0], [3.0, 4.0])
    np.float64(11.0)
    """
    place = place_for(device, x, y, out)
    first, second = place.take(x), place.take(y)
    shape = first.shape + second.shape
    if first.shape and second.shape:
        others = list(second.shape)
        if others.pop(-min(len(others), 2)) != first.shape[-1]:
            raise ValueError(f"dot: shapes {first.shape} and {second.shape} are not aligned")
        shape = (*first.shape[:-1], *others)

    def work(executor: _core.Executor, target: _core.Array) -> None:
        _core.dot(executor, first, second, target)

    return place.compute(
        work, out, shape, place.output_dtype(out, dtype, product_dtype(place, first, second))
    )


class CsrMatrix(NamedTuple):
    """A sparse matrix from three vectors, for frameworks that have no such type of their own.

    Row r has values[offsets[r]:offsets[r + 1]], in those columns.

    >>> treefold.matvec(treefold.CsrMatrix([0, 1, 3], [1, 0, 1], [2.0, 3.0, 4.0], (2, 2)), [1.0, 10.0])
    array([20., 43.])
    """

    offsets: ArrayLike
    columns: ArrayLike
    values: ArrayLike
    shape: Shape


def _as_csr(matrix: Any) -> CsrMatrix | None:
    """None for a dense matrix."""
    if isinstance(matrix, CsrMatrix):
        return matrix
    if hasattr(matrix, "tocsr"):
        if matrix.format != "csr":
            raise TypeError(f"the matrix is in {matrix.format} format; convert it with tocsr()")
        return CsrMatrix(matrix.indptr, matrix.indices, matrix.data, matrix.shape)
    if getattr(matrix, "is_sparse_csr", False) and str(matrix.layout) == "torch.sparse_csr":
        return CsrMatrix(matrix.crow_indices(), matrix.col_indices(), matrix.values(), tuple(matrix.shape))
    return None


def matvec(
    matrix: ArrayLike,
    x: ArrayLike,
    out: ArrayLike = None,
    *,
    transpose: bool = False,
    dtype: DTypeLike = None,
    device: str | None = None,
) -> Result:
    """The product of a vector and a matrix: dense, a CsrMatrix, or a CSR matrix of SciPy, CuPy or PyTorch.

    >>> treefold.matvec([[1, 2], [3, 4]], [1, 10], transpose=True)
    array([31, 42])
    """
    csr = _as_csr(matrix)
    parts = (matrix,) if csr is None else csr[:3]
    place = place_for(device, *parts, x, out)
    indices, entries = [place.take_indices(part) for part in parts[:-1]], place.take(parts[-1])
    vector = place.take(x)
    shape = entries.shape if csr is None else tuple(map(int, csr.shape))
    if len(shape) != 2:
        raise ValueError(f"matvec: the matrix has shape {shape}, but needs two axes")

    def work(executor: _core.Executor, target: _core.Array) -> None:
        if not indices:
            _core.matvec(executor, entries, vector, target, bool(transpose))
            return
        _core.csr_matvec(
            executor, indices[0], indices[1], entries, shape[0], shape[1], vector, target, bool(transpose)
        )
        place.check_indices(executor)

    name = place.output_dtype(out, dtype, product_dtype(place, entries, vector))
    return place.compute(work, out, (shape[bool(transpose)],), name)


def linear_recurrence(
    a: ArrayLike | Number,
    b: ArrayLike,
    axis: SupportsIndex = -1,
    initial: ArrayLike | Number | None = None,
    reverse: bool = False,
    *,
    dtype: DTypeLike = None,
    out: ArrayLike = None,
    device: str | None = None,
) -> Result:
    """h[i] = a[i] * h[i - 1] + b[i], where `a` and `b` broadcast, and `initial` is the h before each line.

    >>> treefold.linear_recurrence(0.5, [0.0, 0.0, 8.0], reverse=True)
    array([2., 4., 8.])
    """
    place = place_for(device, a, b, initial, out)
    terms = place.take(b)
    factors = number("a", a) if is_number(a) else place.take(a)
    assert factors is not None
    arrays = (terms, factors) if isinstance(factors, _core.Array) else (terms,)
    default = product_dtype(place, *arrays)
    if "float" not in default and "complex" not in default:
        default = place.usual_dtype("float64", default)
    if isinstance(factors, complex) or isinstance(initial, (complex, np.complexfloating)):
        default = common_dtype(default, "complex64")
    shape = (
        np.broadcast_shapes(*(array.shape for array in arrays))
        if len(arrays) == 2 and arrays[0].shape != arrays[-1].shape
        else terms.shape
    )
    name = place.output_dtype(out, dtype, default)
    starts = _starts(place, initial, name)

    def work(executor: _core.Executor, target: _core.Array) -> None:
        _core.linear_recurrence(executor, factors, terms, target, one_axis(axis), bool(reverse), starts)

    return place.compute(work, out, shape, name)


def _starts(place: Place, initial: ArrayLike, dtype: str) -> _core.Array | complex | None:
    """The library takes an array of them only in the result's type."""
    if initial is None or is_number(initial):
        return number("initial", initial)
    starts = place.take(initial)
    if starts.dtype == dtype:
        return starts
    if "complex" in starts.dtype and "complex" not in dtype:
        raise TypeError(f"linear_recurrence: initial is {starts.dtype}, which {dtype} cannot hold")
    return place.take(place.converted(initial, dtype))
