"""Checks of settings, so that every class refuses a bad one in the same words."""

import math
from numbers import Integral, Real


def number(name: str, value: object, low: float = -math.inf, high: float = math.inf) -> float:
    """`value` as a finite float from `low` to `high`."""
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"{name} must be a number, not {value!r:.60}")
    try:
        finite = math.isfinite(value)
    except OverflowError:  # a whole number too big for a float
        finite = False
    if not finite:
        raise ValueError(f"{name} must be a finite number, not {value!s:.40}")
    _within(name, float(value), low, high)
    return float(value)


def positive(name: str, value: object, high: float = math.inf) -> float:
    """`value` as a finite float above 0 and at most `high`."""
    result = number(name, value, 0, high)
    if result == 0:
        raise ValueError(f"{name} must be above 0")
    return result


def whole(name: str, value: object, low: int = 0, high: float = math.inf) -> int:
    """`value` as an int from `low` to `high`."""
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(f"{name} must be a whole number, not {value!r:.60}")
    _within(name, int(value), low, high)
    return int(value)


def flag(name: str, value: object) -> bool:
    """`value` as a bool. Text is refused, because "False" would count as true."""
    if value not in (True, False):
        raise TypeError(f"{name} must be True or False, not {value!r:.60}")
    return bool(value)


def mark(name: str, value: object) -> str:
    """`value` as "X" or "O"."""
    if not isinstance(value, str) or value.upper() not in ("X", "O"):
        raise ValueError(f'{name} must be "X" or "O", not {value!r}')
    return value.upper()


def instance(name: str, value: object, kind: type) -> None:
    """Refuse a `value` that is not a `kind`."""
    if not isinstance(value, kind):
        got = f"the class {value.__name__}" if isinstance(value, type) else type(value).__name__
        raise TypeError(f"{name} must be made with {kind.__name__}(...), but got {got}")


def _within(name: str, value: float, low: float, high: float) -> None:
    if not low <= value <= high:
        allowed = f"at least {low}" if high == math.inf else f"between {low} and {high}"
        raise ValueError(f"{name} must be {allowed}, not {value!s:.40}")
