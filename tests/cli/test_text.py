"""Results as text: the layout, and the shortest digits that read back."""

from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal

import numpy as np
import pytest
from command import DTYPES, assert_same_bits, random_array, text


def echo(array, *options):
    """The sum of a line of one element is that element."""
    return text("reduce", array[..., np.newaxis], "--axis", -1, *options)


@pytest.mark.parametrize(
    ("shape", "expected"),
    [
        ((), "0\n"),
        ((0,), ""),
        ((3, 0), ""),
        ((3,), "0\n1\n2\n"),
        ((2, 3), "0 1 2\n3 4 5\n"),
        ((2, 1), "0\n1\n"),
        ((2, 2, 2), "0 1\n2 3\n\n4 5\n6 7\n"),
        ((2, 2, 1, 2), "0 1\n\n2 3\n\n\n4 5\n\n6 7\n"),
    ],
)
def test_layout(shape, expected):
    assert echo(np.arange(np.prod(shape, dtype=int)).reshape(shape)) == expected


@pytest.mark.parametrize(
    ("values", "dtype", "expected"),
    [
        ([0.1, -0.0, np.inf, -np.nan, 1e-45, 1e30], "float32", "0.1 -0 inf nan 1e-45 1e+30"),
        ([0.1 + 0.2, -2.2250738585072014e-308], "float64", "0.30000000000000004 -2.2250738585072014e-308"),
        ([0.1, -0.0, -np.inf, np.nan, 6e-8, 8192, 65504], "float16", "0.1 -0 -inf nan 6e-08 8192 65504"),
        ([0.1 + 2j, complex(-0.0, -0.0)], "complex64", "0.1+2j -0-0j"),
        ([True, False], "bool", "true false"),
    ],
)
def test_spelling(values, dtype, expected):
    assert echo(np.array([values], dtype), "--dtype", dtype) == expected + "\n"


@pytest.mark.parametrize("dtype", DTYPES[1:])
def test_numpy_reads_it_back(dtype):
    array = random_array((3000, 7), dtype)
    assert_same_bits(np.loadtxt(echo(array, "--dtype", dtype).splitlines(), dtype), array)


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
def test_every_half_is_as_short_as_it_can_be(dtype):
    if dtype == "float16":
        bits = np.arange(0x7C00, dtype=np.uint16)
        values, stored, options = bits.view(np.float16), bits.view(np.float16), []
    else:
        bits = np.arange(0x7F80, dtype=np.uint16)
        values, stored, options = (bits.astype(np.uint32) << 16).view(np.float32), bits, ["--bf16"]
    words = echo(stored, *options).split()
    negated = (bits | 0x8000).view(stored.dtype)
    assert echo(negated, *options).split() == ["-" + word for word in words]

    values = values.tolist()
    values.append(2 * values[-1] - values[-2])  # where infinity begins
    for index in range(1, len(words)):
        word, value = words[index], values[index]
        low, high = (Decimal((value + values[index + step]) / 2) for step in (-1, 1))

        def reads_back(number, low=low, high=high, even=index % 2 == 0):
            return low < number < high or (even and number in (low, high))

        assert reads_back(Decimal(word)), word
        digits = len(Decimal(word).normalize().as_tuple().digits)
        # The zeros that end a whole number take up as much room as its exact digits.
        if digits > 1 and not word.isdigit():
            for rounding in (ROUND_FLOOR, ROUND_CEILING):
                shorter = Context(digits - 1, rounding).create_decimal(value)
                assert not reads_back(shorter), (word, shorter)
