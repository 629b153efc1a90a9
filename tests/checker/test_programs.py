"""Whole programs: each fault is named on its line, and correct programs get no finding."""

import os
import re
import shlex
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import pytest

PROGRAMS = Path(__file__).parent / "programs"
FULL = os.environ.get("TREEFOLD_FULL") == "1"

# What runs without TREEFOLD_FULL=1. The pairs span the kinds of finding.
SAMPLE = {
    "accumulator_not_cleared",
    "async_copy_wait",
    "barrier_in_branch",
    "block_scope_fence",
    "failed_assert",
    "float_atomic_sum",
    "half_warp_mask",
    "inplace_scan",
    "last_block_no_fence",
    "lock_not_released",
    "lookback_volatile",
    "masked_shuffle",
    "off_by_one",
    "release_without_acquire",
    "two_streams",
    "unchecked_launch",
    "unwritten_tail",
    "volatile_tail",
    "warp_synchronous_matvec",
    # From clean/:
    "cub_reduce_scan",
    "groups",
    "idioms",
    "language",
    "shuffles",
    "streams",
    "warp_operands",
    "atomics_float",
    "atomics_integer",
}
WARNINGS = {"float_atomic_sum", "release_without_acquire", "shared_double_atomic"}


class Finding(NamedTuple):
    file: str
    line: int
    severity: str
    kind: str


def name_of(program):
    return program.name.partition(".")[0]


def programs(*patterns):
    return [
        pytest.param(
            program,
            id=program.stem,
            marks=[] if FULL or name_of(program) in SAMPLE else pytest.mark.skip("needs TREEFOLD_FULL=1"),
        )
        for pattern in patterns
        for program in sorted(PROGRAMS.glob(pattern))
    ]


def flags(program):
    line = re.search(r"^// FLAGS: (.+)$", program.read_text(), re.MULTILINE)
    return ["--", *shlex.split(line[1])] if line else []


def marked_lines(program):
    """The kind of the program's one fault, and the lines that may be named for it."""
    lines = enumerate(program.read_text().splitlines(), start=1)
    marks = {number: mark[1] for number, line in lines if (mark := re.search(r"// FAULT: (\S+)", line))}
    (kind,) = set(marks.values())
    return kind, {(program.name, number) for number in marks}


def findings(result):
    found = re.findall(r"^(\S.*?):(\d+): (error|warning): ([a-z-]+): ", result.stdout, re.MULTILINE)
    return [Finding(Path(file).name, int(line), severity, kind) for file, line, severity, kind in found]


def assert_fault_named(program, result):
    report = result.stdout + result.stderr
    assert result.returncode == 1, report
    kind, marked = marked_lines(program)
    named = [finding for finding in findings(result) if finding.kind == kind]
    assert named, report
    assert {(finding.file, finding.line) for finding in named} <= marked, report
    worst = "error" if any(finding.severity == "error" for finding in named) else "warning"
    assert worst == ("warning" if name_of(program) in WARNINGS else "error"), report


def assert_clean_and_right(result):
    report = result.stdout + result.stderr
    assert result.returncode == 0, report
    assert not findings(result), report
    answers = list(re.finditer(r"^.*\bgot (\S+) want (\S+)", result.stdout, re.MULTILINE))
    assert answers, report
    assert [answer[0] for answer in answers if answer[1] != answer[2]] == []


@pytest.fixture(scope="session")
def checks(request, check):
    """The future result for each program whose test is to run. Two are checked at a time."""
    wanted = [
        item.callspec.params["program"]
        for item in request.session.items
        if item.path == Path(__file__)
        and "checks" in item.fixturenames
        and not item.get_closest_marker("skip")
    ]
    pool = ThreadPoolExecutor(2)
    yield {program: pool.submit(check, program, *flags(program)) for program in wanted}
    pool.shutdown(cancel_futures=True)


@pytest.mark.parametrize("program", programs("clean/*.cu", "pairs/*.good.cu"))
def test_correct_program_is_clean(checks, program):
    result = checks[program].result()
    assert_clean_and_right(result)
    if program.parent.name == "clean":
        assert result.stdout.splitlines()[:-1] == program.with_suffix(".out").read_text().splitlines()


@pytest.mark.parametrize("program", programs("pairs/*.bad.cu"))
def test_fault_is_named(checks, program):
    assert_fault_named(program, checks[program].result())


def test_series_does_not_launch_with_half_the_registers(check):
    series = PROGRAMS / "scale/series.cu"
    assert_fault_named(series, check("--limit", "registers-per-block=32768", series))


def test_tree_sum_of_four_million(check):
    assert_clean_and_right(check(PROGRAMS / "scale/tree_sum.cu"))


def test_programs_are_paired_and_marked():
    bad, good = (sorted(PROGRAMS.glob(f"pairs/*.{which}.cu")) for which in ("bad", "good"))
    assert list(map(name_of, bad)) == list(map(name_of, good))
    assert {name_of(program) for program in PROGRAMS.glob("*/*.cu")} >= SAMPLE | WARNINGS
    kinds = {program: marked_lines(program)[0] for program in bad}
    assert {kinds[program] for program in bad if name_of(program) in SAMPLE} == set(kinds.values())
