"""Runs work inside a small JAX computation, which lends it a stream, and a result from JAX's allocator."""

import functools
import importlib.util
import threading
from typing import Any

import jax

from treefold import _core
from treefold._arguments import Result, Shape, numpy_dtype
from treefold._places.base import Cpu, Work

_on_stream = functools.cache(_core.on_cuda)


def can_lend() -> bool:
    return importlib.util.find_spec("jax.experimental.buffer_callback") is not None


class _Lender:
    """The computation for one kind of result. It runs one piece of work at a time."""

    def __init__(self, device: Any, shape: Shape, dtype: str) -> None:
        from jax.experimental.buffer_callback import buffer_callback

        self._gpu = int(device.local_hardware_id) if device.platform == "gpu" else None
        self._dtype = dtype
        self._work: Work | None = None
        self._error: Exception | None = None
        self._queued = threading.Event()
        lend = buffer_callback(self._borrow, jax.ShapeDtypeStruct(shape, numpy_dtype(dtype)))
        # Compiled beforehand, it runs at once even while the caller is being traced.
        self._run = jax.jit(lend, out_shardings=jax.sharding.SingleDeviceSharding(device)).lower().compile()

    def _borrow(self, context: Any, result: Any) -> None:
        work, self._work = self._work, None
        try:
            if work is not None:
                executor = Cpu.executor if self._gpu is None else _on_stream(self._gpu, context.stream)
                work(executor, _core.Array(result.__dlpack__(), self._dtype))
        except Exception as error:  # JAX would turn it into one of its own
            self._error = error
        self._queued.set()

    def __call__(self, work: Work) -> Result:
        self._work = work
        self._queued.clear()
        result = self._run()
        # JAX may call back from another thread, or fail before it does.
        if not self._queued.wait(0.01):
            result.block_until_ready()
        error, self._error = self._error, None
        if error is not None:
            raise error
        return result


@functools.lru_cache(maxsize=1024)
def _lender(thread: int, device: Any, shape: Shape, dtype: str) -> _Lender:
    return _Lender(device, shape, dtype)


def into_lent_array(work: Work, device: Any, shape: Shape, dtype: str) -> Result:
    return _lender(threading.get_ident(), device, shape, dtype)(work)
