"""Checks how the command reads a text table, given as str or bytes."""

import io

import numpy as np
from command import assert_same_bits, refusal, run


def as_bytes(text):
    return text if isinstance(text, bytes) else text.encode()


def result_and_warnings(command, text, *options):
    result = run(command, "-", *options, "-o", "-", input=as_bytes(text))
    assert result.returncode == 0, result.stderr.decode()
    return np.load(io.BytesIO(result.stdout)), result.stderr.decode()


def assert_reads_as(text, expected, *options, warning=None):
    """The sums down the columns show every cell, as long as they are exact in any order."""
    found, warnings = result_and_warnings("scan", text, "--axis", 0, *options)
    assert_same_bits(found, np.cumsum(expected, axis=0))
    assert warning in warnings if warning else not warnings


def read_row(cells, *options):
    """The sum down a table of one row is that row, whatever its numbers."""
    row = ";".join(cells) + "\n"
    return np.atleast_1d(result_and_warnings("reduce", row, "--axis", 0, "--no-header", *options)[0])


def complaint(text, *options):
    return refusal("reduce", "-", *options, input=as_bytes(text))
