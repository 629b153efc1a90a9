"""Times PyTorch's index_add_ on the scatter-adds of cuda/scatter, which must be stored already."""

import argparse
import statistics
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path

from store import Group, Row, load_if_any, record, show


@dataclass(frozen=True)
class Scatter:
    """A scatter-add's sizes."""

    values: int
    features: int
    groups: int
    hot: bool


def scatter_of(row: Row) -> Scatter:
    return Scatter(row.shape[0], row.shape[1], int(row.note.split()[0]), "one hot" in row.note)


def torch_microseconds(work: Scatter, deterministic: bool) -> float:
    """The median of three calls after a first, each of which clears its output, as treefold's need not."""
    import torch

    features = (work.features,) if work.features > 1 else ()
    values = torch.rand((work.values, *features), device="cuda") * 2 - 1
    keys = torch.randint(work.groups, (work.values,), device="cuda")
    if work.hot:
        keys.fill_(1)
    out = torch.empty((work.groups, *features), device="cuda")
    torch.use_deterministic_algorithms(deterministic)
    times = []
    for _ in range(4):
        start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        start.record()
        out.zero_().index_add_(0, keys, values)
        end.record()
        end.synchronize()
        times.append(float(start.elapsed_time(end)) * 1e3)
    return statistics.median(times[1:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="this machine's stored results")
    path = parser.parse_args().results
    ours = load_if_any(path).get("cuda/scatter")
    if ours is None or find_spec("torch") is None:
        print("skipped: it needs PyTorch, and the results of cuda/scatter")
        return
    import torch

    peers: dict[Scatter, dict[str, float]] = {}
    rows = []
    for row in ours.rows:
        work = scatter_of(row)
        if work not in peers:
            peers[work] = {"atomics": torch_microseconds(work, False)}
            # With one hot key, the deterministic mode takes many seconds a call.
            if not work.hot:
                peers[work]["deterministic"] = torch_microseconds(work, True)
        rows.append(show(replace(row, figures={"treefold": row.figures["treefold"], **peers[work]})))
    record(path, "cuda/scatter-torch", Group(ours.facts | {"PyTorch": str(torch.__version__)}, rows))


if __name__ == "__main__":
    main()
