"""RMS normalisation that gives a row the same bits alone, in any batch, and in either layout."""

import sys

import numpy as np
import treefold as tf
from numpy.typing import NDArray


def rms_norm(x: NDArray[np.float32]) -> NDArray[np.float32]:
    scale: NDArray[np.float32] = np.sqrt(tf.mean(x * x, axis=-1, keepdims=True, device="auto") + 1e-6)
    return x / scale


def main() -> int:
    rows = np.random.default_rng(1).standard_normal((512, 4096), np.float32)
    alone = rms_norm(rows[0])
    batches = {"2 rows": rows[:2], "512 rows": rows, "512 rows, column-major": np.asfortranarray(rows)}
    same = {name: np.array_equal(rms_norm(batch)[0], alone) for name, batch in batches.items()}
    for name, is_same in same.items():
        print(f"{name:26}{'the same bits as alone' if is_same else 'DIFFERENT'}")
    return 0 if all(same.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
