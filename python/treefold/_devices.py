"""The devices, the CPU's threads, and waiting for a GPU."""

import operator
from typing import NamedTuple, SupportsIndex, TypeVar

from treefold import _core
from treefold._places import place_for
from treefold._places.base import Cpu
from treefold._places.staged import Contract

T = TypeVar("T")


class Device(NamedTuple):
    """A device's name, as `device=` takes it, and what it is or why it is absent."""

    name: str
    available: bool
    description: str


def devices() -> list[Device]:
    """The CPU, each CUDA GPU, and each OpenCL device.

    >>> treefold.devices()[0].name
    'cpu'
    """
    return [Device(*device) for device in _core.devices()]


def set_num_threads(threads: SupportsIndex) -> None:
    """Limits the threads of each later call on the CPU. 0 is OpenMP's default. No result depends on it.

    >>> treefold.set_num_threads(0)
    """
    count = operator.index(threads)
    if not 0 <= count < 2**31:
        raise ValueError(f"threads is {count}, but must be 0 (the default) or more, and below 2^31")
    Cpu.executor = _core.on_cpu(count)


def set_accept_different_bits(accept: bool) -> None:
    """Lets an OpenCL device run what it cannot compute with the bits of every other, and would refuse.

    >>> treefold.set_accept_different_bits(False)
    """
    Contract.accepts_different_bits = bool(accept)


def wait(result: T) -> T:
    """Waits for the current stream of an array's device, or of each in a list, and returns its argument.

    On a GPU, this is what raises ValueError for an earlier call's bad offsets, keys or columns.

    >>> treefold.wait(treefold.scatter_reduce([1, 2], [0, 0], 1))
    array([3])
    """
    for array in result if isinstance(result, (tuple, list)) else [result]:
        place_for(None, array).executor.wait()
    return result
