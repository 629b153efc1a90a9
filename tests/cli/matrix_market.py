"""Writes Matrix Market files, and says what they mean. Entries are (row, column, value), counted from 0."""

import numpy as np

FIELD_TYPES = {
    "real": "float64",
    "double": "float64",
    "integer": "int64",
    "unsigned-integer": "uint64",
    "complex": "complex128",
    "pattern": "float64",
}
MIRRORS = {"symmetric": np.positive, "skew-symmetric": np.negative, "hermitian": np.conj}


def words(value, field):
    if field == "pattern":
        return ""
    return f"{value.real} {value.imag}" if field == "complex" else f"{value}"


def file_of(kind, *lines):
    return "\n".join([f"%%MatrixMarket matrix {kind}", *lines, ""]).encode()


def coordinate_file(shape, entries, field="real", symmetry="general"):
    lines = (f"{row + 1} {column + 1} {words(value, field)}" for row, column, value in entries)
    return file_of(f"coordinate {field} {symmetry}", f"{shape[0]} {shape[1]} {len(entries)}", *lines)


def array_file(matrix, field="real", symmetry="general"):
    rows, columns = matrix.shape
    gap = {"general": -columns, "skew-symmetric": 1}.get(symmetry, 0)
    lines = (words(matrix[i, j], field) for j in range(columns) for i in range(rows) if i >= j + gap)
    return file_of(f"array {field} {symmetry}", f"{rows} {columns}", *lines)


def with_mirrors(entries, symmetry):
    if symmetry == "general":
        return entries
    return entries + [(j, i, MIRRORS[symmetry](value)) for i, j, value in entries if i != j]
