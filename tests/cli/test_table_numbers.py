"""The type that a text table gets, and the exact value of each cell."""

import random
from decimal import Decimal, localcontext

import numpy as np
import pytest
from command import assert_same_bits, compute, npy, output
from tables import assert_reads_as, complaint, read_row


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1", "+2", "-03"], np.int64([1, 2, -3])),
        ([f"{2**63 - 1}", f"{-(2**63)}", f"{2**53 + 1}"], np.int64([2**63 - 1, -(2**63), 2**53 + 1])),
        (["1", f"{2**53 + 1}", f"{2**64 - 1}", "2"], np.uint64([1, 2**53 + 1, 2**64 - 1, 2])),
        (["1", "-2", "0.5", "3"], [1, -2, 0.5, 3]),
        (["1", f"{2**63}", "0.5", f"{2**70}"], [1, 2.0**63, 0.5, 2.0**70]),
        (["1", "-0"], [1, -0.0]),
        (["1.0", "inf", "-Infinity", "NaN", "1e999", "-1e-999"], [1, np.inf, -np.inf, np.nan, np.inf, -0.0]),
        (["1", "2-3j", "0.5", "(1e-1+4e+1j)", "5"], [1, 2 - 3j, 0.5, 0.1 + 40j, 5]),
    ],
)
def test_types(cells, expected):
    assert_same_bits(read_row(cells), expected)


def test_truth_values():
    assert output("scan", "-", "--op", "min", input=b"ok\nTRUE\nfalse\nTrue\n") == b"true\nfalse\nfalse\n"
    assert "line 2, column 1: 'true' is not a number" in complaint("1\ntrue\n")
    assert_same_bits(read_row(["2", "true"], "--dtype", "int64"), [2, 1])


@pytest.mark.parametrize(
    ("cells", "line"),
    [
        ([1, 2**64 + 1], 2),
        ([1, -(2**63) - 1], 2),
        ([1, 2**53 + 1, 0.5], 2),
        ([1, -1, -(2**53) - 1, "NA"], 3),
        ([0.5, 1, 2**53 + 1], 3),
        ([1, -1, 2**63 + 1], 3),
        ([1, 2**63 + 1, -1], 2),
        ([1, 10**400], 2),
    ],
)
def test_no_integer_is_rounded_unasked(cells, line):
    message = complaint("\n".join(map(str, cells)))
    assert f"line {line}, column 1" in message
    assert "would be rounded" in message
    assert_same_bits(read_row([str(cells[line - 1])], "--dtype", "float64"), [float(str(cells[line - 1]))])


def test_integers_that_only_doubles_hold():
    assert_reads_as(f"{2**64}\n{2**64}\n", [2.0**64, 2.0**64], warning="makes the table float64")


@pytest.mark.parametrize("decimal", ".,")
def test_reals_round_to_nearest(decimal):
    generator = random.Random(1)

    def digits():
        return "".join(generator.choices("0123456789", k=generator.randint(1, 22)))

    cells = [
        f"{generator.choice(['', '-'])}{digits()[: generator.choice([1, 8, 22])]}.{digits()}"
        + generator.choice(["", "", f"e{generator.randint(-340, 310)}"])
        for _ in range(20_000)
    ]
    assert_same_bits(
        read_row([cell.replace(".", decimal) for cell in cells]), [float(cell) for cell in cells]
    )


@pytest.mark.parametrize(
    ("dtype", "bits"), [("float32", 24), ("float16", 11), ("bfloat16", 8), ("complex64", 24)]
)
def test_a_narrow_type_is_rounded_to_once(dtype, bits):
    """Just beside a tie, the nearest double is the tie itself."""
    step = Decimal(2) ** (1 - bits)
    with localcontext(prec=60):
        ties, hair = [1 + step / 2, 1 + 3 * step / 2], Decimal("1e-40")
        cells = ["0.5", *(str(tie + side * hair) for tie in ties for side in (-1, 0, 1))]
    found = read_row(cells, "--dtype", dtype)
    if dtype == "bfloat16":
        found = (found.view(np.uint16).astype(np.uint32) << 16).view(np.float32)
    assert list(found) == [0.5, *(1 + steps * float(step) for steps in (0, 0, 1, 1, 2, 2))]


def test_an_integer_type():
    assert_same_bits(
        read_row(["1", "-128", "127", "3.0", "1e2"], "--dtype", "i8"), np.int8([1, -128, 127, 3, 100])
    )
    for cell in ("128", "-129", "1.5", "1.00000000000000000001", "nan", "1j"):
        assert f"line 2, column 1: '{cell}' does not fit --dtype int8" in complaint(
            f"1\n{cell}", "--dtype", "i8"
        )
    assert "has no NaN" in complaint("1\nNA\n", "--dtype", "i8")


def test_the_type_of_an_index_leaves_the_cells_alone():
    assert output("reduce", "-", "--op", "argmax", "--dtype", "int64", input=b"0.25\n0.5\n") == b"1\n"


def test_a_large_table_that_turns_to_floats_at_its_end():
    """It spans several blocks of memory, with rows across their ends."""
    block = np.random.default_rng(1).integers(-9, 10, (1000, 3))
    text = "".join(f"{a} {b} {c}\n" for a, b, c in block) * 400 + "0.5 1 2\n"
    table = np.vstack([*[block] * 400, [0.5, 1, 2]])[:, [2, 0, 1]]
    assert_same_bits(compute("scan", text.encode(), "--columns", "3,1,2"), compute("scan", npy(table)))
