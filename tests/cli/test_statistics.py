"""The statistics and --skip-nan against NumPy."""

import numpy as np
import order
import pytest
from command import DTYPES, assert_same_bits, available_devices, compute, npy, output, random_array, refusal

on_every_device = pytest.mark.parametrize("device", available_devices())


def with_nans(array):
    return np.where(np.random.default_rng(2).random(array.shape) < 0.2, np.nan, array).astype(array.dtype)


@on_every_device
def test_the_bits_of_a_mean_and_a_deviation(device):
    array = random_array((1027, 3), "float32")
    mean = (order.reduce(array, [0]).astype(np.float64) / 1027).astype(np.float32)
    squares = order.reduce((array - mean) * (array - mean), [0]).astype(np.float64)
    assert_same_bits(compute("reduce", array, "--axis", 0, "--op", "mean", device=device), mean)
    found = compute("reduce", array, "--axis", 0, "--op", "std", "--ddof", 1, device=device)
    assert_same_bits(found, np.sqrt(squares / 1026).astype(np.float32))


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("op", ["mean", "var", "std", "norm"])
def test_values_and_types(op, dtype):
    array = random_array((50, 3), dtype)
    function = np.linalg.norm if op == "norm" else getattr(np, op)
    found = compute("reduce", array, "--axis", 0, "--op", op)
    assert found.dtype == function(array[:1] * False, axis=0).dtype
    exact = function(array.astype(np.complex128), axis=0)
    np.testing.assert_allclose(found, exact, rtol=1e-3 if dtype == "float16" else 1e-5)


@on_every_device
def test_logsumexp_and_its_scan(device):
    array = random_array((3, 500), "float64")
    scanned = compute("scan", array, "--axis", 1, "--op", "logcumsumexp", device=device)
    np.testing.assert_allclose(scanned, np.logaddexp.accumulate(array, 1), rtol=1e-13)
    assert_same_bits(compute("reduce", array, "--axis", 1, "--op", "logsumexp"), scanned[:, -1].copy())


@pytest.mark.parametrize("op", ["sum", "prod", "min", "max", "argmin", "argmax", "mean", "var", "std"])
def test_skip_nan(op):
    array = with_nans(random_array((40, 5), "float64"))
    found = compute("reduce", array, "--axis", 0, "--op", op, "--skip-nan")
    np.testing.assert_allclose(found, getattr(np, "nan" + op)(array, 0), rtol=1e-12)


@on_every_device
def test_count(device):
    array = with_nans(random_array((40, 5), "float32"))
    assert_same_bits(compute("reduce", array, "--op", "count", device=device), np.int64(200))
    found = compute("reduce", array, "--op", "count", "--axis", 0, "--skip-nan", device=device)
    assert_same_bits(found, (~np.isnan(array)).sum(0))


def test_compare_counts():
    report = output("compare", "-", "--op", "count", "--axis", 1, "--skip-nan", input=npy([[1, np.nan]]))
    assert b"result: int64 (1,)" in report


def test_a_scan_skips_nan():
    array = with_nans(random_array((300,), "float32"))
    assert_same_bits(compute("scan", array, "--skip-nan"), order.scan(np.nan_to_num(array)))


def test_compare_takes_the_options():
    data = npy(with_nans(random_array((5000,), "float32")))
    assert b"cpu" in output("compare", "-", "--op", "var", "--ddof", 1, "--skip-nan", input=data)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["scan", "--op", "mean"], "mean has no scan"),
        (["reduce", "--op", "logcumsumexp"], "is a scan"),
        (["scan", "--op", "count"], "count has no scan"),
        (["reduce", "--op", "count", "--initial", 1], "no initial value"),
        (["reduce", "--op", "count", "--dtype", "float64"], "count gives int64"),
        (["reduce", "--ddof", 1], "only var and std"),
        (["reduce", "--op", "var", "--ddof", "one"], "'one' is not a number"),
        (["reduce", "--op", "mean", "--initial", 1], "no initial value"),
        (["reduce", "--op", "mean", "--dtype", "int64"], "such as float64"),
    ],
)
def test_refusals(arguments, words):
    assert words in refusal(*arguments, "-", input=npy(np.arange(3)))
