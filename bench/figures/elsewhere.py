"""The tables of OpenCL, the CPU, Python, MPI and the command."""

from collections.abc import Callable
from functools import partial

from store import Row

from figures.cuda import shapes
from figures.grid import (
    OVER_FLOOR,
    Cell,
    Column,
    Machines,
    against,
    bracketed,
    capital,
    combined,
    digest,
    figure,
    grid,
    introduced,
    only,
    quotients,
    ratio,
    shape,
    span,
    sum_and_scan,
)

PYTHON_CALLS = {"`sum`": "reduce", "`cumsum`": "scan"}


def opencl_flat(machines: Machines) -> str | None:
    sources = combined(machines, "opencl/flat")
    for group in sources.values():
        group.rows.sort(key=lambda row: row.shape)
    return grid(
        sources,
        ["Elements"],
        lambda row: (shape(row),),
        sum_and_scan(bracketed(against("Boost.Compute"), OVER_FLOOR)),
    )


def opencl_ragged(machines: Machines) -> str | None:
    return grid(
        combined(machines, "opencl/ragged", "opencl/products"),
        ["Call", "Size", "Case"],
        lambda row: (f"`{row.call}`", shape(row), row.note),
        {"time over the floor": OVER_FLOOR, "µs": figure("treefold")},
    )


def threads(row: Row) -> str:
    return "one thread" if row.threads == 1 else "all cores"


def cpu_speeds(work: Callable[[Row], tuple[str, str]], rows: list[Row]) -> dict[str, Column]:
    """A line for each kind of work and each peer, with the range over the rows that share it."""
    speeds: dict[str, dict[tuple[str, ...], list[float]]] = {}
    for row in sorted(rows, key=lambda row: work(row)[0]):
        column = speeds.setdefault(threads(row), {})
        for peer in [name for name in row.figures if name not in ("treefold", "floor")]:
            name = f"`{peer}`" if "::" in peer else capital(peer)
            column.setdefault((*work(row), name), []).append(row.figures[peer] / row.figures["treefold"])
    return {title: {label: span(some) for label, some in column.items()} for title, column in speeds.items()}


def line_work(row: Row) -> tuple[str, str]:
    case = shape(row) if len(row.shape) == 1 else "Shapes of 2^26, along one axis"
    return "Sum" if row.call == "reduce" else "Scan", case


def ragged_work(row: Row) -> tuple[str, str]:
    if row.note.endswith("-major"):
        return "Dense `matvec`", shape(row)
    features = f", rows of {row.shape[1]}" if row.call == "scatter_reduce" and row.shape[1] > 1 else ""
    return f"{'CSR ' if row.call == 'matvec' else ''}`{row.call}`", capital(row.note) + features


def cpu(names: list[str], work: Callable[[Row], tuple[str, str]], machines: Machines) -> str | None:
    return digest(combined(machines, *names), ["Work", "Case", "Peer"], partial(cpu_speeds, work))


def cpu_shapes(machines: Machines) -> str | None:
    columns: dict[str, Cell] = {}
    for many in (False, True):
        for title, cell in sum_and_scan(OVER_FLOOR).items():
            columns[title + (", all cores" if many else "")] = partial(on_threads, many, cell)
    sources = combined(machines, "cpu/shapes") | combined(machines, "cpu/shapes", "cpu/threaded-shapes")
    body = grid(sources, ["Shape", "Axis"], lambda row: (shape(row), str(row.axis)), columns)
    return introduced("Time over the floor, on one thread unless it says otherwise:", body)


def on_threads(many: bool, cell: Cell, row: Row) -> str | None:
    return cell(row) if (row.threads > 1) == many else None


def python_ranges(rows: list[Row]) -> dict[str, Column]:
    libraries = dict.fromkeys(row.note for row in rows)
    cells: dict[str, Column] = {
        f"{title}, speed against their own": {
            (name,): span(quotients(rows, "peer", "treefold", call=call, note=name))
            for name in libraries
            if name
        }
        for title, call in PYTHON_CALLS.items()
    }
    from_cpp = {(row.call, row.shape, row.axis): row.figures["treefold"] for row in rows if not row.note}
    cells["time over that from C++"] = {
        (name,): span(
            row.figures["treefold"] / from_cpp[key]
            for row in rows
            if row.note == name and (key := (row.call, row.shape, row.axis)) in from_cpp
        )
        for name in libraries
        if name and from_cpp
    }
    return cells


def python_shapes(machines: Machines) -> str | None:
    sources = combined(machines, "python/shapes") | combined(machines, "python/shapes", "cuda/shapes")
    return digest(sources, ["Arrays"], python_ranges)


def python_tiny(machines: Machines) -> str | None:
    cell = bracketed(ratio("treefold", "peer"), figure("treefold"))
    columns = {title: only(cell, call=call) for title, call in PYTHON_CALLS.items()}
    body = grid(combined(machines, "python/tiny"), ["Arrays"], lambda row: (row.note,), columns)
    return introduced(
        "Calls on 12 elements, as the time over their own, with treefold's microseconds in brackets:", body
    )


def python_numpy(machines: Machines) -> str | None:
    def speeds(rows: list[Row]) -> dict[str, Column]:
        cases: dict[tuple[str, ...], list[Row]] = {}
        for row in rows:
            cases.setdefault(line_work(row)[1:], []).append(row)
        return {"": {case: span(quotients(some, "peer", "treefold")) for case, some in cases.items()}}

    body = digest(combined(machines, "python/numpy"), ["Elements"], speeds)
    return introduced("`sum` on one thread, as a multiple of NumPy's speed:", body)


def mpi(machines: Machines) -> str | None:
    cell = bracketed(ratio("treefold", "the usual way"), figure("treefold"))
    body = grid(
        combined(machines, "mpi"),
        ["Elements", "Split"],
        lambda row: (shape(row), row.note),
        sum_and_scan(cell, "`allreduce`"),
    )
    return introduced("Time over that of the usual way, with treefold's microseconds in brackets:", body)


def text_tables(machines: Machines) -> str | None:
    columns = {size: figure(f"{size} MB/s") for size in ("small", "large")}
    body = grid(combined(machines, "command/tables"), ["Table"], lambda row: (row.note,), columns)
    return introduced(
        "MB/s of processor time on one core, for the whole command, on tables of some 20 and 200 MB:", body
    )


def large_file(machines: Machines) -> str | None:
    columns = {name: figure(name) for name in ("GB/s", "against reading", "peak MB")}
    body = grid(
        combined(machines, "command/large-file"), ["File", "Work"], lambda row: (row.note, row.call), columns
    )
    return introduced(
        "A `.npy` file of 4 GB, beside merely reading or copying it, at the best of three runs:", body
    )


REGIONS: dict[str, Callable[[Machines], str | None]] = {
    "opencl/flat": opencl_flat,
    "opencl/shapes": partial(shapes, "opencl/shapes"),
    "opencl/ragged": opencl_ragged,
    "cpu/flat": partial(cpu, ["cpu/flat", "cpu/threads"], line_work),
    "cpu/shapes": cpu_shapes,
    "cpu/ragged": partial(cpu, ["cpu/matvec", "cpu/csr", "cpu/segments"], ragged_work),
    "python/shapes": python_shapes,
    "python/tiny": python_tiny,
    "python/numpy": python_numpy,
    "mpi": mpi,
    "command/tables": text_tables,
    "command/large-file": large_file,
}
