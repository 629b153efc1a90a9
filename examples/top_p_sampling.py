"""Top-p sampling from a running sum, which never decreases and stays put at a zero.

So a masked token is never drawn, and a seed gives the same tokens on every device.
"""

import sys

import numpy as np
import treefold as tf
from numpy.typing import NDArray


def sample(
    weights: NDArray[np.float32], top_p: float, draws: NDArray[np.float32], device: str
) -> NDArray[np.int64]:
    """A token for each row of `weights`, given a number in [0, 1) for each."""
    ranking = np.argsort(-weights, axis=1, kind="stable")
    cdf = tf.cumsum(np.take_along_axis(weights, ranking, 1), axis=1, device=device)
    last_kept = tf.sum(cdf < top_p * cdf[:, -1:], axis=1, keepdims=True)
    threshold = draws[:, None] * np.take_along_axis(cdf, last_kept, 1)
    rank = np.minimum(tf.sum(cdf <= threshold, axis=1, keepdims=True), last_kept)
    return np.take_along_axis(ranking, rank, 1)[:, 0]


def main() -> int:
    random = np.random.default_rng(1)
    weights = random.random((16, 128_256), np.float32) ** 40
    weights[:, ::3] = 0
    draws = random.random(len(weights), np.float32)
    tokens = {
        device.name: sample(weights, 0.9, draws, device.name) for device in tf.devices() if device.available
    }
    for name, drawn in tokens.items():
        print(f"{name:8}{drawn[:8]}")
    agree = all(np.array_equal(drawn, tokens["cpu"]) for drawn in tokens.values())
    return 0 if agree and np.all(tokens["cpu"] % 3 != 0) else 1


if __name__ == "__main__":
    sys.exit(main())
