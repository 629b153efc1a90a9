"""Text tables as people save them, each of which must read as the clean one does."""

import math

import numpy as np
import pytest
from command import DATA, npy, output, refusal, run
from tables import assert_reads_as, complaint

ROWS = "1.5,2,-3\n4,5.25,6\n7,8,900\n"
CLEAN = "a,größe €,c\n" + ROWS
NUMBERS = np.array([[1.5, 2, -3], [4, 5.25, 6], [7, 8, 900]])
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
TABS = CLEAN.replace(",", "\t")


def quoted(text, delimiter=","):
    return "".join(
        delimiter.join(f'"{cell}"' for cell in line.split(delimiter)) + "\n" for line in text.splitlines()
    )


SAVED_AS = {
    "clean": CLEAN,
    "tabs": TABS,
    "bars": CLEAN.replace(",", "|"),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": GERMAN,
    "tabs and decimal commas": TABS.replace(".", ","),
    "spaces": 'a "größe €" c\n' + ROWS.replace(",", " "),
    "spaces and decimal commas": 'a "größe €" c\n' + ROWS.replace(",", " ").replace(".", ","),
    "aligned": '  a  "größe €"\tc\n' + ROWS.replace(",", "  ", 4).replace(",", " \t").replace("\n", " \n  "),
    "padded": CLEAN.replace(",", " , "),
    "quotes": quoted(CLEAN),
    "quoted decimal commas": quoted(CLEAN).replace(".", ","),
    "a newline in a name": CLEAN.replace("größe €", '"größe\n€"'),
    "UTF-8 with a mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": TABS.replace("\n", "\r\n").encode("utf-16"),
    "big-endian UTF-16": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "UTF-16 with no mark": CLEAN.encode("utf-16-le"),
    "UTF-32": CLEAN.encode("utf-32"),
    "Windows-1252": GERMAN.replace("900", "900\xa0").encode("cp1252"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "CR CR LF": CLEAN.replace("\n", "\r\r\n"),
    "no last newline": CLEAN[:-1],
    "DOS's end of file": CLEAN + "\x1a",
    "blank lines": ("\n" + CLEAN).replace("\n", "\n \n"),
    "rows of delimiters above": ',,\n"","",""\n' + CLEAN,
    "trailing delimiters": CLEAN.replace("\n", ",,\n"),
    "trailing delimiters below the header": "a,größe €,c\n" + ROWS.replace("\n", ",\n"),
    "an empty first column": "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "comments": "# 1,2,3\n" + CLEAN.replace("\n", "\n% it's \"4\n  // 5\n#6,7\n"),
    "comments after rows": "a,größe €,c\n" + ROWS.replace("\n", " # 1, 2\n"),
    "a long preamble": "# remark\n" * 20_000 + CLEAN,
    "a title": "Results of 2024\n" + CLEAN,
    "a title with a comma": "Results, 2024\nStation,42\n\n" + CLEAN,
    "a padded title": "Results;;\n;;\n" + GERMAN,
    "Excel's first line": "sep=;\n" + GERMAN,
    "numpy.savetxt": "# made today\n# a,größe €,c\n" + ROWS,
    "Unicode signs and spaces": CLEAN.replace("-", "\u2212").replace(",8", ",\u00a0+8\u202f"),
    "exponents": CLEAN.replace("900", "9.0D+02").replace("1.5", "15e-1"),
}


@pytest.mark.parametrize(
    ("rows", "line"), [(",\n1,2\n3,4\n", 2), ("1,2\n\n,\n3,4\n,\n", 4), ('1,2\n3,4\n"",""\n', 4)]
)
def test_a_row_of_empty_cells_is_not_dropped_silently(rows, line):
    assert_reads_as("a,b\n" + rows, [[1, 2], [3, 4]], warning=f"line {line} has only empty cells")


@pytest.mark.parametrize("form", SAVED_AS)
def test_files_as_people_save_them(form):
    assert_reads_as(SAVED_AS[form], NUMBERS)
    assert_reads_as(SAVED_AS[form], NUMBERS[:, [1, 0]], "--columns", "größe €,a")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("7", [7]),
        ("1\n2\n", [1, 2]),
        ("x\n1\n2\n", [1, 2]),
        ("Body mass, 2024\n\nx\n1\n2\n", [1, 2]),
        ("Results 2024\na b\n1 2\n3 4\n", [[1, 2], [3, 4]]),
        ("# a,b\n1,2\n", [[1, 2]]),
        ("PK\n1\n", [1]),
        ("1 2 3\n", [[1, 2, 3]]),
        ("1 2 # one\n3 4\n", [[1, 2], [3, 4]]),
        ("\t1\t2\n\t3\t4\n", [[1, 2], [3, 4]]),
        ("1\t2 3\n4\t5 6\n", [[1, 2, 3], [4, 5, 6]]),
        ("1, 2\n3, 4\n", [[1, 2], [3, 4]]),
        ("x,y\n1,234\n", [[1, 234]]),
        ("1,5;2,5\n", [[1.5, 2.5]]),
        ("1,125;2,500\n", [[1.125, 2.5]]),
        ("1,5 2,5\n3,5 4,5\n", [[1.5, 2.5], [3.5, 4.5]]),
        ('x,y\n"1,234",2\n"1,234.5",3\n', [[1234, 2], [1234.5, 3]]),
        ("x;y\n1.234;1.234.567\n", [[1234, 1234567]]),
        ("x;y\n1 234,5;1\u00a0000\n", [[1234.5, 1000]]),
        ("x\n1'234.5\n", [1234.5]),
        ("Na,K\n1,2\n", [[1, 2]]),
    ],
)
def test_small_tables(text, expected):
    assert_reads_as(text, expected)


