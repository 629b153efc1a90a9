"""Damaged files, for all three readers: each is read or refused in one line, with no crash and no hang."""

import os
import random

import numpy as np
import pytest
from command import npy, run
from matrix_market import array_file, coordinate_file, file_of

ROUNDS = 3000 if os.environ.get("TREEFOLD_FULL") == "1" else 150

TABLES = [
    b'Title\n\nk,a,b\n"x, ""y""\nz",1.5,-2e3\n# note\nw,NA,18446744073709551615\n',
    "sep=;\r\nä;b;c\r\n1,5;1.234,5;\u22123\r\n;;\r\n4;5;6\r\n".encode("utf-16"),
    b"# a b c\n 1 2.5D0 3 # note\n4\t5 6+1j\n",
    b'"a"\t"b"\n"1"\ttrue\tfalse\n',
    b"1\n2\n3\n",
]
TABLE_OPTIONS = [
    "",
    "",
    "--columns 2-",
    "--columns b,a",
    "--header",
    "--no-header --dtype f16",
    "--decimal ,",
]
ARRAYS = [npy(np.arange(6.0).reshape(2, 3)), npy(np.ones((2, 2), ">c8", order="F"), (2, 0)), npy(True)]
MATRICES = [
    coordinate_file((3, 3), [(0, 0, 1.5), (2, 1, -2)], "real", "symmetric"),
    array_file(np.array([[1, 2 - 1j], [2 + 1j, 3]]), "complex", "hermitian"),
    file_of("coordinate integer skew-symmetric", "% note", "2 2 1", "2 1 -9223372036854775807"),
]
READERS = {
    "table": ("reduce", TABLES, TABLE_OPTIONS),
    "npy": ("reduce", ARRAYS, ["", "", "--bf16"]),
    "Matrix Market": ("matvec", MATRICES, ["", "--transpose"]),
}
TOKENS = [bytes([byte]) for byte in b"\0\n\r\t \"'#%(),-.;0179ej\xa0\xff"]
TOKENS += [b"9" * 20, b"1e999", b"nan", b"\xff\xfe", b"\xef\xbb\xbf"]


def damaged(data, generator):
    for _ in range(generator.randint(1, 4)):
        start = generator.randint(0, len(data))
        end = start + generator.choice([0, 0, 1, 1, 5, 1000])
        filling = generator.choice(
            [b"", generator.randbytes(1), data[start:end] * 2, *generator.sample(TOKENS, 3)]
        )
        data = data[:start] + filling + data[end:]
    return data


@pytest.mark.parametrize("reader", READERS)
def test_damaged_files(reader):
    command, samples, options = READERS[reader]
    generator = random.Random(reader)
    statuses = set()
    for _ in range(ROUNDS):
        data, chosen = damaged(generator.choice(samples), generator), generator.choice(options)
        result = run(command, "-", "--threads", 1, *chosen.split(), input=data)
        messages = result.stderr.decode().split("\n")[:-1]
        assert result.returncode in (0, 2), (data, chosen)
        assert all(line.startswith("treefold: ") and "\x1b" not in line for line in messages), (data, chosen)
        if result.returncode == 2:
            assert (len(messages), result.stdout) == (1, b""), (data, chosen)
        statuses.add(result.returncode)
    assert statuses == {0, 2}
