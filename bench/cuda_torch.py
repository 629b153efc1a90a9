"""Times PyTorch's index_add_ on the scatter-adds in treefold_bench's JSON, and prints the ratios.

Run it on the GPU that wrote the file:

    treefold_bench cuda/scatter --json gpu.json && python3 bench/cuda_torch.py gpu.json
"""

import statistics
from dataclasses import dataclass

import torch
from timings import Row, rows_named_in_arguments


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
    rows = rows_named_in_arguments(__doc__, "cuda/scatter", lambda row: row.group == "cuda/scatter")
    peers: dict[Scatter, list[float]] = {}
    print(f"Microseconds, and treefold's speed as a multiple of PyTorch {torch.__version__}'s")
    print(f"{'shape':<16}{'keys':<32}{'treefold':>10}{'atomics':>22}{'deterministic':>22}")
    for row in rows:
        work = scatter_of(row)
        if work not in peers:
            # With one hot key, the deterministic mode takes many seconds a call.
            modes = (False,) if work.hot else (False, True)
            peers[work] = [torch_microseconds(work, deterministic) for deterministic in modes]
        ratios = "".join(f"{peer:>12.0f}{peer / row.microseconds:>8.2f} x" for peer in peers[work])
        print(f"{row.shape!s:<16}{row.note:<32}{row.microseconds:>10.0f}{ratios}", flush=True)


if __name__ == "__main__":
    main()
