"""The Matrix Market reader: every form of good file."""

import itertools
import math

import numpy as np
import order
import pytest
from command import DATA, assert_same_bits, available_devices, compute, npy, output, random_array
from matrix_market import FIELD_TYPES, MIRRORS, array_file, coordinate_file, file_of, with_mirrors

KINDS = [
    (field, symmetry)
    for field, symmetry in itertools.product(FIELD_TYPES, ["general", *MIRRORS])
    if (field, symmetry) != ("unsigned-integer", "skew-symmetric")
]


def random_entries(places, field, symmetry):
    values = np.ones(len(places)) if field == "pattern" else random_array((len(places),), FIELD_TYPES[field])
    return [
        (i, j, value.real if i == j and symmetry == "hermitian" else value)
        for (i, j), value in zip(places, values, strict=True)
        if symmetry == "general" or i > j or (i == j and symmetry != "skew-symmetric")
    ]


def saved_vector(folder, length, field):
    x = random_array((length,), FIELD_TYPES[field])
    (folder / "x").write_bytes(npy(x))
    return x, folder / "x"


@pytest.mark.parametrize(("field", "symmetry"), KINDS)
def test_coordinates_in_any_order(field, symmetry, tmp_path):
    places = np.random.default_rng(4).integers(0, 20, (600, 2))  # with many repeats
    entries = random_entries(places, field, symmetry)
    x, path = saved_vector(tmp_path, 21, field)
    expected = order.sparse_matvec(with_mirrors(entries, symmetry), 21, x)

    forms = [entries, sorted(entries, key=lambda e: e[:2]), sorted(entries, key=lambda e: e[1::-1])]
    if symmetry != "general" and (field, symmetry) != ("pattern", "skew-symmetric"):
        upper = [with_mirrors([entry], symmetry)[-1] for entry in entries]
        forms += [upper, [pair[(pair[0][0] + pair[0][1]) % 2] for pair in zip(entries, upper, strict=True)]]
    for form in forms:
        assert_same_bits(compute("matvec", coordinate_file((21, 21), form, field, symmetry), path), expected)


@pytest.mark.parametrize(("field", "symmetry"), [kind for kind in KINDS if kind[0] != "pattern"])
@pytest.mark.parametrize("n", [1, 13])
def test_arrays(field, symmetry, n, tmp_path):
    matrix = np.zeros((n + 4 if symmetry == "general" else n, n), FIELD_TYPES[field])
    for i, j, value in with_mirrors(random_entries([*np.ndindex(matrix.shape)], field, symmetry), symmetry):
        matrix[i, j] = value
    x, path = saved_vector(tmp_path, n, field)
    assert_same_bits(compute("matvec", array_file(matrix, field, symmetry), path), order.matvec(matrix, x))


def test_an_explicit_zero_keeps_its_place():
    entries = [(0, 0, 1e20), (0, 1, 0), (0, 2, -1e20), (0, 3, 1)]
    assert output("matvec", "-", input=coordinate_file((1, 4), entries)) == b"0\n"
    assert output("matvec", "-", input=coordinate_file((1, 4), entries[:1] + entries[2:])) == b"1\n"


PLAIN = "%%MatrixMarket matrix coordinate real general\n% é ഊ\n2 2 3\n1 1 1.5\n2 1 -2\n2 2 10\n"
SAVED_AS = {
    "UTF-8 with a mark": PLAIN.encode("utf-8-sig"),
    "UTF-16": ("\ufeff" + PLAIN.replace("\n", "\r\n")).encode("utf-16-le"),
    "big-endian UTF-16": ("\ufeff" + PLAIN).encode("utf-16-be"),
    "Latin-1": PLAIN.encode("latin-1", "replace"),
    "CRLF": PLAIN.replace("\n", "\r\n").encode(),
    "CR": PLAIN.replace("\n", "\r").encode(),
    "tabs": PLAIN.replace(" ", "\t").encode(),
    "padded": PLAIN.replace(" ", "   ").replace("\n", " \n  ").encode(),
    "blank lines": ("\n" + PLAIN).replace("\n", "\n \n").encode(),
    "comments": ("% MatrixMarket file\n" + PLAIN).replace("\n", "% 1 1 1\n %\n").encode(),
    "a long comment": PLAIN.replace("é", "x" * 200_000).encode(),
    "upper case": PLAIN.upper().encode(),
    "one % sign": PLAIN[1:].encode(),
    "no last newline": PLAIN[:-1].encode(),
    "plus signs": PLAIN.replace("2 2 ", "+2 +02 +").encode(),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_files_as_people_save_them(form):
    assert output("matvec", "-", input=SAVED_AS[form]) == b"1.5\n8\n"


def test_numbers():
    numbers = {"-.82": -0.82, "5.": 5, "+1E+2": 100, "1.0D+01": 10, "-2.5d-1": -0.25, "-0": -0.0}
    numbers |= {"Inf": np.inf, "-infinity": -np.inf, "NaN": np.nan, "-1e999": -np.inf, "1e-999": 0}
    numbers |= {"4.9e-324": 5e-324, "9007199254740993.0000000000000000000001": 2.0**53 + 2}
    file = file_of("array real general", f"{len(numbers)} 1", *numbers)
    assert_same_bits(compute("matvec", file), np.array([*numbers.values()]))


def read_plainly(path):
    """The shape, type and entries of a well-formed real or integer file."""
    banner, *lines = path.read_text().lower().splitlines()
    _, _, layout, field, symmetry = banner.split()
    size, *rows = (line.split() for line in lines if line.strip() and not line.startswith("%"))
    shape, dtype = (int(size[0]), int(size[1])), np.dtype(FIELD_TYPES[field])
    if layout == "array":
        rows = [(i + 1, j + 1, *row) for j, i, row in zip(*np.triu_indices(shape[0]), rows, strict=True)]
    entries = [(int(i) - 1, int(j) - 1, dtype.type(value)) for i, j, value in rows]
    return shape, dtype, with_mirrors(entries, symmetry)


@pytest.mark.skipif(not (DATA / "mtx").is_dir(), reason=f"{DATA / 'mtx'} is absent")
@pytest.mark.parametrize("device", available_devices())
@pytest.mark.parametrize(
    ("name", "count", "total"),
    [
        ("west0067_jumbled", 294, 34.3087486),
        ("lp_afiro", 102, 44.37),
        ("bcsstk13", 83883, 30220739908119.47),
        ("zenios", 27191, 250.74511763684637),
        ("skew_fp64", 20, math.nan),
        ("matrix_int64", 12, 51),
        ("hilbert_real_symmetric_array_10", 100, 13.375428063508538),
        ("freeformat_crlf", 8, 33.335),
    ],
)
def test_files_from_other_projects(name, count, total, device):
    path = DATA / f"mtx/{name}.mtx"
    (rows, columns), dtype, entries = read_plainly(path)
    assert len(entries) == count
    found = compute("matvec", path.read_bytes(), device=device)
    assert_same_bits(found, order.sparse_matvec(entries, rows, np.ones(columns, dtype)))
    with np.errstate(invalid="ignore"):
        np.testing.assert_allclose(found.sum(), total, rtol=1e-13)
