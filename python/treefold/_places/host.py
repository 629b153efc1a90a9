"""NumPy arrays, and all that NumPy can make one of."""

from typing import Any

import numpy as np

from treefold import _core
from treefold._arguments import ArrayLike, Result, Shape, dtype_name, numpy_dtype
from treefold._places.base import Place


def as_numpy(x: ArrayLike) -> np.ndarray[Any, Any]:
    """In the machine's byte order, and aligned."""
    if type(x) is not np.ndarray:
        if isinstance(x, np.ndarray) and hasattr(x, "mask"):
            raise TypeError("treefold would ignore the mask; fill it with NaN and pass skip_nan=True")
        only_dlpack = hasattr(x, "__dlpack__") and not hasattr(x, "__array__")
        x = np.from_dlpack(x) if only_dlpack else np.asarray(x)
    array: np.ndarray[Any, Any] = x
    return array if is_plain(array) else array.astype(array.dtype.newbyteorder("="))


def is_plain(x: np.ndarray[Any, Any]) -> bool:
    # A complex number is aligned at half its size, so even an aligned stride may be no whole number of them.
    dtype = x.dtype
    return (
        dtype.isnative
        and x.flags.aligned
        and (dtype.kind != "c" or not any(step % dtype.itemsize for step in x.strides))
    )


class Host(Place):
    framework = "NumPy"

    def take(self, x: ArrayLike, constant: bool = False) -> _core.Array:
        x = as_numpy(x)
        return _core.Array(x, dtype_name(x.dtype))

    def new(self, shape: Shape, dtype: str) -> tuple[Any, _core.Array]:
        result = np.empty(shape, numpy_dtype(dtype))
        return result, _core.Array(result, dtype)

    def check_out(self, out: Any) -> None:
        if not isinstance(out, np.ndarray):
            raise TypeError(f"out is a {type(out).__name__}, but must be a NumPy array")
        if not out.flags.writeable:
            raise ValueError("out is read-only")

    def dense(self, x: ArrayLike) -> ArrayLike:
        return np.asarray(as_numpy(x), order="C")

    def can_write(self, out: Any) -> bool:
        return is_plain(out)

    def finish(self, result: Any, array: _core.Array, out: Any) -> Result:
        if out is None:
            return result if result.ndim else result[()]
        return super().finish(result, array, out)


HOST = Host()
