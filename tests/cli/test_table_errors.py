"""Text tables that are faulty or ambiguous: the message, and the option that settles it."""

import numpy as np
import pytest
from command import npy
from tables import assert_reads_as, complaint

MANY = "a,b\n" + "1,2\n" * 30_000  # past the sample, and past one read

# The text, the start of the message, its advice, and what that gives.
REFUSED = [
    ("k,v\nx,1\n", "line 2, column 1 (k): 'x' is not a number", "--columns 2", [1]),
    ("a,b\n1,2\n3,x\n", "line 3, column 2 (b): 'x'", "--drop-lines 3", [[1, 2]]),
    ("a,b\n1,2\n3\n", "line 3, column 2: the row ends", "--drop-lines 3", [[1, 2]]),
    ("a,b\n1\n2,3\n", "line 2, column 2: the row ends", "--drop-lines 2", [[2, 3]]),
    ("a,b\n1,2,3\n4,5\n", "line 2, column 3: '3' is past the end", "--drop-lines 2", [[4, 5]]),
    ("1 2 3\n4 5\n6 7\n", "line 1, column 3: '3' is past the end", "--drop-lines 1", [[4, 5], [6, 7]]),
    ("a,b\n5,2,3\n", "line 2, column 3: the row has 3 cells", "--skip-lines 1", [[5, 2, 3]]),
    ("a,b\n1,2\na,b\n3,4\n", "line 3, column 1 (a): 'a' repeats", "--drop-lines 3", [[1, 2], [3, 4]]),
    ("a,b\nkg,m\n1,2\n", "line 2, column 1: 'kg'", "--drop-lines 2", [[1, 2]]),
    ("a,b\n\nkg,m\n\n1,2\n", "line 3, column 1: 'kg'", "--drop-lines 3", [[1, 2]]),
    ("Results\nx\n1\n", "line 2, column 1: 'x'", "--skip-lines 1", [1]),
    ("2024\na,b\n1,2\n", "line 1: '2024' is above the header", "--skip-lines 1", [[1, 2]]),
    ("x,2\n3,4\n", "line 1, column 1: 'x'", "--header", [[3, 4]]),
    ("1O\n2\n3\n", "line 1, column 1: '1O'", "--header", [2, 3]),
    ("1\n2\n3,5\n", "line 3, column 2: '5' is past the end", "--decimal ,", [1, 2, 3.5]),
    ("1,000\n2,500\n", "line 1: '1,000' may be one", "--delimiter none --decimal .", [1000, 2500]),
    ("1,000\n2,500\n", "line 1: '1,000' may be one", "--decimal ,", [1, 2.5]),
    ("1,000\n2,500\n", "line 1: '1,000' may be one", "--delimiter ,", [[1, 0], [2, 500]]),
    ("1,250\t2\n", "line 1, column 1: '1,250' is ambiguous", "--decimal .", [[1250, 2]]),
    ("x\n1,250\n", "line 2, column 1 (x): '1,250' is ambiguous", "--decimal ,", [1.25]),
]


@pytest.mark.parametrize(("text", "message", "advice", "expected"), REFUSED)
def test_refusals_and_their_advice(text, message, advice, expected):
    found = complaint(text)
    assert found.startswith(f"treefold: standard input: {message}")
    assert advice in found
    assert_reads_as(text, expected, *advice.split())


# The same, for what hides in a column that is not read.
REFUSED_BESIDE_TEXT = [
    ("k,v\nx,1\nTotal,1\n", "line 3, column 1 (k): 'Total'", "--drop-lines 3", [1]),
    ("k,v\nx,1\nTOTAL:,1\n", "line 3, column 1 (k): 'TOTAL:'", "--keep-totals", [1, 1]),
    ("k,v\nx,1\n#y,2\n", "line 3, column 1 (k): '#y' may start a comment", "--comment none", [1, 2]),
    ("land,2020,2021\nx,1,2\n", "line 1: 'land,2020,2021' may be a header", "--header", [1]),
    ("land,2020,2021\nx,1,2\n", "line 1: 'land,2020,2021' may be a header", "--no-header", [2020, 1]),
    ("k,10,20\nx,1.5,2.5\n", "line 1: 'k,10,20' may be a header", "--header", [1.5]),
    (",5,3\nx,1,2\ny,3,4\n", "line 1: ',5,3' may be a header", "--header", [1, 3]),
    ('k v\nx 1\ny 2\n "Total"  3\n', "line 4, column 1 (k): 'Total'", "--drop-lines 4", [1, 2]),
    ("k,v,note\nx,1,\ny,2,\nz,3,4,\n", "line 4, column 4: '' is past the end", "--drop-lines 4", [1, 2]),
]


@pytest.mark.parametrize(("text", "message", "advice", "expected"), REFUSED_BESIDE_TEXT)
def test_refusals_beside_text(text, message, advice, expected):
    found = complaint(text, "--columns", 2)
    assert message in found
    assert advice in found
    assert_reads_as(text, expected, "--columns", 2, *advice.split())


