"""The evaluation order in NumPy. It shares no code with the library."""

import numpy as np


def multiply(a, b):
    """NumPy's own complex product may fuse a multiplication into an addition."""
    if not np.iscomplexobj(a):
        return a * b
    product = np.empty(np.broadcast_shapes(a.shape, b.shape), a.dtype)
    product.real = a.real * b.real - a.imag * b.imag
    product.imag = a.real * b.imag + a.imag * b.real
    return product


def split(length):
    """The largest power of two below `length`."""
    return 1 << ((length - 1).bit_length() - 1)


def reduce_rows(rows, combine):
    if len(rows) == 1:
        return rows[0]
    half = split(len(rows))
    return combine(reduce_rows(rows[:half], combine), reduce_rows(rows[half:], combine))


def scan_rows(rows, combine):
    if len(rows) <= 1:
        return rows
    half = split(len(rows))
    earlier = scan_rows(rows[:half], combine)
    return np.concatenate([earlier, combine(earlier[-1], scan_rows(rows[half:], combine))])


def in_accumulator(array, dtype):
    return array.astype(np.float32 if dtype == np.float16 else dtype)


def reduce(array, axes=None, combine=np.add, dtype=None):
    dtype = dtype or array.sum().dtype
    axes = sorted(range(array.ndim) if axes is None else (axis % array.ndim for axis in axes))
    moved = np.moveaxis(in_accumulator(array, dtype), axes, range(len(axes)))
    rows = moved.reshape(-1, *moved.shape[len(axes) :], 1)  # the last axis keeps each row an array
    return reduce_rows(rows, combine)[..., 0].astype(dtype)


def scan(array, axis=None, combine=np.add, dtype=None):
    dtype = dtype or array.sum().dtype
    if axis is None:
        array, axis = array.ravel(), 0
    rows = np.moveaxis(in_accumulator(array, dtype), axis, 0)
    return np.moveaxis(scan_rows(rows, combine), 0, axis).astype(dtype)


def matvec(matrix, x, dtype=None):
    dtype = dtype or np.result_type(matrix, x)
    products = multiply(in_accumulator(matrix, dtype), in_accumulator(x, dtype))
    return reduce_rows(products.T, np.add).astype(dtype)


def sparse_matvec(entries, rows, x):
    """`entries` are (row, column, value). A row's go in column order, and repeats in the order given."""
    lines = [[] for _ in range(rows)]
    for row, column, value in sorted(entries, key=lambda entry: entry[1]):
        lines[row].append((column, value))
    y = np.zeros(rows, x.dtype)
    for row, line in enumerate(lines):
        if line:
            columns, values = zip(*line, strict=True)
            y[row] = matvec(np.array([values], x.dtype), x[list(columns)])[0]
    return y
