"""The headline figures, and the tables of promises."""

from collections.abc import Callable

from store import Group, Groups, Row

from figures.grid import (
    TIMES,
    WRONG,
    Column,
    Machines,
    caption,
    combined,
    markdown,
    number,
    quotients,
    span,
    table,
)

LARGE = (2**28,)
FLAT_PEERS = {
    ("scan", "CUB"): "Flat scan, against the toolkit's CUB",
    ("scan", "newest CUB"): "Flat scan, against the newest CUB",
    ("scan", "newest CUB, run to run"): "The same in its run-to-run mode",
    ("reduce", "CUB"): "Flat sum, against the toolkit's CUB",
    ("reduce", "newest CUB"): "Flat sum, against the newest CUB",
    ("reduce", "newest CUB, GPU to GPU"): "The same in its GPU-to-GPU mode",
}


def headlines_of(groups: Groups) -> Column:
    cells: Column = {}

    def add(
        label: str, name: str, show: Callable[[list[float]], str], top: str, bottom: str, **wanted: object
    ) -> None:
        rows = groups[name].rows if name in groups else []
        if found := quotients(rows, top, bottom, **wanted):
            unit = "floor" if bottom == "floor" else "its speed"
            wrong = quotients(rows, top, bottom, correct=False, **wanted)
            cells[label,] = WRONG if wrong else f"{show(found)} {TIMES} {unit}"

    def worst(found: list[float]) -> str:
        return number(max(found))

    for (call, peer), label in FLAT_PEERS.items():
        add(label, "cuda/flat", span, peer, "treefold", call=call, shape=LARGE)
    for word, call in (("scan", "scan"), ("sum", "reduce")):
        add(f"Slowest {word} of 13 shapes", "cuda/shapes", worst, "treefold", "floor", call=call)
    for word, call in (("scan", "scan"), ("sum", "reduce")):
        add(f"OpenCL flat {word}", "opencl/flat", span, "treefold", "floor", call=call, shape=LARGE)
    for groups_count in (16, 2**20):
        label = f"Scatter-add into {groups_count} groups, against PyTorch's deterministic one"
        add(label, "cuda/scatter-torch", span, "deterministic", "treefold", note=f"{groups_count} groups")
    return cells


def headline(machines: Machines) -> str | None:
    sources = combined(machines, "cuda/flat", "cuda/shapes")
    cells = {title: headlines_of(machines[title]) for title in sources}
    order = [label for column in cells.values() for label in column]
    return table([""], cells, order) if sources else None


def promise_table(group: Group, verdict: Callable[[Row], str]) -> str:
    promises = list(dict.fromkeys(row.call for row in group.rows))
    cells = {(row.note, row.call): verdict(row) if row.figures["trials"] else "n/a" for row in group.rows}
    lines = []
    for peer in dict.fromkeys(row.note for row in group.rows):
        library, comma, mode = peer.partition(",")
        name = f"{library.removeprefix('newest ')} {group.facts[library]}{comma}{mode}"
        lines.append([name, *(cells.get((peer, promise), "not measured") for promise in promises)])
    return markdown(["", *promises], lines)


def promises(machines: Machines) -> str | None:
    """From one machine, which has a GPU if any does."""
    sources = combined(machines, "promises")
    if not sources:
        return None
    title = max(sources, key=lambda name: "gpu" in sources[name].facts)
    trials = max(row.figures["trials"] for row in sources[title].rows)
    body = promise_table(sources[title], lambda row: "**no**" if row.figures["broken"] else "yes")
    return (
        f"Which promises each library keeps in `float32`, as [measured](docs/performance.md#promises)\n"
        f'on the {title}. "Yes" means in all {trials:.0f} trials, and "n/a" that it has no such call or '
        f"device.\n\n{body}"
    )


def broken_trials(machines: Machines) -> str | None:
    parts = [
        promise_table(group, lambda row: f"{row.figures['broken']:.0f} of {row.figures['trials']:.0f}")
        + "\n\n"
        + caption({title: Group({key: group.facts[key] for key in ("gpu", "cpu") if key in group.facts})})
        for title, group in combined(machines, "promises").items()
    ]
    return "\n\n".join(["The trials that broke each promise:", *parts]) if parts else None


REGIONS: dict[str, Callable[[Machines], str | None]] = {
    "headline": headline,
    "promises": promises,
    "promises/trials": broken_trials,
}
