"""Bits against the order as NumPy states it, and shapes and types against NumPy itself."""

import itertools
import warnings

import numpy as np
import order
import treefold
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from kinds import DTYPES, assert_same_bits, mixed

dtypes = st.sampled_from(DTYPES)
floats = st.sampled_from([dtype for dtype in DTYPES if dtype.kind in "fc"])
seeds = st.integers(0, 2**32)


@st.composite
def laid_out(draw, shape, dtype=dtypes):
    """An array of that shape: permuted, stepped, flipped, broadcast, byte-swapped, unaligned or read-only."""
    dtype = draw(dtype)
    steps = [draw(st.sampled_from([1, 1, 1, 2, -1, -3, 0])) for _ in shape]
    permutation = draw(st.permutations(range(len(shape))))
    whole = mixed(
        [shape[axis] * abs(steps[axis]) or min(shape[axis], 1) for axis in permutation], dtype, draw(seeds)
    )
    if draw(st.integers(0, 5)) == 0:
        whole = whole.astype(dtype.newbyteorder())
    if draw(st.integers(0, 5)) == 0:
        whole = np.frombuffer(b"x" + whole.tobytes(), whole.dtype, offset=1).reshape(whole.shape)
    stepped = whole.transpose(np.argsort(permutation).astype(int))[
        (*(slice(None, None, step or 1) for step in steps), ...)
    ]
    return np.broadcast_to(stepped, shape) if 0 in steps else stepped


def shapes(least_side=1, least_rank=0):
    small = arrays.array_shapes(min_dims=least_rank, max_dims=4, min_side=least_side, max_side=9)
    return small | st.tuples(st.integers(1, 3000)) | st.tuples(st.integers(1, 70), st.integers(1, 70))


def axes_of(rank):
    return st.none() | arrays.valid_tuple_axes(rank) | (st.integers(-rank, rank - 1) if rank else st.none())


def native(x):
    return x.astype(x.dtype.newbyteorder("="))


@given(st.data())
def test_a_sum_has_the_trees_bits(data):
    x = data.draw(shapes().flatmap(laid_out))
    axis = data.draw(axes_of(x.ndim))
    assert_same_bits(
        treefold.sum(x, axis), order.reduce(native(x), (axis,) if isinstance(axis, int) else axis)
    )


@given(st.data(), st.booleans(), st.booleans())
def test_a_running_sum_has_the_trees_bits(data, exclusive, reverse):
    x = data.draw(shapes(least_rank=1).flatmap(laid_out))
    axis = data.draw(st.none() | st.integers(-x.ndim, x.ndim - 1))
    lines = np.moveaxis(native(x), axis, 0) if axis is not None else native(x).ravel()
    step = -1 if reverse else 1
    expected = order.scan(lines[::step], 0)
    if exclusive:
        expected = np.concatenate([np.zeros_like(expected[:1]), expected[:-1]])
    actual = treefold.cumsum(x, axis, exclusive=exclusive, reverse=reverse)
    assert_same_bits(actual, np.moveaxis(expected[::step], 0, axis or 0))


@given(
    st.data(),
    st.sampled_from(["sum", "prod", "min", "max", "any", "all", "argmin", "argmax", "mean", "var", "std"]),
    st.booleans(),
)
def test_reductions_agree_with_numpy(data, name, keepdims):
    x = data.draw(shapes(least_side=0).flatmap(laid_out))
    axis = data.draw(axes_of(x.ndim))
    compares = name.endswith(("min", "max"))
    assume(
        not (compares and x.dtype.kind == "c") and not (name.startswith("arg") and isinstance(axis, tuple))
    )
    with warnings.catch_warnings(action="ignore"):
        try:
            expected = getattr(np, name)(native(x), axis, keepdims=keepdims)
        except ValueError:
            np.testing.assert_raises(ValueError, getattr(treefold, name), x, axis)
            return
    actual = getattr(treefold, name)(x, axis, keepdims=keepdims)
    assert (type(actual), actual.shape, actual.dtype) == (type(expected), expected.shape, expected.dtype)
    if expected.dtype.kind in "biu" or compares:
        np.testing.assert_array_equal(actual, expected)
    elif name != "prod" and x.dtype.itemsize > 2:
        np.testing.assert_allclose(actual, expected, rtol=1e-4, atol=1e-2)


