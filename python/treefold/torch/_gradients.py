"""The operators' backward passes. Each of their sums is again one of the operators, and so reproducible."""

import math
from typing import Any

import torch
from torch import Tensor

from treefold.torch import _operators as operators

Gradients = tuple[Tensor | None, ...]


def _keep_arguments(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
    ctx.save_for_backward(*(item for item in inputs if isinstance(item, Tensor)))
    ctx.settings = [item for item in inputs if not isinstance(item, Tensor)]


def _keep_all_but_the_values(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
    """A sum's gradient needs only the shape of its values, which can then be freed or overwritten."""
    _keep_arguments(ctx, inputs[1:], output)
    ctx.shape, ctx.dtype = inputs[0].shape, inputs[0].dtype


def _as_type(gradient: Tensor, dtype: torch.dtype) -> Tensor:
    return (gradient.real if gradient.is_complex() and not dtype.is_complex else gradient).to(dtype)


def _like(gradient: Tensor, shape: torch.Size, dtype: torch.dtype) -> Tensor:
    """The gradient of an input that was broadcast and widened."""
    dims = [dim for dim in range(len(shape)) if shape[dim] == 1 and gradient.shape[dim] != 1]
    return _as_type(operators.reduce(gradient, "sum", dims, None) if dims else gradient, dtype)


def _keep_for_reduce(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
    _keep_all_but_the_values(ctx, inputs, output)
    if inputs[1] == "logsumexp":
        ctx.save_for_backward(inputs[0], output)


def _reduce(ctx: Any, gradient: Tensor) -> Gradients:
    op, dims, _ = ctx.settings
    if op == "mean":
        # PyTorch divides by a number on the CPU, but multiplies by its reciprocal on a GPU.
        gradient = gradient * (1 / max(math.prod([ctx.shape[dim] for dim in dims]), 1))
    elif op == "logsumexp":
        x, total = ctx.saved_tensors
        gradient = gradient * (x - total).exp()
    return _as_type(gradient, ctx.dtype).expand(ctx.shape), None, None, None


def _cumsum(ctx: Any, gradient: Tensor) -> Gradients:
    dim, exclusive, reverse, _ = ctx.settings
    return (
        _as_type(operators.cumsum(gradient, dim, exclusive, not reverse, None), ctx.dtype),
        None,
        None,
        None,
        None,
    )


def _owners(offsets: Tensor, count: int) -> Tensor:
    """The segment of each element, or a number that is out of range if it has none."""
    offsets = offsets.long().contiguous()
    return torch.searchsorted(offsets, torch.arange(count, device=offsets.device), right=True) - 1


def _segment_sum(ctx: Any, gradient: Tensor) -> Gradients:
    (offsets,) = ctx.saved_tensors
    return operators.take_rows(gradient, _owners(offsets, ctx.shape[0]), True), None


def _scatter_sum(ctx: Any, gradient: Tensor) -> Gradients:
    (keys,) = ctx.saved_tensors
    return operators.take_rows(gradient, keys, ctx.settings[1]), None, None, None


def _take_rows(ctx: Any, gradient: Tensor) -> Gradients:
    (keys,) = ctx.saved_tensors
    return operators.scatter_sum(gradient, keys, ctx.shape[0], ctx.settings[0]), None, None


def _matvec(ctx: Any, gradient: Tensor) -> Gradients:
    matrix, x = ctx.saved_tensors
    of_matrix = of_x = None
    if ctx.needs_input_grad[0]:
        of_matrix = _as_type(gradient[:, None] * x.conj(), matrix.dtype)
    if ctx.needs_input_grad[1]:
        of_x = _as_type(operators.matvec(matrix.T.conj(), gradient), x.dtype)
    return of_matrix, of_x


def _csr_matvec(ctx: Any, gradient: Tensor) -> Gradients:
    offsets, columns, values, x = ctx.saved_tensors
    shape, transpose = ctx.settings
    of_values = of_x = None
    if ctx.needs_input_grad[2]:
        rows = _owners(offsets, values.shape[0])
        results, inputs = (columns, rows) if transpose else (rows, columns)
        terms = operators.take_rows(gradient, results, True) * operators.take_rows(x.conj(), inputs, True)
        of_values = _as_type(terms, values.dtype)
    if ctx.needs_input_grad[3]:
        of_x = _as_type(
            operators.csr_matvec(offsets, columns, values.conj(), gradient, shape, not transpose), x.dtype
        )
    return None, None, of_values, of_x, None, None


def _keep_for_recurrence(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
    a, b, initial, ctx.dim, ctx.reverse, _ = inputs
    ctx.shape, ctx.dtype = b.shape, b.dtype
    ctx.save_for_backward(a, initial, output)


def _linear_recurrence(ctx: Any, gradient: Tensor) -> Gradients:
    a, initial, h = ctx.saved_tensors
    dim, length = ctx.dim, h.shape[ctx.dim]
    # The gradient obeys the same recurrence from the other end, each step with the next one's factor.
    factors = a.conj().roll(1 if ctx.reverse else -1, dim)
    of_terms = operators.linear_recurrence(factors, gradient, None, dim, not ctx.reverse, gradient.dtype)
    first = length - 1 if ctx.reverse and length > 0 else 0
    of_a = of_initial = None
    if ctx.needs_input_grad[0]:
        starts = torch.zeros_like(h.narrow(dim, first, min(length, 1)))
        starts = starts if initial is None else starts + initial
        others = h.narrow(dim, min(int(ctx.reverse), length), max(length - 1, 0))
        before = torch.cat([others, starts] if ctx.reverse else [starts, others], dim)
        of_a = _like(of_terms * before.conj(), a.shape, a.dtype)
    if initial is not None and ctx.needs_input_grad[2]:
        opening = a.expand(h.shape).narrow(dim, first, min(length, 1)).conj()
        of_initial = _like(
            opening * of_terms.narrow(dim, first, min(length, 1)), initial.shape, initial.dtype
        )
    return of_a, _like(of_terms, ctx.shape, ctx.dtype), of_initial, None, None, None


def register() -> None:
    operators.reduce.register_autograd(_reduce, setup_context=_keep_for_reduce)
    operators.cumsum.register_autograd(_cumsum, setup_context=_keep_all_but_the_values)
    operators.segment_sum.register_autograd(_segment_sum, setup_context=_keep_all_but_the_values)
    operators.scatter_sum.register_autograd(_scatter_sum, setup_context=_keep_all_but_the_values)
    operators.take_rows.register_autograd(_take_rows, setup_context=_keep_all_but_the_values)
    operators.matvec.register_autograd(_matvec, setup_context=_keep_arguments)
    operators.csr_matvec.register_autograd(_csr_matvec, setup_context=_keep_arguments)
    operators.linear_recurrence.register_autograd(_linear_recurrence, setup_context=_keep_for_recurrence)
