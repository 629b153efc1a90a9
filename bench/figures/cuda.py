"""The tables of the CUDA back end."""

import math
import statistics
from collections.abc import Callable
from functools import partial

from store import Row

from figures.grid import (
    OVER_FLOOR,
    Cell,
    Column,
    Machines,
    against,
    bracketed,
    capital,
    combined,
    count,
    digest,
    figure,
    grid,
    introduced,
    number,
    only,
    quotients,
    shape,
    sum_and_scan,
)

NEWEST_MODES = {
    "default": "newest CUB",
    "run to run": "newest CUB, run to run",
    "GPU to GPU": "newest CUB, GPU to GPU",
    "no guarantee": "newest CUB, no guarantee",
}
CALLS = {"sum": "reduce", "scan": "scan"}


def flat(machines: Machines) -> str | None:
    cell = bracketed(against("CUB"), figure("treefold"))
    return grid(combined(machines, "cuda/flat"), ["Elements"], lambda row: (shape(row),), sum_and_scan(cell))


def newest(machines: Machines) -> str | None:
    sources = combined(machines, "cuda/flat")
    tables = [
        grid(
            {title: group for title, group in sources.items() if "newest_cub" in group.facts},
            [f"{capital(title)} of"],
            lambda row: (shape(row),),
            {mode: only(against(peer), call=call) for mode, peer in NEWEST_MODES.items()},
        )
        for title, call in CALLS.items()
    ]
    return introduced(
        "Speed as a multiple of the newest CUB's, in each mode:", "\n\n".join(filter(None, tables)) or None
    )


def types(machines: Machines) -> str | None:
    return grid(
        combined(machines, "cuda/types"),
        ["Operator", "Type"],
        lambda row: (f"`{row.op}`", f"{row.dtype} {row.note}".strip()),
        sum_and_scan(against("CUB"), "reduce"),
    )


def shapes(group: str, machines: Machines) -> str | None:
    return grid(
        combined(machines, group),
        ["Shape", "Axis"],
        lambda row: (shape(row), str(row.axis)),
        sum_and_scan(OVER_FLOOR),
    )


def spread(rows: list[Row]) -> dict[str, Column]:
    """The percentile is by nearest rank."""
    return {
        title: {
            ("Cases",): str(len(found)),
            ("Median",): number(statistics.median(found)),
            ("90th percentile",): number(found[math.ceil(0.9 * len(found)) - 1]),
            ("Worst",): number(found[-1]),
        }
        for title, call in CALLS.items()
        if (found := sorted(quotients(rows, "treefold", "floor", call=call)))
    }


def sweep(group: str, words: str, machines: Machines) -> str | None:
    return introduced(words, digest(combined(machines, group), [""], spread))


def other(machines: Machines) -> str | None:
    def label(row: Row) -> tuple[str, ...]:
        axis = f"axis {row.axis}" if len(row.shape) > 1 and "axes" not in row.note else ""
        case = ", ".join(filter(None, [axis, row.note.replace("in memory (1, 0)", "column-major")]))
        return (row.dtype if row.op == "sum" else f"{row.dtype} {row.op}", shape(row), case)

    return grid(
        combined(machines, "cuda/other"), ["Type", "Shape", "Case"], label, sum_and_scan(OVER_FLOOR, "reduce")
    )


def statistics_table(machines: Machines) -> str | None:
    def label(row: Row) -> tuple[str, ...]:
        case = [shape(row), f"axis {row.axis}" if len(row.shape) > 1 else "", row.note]
        return (f"`{row.op}`", row.dtype, ", ".join(filter(None, case)))

    sources = combined(machines, "cuda/statistics")
    for group in sources.values():
        group.rows.sort(key=lambda row: row.op)
    return grid(sources, ["Operator", "Type", "Case"], label, sum_and_scan(OVER_FLOOR, "reduce"))


def segments(machines: Machines) -> str | None:
    columns = sum_and_scan(OVER_FLOOR, "reduce", "segment_")
    columns["reduce, speed against CUB's segmented"] = only(against("CUB"), call="segment_reduce")
    for call in ("reduce_by_key", "scan_by_key"):
        columns[f"`{call}`, against CUB's"] = only(against("CUB by key"), call=call)
    return grid(
        combined(machines, "cuda/segments", "cuda/keys"),
        ["Segments"],
        lambda row: (capital(row.note),),
        columns,
    )


