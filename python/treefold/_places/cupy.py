"""CuPy's arrays. Work goes on the current stream, and results come from CuPy's allocator."""

import functools
from typing import Any

import cupy

from treefold import _core
from treefold._arguments import ArrayLike, Shape, dtype_name, numpy_dtype
from treefold._places.base import Place
from treefold._places.host import as_numpy


def _borrowed(x: Any, dtype: str) -> _core.Array:
    # The work is on the array's own stream, so DLPack is told to order nothing.
    return _core.Array((x.view("uint16") if dtype == "bfloat16" else x).__dlpack__(stream=-1), dtype)


class CuPy(Place):
    framework = "CuPy"

    def __init__(self, gpu: int, stream: int) -> None:
        super().__init__(_core.on_cuda(gpu, stream))
        self.index = gpu

    def take(self, x: ArrayLike, constant: bool = False) -> _core.Array:
        if not isinstance(x, cupy.ndarray):
            with cupy.cuda.Device(self.index):
                x = cupy.asarray(as_numpy(x))
        return _borrowed(x, dtype_name(x.dtype))

    def new(self, shape: Shape, dtype: str) -> tuple[Any, _core.Array]:
        with cupy.cuda.Device(self.index):
            result = cupy.empty(shape, numpy_dtype(dtype))
        return result, _borrowed(result, dtype)

    def check_out(self, out: Any) -> None:
        if not isinstance(out, cupy.ndarray):
            raise TypeError(f"out is a {type(out).__name__}, but must be a CuPy array, as the input is")


_on_stream = functools.lru_cache(maxsize=1024)(CuPy)


def locate(x: Any) -> Place:
    if not isinstance(x, cupy.ndarray):
        raise TypeError(f"a {type(x).__name__} is no CuPy array")
    gpu = x.data.device_id
    return _on_stream(gpu, cupy.cuda.get_current_stream(gpu).ptr)
