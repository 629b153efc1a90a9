"""The Python libraries that treefold is compared with, each imported only when it is asked for."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any

import numpy as np

PACKAGES = {"NumPy": "numpy", "PyTorch": "torch", "CuPy": "cupy", "JAX": "jax"}


@dataclass(frozen=True)
class Library:
    version: str
    module: Any  # it has sum and cumsum
    put: Callable[[Any], Any]
    fetch: Callable[[Any], Any]
    wait: Callable[[Any], object]


def is_installed(name: str) -> bool:
    return find_spec(PACKAGES[name]) is not None


def library(name: str, on_gpu: bool) -> Library:
    """Throws if it cannot reach that device. NumPy has only the CPU, and CuPy the GPU."""
    if name == "PyTorch":
        import torch

        return Library(
            str(torch.__version__),
            torch,
            lambda x: torch.from_numpy(x).to("cuda" if on_gpu else "cpu"),
            lambda x: x.cpu().numpy(),
            (lambda _: torch.cuda.synchronize()) if on_gpu else id,
        )
    if name == "CuPy":
        import cupy

        return Library(
            cupy.__version__, cupy, cupy.asarray, cupy.asnumpy, lambda _: cupy.cuda.Device().synchronize()
        )
    if name == "JAX":
        os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
        import jax

        device = jax.devices("gpu" if on_gpu else "cpu")[0]
        return Library(
            jax.__version__, jax.numpy, lambda x: jax.device_put(x, device), np.asarray, jax.block_until_ready
        )
    return Library(np.__version__, np, np.asarray, np.asarray, id)
