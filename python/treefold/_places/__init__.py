"""Finds where a call runs, from its arrays. No framework is imported until one of its arrays is seen."""

import functools
import importlib
from collections.abc import Callable
from typing import Any

from treefold._places.base import Place
from treefold._places.host import HOST
from treefold._places.staged import staged

# The module for the arrays of each package.
_MODULES = {"torch": "torch", "cupy": "cupy", "jax": "jax", "jaxlib": "jax"}


@functools.cache
def _locator(kind: type) -> Callable[[Any], Place] | None:
    """None for what NumPy is to make an array of."""
    for base in kind.__mro__:
        if module := _MODULES.get(base.__module__.partition(".")[0]):
            locate: Callable[[Any], Place] = importlib.import_module(f"{__name__}.{module}").locate
            return locate
    return None


def place_for(device: str | None, *arrays: object) -> Place:
    """The place of the arrays that belong to a framework, which must agree. Any others are copied there."""
    place: Place = HOST
    for array in arrays:
        locate = _locator(type(array))
        if locate is None:
            continue
        found = locate(array)
        if place is not HOST and found is not place:
            error = ValueError if type(found) is type(place) else TypeError
            raise error(f"one array is {place} and another is {found}; move them to one place")
        place = found
    return place if device is None else staged(place, device)
