#!/usr/bin/env python3
"""Rewrites the generated tables and the charts from the stored results. It measures nothing."""

import argparse
from pathlib import Path

from figures import pages
from figures.grid import Machines
from store import RESULTS, ROOT, load, merge


def draw_charts(root: Path, machines: Machines) -> None:
    for kind in pages.CHARTS:
        for path, group in pages.charts(kind, machines).items():
            try:
                from figures import charts
            except ImportError as error:
                raise SystemExit(f"the charts need matplotlib: {error}") from None
            charts.write(kind, group, root / "docs" / path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "results", type=Path, nargs="*", help="files from --output, to merge into the stored ones first"
    )
    parser.add_argument("--root", type=Path, default=ROOT, help="the checkout to redraw")
    options = parser.parse_args()
    for path, groups in [(path, load(path)) for path in options.results]:
        merge(options.root / RESULTS / path.name, groups)
    machines = pages.stored_machines(options.root)
    draw_charts(options.root, machines)
    for name in pages.PAGES:
        page = options.root / name
        page.write_text(pages.redrawn(page.read_text(encoding="utf-8"), machines), encoding="utf-8")


if __name__ == "__main__":
    main()
