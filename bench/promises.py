"""Measures which promises treefold and each peer keep in float32, on the GPU if there is one.

Each library has a process of its own, so that one's crash or settings cannot touch another. Nothing is timed,
so they all run at once.
"""

import argparse
import json
import subprocess
import sys
import traceback
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import treefold as tf
from promise_peers import make_peer, peer_names
from promise_trials import PROMISES, inputs, require_right_answers, tally
from store import Group, Row, record, show

PATIENCE_SECONDS = 60
MARK = "tally: "  # tells a child's results from whatever its library prints


def try_here(name: str, has_gpu: bool, cub: Path | None) -> None:
    peer = make_peer(name, has_gpu, cub)
    require_right_answers(peer)
    lines = inputs()
    for promise, trial in PROMISES.items():
        try:
            print(MARK + json.dumps([peer.version, promise, tally(trial, peer, lines)]), flush=True)
        except Exception:  # the other promises may still be measurable
            traceback.print_exc()


def try_in_child(name: str, has_gpu: bool) -> Group:
    """What it had measured when it ended, however that was."""
    command = [sys.executable, *sys.argv, "--peer", name, *(["--gpu"] if has_gpu else [])]
    try:
        output = subprocess.run(command, stdout=subprocess.PIPE, timeout=PATIENCE_SECONDS, check=False).stdout
    except subprocess.TimeoutExpired as late:
        output = late.stdout or b""
    group = Group({})
    for line in output.decode(errors="replace").splitlines():
        if line.startswith(MARK):
            version, promise, figures = json.loads(line.removeprefix(MARK))
            group.facts[name.split(",")[0]] = version
            group.rows.append(Row(promise, figures, note=name))
    return group


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="this machine's stored results, which it adds to")
    parser.add_argument("--cub", type=Path, help="libtreefold_bench_cub.so")
    parser.add_argument("--peer", help=argparse.SUPPRESS)
    parser.add_argument("--gpu", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.peer:
        try_here(options.peer, options.gpu, options.cub)
        return
    cpu, gpu = tf.devices()[:2]
    failures = []
    try:
        names = peer_names(gpu.available, options.cub)
    except OSError as error:
        failures.append(str(error))
        names = peer_names(gpu.available, None)
    group = Group({"cpu": cpu.description} | ({"gpu": gpu.description} if gpu.available else {}))
    with ThreadPoolExecutor(len(names)) as pool:
        for name, found in zip(
            names, pool.map(partial(try_in_child, has_gpu=gpu.available), names), strict=True
        ):
            group.facts.update(found.facts)
            group.rows.extend(map(show, found.rows))
            record(options.results, "promises", group)
            if len(found.rows) < len(PROMISES):
                failures.append(f"{name} was not measured in full")
            if name == "treefold" and any(row.figures["broken"] for row in found.rows):
                failures.append("treefold broke a promise")
    if failures:
        sys.exit("; ".join(failures))


if __name__ == "__main__":
    main()
