"""Finds the marked regions of a page, and fills those whose results are stored."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from store import RESULTS, Group, load

from figures import cuda, elsewhere, summary
from figures.grid import Machines, combined

PAGES = ["README.md", "docs/performance.md"]
REGION = re.compile(r"(<!-- generated: (\S+) -->\n).*?(<!-- end -->)", re.DOTALL)
# The group that each is drawn from, and what it shows.
CHARTS = {
    "bandwidth": ("cuda/flat", "Bandwidth against size of flat sums and scans"),
    "shapes": ("python/shapes", "Bandwidth of 13 shapes, beside PyTorch, CuPy and JAX"),
}


def stored_machines(root: Path) -> Machines:
    return {path.stem.replace("-", " "): load(path) for path in sorted((root / RESULTS).glob("*.json"))}


def charts(kind: str, machines: Machines) -> dict[str, Group]:
    """By their paths from docs/."""
    return {
        f"charts/{kind}-{title.replace(' ', '-')}.svg": group
        for title, group in combined(machines, CHARTS[kind][0]).items()
    }


def images(kind: str, machines: Machines, folder: str = "", most: int | None = None) -> str | None:
    paths = list(charts(kind, machines))[:most]
    return "\n\n".join(f"![{CHARTS[kind][1]}]({folder}{path})" for path in paths) or None


REGIONS: dict[str, Callable[[Machines], str | None]] = {
    **cuda.REGIONS,
    **elsewhere.REGIONS,
    **summary.REGIONS,
    "chart/bandwidth": partial(images, "bandwidth"),
    "chart/shapes": partial(images, "shapes"),
    "chart/headline": partial(images, "bandwidth", folder="docs/", most=1),
}


def redrawn(page: str, machines: Machines) -> str:
    def fill(region: re.Match[str]) -> str:
        if region[2] not in REGIONS:
            raise SystemExit(f"nothing generates the region {region[2]}")
        if region[0].count("<!-- generated:") > 1:
            raise SystemExit(f"the region {region[2]} has no end")
        body = REGIONS[region[2]](machines)
        return region[0] if body is None else f"{region[1]}\n{body}\n\n{region[3]}"

    return REGION.sub(fill, page)
