"""The Matrix Market reader: the line and the cause for each bad file."""

import gzip
import io
import tarfile

import pytest
from command import refusal
from matrix_market import file_of


def real(*lines):
    return file_of("coordinate real general", *lines)


def in_a_tar(data):
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode="w") as archive:
        member = tarfile.TarInfo("a/a.mtx")
        member.size = len(data)
        archive.addfile(member, io.BytesIO(data))
    return file.getvalue()


GOOD = real("1 1 1", "1 1 1")
BAD_FILES = {
    "the file is empty": b"",
    "zcat FILE | treefold matvec -": gzip.compress(GOOD, mtime=0),
    "tar -xOf FILE NAME | treefold matvec -": in_a_tar(GOOD),
    "is not text": bytes(range(64)),
    "ends inside a UTF-16LE character": GOOD.decode().encode("utf-16")[:-1],
    "has no banner": b"%%MatrixMarkt\n",
    "line 2: expected a banner": b"%%MatrixMarkt matrix\n1 1 1\n1 1 1\n",
    "line 1: expected 5 fields": file_of("coordinate real"),
    "line 1: the object is 'vector'": GOOD.replace(b"matrix", b"vector"),
    "line 1: the format is 'sparse'": file_of("sparse real general"),
    "line 1: the field is 'float'": file_of("array float general"),
    "line 1: the symmetry is 'upper'": file_of("array real upper"),
    "line 1: a pattern needs the coordinate format": file_of("array pattern general", "1 1"),
    "line 2: the file ends before its size line": real("%"),
    "line 2: expected 3 fields (rows, columns, entries), but found 2": real("1 1"),
    "line 2: expected 2 fields (rows, columns), but found 3": file_of("array real general", "1 1 1"),
    "line 2: the number of rows is -1": real("-1 1 0"),
    "line 2: the number of columns is 2147483648, but must be from 0 to 2147483647": real(f"1 {2**31} 0"),
    f"line 2: the number of entries is {2**63}": real(f"1 1 {2**63}"),
    f"line 2: a 1 x 1 matrix of {2**63 - 1} entries takes": real(f"1 1 {2**63 - 1}"),
    "line 2: a 2147483647 x 2147483647 matrix": file_of("array real general", "2147483647 2147483647"),
    "line 2: the matrix is 2 x 3, but only a square": file_of("coordinate real symmetric", "2 3 0"),
    "line 3: too few entries: the file ends after 1 of the 9000000 that line 2": real("1 1 9000000", "1 1 1"),
    "line 4: too few entries: the file ends after 2 of the 3": file_of(
        "array real symmetric", "2 2", "1", "2"
    ),
    "line 5: too many entries: line 2 calls for 1": real("1 1 1", "1 1 1", "", "1 1 1"),
    "line 3: too many entries: line 2 calls for 0": file_of("array real skew-symmetric", "1 1", "0"),
    "line 3: the row is 0, but Matrix Market counts from 1": real("2 3 1", "0 1 1"),
    "line 3: the row is 3, but must be from 1 to 2": real("2 3 1", "3 1 1"),
    "line 3: the column is 4294967297, but must be from 1 to 3": real("2 3 1", "1 4294967297 1"),
    "line 3: the column is '1.5', which is not an integer": real("2 3 1", "1 1.5 1"),
    "line 3: expected 3 fields (row, column, value), but found 2: '1 1'": real("1 1 1", "1 1"),
    "line 3: expected 3 fields (row, column, value), but found 7": real("1 1 1", "1 1 1 1 1 1 1"),
    "line 3: expected 2 fields (row, column),": file_of("coordinate pattern general", "1 1 1", "1 1 5"),
    "line 3: expected 2 fields (real, imaginary)": file_of("array complex general", "1 1", "1"),
    "line 3: expected 1 field (value), but found 2": file_of("array real general", "2 2", "1 2", "3 4"),
    "line 3: the value '1,5' is not a number": real("1 1 1", "1 1 1,5"),
    "line 3: the value '1.0D' is not a number": real("1 1 1", "1 1 1.0D"),
    "line 3: the value '0x10' is not a number": real("1 1 1", "1 1 0x10"),
    f"line 3: the value '?[2J{'x' * 36}...'": real("1 1 1", "1 1 \x1b[2J" + "x" * 999),
    "line 3: the value '1.5' is not an integer": file_of("array integer general", "1 1", "1.5"),
    f"line 3: the value {2**63} does not fit int64": file_of("array integer general", "1 1", f"{2**63}"),
    "line 3: the opposite of -9223": file_of("array integer skew-symmetric", "2 2", f"{-(2**63)}"),
    "line 3: the diagonal of a skew": file_of("coordinate real skew-symmetric", "2 2 1", "2 2 1"),
    "line 5: the diagonal of a Hermitian": file_of("array complex hermitian", "2 2", "1 0", "1 1", "1 1"),
    "line 5: entry (1, 3) is also given by symmetry, from line 3": file_of(
        "coordinate pattern symmetric", "3 3 3", "3 1", "2 3", "1 3"
    ),
    "line 2: longer than the limit": real("%" * (2**20 + 1)),
}


@pytest.mark.parametrize("cause", BAD_FILES)
def test_bad_files(cause):
    message = refusal("matvec", "-", input=BAD_FILES[cause])
    assert message.startswith("treefold: standard input: ")
    assert cause in message


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("shift", ["", " "])
def test_lines_are_counted_across_reads(encoding, ending, shift):
    """With one of the two shifts, a read ends between a CR and its LF."""
    text = real(shift + "1 1 1", *[""] * 100_000, "1 1 x").decode().replace("\n", ending)
    assert "line 100003: the value 'x'" in refusal("matvec", "-", input=text.encode(encoding))
