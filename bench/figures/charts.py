"""The charts. They have no background, and their colours suit both a light page and a dark one."""

import re
from io import StringIO
from pathlib import Path

import matplotlib as mpl
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from store import Group

from figures.cuda import CALLS
from figures.grid import described, shape

INK = "#7a838e"
OURS = "#e8590c"
STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "treefold",  # with no date, the same results give the same file
    "font.size": 10,
    "text.color": INK,
    "axes.edgecolor": INK,
    "axes.labelcolor": INK,
    "xtick.color": INK,
    "ytick.color": INK,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": INK,
    "grid.alpha": 0.2,
    "legend.frameon": False,
    "figure.constrained_layout.use": True,
}
# Colour, line and marker.
FLAT_LINES = {
    "treefold": (OURS, "-", "o"),
    "CUB": ("#2f81f7", "-", "s"),
    "newest CUB": ("#2da44e", "-", "^"),
    "newest CUB, run to run": ("#12a5b0", "--", "v"),
    "newest CUB, GPU to GPU": ("#a371f7", "--", "D"),
    "newest CUB, no guarantee": ("#bf8700", ":", "x"),
}
SHAPE_MARKS = {"PyTorch": ("#2f81f7", "s"), "CuPy": ("#2da44e", "^"), "JAX": ("#a371f7", "D")}


def versioned(peer: str, facts: dict[str, str]) -> str:
    library, comma, mode = peer.partition(",")
    version = facts.get(library.lower().replace(" ", "_")) or facts.get(library, "")
    return f"{library.removeprefix('newest ')} {version}".strip() + comma + mode


def add_legend(figure: Figure) -> None:
    entries: dict[str, Artist] = {}
    for axes in figure.axes:
        handles, labels = axes.get_legend_handles_labels()
        entries.update(zip(labels, handles, strict=True))
    figure.legend(list(entries.values()), list(entries), loc="outside lower center", ncols=4)


def bandwidth(group: Group) -> Figure:
    figure = Figure(figsize=(9, 4.2))
    for axes, (title, call) in zip(figure.subplots(1, 2, sharey=True), CALLS.items(), strict=True):
        rows = [row for row in group.rows if row.call == call and row.correct]
        for peer, (colour, line, marker) in FLAT_LINES.items():
            if timed := [row for row in rows if peer in row.figures]:
                axes.plot(
                    [row.shape[0].bit_length() - 1 for row in timed],
                    [row.bytes / row.figures[peer] / 1e3 for row in timed],
                    color=colour,
                    linestyle=line,
                    marker=marker,
                    markersize=4,
                    linewidth=3 if peer == "treefold" else 1.2,
                    zorder=2 if peer == "treefold" else 3,  # so that it hides no peer that is level with it
                    label=versioned(peer, group.facts),
                )
        axes.axhline(
            float(group.facts["copy_gb_per_s"]), color=INK, linestyle="--", linewidth=1, label="copy rate"
        )
        axes.set_xticks(range(12, 29, 4), [f"2^{bits}" for bits in range(12, 29, 4)])
        axes.set(title=f"Flat float32 {title}", xlabel="Elements")
    figure.axes[0].set(ylabel="GB/s, read and written", ylim=(0, None))
    figure.suptitle(
        described({"gpu": group.facts["gpu"].split(",")[0], "cuda": group.facts["cuda"]}), fontsize=10
    )
    add_legend(figure)
    return figure


def shapes(group: Group) -> Figure:
    """treefold is called from Python too: its bar runs over its speeds on the libraries' arrays."""
    figure = Figure(figsize=(9, 5.2))
    cases = {(row.shape, row.axis): f"{shape(row)}, axis {row.axis}" for row in group.rows}
    places = {case: place for place, case in enumerate(cases)}
    for axes, (title, call) in zip(figure.subplots(1, 2, sharey=True), CALLS.items(), strict=True):
        rows = [row for row in group.rows if row.call == call and row.correct]
        for case, place in places.items():
            ours = [
                row.bytes / row.figures["treefold"] / 1e3 for row in rows if (row.shape, row.axis) == case
            ]
            if ours:
                axes.plot(
                    [min(ours), max(ours)],
                    [place - 0.27] * 2,
                    "o-",
                    color=OURS,
                    markersize=4,
                    linewidth=4,
                    label="treefold, over their arrays",
                )
        for index, (peer, (colour, marker)) in enumerate(SHAPE_MARKS.items()):
            if timed := [row for row in rows if row.note == peer and "peer" in row.figures]:
                axes.plot(
                    [row.bytes / row.figures["peer"] / 1e3 for row in timed],
                    [places[row.shape, row.axis] - 0.09 + 0.18 * index for row in timed],
                    marker,
                    color=colour,
                    markersize=4.5,
                    clip_on=False,
                    label=versioned(peer, group.facts),
                )
        axes.set_yticks(range(len(cases)), list(cases.values()))
        axes.set_yticks([place + 0.5 for place in places.values()], minor=True)
        axes.tick_params(axis="y", which="both", length=0)
        axes.grid(False, axis="y")
        axes.grid(True, axis="y", which="minor")
        axes.set(
            title=f"float32 {title}",
            xlabel="GB/s, read and written",
            xlim=(0, None),
            ylim=(len(cases) - 0.5, -0.5),
        )
    figure.suptitle(group.facts["gpu"].split(",")[0] + ", from Python", fontsize=10)
    add_legend(figure)
    return figure


def write(kind: str, group: Group, path: Path) -> None:
    text = StringIO()
    with mpl.rc_context(STYLE):  # type: ignore[arg-type, unused-ignore]
        figure = {"bandwidth": bandwidth, "shapes": shapes}[kind](group)
        figure.savefig(text, format="svg", transparent=True, metadata={"Date": None, "Creator": None})
    shorter = re.sub(r"(\.\d\d)\d{3,}", r"\1", text.getvalue())
    shorter = re.sub(r"'DejaVu Sans'[^;\"]*", "'DejaVu Sans', Verdana, sans-serif", shorter)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(re.sub(r"\s*\n\s*", "\n", shorter), encoding="utf-8")
