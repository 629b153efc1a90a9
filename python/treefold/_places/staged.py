"""Arrays on the host, sent to a device and back for one call."""

import functools
from typing import Any

from treefold import _core
from treefold._arguments import ArrayLike, Result, Shape
from treefold._places.base import Place


class Staged(Place):
    def __init__(self, host: Place, device: _core.Executor) -> None:
        super().__init__(device)
        self.host = host
        self.framework = host.framework

    def take(self, x: ArrayLike, constant: bool = False) -> _core.Array:
        return self.copy_of(self.host.take(self.host.dense(x), constant))

    def new(self, shape: Shape, dtype: str) -> tuple[Any, _core.Array]:
        return None, _core.Array(self.executor, dtype, shape)

    def check_out(self, out: Any) -> None:
        self.host.check_out(out)

    def converted(self, x: ArrayLike, dtype: str) -> ArrayLike:
        return self.host.converted(x, dtype)

    def usual_dtype(self, numpys: str, of_input: str) -> str:
        return self.host.usual_dtype(numpys, of_input)

    def can_write(self, out: Any) -> bool:
        return False

    def start_from(self, result: Any, array: _core.Array, out: Any) -> None:
        array.copy_from_host(self.host.take(self.host.dense(out)))

    def finish(self, result: Any, array: _core.Array, out: Any) -> Result:
        self.executor.wait()  # an empty copy would not, and so would leave a fault for the next call
        result, on_host = self.host.new(array.shape, array.dtype)
        array.copy_to_host(on_host)
        return self.host.finish(result, on_host, out)


class Contract:
    """Holds what the caller has allowed an OpenCL device."""

    accepts_different_bits = False


_executor_named = functools.cache(_core.on_device)


def staged(place: Place, device: str) -> Place:
    """Where a call runs that has its arrays in `place` and asks for `device`."""
    name = str(device)
    if name == "cpu" and place.gpu is None:
        return place
    if place.gpu is not None:
        if name in ("auto", place.gpu.name, place.gpu.name.partition(":")[0]):
            return place
        raise ValueError(
            f"device is {name!r}, but the arrays are {place}; only those on the host are sent elsewhere"
        )
    executor = _executor_named(name, Contract.accepts_different_bits)
    return place if executor.name == "cpu" else Staged(place, executor)
