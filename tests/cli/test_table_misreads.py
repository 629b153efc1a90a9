"""Text tables that invite a wrong reading with no message."""

import pytest
from tables import assert_reads_as, complaint, result_and_warnings


@pytest.mark.parametrize("name", ["price", "unit price"])
def test_tabs_that_agree_with_the_header_win(name):
    text = f"{name}\tqty\n1 200\t2\n3 400\t4\n"
    assert_reads_as(text, [2, 4], "--columns", 2)
    assert "line 2, column 1" in complaint(text)
    assert_reads_as(f"{name}\tqty\n1 200,5\t2 000,5\n", [[1200.5, 2000.5]], "--decimal", ",")
    assert "'2 000,5' is not a number" in complaint(f"{name}\tqty\n1 200,5\t2 000,5\n", "--columns", 2)


@pytest.mark.parametrize(
    ("text", "likely", "advice", "advised"),
    [
        (
            "Net amount\n1 200,50\n3 400,25\n",
            [[1, 200.5], [3, 400.25]],
            "--delimiter none --decimal ,",
            [1200.5, 3400.25],
        ),
        ("Net amount\n1 200\n3 400\n", [[1, 200], [3, 400]], "--delimiter none --decimal .", [1200, 3400]),
        ("# net amount\n1 200\n3 400\n", [[1, 200], [3, 400]], "--delimiter none --decimal .", [1200, 3400]),
        ("Mass, g\n1,5\n2,25\n", [[1, 5], [2, 25]], "--decimal ,", [1.5, 2.25]),
        ("1 200\n3 400\n", [[1, 200], [3, 400]], "--delimiter none --decimal .", [1200, 3400]),
        ("1 200\t2\n", [[1, 200, 2]], "--delimiter tab --decimal .", [[1200, 2]]),
        ("Gewicht (g, netto)\n1,5\n2,05\n", [1.5, 2.05], "--decimal ,", [1.5, 2.05]),
        ("Gewicht, netto\n1,5\n2,05\n", [[1, 5], [2, 5]], "--delimiter ,", [[1, 5], [2, 5]]),
        ("amount\n1,234.50\n2,500.25\n", [1234.5, 2500.25], "--delimiter none", [1234.5, 2500.25]),
    ],
)
def test_what_may_be_one_number_has_a_warning(text, likely, advice, advised):
    assert_reads_as(text, likely, warning=advice)
    assert_reads_as(text, advised, *advice.split())


def test_names_that_are_no_phrase_need_no_warning():
    assert_reads_as("run_id loss\n1 200\n", [[1, 200]])
    assert_reads_as("x, y\n1,5\n", [[1, 5]])
    assert_reads_as("epoch loss\n1 200\n2 90\n", [[1, 200], [2, 90]])
    assert_reads_as("epoch loss\n1 200\n", [200], "--columns", "loss")
    assert_reads_as("epoch, loss\n1,5\n", [5], "--columns", "loss")


def test_a_leading_zero_is_not_cut_off_its_number():
    assert "--delimiter none --decimal ." in complaint("1 000\n2 050\n")
    assert "line 2: '2,05' may be one" in complaint("1,5\n2,05\n", "--columns", 1)
    assert_reads_as("1,5\n2,25\n", [1, 2], "--columns", 1, warning="--decimal ,")
    assert_reads_as("hour,minute\n1,05\n", [[1, 5]])
    assert_reads_as("x y\n1 200\n", [[1, 200]])


@pytest.mark.parametrize(
    "cell", ["#WERT!", "#BEZUG!", "#VALEUR!", "#N/D", "#ERROR!", "#¡VALOR!", "#NOM?", "########"]
)
def test_a_failed_cell_is_no_comment(cell):
    assert f"line 3, column 1 (v): '{cell}'" in complaint(f"v;w\n1;2\n{cell};5\n3;4\n")


@pytest.mark.parametrize(
    ("text", "without", "as_rows"),
    [
        ("metric,v\nusers,3\n# of visits,5\n% done,7\nb,2\n", [3, 2], [3, 5, 7, 2]),
        ("id,v\n1,2\n#2,5\n3,4\n", [2, 4], [2, 5, 4]),
    ],
)
def test_a_comment_that_may_be_a_row(text, without, as_rows):
    assert_reads_as(text, without, "--columns", "v", warning="line 3, column 1")
    assert_reads_as(text, as_rows, "--columns", "v", "--comment", "none")


def test_marks_alone_in_one_column():
    assert_reads_as("v\n1\n########\n2\n", [1, 2], warning="line 3, column 1")
    assert_reads_as("v\n1\n########\n2\n", [1, 2], "--comment", "#")


@pytest.mark.parametrize("text", ["# of items,price\n1,2\n3,4\n", "# x price\n1 2\n3 4\n"])
def test_a_declared_header_may_be_a_comment(text):
    assert_reads_as(text, [2, 4], "--header", "--columns", "price")


def test_a_declared_header_of_years_below_a_comment():
    assert_reads_as("# Our sales\n2020 2021\n1 2\n", [[1, 2]], "--header", warning="--skip-lines 1")


def test_a_first_row_with_text_is_no_header():
    text = "name,v,note\nBob,pending,\nAl,3,\nJo,4,\n"
    assert "line 2, column 2: 'pending' is not a number" in complaint(text, "--columns", 2)
    assert "'pending' is not a number" in complaint(text, "--columns", 2, "--header")
    assert_reads_as(text, [3, 4], "--columns", 2, "--drop-lines", 2)


@pytest.mark.parametrize("gap", ["", "# units: kg"])
def test_a_first_row_with_text_after_a_gap(gap):
    text = f"name,v\n{gap}\nBob,pending\nAl,3\nJo,4\n"
    assert_reads_as(text, [3, 4], "--columns", 2, warning="line 3, column 2: 'pending'")
    assert_reads_as(text, [3, 4], "--columns", 2, "--drop-lines", 3)


