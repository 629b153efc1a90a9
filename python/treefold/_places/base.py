"""A place is one framework's arrays on one device and stream."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np

from treefold import _core
from treefold._arguments import (
    ArrayLike,
    DTypeLike,
    Result,
    Shape,
    check_op,
    dtype_name,
    numpy_dtype,
    result_dtype,
)

# Their results are no floats, and so could have no gradient.
_OF_ONE_TYPE = {"any": "bool", "all": "bool", "argmin": "int64", "argmax": "int64", "count": "int64"}

# Queues a call on an executor, with its results going to an array.
Work = Callable[[_core.Executor, _core.Array], None]


class Cpu:
    """Holds the executor that every place on the host shares."""

    executor = _core.on_cpu(0)


class Place(ABC):
    framework: str

    def __init__(self, gpu: _core.Executor | None = None) -> None:
        self.gpu = gpu

    def __str__(self) -> str:
        return f"in {self.framework} on {self.executor.name}"

    @property
    def executor(self) -> _core.Executor:
        return self.gpu or Cpu.executor

    @abstractmethod
    def take(self, x: ArrayLike, constant: bool = False) -> _core.Array:
        """An input, which is copied only if the library cannot read it where it is.

        It is `constant` if the call's result could have no gradient.
        """

    @abstractmethod
    def new(self, shape: Shape, dtype: str) -> tuple[Any, _core.Array]:
        """A dense, uninitialised array: for `finish`, and for the library."""

    @abstractmethod
    def check_out(self, out: Any) -> None:
        """Raises unless `out` is an array of this framework that may be written."""

    def take_indices(self, x: ArrayLike) -> _core.Array:
        # NumPy would make floats of an empty list.
        return self.take(np.empty(0, np.int64) if isinstance(x, (list, tuple, range)) and not x else x)

    def copy_of(self, on_host: _core.Array) -> _core.Array:
        """A dense array's elements, in the library's own memory here."""
        array = _core.Array(self.executor, on_host.dtype, on_host.shape)
        array.copy_from_host(on_host)
        return array

    def dense(self, x: ArrayLike) -> ArrayLike:
        """The array with its elements in row-major order. It is asked only of places on the host."""
        return x

    def converted(self, x: ArrayLike, dtype: str) -> ArrayLike:
        return (x if hasattr(x, "astype") else np.asarray(x)).astype(numpy_dtype(dtype))

    def usual_dtype(self, numpys: str, of_input: str) -> str:
        """The result type that this framework would have where NumPy has `numpys`."""
        return numpys

    def operand(self, x: ArrayLike, op: str) -> tuple[_core.Array, str]:
        """The input of an operator, and the type of its results unless the caller names one."""
        check_op(op)
        array = self.take(x, op in _OF_ONE_TYPE)
        dtype = array.dtype
        return array, _OF_ONE_TYPE.get(op) or self.usual_dtype(result_dtype(op, dtype), dtype)

    def output_dtype(self, out: Any, dtype: DTypeLike, default: str) -> str:
        if out is None:
            return default if dtype is None else dtype_name(dtype)
        self.check_out(out)
        name = dtype_name(out.dtype)
        if dtype is not None and dtype_name(dtype) != name:
            raise TypeError(f"dtype is {dtype_name(dtype)}, but out is {name}")
        return name

    def compute(self, work: Work, out: Any, shape: Shape, dtype: str, updates: bool = False) -> Result:
        """What a call returns. If it `updates`, its array starts with what `out` holds."""
        if out is not None and tuple(out.shape) != shape:
            raise ValueError(f"out has shape {tuple(out.shape)}, but the result has shape {shape}")
        if out is not None and self.can_write(out):
            result, array = out, self.take(out)
        else:
            result, array = self.new(shape, dtype)
            if updates:
                self.start_from(result, array, out)
        work(self.executor, array)
        return self.finish(result, array, out)

    def check_indices(self, executor: _core.Executor) -> None:
        """Follows work on offsets, keys or columns, for a place whose faults `treefold.wait` cannot find."""
        return

    def can_write(self, out: Any) -> bool:
        return True

    def start_from(self, result: Any, array: _core.Array, out: Any) -> None:
        """Fills the new array that stands in for `out` with what that holds."""
        result[...] = out

    def finish(self, result: Any, array: _core.Array, out: Any) -> Result:
        """What a call returns, once its work on `array` is queued."""
        if out is None or out is result:
            return result
        out[...] = result
        return out
