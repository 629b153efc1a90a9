"""The .npy reader: every form of good file, and a named cause for each bad one."""

import gzip
import io
import pickle
import struct

import numpy as np
import pytest
from command import DATA, DTYPES, assert_same_bits, compute, npy, output, random_array, refusal

SHARED = DATA / "npy"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason=f"{SHARED} is absent")
ONE_AND_TWO = struct.pack("<2d", 1, 2)


def by_hand(header, data=ONE_AND_TWO):
    return b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header.encode("latin-1") + data


def with_shape(shape):
    return by_hand(f"{{'descr': '<f8', 'fortran_order': False, 'shape': {shape}}}\n")


def archive():
    file = io.BytesIO()
    np.savez(file, x=np.ones(3))
    return file.getvalue()


@pytest.fixture(params=["file", "pipe"])
def source(request, tmp_path):
    """Offers bytes to the command: gives its FILE argument and the options for `run`."""

    def offer(data):
        if request.param == "pipe":
            return "-", {"input": data}
        (tmp_path / "in.npy").write_bytes(data)
        return tmp_path / "in.npy", {}

    return offer


@pytest.mark.parametrize("byte_order", "<>")
@pytest.mark.parametrize("layout", "CF")
@pytest.mark.parametrize("dtype", DTYPES)
def test_types_byte_orders_and_layouts(dtype, layout, byte_order):
    array = random_array((3, 4, 1), dtype)
    stored = np.asarray(array, np.dtype(dtype).newbyteorder(byte_order), order=layout)
    # The scan of a single element is that element, and the file must be the one that NumPy would write.
    saved = output("scan", "-", "--axis", 2, "--dtype", dtype, "-o", "-", input=npy(stored))
    assert_same_bits(np.load(io.BytesIO(saved)), array)
    assert saved == npy(array)


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
def test_versions(version, source):
    path, options = source(npy(np.arange(100_000), version))
    assert output("reduce", path, **options) == b"4999950000\n"


@pytest.mark.parametrize(
    "header",
    [
        "{'descr': '<f8', 'fortran_order': False, 'shape': (2L,), }\n",
        "{u'descr': u'<f8', u'fortran_order': False, u'shape': (1L, 2L)}\n",
        '{"shape":(2,),"fortran_order":True,"descr":"<f8"}',
        " { 'descr' : '<f8' ,\r\n\t'fortran_order' : False , 'shape' : ( 1 , 2 , ) } \0\0",
    ],
)
@pytest.mark.parametrize("padding", [0, 1, 4093])
def test_headers_of_other_writers_at_any_alignment(header, padding):
    assert compute("reduce", by_hand(header + " " * padding)) == 3


def test_any_nonzero_byte_is_true():
    assert compute("reduce", np.array([0, 1, 2, 255], np.uint8).view(bool)) == 3


def test_standard_input_may_be_part_way_through_a_file(tmp_path):
    (tmp_path / "in").write_bytes(b"skip" + npy([1, 2]))
    with open(tmp_path / "in", "rb", buffering=0) as file:
        file.seek(4)
        assert output("reduce", "-", stdin=file) == b"3\n"


@pytest.mark.parametrize("stored_as", ["V2", "<u2", "<i2", ">u2"])
def test_bfloat16(stored_as):
    bits = (np.array([256, 1, 1], np.float32).view(np.uint32) >> 16).astype(np.uint16)
    stored = bits.view("V2") if stored_as == "V2" else bits.astype(stored_as)
    found = compute("scan", stored, "--bf16")
    assert found.dtype == "V2"
    assert list((found.view(np.uint16).astype(np.uint32) << 16).view(np.float32)) == [256, 256, 258]
    assert_same_bits(compute("reduce", stored, "--bf16", "--dtype", "float32"), np.float32(258))


