"""The trials of each promise, the same for every library. A trial returns whether the promise held."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

# Each length with the rows of its batch. They are few, since some libraries compile for each shape.
LENGTHS = {5003: 64, 1_000_003: 3}
SEEDS = 8
REPEATS = 5


class NotOffered(Exception):
    """The library has no such call, device or layout."""


@dataclass(frozen=True)
class Peer:
    """A library on one device. Its calls take and give host arrays."""

    version: str
    sum: Callable[[Floats, int], Floats]  # along an axis
    scan: Callable[[Floats], Floats]
    on_cpu: "Peer | None" = None  # if this is the GPU, and the library has both


def same(first: Floats, second: Floats) -> bool:
    return np.asarray(first).tobytes() == np.asarray(second).tobytes()


def all_offered(*checks: Callable[[], bool]) -> bool:
    """Whether every check passes, of those that the library has the calls for."""
    outcomes = []
    for check in checks:
        try:
            outcomes.append(check())
        except NotOffered:
            continue
    if not outcomes:
        raise NotOffered
    return all(outcomes)


def sum_repeats(peer: Peer, x: Floats) -> bool:
    first = peer.sum(x, 0)
    return all(same(first, peer.sum(x, 0)) for _ in range(REPEATS))


def scan_repeats(peer: Peer, x: Floats) -> bool:
    first = peer.scan(x)
    return all(same(first, peer.scan(x)) for _ in range(REPEATS))


def devices_agree(peer: Peer, x: Floats) -> bool:
    cpu = peer.on_cpu
    if cpu is None:
        raise NotOffered
    return same(peer.sum(x, 0), cpu.sum(x, 0)) and same(peer.scan(x), cpu.scan(x))


def batch_is_irrelevant(peer: Peer, x: Floats) -> bool:
    """The line alone, against each row of a batch of its copies, and each column of the transpose."""
    rows = np.tile(x, (LENGTHS[len(x)], 1))
    expected = np.full(len(rows), peer.sum(x, 0), np.float32)
    return all_offered(
        lambda: same(peer.sum(rows, 1), expected),
        lambda: same(peer.sum(np.ascontiguousarray(rows.T), 0), expected),
    )


def scan_ends_in_sum(peer: Peer, x: Floats) -> bool:
    return same(peer.scan(x)[-1:], peer.sum(x, 0))


def never_decreases(peer: Peer, x: Floats) -> bool:
    """On a softmax's numerators, most of which are tiny beside their total."""
    running = peer.scan(np.exp(np.float32(4) * x))
    return bool(np.all(running[1:] >= running[:-1]))


def zeros_change_nothing(peer: Peer, x: Floats) -> bool:
    padded = np.pad(x, (0, len(x) // 2))
    return all_offered(
        lambda: same(peer.sum(padded, 0), peer.sum(x, 0)),
        lambda: same(peer.scan(padded)[: len(x)], peer.scan(x)),
    )


PROMISES = {
    "A sum repeats": sum_repeats,
    "A scan repeats": scan_repeats,
    "CPU and GPU agree": devices_agree,
    "Any batch or layout": batch_is_irrelevant,
    "A scan ends in the sum": scan_ends_in_sum,
    "Never decreases": never_decreases,
    "Zeros change nothing": zeros_change_nothing,
}


def inputs() -> list[Floats]:
    return [
        np.random.default_rng(seed).standard_normal(length, np.float32)
        for length in LENGTHS
        for seed in range(SEEDS)
    ]


def require_right_answers(peer: Peer) -> None:
    """A library that was called wrongly, and gave constants, would keep most promises."""
    x = np.ones(min(LENGTHS), np.float32)
    if not all_offered(
        lambda: same(peer.sum(x, 0), x.sum(keepdims=True)), lambda: same(peer.scan(x), np.cumsum(x))
    ):
        raise RuntimeError("it cannot add ones")


def tally(trial: Callable[[Peer, Floats], bool], peer: Peer, lines: list[Floats]) -> dict[str, float]:
    """No trials means that the promise does not apply."""
    try:
        return {"trials": len(lines), "broken": sum(not trial(peer, x) for x in lines)}
    except NotOffered:
        return {"trials": 0, "broken": 0}
