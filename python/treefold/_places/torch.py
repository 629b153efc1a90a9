"""PyTorch's tensors. Work goes on the current stream, and results come from PyTorch's allocator."""

import functools
from typing import Any

import numpy as np
import torch
from torch.autograd import forward_ad
from torch.utils.dlpack import to_dlpack

from treefold import _core
from treefold._arguments import ArrayLike, Result, Shape, dtype_name
from treefold._places.base import Place
from treefold._places.host import as_numpy


def _public_stream(gpu: int) -> int:
    return int(torch.cuda.current_stream(gpu).cuda_stream)


# The public way takes as long as a small kernel's launch.
_current_stream = getattr(torch._C, "_cuda_getCurrentRawStream", _public_stream)


def _refuse_gradient(x: Any) -> None:
    may_be_dual = getattr(forward_ad, "_current_level", 0) >= 0
    if (x.requires_grad and torch.is_grad_enabled()) or (
        may_be_dual and forward_ad.unpack_dual(x).tangent is not None
    ):
        raise RuntimeError(
            "this call would lose a tensor's gradient; use the function in treefold.torch, or detach() it"
        )


def _records_a_graph() -> bool:
    from torch.fx.experimental.proxy_tensor import get_proxy_mode

    return get_proxy_mode() is not None


def _refuse_tracing() -> None:
    """The trace would hold only the result's allocation."""
    if torch._C._is_tracing() or (torch._C._len_torch_dispatch_stack() and _records_a_graph()):
        raise RuntimeError("this call cannot be traced; use the function in treefold.torch")


_DTYPES = {dtype_name(dtype): dtype for dtype in vars(torch).values() if isinstance(dtype, torch.dtype)}


class Torch(Place):
    framework = "PyTorch"

    def __init__(self, device: Any, gpu: _core.Executor | None) -> None:
        super().__init__(gpu)
        self.device = device

    def _tensor(self, x: ArrayLike) -> Any:
        if isinstance(x, torch.Tensor):
            return x
        array = np.array(as_numpy(x), order="C")
        if dtype_name(array.dtype) == "bfloat16":
            return torch.from_numpy(array.view(np.int16)).view(torch.bfloat16).to(self.device)
        return torch.from_numpy(array).to(self.device)

    def take(self, x: ArrayLike, constant: bool = False) -> _core.Array:
        if not isinstance(x, torch.Tensor):
            x = self._tensor(x)
        if not constant:
            _refuse_gradient(x)
        if x.layout is not torch.strided or x.is_nested:
            raise TypeError("a tensor is sparse or nested, but only matvec's matrix may be, and then in CSR")
        # Without memory, a tensor's address is its offset from null.
        if x.data_ptr() == x.storage_offset() * x.itemsize and x.numel() > 0:
            raise TypeError(f"a {type(x).__name__} has no memory of its own; pass the plain tensor behind it")
        # These two are flags on a view, which DLPack would drop.
        if x.is_conj() or x.is_neg():
            x = x.resolve_conj().resolve_neg()
        return _core.Array(to_dlpack(x), dtype_name(x.dtype))

    def new(self, shape: Shape, dtype: str) -> tuple[Any, _core.Array]:
        _refuse_tracing()
        if dtype not in _DTYPES:
            raise TypeError(f"PyTorch has no {dtype}")
        # By name, the size is parsed a microsecond sooner.
        result = torch.empty(size=shape, dtype=_DTYPES[dtype], device=self.device)
        return result, _core.Array(to_dlpack(result), dtype)

    def check_out(self, out: Any) -> None:
        if not isinstance(out, torch.Tensor):
            raise TypeError(f"out is a {type(out).__name__}, but must be a tensor, as the input is")
        _refuse_gradient(out)
        _refuse_tracing()

    def dense(self, x: ArrayLike) -> ArrayLike:
        return self._tensor(x).contiguous()

    def converted(self, x: ArrayLike, dtype: str) -> ArrayLike:
        return self._tensor(x).to(getattr(torch, dtype))

    def usual_dtype(self, numpys: str, of_input: str) -> str:
        return "int64" if numpys == "uint64" and of_input != "uint64" else numpys

    def can_write(self, out: Any) -> bool:
        return not (out.is_conj() or out.is_neg())

    def finish(self, result: Any, array: _core.Array, out: Any) -> Result:
        if out is None:
            return result
        # So that autograd notices if it had saved the old contents.
        torch.autograd.graph.increment_version(out)
        return super().finish(result, array, out)


CPU = Torch(torch.device("cpu"), None)


@functools.lru_cache(maxsize=1024)
def _on_stream(gpu: int, stream: int) -> Place:
    return Torch(torch.device("cuda", gpu), _core.on_cuda(gpu, stream))


def locate(x: Any) -> Place:
    if not isinstance(x, torch.Tensor):
        raise TypeError(f"a {type(x).__name__} is no tensor")
    if x.is_cpu:
        return CPU
    if not x.is_cuda:
        raise RuntimeError(f"a tensor is on {x.device}, but treefold runs on the CPU and CUDA")
    gpu = x.get_device()
    return _on_stream(gpu, _current_stream(gpu))