BAD_FILES = {
    "is empty": b"",
    "zip archive, such as .npz": archive(),
    "gzip": gzip.compress(npy([1]), mtime=0),
    "pickle": pickle.dumps([1]),
    "Matrix Market, which matvec reads": b"%%MatrixMarket matrix array real general\n1 1\n1\n",
    "lacks the signature": bytes(range(64)),
    "signature is damaged": npy([1]).decode("latin-1").encode("utf-8"),
    "records": npy(np.zeros(2, "f4,i4")),
    "Python objects": npy(np.array([{}])),
    "'<U1' holds strings": npy(["a"]),
    "'|S1' holds strings": npy([b"a"]),
    "datetimes": npy(np.zeros(1, "M8[s]")),
    "timedeltas": npy(np.zeros(1, "m8[s]")),
    "pass --bf16": npy(np.zeros(1, "V2")),
    "long doubles": by_hand("{'descr': '<f16', 'fortran_order': False, 'shape': (1,)}"),
    "unknown type": by_hand("{'descr': '', 'fortran_order': False, 'shape': (1,)}"),
    "version is 4.0": b"\x93NUMPY\x04\x00" + bytes(100),
    "claims 4294967295 bytes": b"\x93NUMPY\x02\x00\xff\xff\xff\xff{",
    "has no 'shape'": by_hand("{'descr': '<f8', 'fortran_order': False}"),
    "repeated key, 'shape'": with_shape("(2,), 'shape': (1,)"),
    "expected True or False": by_hand("{'fortran_order': 1}"),
    "expected a string": by_hand("{'descr"),
    'expected a whole number at "?[2J': with_shape("(\x1b[2J,)"),
    "expected ')'": with_shape("(2.0,)"),
    "expected nothing more": with_shape("(2,)} {"),
    "negative extent": with_shape("(-2,)"),
    "extent past the limit": with_shape(f"({10**30},)"),
    "2^63 - 1 elements": with_shape(f"({2**32}, {2**32})"),
    "2^63 - 1 bytes": with_shape(f"({2**61},)"),
    f"takes {2**53} bytes": with_shape(f"({2**50},)"),
    "32 dimensions": with_shape((1,) * 33),
    "takes 24 bytes, but only 16": with_shape("(3,)"),
    "several arrays": npy([1]) + npy([2]),
}


@pytest.mark.parametrize("cause", BAD_FILES)
def test_bad_files(cause, source):
    path, options = source(BAD_FILES[cause])
    message = refusal("reduce", path, **options)
    assert cause in message
    assert ("standard input" if path == "-" else "in.npy") in message


def test_a_cut_anywhere_is_called_truncation(source):
    whole = with_shape("(2,)")
    for length in range(1, len(whole)):
        path, options = source(whole[:length])
        assert "truncated" in refusal("reduce", path, **options), length


def test_paths_that_cannot_be_read(tmp_path):
    assert "missing.npy: No such file" in refusal("reduce", tmp_path / "missing.npy")
    assert "Is a directory" in refusal("reduce", tmp_path)


@needs_shared
@pytest.mark.filterwarnings("ignore:Reading .* Python 2")
@pytest.mark.parametrize(
    ("name", "total"),
    [
        ("chelsea_uint8", "46802357"),
        ("matlab_chelsea_uint8", "46802357"),
        ("linspace", "5.5"),
        ("example_f64_big_endian_fortran", "276"),
        ("example_c64_big_endian_standard", "276-276j"),
        ("int32_scalar", "42"),
        ("win64python2", "2"),
        ("empty", "0"),
    ],
)
def test_files_from_other_projects(name, total):
    path = SHARED / f"{name}.npy"
    assert output("reduce", path).decode() == total + "\n"
    np.testing.assert_allclose(compute("scan", path.read_bytes()), np.load(path).cumsum(), rtol=1e-15)


@needs_shared
def test_a_record_file_with_unicode_names():
    assert "records" in refusal("reduce", SHARED / "version3_unicode.npy")