@given(
    st.data(),
    st.sampled_from(
        [("cumsum", np.add), ("cumprod", np.multiply), ("cummin", np.minimum), ("cummax", np.maximum)]
    ),
)
def test_scans_agree_with_numpy(data, pair):
    name, ufunc = pair
    x = data.draw(shapes(least_side=0).flatmap(lambda shape: laid_out(shape, st.sampled_from(DTYPES[:-2]))))
    axis = data.draw(st.none() | st.integers(-max(x.ndim, 1), max(x.ndim, 1) - 1))
    with warnings.catch_warnings(action="ignore"):
        expected = ufunc.accumulate(
            native(x).ravel() if axis is None else np.atleast_1d(native(x)), axis or 0
        )
    actual = getattr(treefold, name)(x, axis)
    assert (actual.shape, actual.dtype) == (expected.shape, expected.dtype)
    if x.dtype.kind != "f" or name in ("cummin", "cummax"):
        np.testing.assert_array_equal(actual, expected)


@given(
    st.data(),
    st.lists(st.sampled_from([0, 1, 2, 7, 33, 130]), max_size=12),
    st.sampled_from([(), (3,), (2, 2)]),
)
def test_segments_and_groups_have_an_axiss_bits(data, lengths, features):
    values = data.draw(laid_out((sum(lengths), *features)))
    offsets = np.cumsum([0, *lengths])
    segments = [values[begin:end] for begin, end in itertools.pairwise(offsets)]
    sums = np.array([treefold.sum(segment, 0) for segment in segments], native(values).sum().dtype).reshape(
        len(lengths), *features
    )
    assert_same_bits(treefold.segment_reduce(values, offsets), sums)
    scans = [treefold.cumsum(segment, 0) for segment in [values[:0], *segments]]
    assert_same_bits(treefold.segment_scan(values, offsets), np.concatenate(scans))

    keys = np.random.default_rng(0).permutation(np.repeat(np.arange(len(lengths)), lengths))
    scattered = np.empty_like(values)
    scattered[np.argsort(keys, kind="stable")] = values
    assert_same_bits(treefold.scatter_reduce(scattered, keys, len(lengths)), sums)
    assert_same_bits(treefold.scatter_reduce(scattered, treefold.Grouping(keys, len(lengths))), sums)


@given(st.data(), st.integers(1, 40), st.integers(1, 200), st.booleans())
def test_products_have_the_trees_bits(data, rows, columns, transpose):
    matrix, x = data.draw(laid_out((rows, columns), floats)), data.draw(laid_out((columns,), floats))
    expected = order.matvec(native(matrix), native(x))
    assert_same_bits(treefold.matvec(matrix.T if transpose else matrix, x, transpose=transpose), expected)
    assert_same_bits(treefold.dot(matrix, x), expected)
    full = treefold.CsrMatrix(
        np.arange(rows + 1) * columns, np.tile(np.arange(columns), rows), matrix.ravel(), matrix.shape
    )
    assert_same_bits(treefold.matvec(full, x), expected)


@given(st.data(), st.lists(st.integers(0, 3), max_size=3), st.lists(st.integers(0, 3), max_size=3))
def test_dot_agrees_with_numpy(data, first, second):
    if first and second:
        second[-min(len(second), 2)] = first[-1]
    integers = st.sampled_from([np.dtype(code) for code in ("i1", "u1", "i4", "i8")])
    x, y = data.draw(laid_out(tuple(first), integers)), data.draw(laid_out(tuple(second), integers))
    assert_same_bits(treefold.dot(x, y), np.dot(native(x), native(y)))


@given(st.data(), st.booleans(), st.booleans())
def test_a_recurrence_has_the_trees_bits(data, reverse, starts):
    shape = data.draw(arrays.array_shapes(max_dims=3, max_side=20))
    axis = data.draw(st.integers(-len(shape), len(shape) - 1))
    b = data.draw(laid_out(shape, st.just(np.dtype("f4"))))
    a = np.tanh(
        mixed(data.draw(arrays.broadcastable_shapes(shape, max_dims=len(shape), max_side=1) | st.just(shape)))
    )
    step = -1 if reverse else 1
    factors, terms = (
        np.moveaxis(np.broadcast_to(part, shape), axis, 0)[::step].astype("f4") for part in (a, b)
    )
    initial = mixed(terms.shape[1:]) if starts else None
    if starts:
        terms[0] += factors[0] * initial

    def compose(earlier, later):
        return np.stack(
            [earlier[..., 0] * later[..., 0], later[..., 0] * earlier[..., 1] + later[..., 1]], -1
        )

    expected = order.scan_rows(np.stack([factors, terms], -1), compose)[::step, ..., 1]
    assert_same_bits(treefold.linear_recurrence(a, b, axis, initial, reverse), np.moveaxis(expected, 0, axis))