def features(machines: Machines) -> str | None:
    columns = sum_and_scan(OVER_FLOOR, "reduce", "segment_")
    body = grid(combined(machines, "cuda/features"), ["Features"], lambda row: (str(row.shape[1]),), columns)
    return introduced("Rows of features in power-law segments, as the time over the floor:", body)


def ending_in(ending: str, wanted: bool, cell: Cell) -> Cell:
    return lambda row: cell(row) if row.note.endswith(ending) == wanted else None


def scatter(machines: Machines) -> str | None:
    def label(row: Row) -> tuple[str, ...]:
        values = count(row.shape[0]) + (f" rows of {row.shape[1]}" if row.shape[1] > 1 else "")
        return (
            values + (", all with one key" if "one hot" in row.note else ""),
            count(int(row.note.split()[0])),
        )

    columns = {
        "treefold": ending_in("kept", False, figure("treefold")),
        "with a kept grouping": ending_in("kept", True, figure("treefold")),
    }
    for mode in ("deterministic", "atomics"):
        columns[f"PyTorch, {mode}"] = ending_in("kept", False, bracketed(figure(mode), against(mode)))
    return grid(combined(machines, "cuda/scatter-torch"), ["Values", "Groups"], label, columns)


def dense(machines: Machines) -> str | None:
    cell = bracketed(OVER_FLOOR, against("cuBLAS"))
    columns = {layout: only(cell, note=layout) for layout in ("row-major", "column-major")}
    return grid(
        combined(machines, "cuda/matvec"), ["Matrix", "Type"], lambda row: (shape(row), row.dtype), columns
    )


def sparse(machines: Machines) -> str | None:
    columns = {
        "its default": ending_in("planned", False, against("cuSPARSE")),
        "its deterministic algorithm": ending_in("planned", False, against("cuSPARSE deterministic")),
        "its default, against a `CsrPlan`": ending_in("planned", True, against("cuSPARSE")),
    }
    return grid(
        combined(machines, "cuda/csr"), ["Rows"], lambda row: (capital(row.note.split(",")[0]),), columns
    )


def series(machines: Machines) -> str | None:
    columns = {"µs": figure("treefold"), "speed against CUB's transform-reduce": against("CUB")}
    return grid(
        combined(machines, "cuda/series"),
        ["Series"],
        lambda _: ("Leibniz, a billion `float64` terms",),
        columns,
    )


def by_peer_and_type(rows: list[Row]) -> dict[str, Column]:
    cells: dict[str, Column] = {}
    for row in rows:
        case = row.note or (f"{row.shape[1]} per thread" if row.call.startswith("block") else "")
        for peer in [name for name in row.figures if name != "treefold"]:
            cells.setdefault(f"`{row.dtype}`", {})[capital(row.call), case, capital(peer)] = (
                against(peer)(row) or ""
            )
    return cells


def collectives(machines: Machines) -> str | None:
    return digest(combined(machines, "cuda/collectives"), ["Call", "Case", "Peer"], by_peer_and_type)


def cards(machines: Machines) -> str | None:
    """The page names the cards here only while some table does not name its own."""
    if all(region(machines) for name, region in REGIONS.items() if name != "cuda/cards"):
        return "Each table names its card and versions."
    return None


REGIONS: dict[str, Callable[[Machines], str | None]] = {
    "cuda/cards": cards,
    "cuda/flat": flat,
    "cuda/newest": newest,
    "cuda/types": types,
    "cuda/shapes": partial(shapes, "cuda/shapes"),
    "cuda/random": partial(
        sweep,
        "cuda/random",
        "The same for random shapes of one to four axes and at least 2^26 elements, along a random axis,\n"
        "with the input and the output each shifted by 0 to 3 elements:",
    ),
    "cuda/views": partial(
        sweep,
        "cuda/views",
        "For such shapes with the axes permuted, flipped or padded in memory, or summed over several:",
    ),
    "cuda/mixed": partial(
        sweep, "cuda/mixed", "For such shapes in ten other types, from `bool` to `complex64`:"
    ),
    "cuda/other": other,
    "cuda/statistics": statistics_table,
    "cuda/segments": segments,
    "cuda/features": features,
    "cuda/scatter": scatter,
    "cuda/matvec": dense,
    "cuda/csr": sparse,
    "cuda/series": series,
    "cuda/collectives": collectives,
}
