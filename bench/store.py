"""The stored results: a JSON file for each machine, in which a rerun replaces whole groups."""

import json
from dataclasses import MISSING, dataclass, field, fields
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
RESULTS = Path("docs/results")


@dataclass(frozen=True)
class Row:
    """One piece of work. Its figures are microseconds a call, unless their names say otherwise."""

    call: str
    figures: dict[str, float]
    op: str = "sum"
    dtype: str = "float32"
    shape: tuple[int, ...] = ()
    axis: int = 0
    threads: int = 0
    note: str = ""
    bytes: int = 0
    correct: bool = True


@dataclass(frozen=True)
class Group:
    """Rows from one run, with that run's devices and versions."""

    facts: dict[str, str]
    rows: list[Row] = field(default_factory=list)


Groups = dict[str, Group]


def row_from(stored: dict[str, Any]) -> Row:
    return Row(**{**stored, "shape": tuple(stored.get("shape", ()))})


def row_text(row: Row) -> str:
    kept = {
        item.name: getattr(row, item.name)
        for item in fields(Row)
        if item.default is MISSING or getattr(row, item.name) != item.default
    }
    kept["figures"] = {name: float(f"{value:.5g}") for name, value in row.figures.items()}
    return json.dumps(kept, separators=(",", ":"))


def load(path: Path) -> Groups:
    try:
        return {
            name: Group(group["facts"], [row_from(row) for row in group["rows"]])
            for name, group in json.loads(path.read_text(encoding="utf-8")).items()
        }
    except OSError as error:
        raise SystemExit(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise SystemExit(f"{path} does not hold stored results: {error!r}") from None


def load_if_any(path: Path) -> Groups:
    return load(path) if path.exists() else {}


def merge(path: Path, groups: Groups) -> None:
    """Writes a row to a line, so that a diff shows what moved, and never leaves half a file."""
    parts = [
        f'{json.dumps(name)}: {{"facts": {json.dumps(group.facts, sort_keys=True)}, "rows": [\n'
        + ",\n".join(map(row_text, group.rows))
        + "\n]}"
        for name, group in sorted((load_if_any(path) | groups).items())
    ]
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".draft")
    draft.write_text("{\n" + ",\n".join(parts) + "\n}\n", encoding="utf-8")
    draft.replace(path)


def record(path: Path, name: str, group: Group) -> None:
    """Stores a group that was just measured, unless it is empty."""
    if group.rows:
        merge(path, {name: group})


def show(row: Row) -> Row:
    figures = ", ".join(f"{name} {value:.5g}" for name, value in row.figures.items())
    where = f" {row.shape} axis {row.axis}" if row.shape else ""
    print(f"{row.call}{where} {row.note}: {figures}{'' if row.correct else '  WRONG RESULT'}", flush=True)
    return row
