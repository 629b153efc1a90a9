"""The custom operators, and the shapes that torch.compile sees of them."""

from collections.abc import Sequence

import torch
from torch import Tensor

import treefold
from treefold._arguments import common_dtype, dtype_name, result_dtype
from treefold._places.torch import CPU


def _result_type(op: str, x: Tensor, dtype: torch.dtype | None) -> torch.dtype:
    name = dtype_name(x.dtype)
    return dtype or getattr(torch, CPU.usual_dtype(result_dtype(op, name), name))


def _product_type(*tensors: Tensor) -> torch.dtype:
    return getattr(torch, common_dtype(*(dtype_name(tensor.dtype) for tensor in tensors)))


@torch.library.custom_op("treefold::reduce", mutates_args=())
def reduce(x: Tensor, op: str, dims: Sequence[int], dtype: torch.dtype | None) -> Tensor:
    """Keeps the reduced axes, which are not negative."""
    return getattr(treefold, op)(x, tuple(dims), dtype, keepdims=True)


@reduce.register_fake
def _(x: Tensor, op: str, dims: Sequence[int], dtype: torch.dtype | None) -> Tensor:
    shape = [1 if dim in dims else extent for dim, extent in enumerate(x.shape)]
    return x.new_empty(shape, dtype=_result_type(op, x, dtype))


@torch.library.custom_op("treefold::cumsum", mutates_args=())
def cumsum(x: Tensor, dim: int, exclusive: bool, reverse: bool, dtype: torch.dtype | None) -> Tensor:
    return treefold.cumsum(x, dim, dtype, exclusive=exclusive, reverse=reverse)


@cumsum.register_fake
def _(x: Tensor, dim: int, exclusive: bool, reverse: bool, dtype: torch.dtype | None) -> Tensor:
    return x.new_empty(x.shape, dtype=_result_type("sum", x, dtype))


@torch.library.custom_op("treefold::segment_sum", mutates_args=())
def segment_sum(values: Tensor, offsets: Tensor) -> Tensor:
    return treefold.segment_reduce(values, offsets)


@segment_sum.register_fake
def _(values: Tensor, offsets: Tensor) -> Tensor:
    return values.new_empty(
        (offsets.shape[0] - 1, *values.shape[1:]), dtype=_result_type("sum", values, None)
    )


@torch.library.custom_op("treefold::scatter_sum", mutates_args=())
def scatter_sum(values: Tensor, keys: Tensor, num_groups: int, drop_out_of_range: bool) -> Tensor:
    return treefold.scatter_reduce(values, keys, num_groups, drop_out_of_range=drop_out_of_range)


@scatter_sum.register_fake
def _(values: Tensor, keys: Tensor, num_groups: int, drop_out_of_range: bool) -> Tensor:
    return values.new_empty((num_groups, *values.shape[1:]), dtype=_result_type("sum", values, None))


@torch.library.custom_op("treefold::take_rows", mutates_args=())
def take_rows(x: Tensor, keys: Tensor, drop_out_of_range: bool) -> Tensor:
    """A dropped key gets zeros."""
    keys = keys.long()
    if not drop_out_of_range:
        return x.index_select(0, keys).contiguous()
    padded = torch.cat([x, x.new_zeros((1, *x.shape[1:]))])
    return padded.index_select(0, keys.where((keys >= 0) & (keys < len(x)), len(x))).contiguous()


@take_rows.register_fake
def _(x: Tensor, keys: Tensor, drop_out_of_range: bool) -> Tensor:
    return x.new_empty((keys.shape[0], *x.shape[1:]))


@torch.library.custom_op("treefold::matvec", mutates_args=())
def matvec(matrix: Tensor, x: Tensor) -> Tensor:
    return treefold.matvec(matrix, x)


@matvec.register_fake
def _(matrix: Tensor, x: Tensor) -> Tensor:
    return x.new_empty(matrix.shape[:1], dtype=_product_type(matrix, x))


@torch.library.custom_op("treefold::csr_matvec", mutates_args=())
def csr_matvec(
    offsets: Tensor, columns: Tensor, values: Tensor, x: Tensor, shape: Sequence[int], transpose: bool
) -> Tensor:
    return treefold.matvec(treefold.CsrMatrix(offsets, columns, values, tuple(shape)), x, transpose=transpose)


@csr_matvec.register_fake
def _(
    offsets: Tensor, columns: Tensor, values: Tensor, x: Tensor, shape: Sequence[int], transpose: bool
) -> Tensor:
    return x.new_empty((shape[transpose],), dtype=_product_type(values, x))


@torch.library.custom_op("treefold::linear_recurrence", mutates_args=())
def linear_recurrence(
    a: Tensor, b: Tensor, initial: Tensor | None, dim: int, reverse: bool, dtype: torch.dtype
) -> Tensor:
    """All three have the same number of axes."""
    return treefold.linear_recurrence(a, b, dim, initial, reverse, dtype=dtype)


@linear_recurrence.register_fake
def _(a: Tensor, b: Tensor, initial: Tensor | None, dim: int, reverse: bool, dtype: torch.dtype) -> Tensor:
    return b.new_empty(torch.broadcast_shapes(a.shape, b.shape), dtype=dtype)
