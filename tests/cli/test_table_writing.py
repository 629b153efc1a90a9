"""Results as CSV, TSV and plain text, and their way back in."""

import numpy as np
import pytest
from command import DTYPES, assert_same_bits, compute, npy, output, random_array, refusal

MATRIX = npy([[1, 2], [3, 4]])


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("out.csv", [], b"1,2\n4,6\n"),
        ("OUT.TSV", [], b"1\t2\n4\t6\n"),
        ("out.Txt", [], b"1 2\n4 6\n"),
        ("out.mtx", ["--format", "CSV"], b"1,2\n4,6\n"),
        ("out.csv", ["--format", "npy"], npy([[1, 2], [4, 6]])),
        ("csv", [], npy([[1, 2], [4, 6]])),
    ],
)
def test_the_format_goes_by_option_and_then_by_name(name, options, expected, tmp_path):
    output("scan", "-", "--axis", 0, "-o", tmp_path / name, *options, input=MATRIX)
    assert (tmp_path / name).read_bytes() == expected


def test_standard_output():
    assert output("scan", "-", "--axis", 0, "--format", "csv", input=MATRIX) == b"1,2\n4,6\n"
    assert output("scan", "-", "--format", "tsv", "-o", "-", input=MATRIX) == b"1\n3\n6\n10\n"
    assert output("scan", "-", "--format", "npy", input=MATRIX) == npy([1, 3, 6, 10])


def test_formats_that_are_not_written(tmp_path):
    assert "use npy, txt, csv or tsv" in refusal("scan", "-", "--format", "xml", input=MATRIX)
    assert "not .xlsx" in refusal("scan", "-", "-o", tmp_path / "out.XLSX", input=MATRIX)


def written(array, style):
    """The sum of a line of one element is that element."""
    options = ["--axis", -1, "--dtype", array.dtype, "--format", style]
    return output("reduce", "-", *options, input=npy(array[..., np.newaxis]))


@pytest.mark.parametrize(("style", "shape"), [("txt", (300,)), ("csv", (100, 3)), ("tsv", (1, 300))])
@pytest.mark.parametrize("dtype", DTYPES)
def test_every_type_reads_back(dtype, style, shape):
    array = random_array(shape, dtype)
    options = ["--axis", 0, "--dtype", dtype]
    assert_same_bits(compute("scan", written(array, style), *options), compute("scan", array, *options))


@pytest.mark.parametrize("style", ["txt", "csv", "tsv"])
def test_any_double_reads_back_with_no_option(style):
    row = np.random.default_rng(2).integers(0, 2**64, 20_000, np.uint64).view(np.float64)
    row = np.array([2.0**60, -0.0, np.inf, -np.inf, np.nan, 5e-324, 2.0**70, *row[~np.isnan(row)]])
    assert_same_bits(compute("reduce", written(row[np.newaxis], style), "--axis", 0), row)


def scanned(text, *options):
    return output("scan", "-", "--axis", 0, *options, input=text.encode()).decode()


def test_names_head_csv_and_tsv():
    text = "a;b é\n1;2\n3;4\n"
    assert scanned(text, "--format", "csv") == "a,b é\n1,2\n4,6\n"
    assert scanned(text, "--format", "tsv", "--columns", "2,1") == "b é\ta\n2\t1\n6\t4\n"
    assert scanned(text, "--format", "csv", "--columns", "a") == "a\n1\n4\n"
    assert scanned(text) == "1 2\n4 6\n"
    assert scanned("a,b\n", "--header", "--format", "csv") == "a,b\n"
    assert (
        output("reduce", "-", "--axis", 0, "--format", "csv", input=text.encode()).decode() == "a,b é\n4,6\n"
    )


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ('"x, ""y"""', '"x, ""y"""'),
        ("=cmd|' /C calc'!A0", "\"'=cmd|' /C calc'!A0\""),
        ("@sum", '"\'@sum"'),
        ("-1", '"\'-1"'),
        ("2020", '"2020"'),
        ("nan", '"nan"'),
        ('"# of"', '"# of"'),
    ],
)
def test_names_stay_text_and_read_back(name, cell):
    first = scanned(f"{name},b\n1,2\n", "--header", "--delimiter", ",", "--format", "csv")
    assert first == f'{cell},"b"\n1,2\n'
    assert scanned(first, "--format", "csv") == first
