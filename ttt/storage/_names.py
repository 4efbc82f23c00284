"""Names for states and moves: equal values get one name, and different values get two."""

import dataclasses
import inspect
import json
from collections.abc import Collection, Mapping, Set
from enum import Enum
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np


def names_of(values: Collection[Any]) -> dict[Any, str]:
    """A name for each value. Classes are named only if they must be, as for Add(2) and Mul(2).

    Two values that differ in nothing that can be written down still share a name.
    """
    names = {value: name_of(value) for value in values}
    if len(set(names.values())) == len(names):
        return names
    return {value: name_of(value, in_full=True) for value in values}


def name_of(value: object, in_full: bool = False) -> str:
    """`value` as JSON text. In full, it has each object's class and private attributes too."""
    return str(value) if type(value) is int else json.dumps(_as_data(value, in_full))


def _as_data(value: Any, in_full: bool) -> Any:
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, Real):
        return _number(value)
    if isinstance(value, tuple | list):
        return [_as_data(part, in_full) for part in value]
    if isinstance(value, Set | Mapping):
        members = value.items() if isinstance(value, Mapping) else value
        return {"set": sorted((_as_data(member, in_full) for member in members), key=json.dumps)}
    data = _as_data(_contents(value, in_full), in_full)
    return {type(value).__name__: data} if in_full else data


def _number(value: Any) -> object:
    """False, 0 and 0.0 are equal, so they are written alike."""
    if value % 1 == 0:
        return int(value)
    return float(value) if float(value) == value else {"number": str(value)}


def _contents(value: Any, in_full: bool) -> object:
    """What tells an object from the others of its class."""
    if isinstance(value, Enum):
        return value.name
    if inspect.isroutine(value) or inspect.isclass(value):
        return value.__name__
    if dataclasses.is_dataclass(value):
        return [getattr(value, field.name) for field in dataclasses.fields(value) if field.compare]
    attributes = _attributes(value)
    public = [part for name, part in attributes if not name.startswith("_")]
    if attributes:
        return public if public and not in_full else [part for _, part in attributes]
    if repr(value) == object.__repr__(value):  # an address, which differs in every run
        return type(value).__name__
    return repr(value)


def _attributes(value: object) -> list[tuple[str, object]]:
    """Those in its dict and those in its slots, but for cached properties, by name."""
    kind = type(value)
    members = (item for base in kind.__mro__ for item in vars(base).items())
    slots = [name for name, member in members if inspect.ismemberdescriptor(member)]
    return [
        (name, getattr(value, name, None))
        for name in sorted({*getattr(value, "__dict__", ()), *slots})
        if not isinstance(getattr(kind, name, None), cached_property)
    ]