@pytest.mark.parametrize(
    ("text", "decimal"), [("a\tb\n1.234\t2,5\n2.500\t3,5\n", ","), ("a;b\n1,234;2.5\n2,500;3.5\n", ".")]
)
def test_other_columns_cast_doubt_on_the_decimal_mark(text, decimal):
    found = complaint(text, "--columns", "a")
    assert "is ambiguous, since line 2, column 2" in found
    assert f"--decimal {decimal} if it parts thousands" in found
    assert_reads_as(text, [1234, 2500], "--columns", "a", "--decimal", decimal)


def test_other_columns_settle_only_a_doubt():
    assert_reads_as("a\tb\n1,250\t2,5\n", [1.25], "--columns", "a")
    assert_reads_as("a\tb\n1.250\t2,5\n2.5\t3,5\n", [1.25, 2.5], "--columns", "a")


@pytest.mark.parametrize("header", ["addr,v\n", ""])
def test_no_remark_starts_before_the_last_column(header):
    assert_reads_as(header + "12 #4 Main St,5\nb,4 # one, two\nc,3\n", [5, 4, 3], "--columns", 2)


def test_a_banner_is_no_name():
    assert "no header was found" in complaint("########\n1\n2\n", "--columns", "v")


@pytest.mark.parametrize(
    "text",
    [
        'sample,v,ids\nA,10,"1;2;5"\nB,20,"3;4;5"\n',
        "sample,v,ids\nA,10,1;2;5\nB,20,3;4;5\n",
        'A,10,"1;2;5"\nB,20,"3;4;5"\n',
        "id,v\ngi|123|x,10\ngi|456|y,20\n",
    ],
)
def test_lists_in_the_text_of_a_csv_do_not_cut_it(text):
    assert_reads_as(text, [10, 20], "--columns", 2)


def test_commas_against_another_delimiter_with_nothing_to_tell():
    text = "gi|123|x,5\ngi|456|y,7\n"
    assert_reads_as(text, [123, 456], "--columns", 2, warning="commas may part its cells")
    assert_reads_as(text, [5, 7], "--columns", 2, "--delimiter", ",")
    assert_reads_as("street;n\nMain St,12;1\nHigh St,3;2\n", [1, 2], "--columns", 2)
    assert_reads_as("Smith, J;1,5\nLee, K;2,5\n", [1.5, 2.5], "--columns", 2)


def test_the_advice_for_a_quoted_decimal_comma_works():
    text = 'Probe,Masse\nA,"1,250"\nB,"2,500"\n'
    assert "--decimal ," in complaint(text, "--columns", "Masse")
    assert_reads_as(text, [1.25, 2.5], "--columns", "Masse", "--decimal", ",")
    assert_reads_as('a,b\n"1,5",2\n', [[1.5, 2]], "--decimal", ",")


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("s,0.5,1.5\nx,10,20\n", [[0.5, 1.5], [10, 20]]),
        ("Region,1,2,3\nx,5,9,7\n", [[1, 2, 3], [5, 9, 7]]),
        ("Sample,700,600\nx,0.5,0.25\n", [[700, 600], [0.5, 0.25]]),
        ("Sample,400,410,430\nx,0,0.5,0.25\n", [[400, 410, 430], [0, 0.5, 0.25]]),
    ],
)
def test_a_scale_after_a_label_may_be_a_header(text, rows):
    assert_reads_as(text, rows, "--columns", "2-", warning="may be a header")
    assert_reads_as(text, rows, "--columns", "2-", "--no-header")
    assert_reads_as(text, rows[1:], "--columns", "2-", "--header")


def test_the_numbers_that_pandas_gives_columns():
    assert "may be a header" in complaint(",0,1\n1,2.0,3.0\n2,4.0,6.0\n", "--columns", "2-")
    assert_reads_as("0\n5.5\n6.0\n", [0, 5.5, 6], warning="may be a header")
    assert_reads_as("0\n5.5\n6\n", [0, 5.5, 6])


def test_rows_between_stray_quotes_have_a_warning():
    assert_reads_as(
        'name\tv\nA\t1\n"\t2\n"\t3\n', [1, 3], "--columns", "v", warning="on line 4, but may hold rows"
    )
    assert_reads_as('address,v\n"1 Main St,\nLeeds",3\n', [3], "--columns", "v")


def test_text_below_a_name_with_a_comma_is_not_dropped_silently():
    assert_reads_as("Mass, g\nn.d.\n5\n6\n", [5, 6], warning="'n.d.' is read as a name")


@pytest.mark.parametrize("label", ["All", "Total Result", "Gesamtergebnis"])
def test_the_totals_of_pivot_tables(label):
    assert "a row of totals" in complaint(f"k,v\nx,1\nall,2\n{label},3\n", "--columns", "v")
    assert_reads_as("k,v\nx,1\nall,2\n", [1, 2], "--columns", "v")


def test_a_unit_after_a_decimal_comma_is_text():
    assert "'12,50 €' is not a number" in complaint("a\n12,50 €\n13,75 €\n", "--columns", 1)


def test_a_header_alone_is_not_cut_at_its_spaces():
    names = "Body Mass (g),Delta 15 N\n"
    assert result_and_warnings("scan", names, "--header", "--columns", "Delta 15 N")[0].shape == (0,)


def test_complex_numbers_as_r_writes_them():
    assert_reads_as("z\n1+2i\n0-3i\n", [1 + 2j, -3j])
    assert "'2i' is not a number" in complaint("z\n1\n2i\n3\n")
