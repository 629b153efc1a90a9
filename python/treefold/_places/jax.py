"""JAX's arrays. They show no stream, so a call waits for its inputs, and none that exists is written to.

On a GPU, JAX lends the result before it becomes an array. Otherwise the result is in the library's own
memory, which JAX then takes over.
"""

import functools
from typing import Any

import jax
import numpy as np

from treefold import _core
from treefold._arguments import ArrayLike, DTypeLike, Result, Shape, dtype_name, numpy_dtype
from treefold._places.base import Place, Work
from treefold._places.host import HOST
from treefold._places.jax_lending import can_lend, into_lent_array


def _as_held(dtype: str) -> str:
    return dtype_name(jax.dtypes.canonicalize_dtype(numpy_dtype(dtype)))


class Jax(Place):
    framework = "JAX"

    def __init__(self, device: Any) -> None:
        if device.platform not in ("cpu", "gpu"):
            raise RuntimeError(f"an array is on {device}, but treefold runs on the CPU and CUDA")
        self.index = int(device.local_hardware_id) if device.platform == "gpu" else -1
        super().__init__(_core.on_cuda(self.index, 0) if self.index >= 0 else None)
        self.device = device
        # On the CPU it would gain nothing, and could deadlock inside jax.pure_callback.
        self.lends = self.index >= 0 and can_lend()

    def take(self, x: ArrayLike, constant: bool = False) -> _core.Array:
        if isinstance(x, jax.Array):
            return _core.Array(x.block_until_ready().__dlpack__(), dtype_name(x.dtype))
        # JAX itself would narrow it to 32 bits.
        return self.copy_of(HOST.take(HOST.dense(x)))

    def new(self, shape: Shape, dtype: str) -> tuple[Any, _core.Array]:
        return None, _core.Array(self.executor, dtype, shape)

    def check_out(self, out: Any) -> None:
        raise TypeError("JAX's arrays cannot be written, so a call on them takes no out")

    def usual_dtype(self, numpys: str, of_input: str) -> str:
        # Integers wrap alike in fewer bits. Floats are narrowed only at the end, or the sums would differ.
        return _as_held(numpys) if "int" in numpys else numpys

    def output_dtype(self, out: Any, dtype: DTypeLike, default: str) -> str:
        if dtype is not None and _as_held(name := dtype_name(dtype)) != name:
            raise TypeError(f"dtype is {name}, which JAX holds only with jax_enable_x64")
        return super().output_dtype(out, dtype, default)

    def compute(self, work: Work, out: Any, shape: Shape, dtype: str, updates: bool = False) -> Result:
        if self.lends and 0 not in shape and _as_held(dtype) == dtype:
            return into_lent_array(work, self.device, shape, dtype)
        return super().compute(work, out, shape, dtype, updates)

    def check_indices(self, executor: _core.Executor) -> None:
        executor.wait()

    def finish(self, result: Any, array: _core.Array, out: Any) -> Result:
        self.executor.wait()
        if 0 in array.shape:
            return jax.numpy.zeros(array.shape, _as_held(array.dtype), device=self.device)
        return jax.dlpack.from_dlpack(array.exported(self.index), device=self.device)


_on_device = functools.cache(Jax)


def locate(x: Any) -> Place:
    if isinstance(x, jax.core.Tracer):
        raise TypeError(
            "treefold cannot be traced by jit, grad or vmap; call it outside them, or in jax.pure_callback"
        )
    if not isinstance(x, jax.Array) or not isinstance(x.dtype, np.dtype):
        raise TypeError(f"a {type(x).__name__} is no JAX array of numbers")
    devices = x.devices()
    if len(devices) != 1:
        raise ValueError(f"an array is spread over {len(devices)} devices, but must be on one")
    return _on_device(next(iter(devices)))
