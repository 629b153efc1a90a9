"""Includes point one way, down the tables of docs/architecture.md."""

import re
from fnmatch import fnmatch
from pathlib import Path

import pytest
from manual import ROOT

PUBLIC = "include/treefold"
BACK_ENDS = {
    "cpu": ["src/cpu/*", f"{PUBLIC}/cpu/*"],
    "cuda": ["src/cuda/*", f"{PUBLIC}/cuda/*", f"{PUBLIC}/collectives/*", f"{PUBLIC}/launch.cuh"],
    "opencl": ["src/opencl/*"],
}

# From the bottom up. A layer's parts may not include each other. A file is in the first part that fits.
LIBRARY = [
    {"core": [f"{PUBLIC}/core/*"]},
    {"types": [f"{PUBLIC}/{name}.hpp" for name in ("executor", "options", "buffer", "grouping", "opencl")]},
    {"plans": [f"{PUBLIC}/plan/*", "src/plan/*"]},
    {
        "interface": [
            f"src/{name}.hpp" for name in ("backend", "builtin", "devices", "keys", "presort", "temporary")
        ]
    },
    BACK_ENDS,
    {"entry points": [f"{PUBLIC}/*", "src/*.*", "src/checks/*", "src/accumulate/*", "src/ranks/*"]},
    {"c": ["src/c/*", "include/treefold.h"], "python": ["python/*"], "cli": ["cli/*"]},
]
CHECKER = [
    {name: [f"checker/{name}/*"]}
    for name in ("report", "ptx", "arithmetic", "machine", "findings", "runtime", "command")
]


def fits(path, pattern):
    """`folder/*` takes all that is below, and any other pattern only what is at its own depth."""
    return fnmatch(path, pattern) and (pattern.endswith("/*") or path.count("/") == pattern.count("/"))


def place_in(layers, path):
    for height, parts in enumerate(layers):
        for part, patterns in parts.items():
            if any(fits(path, pattern) for pattern in patterns):
                return height, part
    pytest.fail(f"{path} is in no layer")


def includes(folders):
    """Each file, with each file of those folders that it includes."""
    for file in (file for folder in folders for file in (ROOT / folder).rglob("*")):
        if file.suffix not in (".h", ".hpp", ".cpp", ".cuh", ".cu"):
            continue
        for name in re.findall(r'^#include ["<](.*)[">]', file.read_text(encoding="utf-8"), re.MULTILINE):
            candidates = (Path(base, name) for base in (file.parent, *(ROOT / folder for folder in folders)))
            if found := next((path for path in candidates if path.is_file()), None):
                yield str(file.relative_to(ROOT)), str(found.resolve().relative_to(ROOT))


@pytest.mark.parametrize(
    ("layers", "folders"),
    [(LIBRARY, ["include", "src", "cli", "python"]), (CHECKER, ["checker", "include"])],
    ids=["library", "checker"],
)
def test_includes_point_down(layers, folders):
    pairs = [pair for pair in includes(folders) if layers is LIBRARY or pair[0].startswith("checker/")]
    assert pairs
    wrong = []
    for user, used in pairs:
        above, below = place_in(layers, user), place_in(layers, used)
        if above != below and above[0] <= below[0]:
            wrong.append(f"{user} includes {used}")
    assert not wrong, "\n".join(wrong)


def test_public_headers_include_nothing_from_src():
    pairs = includes(["include", "src"])
    assert [pair for pair in pairs if pair[0].startswith("include/") and pair[1].startswith("src/")] == []
