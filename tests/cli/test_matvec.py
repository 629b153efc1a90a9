"""`matvec`: its types, shapes and options."""

import itertools

import numpy as np
import order
import pytest
from command import DTYPES, assert_same_bits, available_devices, compute, npy, output, random_array, refusal
from matrix_market import array_file, coordinate_file


@pytest.fixture
def saved(tmp_path):
    """The path of a file with a name that says nothing of its format."""

    def save(contents, name="x"):
        (tmp_path / name).write_bytes(contents if isinstance(contents, bytes) else npy(contents))
        return tmp_path / name

    return save


@pytest.mark.parametrize("device", available_devices())
@pytest.mark.parametrize("layout", ["C", "F"])
@pytest.mark.parametrize("dtype", ["int16", "float16", "float32", "complex128"])
def test_dense(dtype, layout, device, saved):
    matrix = random_array((37, 301), dtype).copy(layout)
    for options, meant in (([], matrix), (["--transpose"], matrix.T)):
        x = random_array(meant.shape[1:], dtype)[::-1]
        assert_same_bits(compute("matvec", matrix, saved(x), *options, device=device), order.matvec(meant, x))


@pytest.mark.parametrize("device", available_devices())
def test_sparse_rows_and_columns(device, saved):
    generator = np.random.default_rng(3)
    rows, columns = generator.geometric(0.3, 3000) % 40, generator.integers(0, 70, 3000)
    entries = list(zip(rows, columns, random_array((3000,), "float64"), strict=True))
    file = coordinate_file((40, 70), entries)
    x = random_array((70,), "float64")
    assert_same_bits(compute("matvec", file, saved(x), device=device), order.sparse_matvec(entries, 40, x))
    expected = order.sparse_matvec([(j, i, value) for i, j, value in entries], 70, x[:40])
    assert_same_bits(compute("matvec", file, saved(x[:40]), "--transpose", device=device), expected)


@pytest.mark.parametrize("first", DTYPES)
def test_types_meet_as_in_numpy(first, saved):
    matrix = random_array((2, 5), first)
    for second in DTYPES:
        x = random_array((5,), second)
        expected = order.matvec(matrix, x, "int64" if first == second == "bool" else None)
        assert_same_bits(compute("matvec", matrix, saved(x)), expected)


@pytest.mark.parametrize("dtype", DTYPES[1:])
def test_the_default_vector_is_ones_of_the_sums_type(dtype):
    matrix = random_array((3, 50), dtype)
    assert_same_bits(compute("matvec", matrix), order.matvec(matrix, np.ones(50, matrix.sum().dtype)))


def test_dtype_picks_the_accumulator():
    matrix = random_array((3, 50), "float32")
    assert_same_bits(compute("matvec", matrix, "--dtype", "f64"), order.reduce(matrix, [1], dtype="float64"))


def test_bfloat16_in_either_file(saved):
    bits = (np.array([[256, 1, 2]], np.float32).view(np.uint32) >> 16).astype(np.uint16)
    assert output("matvec", saved(bits), "--bf16") == b"260\n"
    for other in (np.ones((1, 3), np.float32), np.ones((1, 3), np.float16)):
        assert_same_bits(compute("matvec", bits, saved(other), "--bf16"), np.float32([259]))
        assert_same_bits(compute("matvec", other, saved(bits.view("V2")), "--bf16"), np.float32([259]))


def test_every_form_of_vector(saved):
    matrix, x = random_array((4, 3), "float64"), np.array([0.1, 0, 0.3])
    entries = [(2, 0, 1e20), (0, 0, 0.1), (2, 0, -1e20), (2, 0, 0.3)]
    forms = [npy(x), npy(x[None]), npy(x[:, None]), array_file(x[None]), array_file(x[:, None])]
    forms += [coordinate_file((3, 1), entries), coordinate_file((1, 3), [(j, i, v) for i, j, v in entries])]
    for form in forms:
        assert_same_bits(compute("matvec", matrix, saved(form)), order.matvec(matrix, x))


def test_the_vector_may_be_standard_input(saved):
    assert output("matvec", saved([[1, 2], [3, 4]]), "-", "--threads", 2, input=npy([1, 10])) == b"21\n43\n"


@pytest.mark.parametrize("shape", [(3, 3), (3, 0), (0, 3), (0, 0)])
def test_no_entries(shape):
    files = [npy(np.zeros(shape)), array_file(np.zeros(shape)), coordinate_file(shape, [])]
    for file, transpose in itertools.product(files, [0, 1]):
        assert_same_bits(compute("matvec", file, *["--transpose"] * transpose), np.zeros(shape[transpose]))


@pytest.mark.parametrize(
    ("matrix", "vector", "options", "cause"),
    [
        (np.ones(3), np.ones(3), "", "A: the shape is (3,), but a matrix has two axes"),
        (np.ones((2, 4)), np.ones((2, 2)), "", "x: the shape is (2, 2), but a vector's is"),
        (np.ones((2, 1)), np.ones(()), "", "x: the shape is ()"),
        (
            np.ones((2, 3)),
            np.ones(4),
            "",
            "x: the vector has 4 elements, but the matrix in A has 3 columns\n",
        ),
        (np.ones((2, 3)), np.ones(2), "", "it would fit with --transpose"),
        (np.ones((2, 3)), np.ones(3), "--transpose", "has 2 rows; it would fit without --transpose"),
        ([[1.0]], [1], "--dtype int64", "A: it holds float64, which cannot give int64"),
        ([[1.0]], [1j], "--dtype float64", "x: it holds complex128, which cannot give float64"),
        ([[True]], [True], "--dtype bool", "must be a number"),
        ([[1.0]], [1.0], "--bf16", "A holds float64"),
        ([[1.0]], b"1.0\nx\n", "", "x: line 2, column 1: 'x' is not a number"),
        ([[1.0]], [1.0], "third", "third"),
        ([[1.0]], [1.0], "--op max", "--op"),
        (np.ones((2**50, 0)), np.ones(0), "", "bytes of memory"),
    ],
)
def test_what_does_not_fit(matrix, vector, options, cause, saved, tmp_path):
    saved(matrix, "A")
    saved(vector, "x")
    assert cause in refusal("matvec", "A", "x", *options.split(), cwd=tmp_path)


def test_files_that_cannot_be_read(saved, tmp_path):
    assert "only one of" in refusal("matvec", "-", "-")
    assert "MATRIX is required" in refusal("matvec")
    assert "missing: No such file" in refusal("matvec", saved([[1]]), tmp_path / "missing")
