"""Finds where a call runs, from its arrays. No framework is imported until one of its arrays is seen."""

import importlib
from collections.abc import Callable
from typing import Any

from treefold._places.base import Place
from treefold._places.host import HOST
from treefold._places.staged import staged

# The module for the arrays of each package.
_MODULES = {"torch": "torch", "cupy": "cupy", "jax": "jax", "jaxlib": "jax"}


_locators: dict[type, Callable[[Any], Place] | None] = {}


def _learn(kind: type) -> Callable[[Any], Place] | None:
    """What finds the place of such an array, or None if NumPy is to make an array of it."""
    packages = (base.__module__.partition(".")[0] for base in kind.__mro__)
    module = next((_MODULES[package] for package in packages if package in _MODULES), None)
    _locators[kind] = importlib.import_module(f"{__name__}.{module}").locate if module else None
    return _locators[kind]


def place_for(device: str | None, *arrays: object) -> Place:
    """The place of the arrays that belong to a framework, which must agree. Any others are copied there."""
    place: Place = HOST
    for array in arrays:
        kind = type(array)
        locate = _locators[kind] if kind in _locators else _learn(kind)
        if locate is None:
            continue
        found = locate(array)
        if place is not HOST and found is not place:
            error = ValueError if type(found) is type(place) else TypeError
            raise error(f"one array is {place} and another is {found}; move them to one place")
        place = found
    return place if device is None else staged(place, device)