@pytest.mark.parametrize(
    ("text", "expected", "advice"),
    [
        ("1,234\n5,678\n", [[1, 234], [5, 678]], "--delimiter ,"),
        ("x\n1,5\n2,25\n3\n", [1.5, 2.25, 3], "--decimal ,"),
        ("1.250;2\n", [[1.25, 2]], "--decimal ."),
        ("2020 2021\n1 2\n", [[2020, 2021], [1, 2]], "--no-header"),
        ("0 1\n0.5 2\n", [[0, 1], [0.5, 2]], "--no-header"),
        ('"2020","2021"\n1,2\n', [[1, 2]], "--header"),
        ("Results\n1 2\n", [[1, 2]], "--skip-lines 1"),
        ("My results\nx\n1\n", [1], "--skip-lines 1"),
    ],
)
def test_a_likely_reading_comes_with_a_warning(text, expected, advice):
    assert_reads_as(text, expected, warning=advice)
    assert_reads_as(text, expected, *advice.split())


BAD_TABLES = {
    "line 30002, column 2 (b): '2x' is not a number": (MANY + "1,2x\n", ""),
    "line 30002, column 2: the row ends": (MANY + "1\n", "--columns a"),
    "line 30002, column 3: '3' is past the end": (MANY + "1,2,3\n", "--columns a"),
    "line 30002, column 1: '5' is in a column that began empty": (
        ",a\n" + ",1\n" * 30_000 + "5,1\n",
        "",
    ),
    "line 30002, column 2 (b): '\"2' opens a quote": (MANY + '1,"2\n3,4\n', "--columns a"),
    "line 2, column 2 (b): '\"x' opens a quote": ('a,b\n1,"x\n2,y\n3,"z"\n', "--columns a"),
    "line 2, column 1 (x): '#DIV/0!' is not a number": ("x\n#DIV/0!\n1\n", ""),
    "line 2, column 1: '2 345' is not a number": ("1\n2 345\n4\n", ""),
    "line 2, column 1 (a): 'x' is not a number": ("a,b\nx,y\n1,2\n", "--header"),
    "'2.5' suggests a decimal point, but line 1, column 1: '1,5'": ("1,5;2.5\n", ""),
    "'2.5' does not go with --decimal ,": ("1;2.5\n", "--decimal ,"),
    "line 2, column 1: '?[2Jé?'": ("1" + " " * 40 + "\n\x1b[2Jé\u202e\n", ""),
    "line 1, column 1: 'a' is not a number": ("a\n1\n", "--no-header"),
    "no column holds numbers": ("a,b\nx,y\n", ""),
    "holds no numbers: line 1, column 1: 'hello'": ("hello\n", ""),
    "the file holds no numbers": ("# nothing\n\n", ""),
    "line 2: the text is not valid UTF-16LE": ("\ufeff1\n\ud800\n".encode("utf-16-le", "surrogatepass"), ""),
    "a number's limit of 4096 bytes": ("1\n" + "1" * 4097, ""),
    "no column is named 'c'; there are 1 'a', 2 'é'": ("a,é\n1,2\n".encode("latin-1"), "--columns c"),
    "no header was found": ("1 2\n", "--columns a"),
    "columns 1 and 2 have it": ("a,a\n1,2\n", "--columns a"),
    "has 2 names but the rows have 3 cells": ("a,b\n5,2,3\n", "--columns a"),
    "1 is a position, and also the name of column 2": ("a,1\n1,2\n", "--header --columns 1"),
    "0 is not within the columns, which count from 1 to 2": ("1 2\n", "--columns 0"),
    "2-3 is not within": ("1 2\n", "--columns 2-3"),
    "column 1 is chosen twice": ("a b\n1 2\n", "--columns a,1"),
    "an item of the list is empty": ("1 2\n", "--columns 1,,2"),
    "the file ends at line 1": ("1\n", "--skip-lines 2"),
    "--skip-lines: '-1'": ("1\n", "--skip-lines -1"),
    "--drop-lines: '3-2'": ("1\n", "--drop-lines 3-2"),
    "--delimiter: 'ab'": ("1\n", "--delimiter ab"),
    "--decimal: ';'": ("1\n", "--decimal ;"),
    "the encoding 'elvish' is unknown": ("1\n", "--encoding elvish"),
    "excludes": ("1\n", "--header --no-header"),
    "--dtype bfloat16": ("1\n", "--bf16"),
    "--columns is for text tables, but this is a .npy file": (npy([1]), "--columns 1"),
}


@pytest.mark.parametrize("cause", BAD_TABLES)
def test_bad_tables(cause):
    text, options = BAD_TABLES[cause]
    assert cause in complaint(text, *options.split())


def test_a_header_with_no_rows_must_be_declared():
    assert_reads_as("a,b\n", np.zeros((0, 2)), "--header")


def test_dropped_lines():
    text = "".join(f"{n}\n" for n in range(1, 100_000))
    assert_reads_as(text, [1, 3, 50_001], "--drop-lines", "2,50002-", "--drop-lines", "4-50000")


def test_a_line_past_the_limit():
    assert "line 2: longer than the limit of 67108864 bytes" in complaint(b"1\n" + b"1," * (2**25 + 1))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("shift", ["", " ", "  "])
def test_lines_are_counted_across_reads(encoding, shift):
    """With one of the shifts, a read ends between a CR and its LF."""
    assert "line 100001, column 1: 'x'" in complaint((shift + "1\r\n" * 100_000 + "x").encode(encoding))
