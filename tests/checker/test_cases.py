"""The cases of programs/cases.cu, which is built once, as a program with its own build would be."""

import json
import re
import subprocess
from pathlib import Path

import pytest

SOURCE = Path(__file__).parent / "programs/cases.cu"
CLEAN = {
    "bounded_search",
    "delay",
    "file_fills_the_other_half",
    "host_polls_a_flag",
    "host_reads_the_input",
    "host_takes_the_other_half",
}
NOT_CHECKED = {
    "failure_seen": "its kernel never ran",
    "replaced_by_another_program": "skips the checker's last reports",
    "status_ignored": "its kernel never ran",
    "waits_for_host": "waits for the host",
}


def marks():
    """For each faulty case, the kinds and lines that may be named."""
    found = {}
    for number, line in enumerate(SOURCE.read_text().splitlines(), start=1):
        for case, kind in re.findall(r"(\w+): ([a-z-]+)", line.partition(";  ")[2]):
            found.setdefault(case, set()).add((kind, number))
    return found


@pytest.fixture(scope="module")
def run_case(check, nvcc, tmp_path_factory):
    runtime = Path(check("--print-runtime").stdout.strip())
    program = tmp_path_factory.mktemp("cases") / "cases"
    flags = ["-arch=sm_90", "-lineinfo", "-g", "--no-compress", "-cudart=none", "--cudadevrt=none"]
    linked = [runtime.with_name("device_properties.cpp"), runtime, "-Xlinker", f"-rpath={runtime.parent}"]
    subprocess.run([nvcc, *flags, SOURCE, *linked, "-o", program], check=True)
    return lambda case: json.loads(check("--json", "--linked", "--", program, case).stdout)


@pytest.mark.parametrize(("case", "marked"), marks().items())
def test_fault_is_named(run_case, case, marked):
    report = run_case(case)
    named = {(finding["kind"], finding["line"]) for finding in report["findings"]}
    assert named, report
    assert named <= marked, report


@pytest.mark.parametrize("case", sorted(CLEAN))
def test_case_is_clean(run_case, case):
    report = run_case(case)
    assert report["status"] == "clean", report


@pytest.mark.parametrize(("case", "reason"), NOT_CHECKED.items())
def test_case_does_not_read_as_clean(run_case, case, reason):
    report = run_case(case)
    assert report["status"] == "not-fully-checked", report
    assert reason in json.dumps(report["not_fully_checked"])


def test_every_case_is_run():
    assert set(re.findall(r'^    \{"(\w+)",', SOURCE.read_text(), re.MULTILINE)) == {
        *marks(),
        *CLEAN,
        *NOT_CHECKED,
    }