@pytest.mark.parametrize(
    "text",
    [
        ",a,b\n0,1,2\n1,3,4\n",
        ",0,1\n0,1,2\n1,3,4\n",
        '"","a","b"\n"x",1,2\n"y",3,4\n',
        '"a" "b"\n"1" 1 2\n"2" 3 4\n',
        "a\tb\n1\t1\t2\n2\t3\t4\n",
    ],
)
def test_the_row_labels_of_pandas_and_r(text):
    assert_reads_as(text, [[1, 2], [3, 4]], warning="column 1 has no name")
    assert_reads_as(text, [2, 4], "--columns", "3")


@pytest.mark.parametrize("mark", ["", '""', " ", "NA", "N/A", "null", "#N/A", "-", "\u2014", "None"])
def test_missing_cells(mark):
    text = f"a,b\n{mark},1\n2,3\n4,{mark}\n"
    assert_reads_as(text, [[np.nan, 1], [2, 3], [4, np.nan]], warning="(2 cells in all); --skip-nan")
    result = run("reduce", "-", "--skip-nan", input=text.encode())
    assert (result.stdout, result.stderr) == (b"10\n", b"")


def test_missing_cells_of_one_column_and_of_tabs():
    assert_reads_as('x\n1\n""\n', [1, np.nan], warning="line 3, column 1 (x)")
    assert_reads_as("1\t\t3\n\t5\t6\n", [[1, np.nan, 3], [np.nan, 5, 6]], warning="line 1, column 2")
    assert_reads_as("1\n-99\n", [1, np.nan], "--missing", "-99", "--missing", "x", warning="--skip-nan")


def test_text_that_is_not_read_may_hold_anything():
    notes = [
        '"a,b"',
        '"say ""1"",\n\n# 2,3\n"',
        '5" nail',
        "it's #1",
        '"Big" one',
        '"' + "x\n" * 100_000 + '"',
        "",
    ]
    text = "n,note,m\n" + "".join(f"{n},{note},{n}\n" for n, note in enumerate(notes))
    assert_reads_as(text, [[n, n] for n in range(len(notes))], "--columns", "n,m")
    assert f"line {text.count(chr(10)) + 1}, column 3" in complaint(text + "1,,x\n", "--columns", "n,m")


