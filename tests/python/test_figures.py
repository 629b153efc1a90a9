"""The manual's figures are those of the stored results, and the generator shows what it is given."""

import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

ROOT = Path(__file__).parents[2]
sys.path.append(str(ROOT / "bench"))

import programs  # noqa: E402
import promise_trials  # noqa: E402
from figures import pages  # noqa: E402
from store import Group, Row, load, merge  # noqa: E402

FACTS = {"gpu": "Toy card", "cuda": "1.0", "cub": "2.0", "newest_cub": "3.0", "copy_gb_per_s": "10"}


def flat(correct=True):
    times = {"treefold": 2.0, "floor": 1.0, "CUB": 1.0, "newest CUB, run to run": 6.0}
    return Group(FACTS, [Row("scan", times, shape=(1024,), bytes=8192, correct=correct)])


def region(name):
    return f"<!-- generated: {name} -->\nold\n<!-- end -->\n"


@pytest.mark.parametrize("name", pages.PAGES)
def test_the_pages_match_the_stored_results(name):
    page = (ROOT / name).read_text(encoding="utf-8")
    assert pages.redrawn(page, pages.stored_machines(ROOT)) == page, "run bench/draw.py"


def test_each_region_appears_once_and_each_chart_exists():
    text = "".join((ROOT / name).read_text(encoding="utf-8") for name in pages.PAGES)
    assert sorted(found[2] for found in pages.REGION.finditer(text)) == sorted(pages.REGIONS)
    for kind in pages.CHARTS:
        assert all(
            (ROOT / "docs" / path).is_file() for path in pages.charts(kind, pages.stored_machines(ROOT))
        )


def test_a_region_without_results_is_left_alone():
    page = "".join(map(region, pages.REGIONS))
    assert pages.redrawn(page, {"Toy": {}}) == page


def test_each_machine_gets_columns_that_show_losses_and_wrong_results():
    page = pages.redrawn(
        region("cuda/flat"), {"A": {"cuda/flat": flat()}, "B": {"cuda/flat": flat(False)}, "C": {}}
    )
    assert "| Elements | A scan | B scan |\n|---|---|---|\n| 2^10 | 0.50 (2.00) | wrong result |\n" in page
    assert "A: Toy card; copies at 10 GB/s; CUDA 1.0; CUB 2.0; newest CUB 3.0." in page


def test_a_sweep_is_summed_up():
    rows = [Row("reduce", {"treefold": float(time), "floor": 2.0}) for time in range(10, 0, -1)]
    page = pages.redrawn(region("cuda/views"), {"A": {"cuda/views": Group(FACTS, rows)}})
    assert "| Median | 2.75 |\n| 90th percentile | 4.50 |\n| Worst | 5.00 |" in page


def test_promises_are_kept_broken_inapplicable_or_unmeasured():
    tallies = {("a", "x"): (4, 0), ("b", "x"): (4, 1), ("a", "y, mode"): (0, 0)}
    rows = [Row(call, {"trials": n, "broken": k}, note=peer) for (call, peer), (n, k) in tallies.items()]
    page = pages.redrawn(region("promises"), {"A": {"promises": Group({"x": "1", "y": "2"}, rows)}})
    assert "| x 1 | yes | **no** |\n| y 2, mode | n/a | not measured |" in page


@pytest.mark.parametrize("promise", promise_trials.PROMISES)
def test_every_trial_catches_a_library_that_errs_at_random(promise):
    noise = np.random.default_rng(1)

    def shaken(result):
        return (result * noise.uniform(0.99, 1.01, np.shape(result))).astype(np.float32)

    calls = ("0", lambda x, axis: shaken(x.sum(axis)), lambda x: shaken(x.cumsum()))
    peer = promise_trials.Peer(*calls, on_cpu=promise_trials.Peer(*calls))
    line = noise.standard_normal(min(promise_trials.LENGTHS), np.float32)
    assert promise_trials.tally(promise_trials.PROMISES[promise], peer, [line]) == {"trials": 1, "broken": 1}


def test_groups_after_a_crash_are_still_measured(tmp_path):
    program = tmp_path / "bench"
    program.write_text(f"""#!{sys.executable}
import json, sys
rows = []
for name in sys.argv[1:-2]:
    if name == "b":
        sys.exit(2)
    rows.append(dict(group=name, call="scan", microseconds=dict(treefold=1)))
    with open(sys.argv[-1], "w") as file:
        json.dump(dict(machine=dict(), rows=rows), file)
""")
    program.chmod(0o700)
    assert not programs.run_native(program, ["a", "b", "c"], tmp_path / "Toy.json")
    assert list(load(tmp_path / "Toy.json")) == ["a", "c"]


def test_drawing_merges_new_results_and_writes_the_chart(tmp_path):
    stored = tmp_path / "docs/results/Toy.json"
    merge(stored, {"cuda/flat": flat(False), "kept": flat()})
    merge(tmp_path / "Toy.json", {"cuda/flat": flat()})
    (tmp_path / "README.md").write_text(region("chart/headline"))
    (tmp_path / "docs/performance.md").write_text(region("cuda/newest"))
    pytest.importorskip("matplotlib")
    subprocess.run(
        [sys.executable, ROOT / "bench/draw.py", tmp_path / "Toy.json", "--root", tmp_path], check=True
    )
    assert load(stored) == {"cuda/flat": flat(), "kept": flat()}
    assert "| 2^10 | 3.00 |" in (tmp_path / "docs/performance.md").read_text(encoding="utf-8")
    assert "(docs/charts/bandwidth-Toy.svg)" in (tmp_path / "README.md").read_text()
    assert (
        "CUB 3.0, run to run"
        in ElementTree.parse(tmp_path / "docs/charts/bandwidth-Toy.svg").getroot().itertext()
    )
