"""treefold's sums as PyTorch operators, with PyTorch's arguments.

Their backward passes are reproducible too, and they work under torch.compile and in CUDA graphs.
"""

import operator
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.autograd import forward_ad

from treefold._products import CsrMatrix
from treefold.torch import _gradients, _operators

__all__ = [
    "cumsum",
    "linear_recurrence",
    "logsumexp",
    "matvec",
    "mean",
    "scatter_sum",
    "segment_sum",
    "sum",
    "take_rows",
]

_gradients.register()

Dims = int | Sequence[int] | None


def _refuse_forward_mode() -> None:
    """A custom operator would drop a tangent without a word, and an outer level's cannot be seen."""
    if forward_ad._current_level >= 0:
        raise NotImplementedError("treefold.torch has no forward-mode derivatives")


def _checked_dim(dim: int, rank: int) -> int:
    dim, rank = operator.index(dim), max(rank, 1)
    if not -rank <= dim < rank:
        raise IndexError(f"dim is {dim}, but must be from {-rank} to {rank - 1}")
    return dim % rank


def _reduce(op: str, x: Tensor, dim: Dims, keepdim: bool, dtype: torch.dtype | None) -> Tensor:
    _refuse_forward_mode()
    listed = (dim or range(x.ndim)) if dim is None or isinstance(dim, Sequence) else [dim]
    dims = [_checked_dim(one, x.ndim) for one in listed][: len(listed) if x.ndim else 0]
    result = _operators.reduce(x, op, dims, dtype)
    return result if keepdim else result.squeeze(dims)


def sum(x: Tensor, dim: Dims = None, keepdim: bool = False, *, dtype: torch.dtype | None = None) -> Tensor:
    """As torch.sum, but `dtype` may only widen.

    >>> treefold.torch.sum(torch.ones(2, 3), 1)
    tensor([3., 3.])
    """
    return _reduce("sum", x, dim, keepdim, dtype)


def mean(x: Tensor, dim: Dims = None, keepdim: bool = False, *, dtype: torch.dtype | None = None) -> Tensor:
    """As torch.mean.

    >>> x = torch.tensor([1.0, 3.0], requires_grad=True)
    >>> torch.autograd.grad(treefold.torch.mean(x), x)
    (tensor([0.5000, 0.5000]),)
    """
    return _reduce("mean", x, dim, keepdim, dtype)


def logsumexp(x: Tensor, dim: Dims = None, keepdim: bool = False) -> Tensor:
    """As torch.logsumexp. The gradient uses PyTorch's exp, whose last bit may differ between devices.

    >>> treefold.torch.logsumexp(torch.tensor([1000.0, -1e10]), 0)
    tensor(1000.)
    """
    return _reduce("logsumexp", x, dim, keepdim, None)


def cumsum(
    x: Tensor, dim: int, *, dtype: torch.dtype | None = None, exclusive: bool = False, reverse: bool = False
) -> Tensor:
    """As torch.cumsum.

    >>> treefold.torch.cumsum(torch.tensor([1.0, 2.0, 3.0]), 0, reverse=True)
    tensor([6., 5., 3.])
    """
    _refuse_forward_mode()
    result = _operators.cumsum(x if x.ndim else x[None], _checked_dim(dim, x.ndim), exclusive, reverse, dtype)
    return result if x.ndim else result[0]


def segment_sum(values: Tensor, offsets: Tensor) -> Tensor:
    """The sum of values[offsets[i]:offsets[i + 1]] for each i.

    >>> treefold.torch.segment_sum(torch.tensor([1.0, 2.0, 4.0]), torch.tensor([0, 2, 2, 3]))
    tensor([3., 0., 4.])
    """
    _refuse_forward_mode()
    return _operators.segment_sum(values, offsets)


def scatter_sum(values: Tensor, keys: Tensor, num_groups: int, *, drop_out_of_range: bool = False) -> Tensor:
    """The sum of values[keys == g] for each g: index_add into zeros, but reproducible.

    >>> treefold.torch.scatter_sum(torch.tensor([1.0, 2.0, 4.0]), torch.tensor([2, 0, 2]), 3)
    tensor([2., 0., 5.])
    """
    _refuse_forward_mode()
    return _operators.scatter_sum(values, keys, num_groups, drop_out_of_range)


