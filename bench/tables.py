"""Times the command's reading of text tables, on one core.

Each kind of table is read at two sizes, one ten times the other. The rate is the file's size over the
processor time of the whole command, user and system, at the best of several runs.
"""

import argparse
import os
import random
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BLOCK_BYTES = 1_000_000
RUNS = 3


@dataclass(frozen=True)
class Kind:
    name: str
    row: Callable[[], str]  # with whatever follows it
    numbers: int  # that are read of each row
    options: tuple[str, ...] = ()
    lines: int | None = None  # if the rows are to be joined into so many


def cells(count: int, cell: Callable[[], str], delimiter: str = ",", end: str = "\n") -> Callable[[], str]:
    return lambda: delimiter.join(cell() for _ in range(count)) + end


def full() -> str:
    return repr(random.gauss())


def short() -> str:
    return f"{random.gauss(0, 100):.3f}"


def small() -> str:
    return str(random.randrange(1000))


def record() -> str:
    return f'PAL{small()},Adelie Penguin,"Adult, 1 Egg Stage",2007-11-11,{short()},{small()},MALE,Not seen.\n'


KINDS = [
    Kind("CSV, floats of 17 digits", cells(8, full), 8),
    Kind("CSV, floats of 3 decimals", cells(8, short), 8),
    Kind("CSV, integers below 1000", cells(8, small), 8),
    Kind("CSV, one cell in 20 missing", cells(8, lambda: "NA" if random.random() < 0.05 else short()), 8),
    Kind("CSV, 2 columns among text", record, 2, ("--columns", "5,6")),
    Kind("CSV, a key and an integer", lambda: f"key{small()},{small()}\n", 1, ("--columns", "2")),
    Kind("one float to a line", cells(1, full), 1),
    Kind("one integer to a line", cells(1, lambda: str(random.randrange(10**7))), 1),
    Kind("one digit to a line", cells(1, lambda: str(random.randrange(10))), 1),
    Kind("spaces, %.18e", cells(8, lambda: f"{random.gauss():.18e}", " "), 8),
    Kind("decimal commas, CRLF", cells(8, lambda: short().replace(".", ","), ";", "\r\n"), 8),
    Kind("20 very wide rows", cells(1, short, end=","), 1, lines=20),
]


def write_table(kind: Kind, path: Path, megabytes: int) -> int:
    """Returns how many numbers it holds."""
    rows = [kind.row()]
    rows += [kind.row() for _ in range(BLOCK_BYTES // len(rows[0]))]
    if kind.lines:
        line = "".join(rows[: len(rows) // kind.lines]) * megabytes
        path.write_text((line[:-1] + "\n") * kind.lines, encoding="ascii")
        return len(rows) // kind.lines * megabytes * kind.lines
    path.write_bytes("".join(rows).encode() * megabytes)
    return len(rows) * kind.numbers * megabytes


def measure(binary: Path, kind: Kind, path: Path, numbers: int) -> float:
    """The processor's seconds for one run."""
    command = [str(binary), "reduce", str(path), "--op", "count", "--threads", "1", *kind.options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        usage = os.wait4(process.pid, 0)[2]
        found, messages = process.communicate()
    if found != f"{numbers}\n":
        raise SystemExit(f"{kind.name}: expected {numbers} numbers, but got {found!r} and {messages!r}")
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--binary", type=Path, default=ROOT / "build/treefold")
    parser.add_argument("--megabytes", type=int, default=20, help="roughly the smaller size (default: 20)")
    arguments = parser.parse_args()
    if not arguments.binary.is_file():
        parser.error(f"{arguments.binary} is absent; ./run.sh builds it")
    random.seed(1)
    print(f"{'table':30}{'MB':>6}{'MB/s':>7}{'MB':>8}{'MB/s':>7}")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table"
        for kind in KINDS:
            figures = []
            for megabytes in (arguments.megabytes, 10 * arguments.megabytes):
                numbers = write_table(kind, path, megabytes)
                seconds = min(measure(arguments.binary, kind, path, numbers) for _ in range(RUNS))
                size = path.stat().st_size / 1e6
                figures.append(f"{size:6.0f}{size / seconds:7.0f}")
            print(f"{kind.name:30}{'  '.join(figures)}", flush=True)


if __name__ == "__main__":
    main()