@pytest.mark.parametrize(
    ("lists", "expected"),
    [
        (["1"], 0),
        (["2-3,1"], [1, 2, 0]),
        (["5-"], [4, 5]),
        (["mass, kg"], 1),
        (["mass, kg", "x"], [1, 0]),
        (['x, "mass, kg"'], [0, 1]),
        (["2020"], 2),
        (['"2"'], 3),
        (["#2"], 1),
        (["X"], 0),
    ],
)
def test_choosing_columns(lists, expected):
    text = 'x,"mass, kg",2020,2,y,y\n1,2,3,4,5,6\n7,8,9,10,11,12\n'
    options = [word for each in lists for word in ("--columns", each)]
    assert_reads_as(text, np.arange(1, 13).reshape(2, 6)[:, expected], "--header", *options)


def test_another_encoding():
    assert_reads_as("名,ポ\n1,2\n".encode("shift_jis"), [2], "--encoding", "SHIFT_JIS", "--columns", "ポ")


def test_seq():
    assert output("scan", "-", input=b"1\n2\n3\n4\n") == b"1\n3\n6\n10\n"


def test_the_name_does_not_matter(tmp_path):
    (tmp_path / "table.npy").write_text(CLEAN, encoding="utf-8")
    (tmp_path / "array.csv").write_bytes(npy(NUMBERS))
    assert output("reduce", tmp_path / "table.npy") == output("reduce", tmp_path / "array.csv") == b"930.75\n"


def test_compare():
    digests = [output("compare", "-", input=data).splitlines()[-1] for data in (CLEAN.encode(), npy(NUMBERS))]
    assert digests[0] == digests[1]


def test_matvec(tmp_path):
    files = {"A": CLEAN.encode(), "A.npy": npy(NUMBERS), "x": b"x\n1\n0\n2\n", "xy": b"x y\n1 0\n0 1\n2 0\n"}
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    assert output("matvec", "A", "x", cwd=tmp_path) == b"-4.5\n16\n1807\n"
    assert output("matvec", "A", "--columns", "c", cwd=tmp_path) == b"-3\n6\n900\n"
    assert output("matvec", "A.npy", "xy", "--columns", "y", cwd=tmp_path) == b"2\n5.25\n8\n"
    assert "--columns is for text tables" in refusal("matvec", "A.npy", "--columns", "1", cwd=tmp_path)
    assert b"lacks its %%MatrixMarket banner" in run("matvec", "-", input=b"2 2 1\n1 2 0.5\n").stderr


def shared(name):
    if not (DATA / name).is_file():
        pytest.skip(f"{DATA / name} is absent")
    return DATA / name


@pytest.mark.parametrize(
    ("name", "column", "count", "total"),
    [
        ("penguins_raw.csv", "Body Mass (g)", 342, 1437000),
        ("gapminder.tsv", "pop", 1704, 50440465801),
        ("co2-mm-mlo.csv", "3", 820, 296181.59),
    ],
)
def test_real_tables(name, column, count, total):
    arguments = ["reduce", shared(f"csv/{name}"), "--columns", column, "--skip-nan"]
    assert int(output(*arguments, "--op", "count")) == count
    assert math.isclose(float(output(*arguments)), total, rel_tol=1e-15)


def test_what_real_tables_cannot_give():
    assert "line 2, column 1 (country): 'Afghanistan'" in refusal("reduce", shared("csv/gapminder.tsv"))
    assert "ambiguous" in refusal("reduce", shared("csv/co2-mm-mlo.csv"), "--columns", "Average")


@pytest.mark.parametrize(
    ("name", "mean", "deviation"),
    [
        ("NumAcc1", 10000002, 1),
        ("NumAcc4", 10000000.2, 0.1),
        ("PiDigits", 4.5348, 2.86733906028871),
        ("Michelso", 299.8524, 0.0790105478190518),
    ],
)
def test_certified_statistics(name, mean, deviation):
    path = shared(f"nist/{name}.values.txt")
    assert math.isclose(float(output("reduce", path, "--op", "mean")), mean, rel_tol=1e-15)
    assert math.isclose(float(output("reduce", path, "--op", "std", "--ddof", 1)), deviation, rel_tol=1e-8)
