"""Reads treefold_bench's JSON, for the scripts that time peers in Python."""

import argparse
import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Row:
    """One of treefold's timings."""

    group: str
    call: str
    op: str
    dtype: str
    shape: tuple[int, ...]
    axis: int
    threads: int
    note: str
    microseconds: float


def read_rows(path: Path) -> list[Row]:
    """The timings whose results were right."""
    return [
        Row(
            row["group"],
            row["call"],
            row["op"],
            row["dtype"],
            tuple(row["shape"]),
            row["axis"],
            row["threads"],
            row["note"],
            row["microseconds"]["treefold"],
        )
        for row in json.loads(path.read_text(encoding="utf-8"))["rows"]
        if row["correct"]
    ]


def rows_named_in_arguments(description: str | None, group: str, wanted: Callable[[Row], bool]) -> list[Row]:
    """The wanted rows of the file on the command line. Exits if there are none; `group` would write some."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("json", type=Path, help="the file that treefold_bench --json wrote")
    path = parser.parse_args().json
    try:
        rows = [row for row in read_rows(path) if wanted(row)]
    except OSError as error:
        parser.error(f"cannot read {path}: {error.strerror}")
    except (ValueError, KeyError, TypeError) as error:
        parser.error(f"{path} is not treefold_bench's JSON: {error!r}")
    if not rows:
        parser.error(f"{path} has nothing to compare; run treefold_bench {group}")
    return rows
