"""Any state or move as text that is the same in every run of Python, as `repr` is not for a set.

Saved agents depend on this text, and so does the luck of MCTS. It must never change.
"""

import json
import re
from collections.abc import Set
from enum import Enum
from numbers import Integral


def spell(value: object) -> str:
    """`value` as JSON. Tuples become lists, and a set becomes {"set": [its members in order]}."""
    return str(value) if type(value) is int else _ENCODER.encode(value)  # the usual move is quick


def words(value: object) -> str:
    """The same without its punctuation, such as `34 65 X`."""
    return re.sub(r'[\[\]",]', "", spell(value))


def _as_json(value: object) -> object:
    if isinstance(value, Set):
        return {"set": sorted(value, key=spell)}
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Enum):
        return value.name
    slots = getattr(value, "__slots__", None)
    parts = [getattr(value, name) for name in slots] if slots else getattr(value, "__dict__", None)
    return list(parts.values()) if isinstance(parts, dict) else parts or repr(value)


_ENCODER = json.JSONEncoder(default=_as_json, skipkeys=True)
