"""Results against NumPy, bit for bit."""

import numpy as np
import order
import pytest
from command import DTYPES, assert_same_bits, available_devices, compute, random_array

REAL_DTYPES = [dtype for dtype in DTYPES if "complex" not in dtype]
on_every_device = pytest.mark.parametrize("device", available_devices())


@on_every_device
@pytest.mark.parametrize("dtype", DTYPES)
def test_scan_of_every_type(device, dtype):
    array = random_array((1027, 3), dtype)
    assert_same_bits(compute("scan", array, "--axis", 0, device=device), order.scan(array, 0))


@on_every_device
def test_reduction_of_a_big_endian_fortran_file(device):
    array = random_array((37, 5, 61), "float32")
    stored = np.asfortranarray(array.astype(">f4"))
    assert_same_bits(compute("reduce", stored, "--axis", "0,2", device=device), order.reduce(array, (0, 2)))


@on_every_device
def test_scan_with_every_option(device):
    array = random_array((3, 700), "float32")
    options = ["--axis", -1, "--exclusive", "--reverse", "--initial", "-0.1", "--dtype", "f64"]
    expected = np.full(array.shape, -0.1)
    expected[:, 1:] += order.scan(array[:, :0:-1], 1, dtype=np.float64)
    assert_same_bits(compute("scan", array, *options, device=device), expected[:, ::-1])


@on_every_device
def test_reduction_of_empty_lines(device):
    assert_same_bits(
        compute("reduce", np.empty((0, 2)), "--axis", 0, "--op", "prod", device=device), [1.0, 1.0]
    )


def test_the_default_device_gives_the_same_bits():
    array = random_array((5000,), "float32")
    assert_same_bits(compute("reduce", array, device=None), order.reduce(array))


def test_the_test_data_tells_orders_apart():
    array = random_array((1027, 3), "float32")
    assert not np.array_equal(order.scan(array, 0), np.cumsum(array, 0))


@pytest.mark.parametrize("dtype", DTYPES)
def test_sum_of_every_type(dtype):
    array = random_array((1027, 3), dtype)
    assert_same_bits(compute("reduce", array, "--axis", 0), order.reduce(array, [0]))


@pytest.mark.parametrize("dtype", DTYPES)
def test_products(dtype):
    array = random_array((37, 3), dtype)
    array = array | True if array.dtype.kind in "iu" else array
    array = 1 + array / 128 if array.dtype.kind in "fc" else array
    options = ["--op", "prod", "--axis", 0]
    assert_same_bits(compute("reduce", array, *options), order.reduce(array, [0], order.multiply))
    assert_same_bits(compute("scan", array, *options), order.scan(array, 0, order.multiply))


@pytest.mark.parametrize("dtype", REAL_DTYPES)
@pytest.mark.parametrize("op", ["min", "max", "argmin", "argmax"])
def test_extremes(op, dtype):
    array = random_array((9, 70), dtype)
    assert_same_bits(compute("reduce", array, "--op", op, "--axis", 1), getattr(np, op)(array, axis=1))


@pytest.mark.parametrize("dtype", ["bool", "int16", "float32", "complex128"])
@pytest.mark.parametrize("op", ["any", "all"])
def test_truth(op, dtype):
    array = random_array((50, 3), dtype) * random_array((3, 50), "bool").T
    assert_same_bits(compute("reduce", array, "--op", op, "--axis", 1), getattr(np, op)(array, axis=1))


@pytest.mark.parametrize(
    ("op", "ufunc"),
    [("min", np.minimum), ("max", np.maximum), ("any", np.logical_or), ("all", np.logical_and)],
)
def test_exact_scans(op, ufunc):
    array = random_array((40, 6), "int32") % 3
    assert_same_bits(compute("scan", array, "--op", op, "--axis", 1), ufunc.accumulate(array, axis=1))


@pytest.mark.parametrize("layout", "CF")
@pytest.mark.parametrize("axes", [None, (0,), (1,), (-1,), (0, 1), (2, 0), (-1, -2), (0, 1, 2)])
def test_axes_and_keepdims(axes, layout):
    array = np.asarray(random_array((5, 7, 9), "float32"), order=layout)
    options = ["--axis", ",".join(map(str, axes))] if axes else []
    expected = order.reduce(array, axes)
    assert_same_bits(compute("reduce", array, *options), expected)
    kept = expected.reshape(array.sum(axes, keepdims=True).shape)
    assert_same_bits(compute("reduce", array, *options, "--keepdims"), kept)


@pytest.mark.parametrize("layout", "CF")
def test_no_axis_means_the_array_flattened_by_rows(layout):
    array = np.asarray(random_array((5, 7, 9), "float64"), order=layout)
    assert_same_bits(compute("scan", array), order.scan(array))
    assert_same_bits(compute("reduce", array, "--op", "argmax"), np.argmax(array))


@pytest.mark.parametrize("threads", [1, 2, 7])
def test_thread_counts(threads):
    array = random_array((300, 1027), "float32")
    found = compute("scan", array, "--axis", 0, "--threads", threads, device=None)
    assert_same_bits(found, order.scan(array, 0))


@pytest.mark.parametrize("shape", [(), (0,), (0, 2), (2, 0), (1,) * 32])
def test_degenerate_shapes(shape):
    array = np.full(shape, 1.5)
    assert_same_bits(compute("reduce", array), array.sum())
    assert_same_bits(compute("scan", array), array.cumsum())
    if shape:
        assert_same_bits(compute("reduce", array, "--axis", 0), array.sum(0))
        assert_same_bits(compute("scan", array, "--axis", 0), array.cumsum(0))


@pytest.mark.parametrize(
    ("dtype", "initial", "value"),
    [
        ("int64", "9007199254740993", 2**53 + 1),
        ("int64", "-9223372036854775808", -(2**63)),
        ("uint64", "18446744073709551615", 2**64 - 1),
        ("int64", "1e3", 1000),
        ("float64", "-0", -0.0),
        ("float64", "+.5", 0.5),
        ("float32", "-inf", -np.inf),
        ("float16", "nan", np.nan),
        ("bool", "true", True),
        ("complex128", "1e-3-2e+2j", 1e-3 - 2e2j),
        ("complex64", "(1+2j)", 1 + 2j),
        ("complex64", "3j", 3j),
    ],
)
def test_an_empty_line_gives_the_initial_value(dtype, initial, value):
    found = compute("reduce", np.empty(0, dtype), "--dtype", dtype, "--initial", initial)
    assert_same_bits(found, np.array(value, dtype))