def take_rows(x: Tensor, keys: Tensor) -> Tensor:
    """x[keys] for a vector of keys that are not negative.

    Its gradient is a `scatter_sum`, where PyTorch's uses atomics.

    >>> treefold.torch.take_rows(torch.tensor([5.0, 7.0]), torch.tensor([1, 1, 0]))
    tensor([7., 7., 5.])
    """
    _refuse_forward_mode()
    if x.ndim == 0:
        raise IndexError("x has no axis to take rows from")
    if keys.ndim != 1 or keys.is_floating_point() or keys.is_complex() or keys.dtype == torch.bool:
        raise TypeError(
            f"keys is {keys.dtype} of shape {tuple(keys.shape)}, but must be a vector of integers"
        )
    return _operators.take_rows(x, keys, False)


def matvec(matrix: Tensor | CsrMatrix, x: Tensor, *, transpose: bool = False) -> Tensor:
    """As torch.mv, for a dense or CSR matrix.

    torch.compile takes no sparse tensor, but does take a treefold.CsrMatrix.

    >>> treefold.torch.matvec(torch.tensor([[1.0, 2.0], [3.0, 4.0]]), torch.tensor([1.0, 10.0]))
    tensor([21., 43.])
    """
    _refuse_forward_mode()
    if isinstance(matrix, Tensor) and matrix.layout == torch.sparse_csr:
        matrix = CsrMatrix(matrix.crow_indices(), matrix.col_indices(), matrix.values(), tuple(matrix.shape))
    if isinstance(matrix, CsrMatrix):
        return _operators.csr_matvec(
            matrix.offsets, matrix.columns, matrix.values, x, matrix.shape, transpose
        )
    return _operators.matvec(matrix.t() if transpose else matrix, x)


def linear_recurrence(
    a: Tensor | float, b: Tensor, dim: int = -1, initial: Tensor | float | None = None, reverse: bool = False
) -> Tensor:
    """h[i] = a[i] * h[i - 1] + b[i], as treefold.linear_recurrence, for tensors of floats or complex numbers.

    >>> treefold.torch.linear_recurrence(0.5, torch.tensor([0.0, 0.0, 1.0]), initial=8.0)
    tensor([4., 2., 2.])
    """
    _refuse_forward_mode()
    dtype = torch.promote_types(a.dtype, b.dtype) if isinstance(a, Tensor) else b.dtype
    if not (dtype.is_floating_point or dtype.is_complex):
        raise TypeError(f"linear_recurrence takes floats or complex numbers, not {dtype}")
    if (
        isinstance(a, complex)
        or isinstance(initial, complex)
        or (isinstance(initial, Tensor) and initial.is_complex())
    ):
        dtype = torch.promote_types(dtype, torch.complex64)
    # A number must not be rounded to 16 bits, where 0.999 is 1.
    has_number = not isinstance(a, Tensor) or not (initial is None or isinstance(initial, Tensor))
    working = torch.promote_types(dtype, torch.float32) if has_number else dtype

    def tensor_of(given: Tensor | float) -> Tensor:
        return given.to(working) if isinstance(given, Tensor) else b.new_full((), given, dtype=working)

    factors = tensor_of(a)
    rank = max(factors.ndim, b.ndim)
    dim = _checked_dim(dim, rank)
    starts = None if initial is None else tensor_of(initial)
    if starts is not None and starts.ndim < rank:
        starts = _with_rank(starts, rank - 1).unsqueeze(dim)
    return _operators.linear_recurrence(
        _with_rank(factors, rank), _with_rank(b, rank), starts, dim, reverse, working
    ).to(dtype)


def _with_rank(x: Tensor, rank: int) -> Tensor:
    return x.reshape((1,) * (rank - x.ndim) + tuple(x.shape))
