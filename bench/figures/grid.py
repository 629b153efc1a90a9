"""Lays stored rows out as a Markdown table, with a set of columns for each machine that has them."""

from collections.abc import Callable, Iterable, Sequence

from store import Group, Groups, Row

Machines = dict[str, Groups]
Column = dict[tuple[str, ...], str]  # cells by the labels of their lines
Cell = Callable[[Row], str | None]  # None leaves the cell to another row
Label = Callable[[Row], tuple[str, ...] | None]  # None leaves the row out

FACTS = {
    "gpu": "{}",
    "opencl": "{}",
    "cpu": "{}",
    "ranks": "{} ranks",
    "copy_gb_per_s": "copies at {} GB/s",
    "opencl_copy_gb_per_s": "copies at {} GB/s",
    "cuda": "CUDA {}",
    "cub": "CUB {}",
    "newest_cub": "newest CUB {}",
}
WRONG = "wrong result"
TIMES = "\N{MULTIPLICATION SIGN}"


def number(value: float) -> str:
    return f"{value:.2f}" if value < 9.95 else f"{value:.1f}" if value < 99.5 else f"{value:.0f}"


def span(values: Iterable[float]) -> str:
    found = sorted(values)
    return " to ".join(dict.fromkeys(number(value) for value in found[:1] + found[-1:]))


def count(value: int) -> str:
    return f"2^{value.bit_length() - 1}" if value > 512 and value.bit_count() == 1 else str(value)


def shape(row: Row) -> str:
    return count(row.shape[0]) if len(row.shape) == 1 else f" {TIMES} ".join(map(str, row.shape))


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def ratio(top: str, bottom: str) -> Cell:
    def cell(row: Row) -> str | None:
        return number(row.figures[top] / row.figures[bottom]) if {top, bottom} <= set(row.figures) else None

    return cell


def against(peer: str) -> Cell:
    """treefold's speed as a multiple of the peer's."""
    return ratio(peer, "treefold")


def figure(name: str) -> Cell:
    return lambda row: number(row.figures[name]) if name in row.figures else None


def bracketed(first: Cell, second: Cell) -> Cell:
    return lambda row: f"{first(row)} ({second(row)})" if first(row) and second(row) else first(row)


def only(cell: Cell, **wanted: object) -> Cell:
    """For the rows whose fields have those values."""
    return lambda row: (
        cell(row) if all(getattr(row, name) == value for name, value in wanted.items()) else None
    )


def sum_and_scan(cell: Cell, reduce: str = "sum", prefix: str = "") -> dict[str, Cell]:
    return {reduce: only(cell, call=f"{prefix}reduce"), "scan": only(cell, call=f"{prefix}scan")}


OVER_FLOOR = ratio("treefold", "floor")


def combined(machines: Machines, *names: str) -> dict[str, Group]:
    """Those groups as one, for each machine that has them all, under the title of its columns."""
    found = {}
    for machine, groups in machines.items():
        if all(name in groups for name in names):
            runs = [groups[name].facts for name in names]
            facts = {
                key: " or ".join(dict.fromkeys(run[key] for run in runs if key in run))
                for one in runs
                for key in one
            }
            has_gpu = any("gpu" in group.facts for group in groups.values())
            title = machine + (" host" if has_gpu and not {"gpu", "opencl"} & set(facts) else "")
            found[title] = Group(facts, [row for name in names for row in groups[name].rows])
    return found


def described(facts: dict[str, str]) -> str:
    known = [form.format(facts[key]) for key, form in FACTS.items() if key in facts]
    return "; ".join(known + [f"{key} {value}" for key, value in sorted(facts.items()) if key not in FACTS])


def caption(sources: dict[str, Group]) -> str:
    return "<br>\n".join(f"<sub>{title}: {described(group.facts)}.</sub>" for title, group in sources.items())


def markdown(heads: Sequence[str], lines: Iterable[Sequence[str]]) -> str:
    rule = "|" + "---|" * len(heads)
    text = ["| " + " | ".join(line) + " |" for line in [heads, *lines]]
    return "\n".join([text[0], rule, *text[1:]])


def table(heads: Sequence[str], cells: dict[str, Column], order: Iterable[tuple[str, ...]]) -> str:
    """`cells` is by column and then by label. Columns and lines with nothing in them are left out."""
    columns = {title: column for title, column in cells.items() if column}
    labels = [label for label in dict.fromkeys(order) if any(label in column for column in columns.values())]
    lines = [[*label, *(column.get(label, "") for column in columns.values())] for label in labels]
    return markdown([*heads, *columns], lines)


def grid(
    sources: dict[str, Group], heads: Sequence[str], label: Label, columns: dict[str, Cell]
) -> str | None:
    """None if there is nothing to show."""
    cells: dict[str, Column] = {}
    order = []
    for machine, group in sources.items():
        labelled = [(key, row) for row in group.rows if (key := label(row)) is not None]
        order += [key for key, _ in labelled]
        for title, cell in columns.items():
            cells[f"{machine} {title}".strip()] = {
                key: text if row.correct else WRONG for key, row in labelled if (text := cell(row))
            }
    return f"{table(heads, cells, order)}\n\n{caption(sources)}" if any(cells.values()) else None


def digest(
    sources: dict[str, Group],
    heads: Sequence[str],
    cells_of: Callable[[list[Row]], dict[str, Column]],
) -> str | None:
    """For cells that each sum up many rows. Those with wrong results are counted, and not used."""
    cells: dict[str, Column] = {}
    notes = ""
    for machine, group in sources.items():
        right = [row for row in group.rows if row.correct]
        cells |= {f"{machine} {title}".strip(): column for title, column in cells_of(right).items()}
        if len(right) < len(group.rows):
            notes += f"**{machine}: {len(group.rows) - len(right)} left out for a {WRONG}.**\n\n"
    order = [label for column in cells.values() for label in column]
    return f"{table(heads, cells, order)}\n\n{notes}{caption(sources)}" if sources else None


def quotients(rows: Iterable[Row], top: str, bottom: str, **wanted: object) -> list[float]:
    return [
        row.figures[top] / row.figures[bottom]
        for row in rows
        if {top, bottom} <= set(row.figures)
        and all(getattr(row, name) == value for name, value in wanted.items())
    ]


def introduced(words: str, body: str | None) -> str | None:
    return body and f"{words}\n\n{body}"
