"""Runs the benchmarks that have output of their own, and stores it. Each returns whether all went well."""

import json
import os
import re
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from store import Group, Groups, Row, merge, record, row_from

HERE = Path(__file__).resolve().parent
NOTHING_CAN_RUN = 3  # treefold_bench's exit status
ATTEMPTS = 3


def processor() -> str:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return model[1] if model else os.uname().machine


def read_report(path: Path) -> Groups:
    """What the C++ programs write. Empty if they are in the middle of that."""
    groups: Groups = {}
    with suppress(OSError, json.JSONDecodeError):
        report = json.loads(path.read_text(encoding="utf-8"))
        for row in report["rows"]:
            row["figures"] = row.pop("microseconds")
            groups.setdefault(row.pop("group"), Group(report["machine"])).rows.append(row_from(row))
    return groups


def run_once(program: Path, names: list[str], results: Path) -> tuple[int, Groups]:
    """Stores each group as it ends, in case the whole run is cut short."""
    stored: Groups = {}
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder) / "report.json"
        with subprocess.Popen([program, *names, "--json", report]) as process:
            while True:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(1)
                status = process.returncode
                if len(found := read_report(report)) > len(stored):
                    merge(results, stored := found)
                if status is not None:
                    return status, stored


def run_native(program: Path, names: list[str], results: Path) -> bool:
    """A fault on the GPU fails all that follows it in a process, so those groups get a new one."""
    well = True
    for _ in range(ATTEMPTS):
        status, stored = run_once(program, names, results)
        if status in (0, NOTHING_CAN_RUN):
            break
        well = False
        names = [name for name in names if name not in stored][1:]
        if status == 1 or not names:
            break
    return well


def run_mpi(program: Path, ranks: int, results: Path) -> bool:
    # Open MPI counts cores and not hardware threads, and refuses root, the only user in many containers.
    allowances = ["OMPI_ALLOW_RUN_AS_ROOT", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM"]
    allowances += ["OMPI_MCA_rmaps_base_oversubscribe"]
    environment = dict.fromkeys(allowances, "1") | dict(os.environ)
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder) / "report.json"
        command = ["mpirun", "-n", str(ranks), str(program), str(report)]
        status = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, check=False).returncode
        for name, group in read_report(report).items():
            record(results, name, Group(group.facts | {"cpu": processor()}, group.rows))
    return status == 0


def lines_from(script: str, command: Path) -> list[str]:
    """Empty if it fails."""
    words = [sys.executable, str(HERE / script), "--binary", str(command)]
    done = subprocess.run(words, stdout=subprocess.PIPE, text=True, check=False)
    print(done.stdout, end="", flush=True)
    return done.stdout.splitlines() if done.returncode == 0 else []


def run_tables(command: Path, results: Path) -> bool:
    rows = []
    for line in lines_from("tables.py", command)[1:]:
        kind, _, small, _, large = line.rsplit(maxsplit=4)
        rows.append(Row("read", {"small MB/s": float(small), "large MB/s": float(large)}, note=kind))
    record(results, "command/tables", Group({"cpu": processor()}, rows))
    return bool(rows)


def run_large_file(command: Path, results: Path) -> bool:
    rows = []
    for line in lines_from("large_file.py", command)[2:]:
        cache, work, _, rate, ratio, peak = (cell.strip() for cell in line.split("|")[1:-1])
        figures = {"GB/s": float(rate), "against reading": float(ratio)}
        if peak:
            figures["peak MB"] = float(peak.split()[0])
        rows.append(Row(work, figures, note=cache))
    record(results, "command/large-file", Group({"cpu": processor()}, rows))
    return bool(rows)
