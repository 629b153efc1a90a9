"""Puts each library behind the calls that the trials make."""

import ctypes
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import treefold as tf
from array_libraries import is_installed, library
from promise_trials import Floats, NotOffered, Peer

NEWEST_CUB_MODES = ["", ", run to run", ", GPU to GPU", ", no guarantee"]
CUB_LACKS_IT = -1


def treefold_peer(device: str) -> Peer:
    return Peer(
        tf.__version__,
        lambda x, axis: np.asarray(tf.sum(x, axis, device=device)),
        lambda x: np.asarray(tf.cumsum(x, 0, device=device)),
    )


def python_peer(name: str, on_gpu: bool) -> Peer:
    found = library(name, on_gpu)

    def call(function: Any, x: Floats, axis: int) -> Floats:
        try:
            return np.asarray(found.fetch(function(found.put(x), axis)))
        except RuntimeError as error:
            if "does not have a deterministic implementation" in str(error):
                raise NotOffered from error
            raise

    return Peer(
        found.version,
        lambda x, axis: call(found.module.sum, x, axis),
        lambda x: call(found.module.cumsum, x, 0),
    )


def cub_module(path: Path) -> ctypes.CDLL:
    module = ctypes.CDLL(str(path))
    module.treefold_cub_version.argtypes = [ctypes.c_bool]
    module.treefold_cub_version.restype = ctypes.c_char_p
    pointer, number = ctypes.c_void_p, ctypes.c_int
    module.treefold_cub_run.argtypes = [ctypes.c_char_p, ctypes.c_bool, pointer, number, number, pointer]
    return module


def cub_peer(mode: str, module: ctypes.CDLL) -> Peer:
    def call(x: Floats, axis: int, scan: bool) -> Floats:
        if axis != x.ndim - 1:
            raise NotOffered
        rows, length = x.size // x.shape[axis], x.shape[axis]
        out = np.empty(length if scan else rows, np.float32)
        status = module.treefold_cub_run(mode.encode(), scan, x.ctypes.data, rows, length, out.ctypes.data)
        if status == CUB_LACKS_IT:
            raise NotOffered
        if status != 0:
            raise RuntimeError(f"{mode} gave CUDA error {status}")
        return out

    version = module.treefold_cub_version(mode != "CUB").decode()
    return Peer(version, lambda x, axis: call(x, axis, False), lambda x: call(x, 0, True))


def peer_names(has_gpu: bool, cub: Path | None) -> list[str]:
    names = ["treefold", "NumPy"]
    if is_installed("PyTorch"):
        names += ["PyTorch", "PyTorch, deterministic"]
    if is_installed("CuPy") and has_gpu:
        names.append("CuPy")
    if is_installed("JAX"):
        names.append("JAX")
    if has_gpu and cub:
        names.append("CUB")
        if cub_module(cub).treefold_cub_version(True):
            names += [f"newest CUB{mode}" for mode in NEWEST_CUB_MODES]
    return names


def make_peer(name: str, has_gpu: bool, cub: Path | None) -> Peer:
    """PyTorch's mode is global, so a process makes only one peer."""
    if cub and "CUB" in name:
        return cub_peer(name, cub_module(cub))
    if name == "treefold":
        cpu = treefold_peer("cpu")
        return replace(treefold_peer(tf.devices()[1].name), on_cpu=cpu) if has_gpu else cpu
    if name == "PyTorch, deterministic":
        import torch

        torch.use_deterministic_algorithms(True)
        name = "PyTorch"
    if name in ("NumPy", "CuPy") or not has_gpu:
        return python_peer(name, on_gpu=name == "CuPy")
    return replace(python_peer(name, on_gpu=True), on_cpu=python_peer(name, on_gpu=False))
