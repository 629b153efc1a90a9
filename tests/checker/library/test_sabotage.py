"""The library's tests, under the checker, notice when one of its kernels loses a barrier or a wait.

The PTX lies as text in the test program, so a copy of that is edited, and nothing is compiled.
"""

import json
import re

import pytest

BARRIER, WARP_BARRIER = rb"bar\.sync\s+0;", rb"bar\.warp\.sync\s+[^;]+;"
COPIES, EARLIER_KERNEL = rb"cp\.async\.wait_all;", rb"griddepcontrol\.wait;"


@pytest.fixture(scope="module")
def program(binary):
    path = binary.parent / "tests/checker/library/treefold_checked_conformance"
    if not path.exists():
        pytest.skip("the build has no CUDA tests")
    return path.read_bytes()


def sabotaged(program, kernel, pattern, replace):
    edited, edits = bytearray(program), 0
    for entry in re.finditer(rb"\.entry \w*\d" + kernel.encode(), program):
        for found in re.compile(pattern).finditer(
            program, entry.end(), program.index(b"\n}\n\n", entry.end())
        ):
            edited[found.start() : found.end()] = replace(found[0]).rjust(len(found[0]))
            edits += 1
    assert edits > 0
    return edited


@pytest.fixture
def findings_in(run_check, tmp_path):
    def run(contents, tests):
        path = tmp_path / "sabotaged"
        path.write_bytes(contents)
        path.chmod(0o700)
        result = run_check("--json", "--linked", "--", path, f"--gtest_filter={tests}/cuda")
        path.unlink()
        return {(finding["kind"], finding["kernel"]) for finding in json.loads(result.stdout)["findings"]}

    return run


@pytest.mark.parametrize(
    ("kernel", "instruction", "tests"),
    [
        ("reduce_rows", BARRIER, "Sanitize.OtherOperators"),
        ("scan_rows", BARRIER, "Sanitize.OtherOperators"),
        ("scan_rows", COPIES, "Sanitize.OtherOperators"),
        ("reduce_tiles", BARRIER, "Sanitize.OtherOperators"),
        ("scan_tiles", BARRIER, "Sanitize.Options"),
        ("scan_tiles", COPIES, "Sanitize.Options"),
        ("reduce_columns", BARRIER, "Sanitize.SeveralAxes"),
        ("scan_columns", BARRIER, "Sanitize.SeveralAxes"),
        ("sum_crosswise", BARRIER, "Sanitize.ASumAcrossMemory"),
        ("scan_windows", WARP_BARRIER, "SanitizeRagged.EveryCall"),
        ("reduce_windows", EARLIER_KERNEL, "SanitizeRagged.EveryCall"),
    ],
)
def test_a_missing_instruction_is_a_race(program, findings_in, kernel, instruction, tests):
    found = findings_in(sabotaged(program, kernel, instruction, lambda _: b""), tests)
    assert any(kind == "race" and kernel in name for kind, name in found), found


def test_a_board_that_is_not_atomic_is_a_race(program, findings_in):
    edited = sabotaged(program, "scan_rows", rb"st\.relaxed\.gpu", lambda _: b"st")
    assert any(kind == "race" for kind, _ in findings_in(edited, "Sanitize.OtherOperators"))
