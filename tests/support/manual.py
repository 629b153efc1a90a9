"""The manual's pages, and the fenced snippets in them."""

import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

FENCED = re.compile(r"^ *```(.*)\n((?s:.*?))^ *```$", re.MULTILINE)


class Snippet(NamedTuple):
    name: str  # "mpi.2.cpp" is the second in C++ of docs/mpi.md
    language: str
    page: Path
    line: int
    text: str


def snippets(*languages):
    """Those in the languages given, or all."""
    for page in PAGES:
        text, counts = page.read_text(encoding="utf-8"), Counter()
        for found in FENCED.finditer(text):
            language = found[1] or "text"
            counts[language] += 1
            if language in languages or not languages:
                line = text.count("\n", 0, found.start(2)) + 1
                yield Snippet(f"{page.stem}.{counts[language]}.{language}", language, page, line, found[2])


def prose(page):
    return FENCED.sub("", page.read_text(encoding="utf-8"))
