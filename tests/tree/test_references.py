"""What the manual points at exists: pages, headings, files, and the names in its steps."""

import re

import pytest
from manual import PAGES, ROOT, prose

PATH = re.compile(r"(?:bench|checker|cli|cmake|docs|examples|include|python|scripts|src|tests)/[\w./-]*")

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    outside_code = re.sub(r"`[^`]*`", "code", prose(page))
    return [link for link in re.findall(r"\]\(([^)]*)\)", outside_code) if "://" not in link]


def quoted(text):
    return re.findall(r"`([^`]*)`", text)


def resolves(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


@each_page
def test_links_resolve(page):
    assert [link for link in links(page) if not resolves(page, link)] == []


def test_the_readme_links_to_every_page():
    linked = {ROOT / link.partition("#")[0] for link in links(PAGES[0])}
    assert set(PAGES[1:]) - linked == set()


@each_page
def test_named_files_exist(page):
    paths = filter(PATH.fullmatch, quoted(prose(page)))
    assert [path for path in paths if not (ROOT / path).exists()] == []


@pytest.mark.parametrize("heading", ["Adding an operator", "Adding a back end"])
def test_each_step_names_what_its_files_have(heading):
    section = prose(ROOT / "docs/architecture.md").split(f"## {heading}\n")[1].split("\n## ")[0]
    steps = re.findall(r"^\|[ \d]*\| (`.*?) \| (.*) \|$", section, re.MULTILINE)
    assert steps
    for files, what in steps:
        code = "".join((ROOT / path).read_text(encoding="utf-8") for path in quoted(files))
        names = [name for name in quoted(what) if re.fullmatch(r"[\w:]+", name)]
        assert [name for name in names if not re.search(rf"\b{name}\b", code)] == [], files
