"""Comparing what came back with what was wanted, and arguments with what they were."""

import math
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence, Set
from dataclasses import astuple, dataclass, field, is_dataclass
from numbers import Real
from typing import Any

import numpy as np

from ttt.game import State


@dataclass(frozen=True)
class Matcher:
    """Stands for every answer that passes `test`.

    For a long answer that fails, `counterexample` may name one position and what is wrong there.
    """

    description: str
    test: Callable[[Any], bool]
    counterexample: Callable[[Any], tuple[State | None, str] | None] = field(
        default=lambda answer: None
    )


def one_of(choices: Iterable[int]) -> Matcher:
    allowed = sorted(choices)
    return Matcher(" or ".join(map(str, allowed)), allowed.__contains__)


def matches(got: Any, wanted: Any) -> bool:
    """Whether two answers in standard form are the same, but for rounding."""
    if isinstance(wanted, Matcher):
        return wanted.test(got)
    if isinstance(wanted, dict):
        return got.keys() == wanted.keys() and all(matches(got[k], wanted[k]) for k in wanted)
    if isinstance(wanted, list | tuple):
        return len(got) == len(wanted) and all(map(matches, got, wanted))
    if isinstance(wanted, float):
        return math.isclose(got, wanted, rel_tol=1e-7, abs_tol=1e-11)
    return bool(got == wanted)


def same(got: Any, wanted: Any) -> bool:
    """Whether two values of any kind agree: numbers to six places, and a set in any order."""
    if got is wanted:
        return True
    got, wanted = _comparable(got), _comparable(wanted)
    if isinstance(wanted, Mapping):
        keys = isinstance(got, Mapping) and got.keys() == wanted.keys()
        return keys and all(same(got[key], wanted[key]) for key in wanted)
    if isinstance(wanted, Set | list | tuple):
        if not isinstance(got, Collection) or isinstance(got, str | Mapping):
            return False
        if isinstance(wanted, Set):
            items = list(map(_comparable, got))
            return len(got) == len(wanted) and all(_comparable(one) in items for one in wanted)
        return not isinstance(got, Set) and len(got) == len(wanted) and all(map(same, got, wanted))
    if isinstance(wanted, Real) and isinstance(got, Real):
        return math.isclose(got, wanted, rel_tol=0, abs_tol=1e-6)
    return bool(got == wanted)


def identical(new: Any, old: Any) -> bool:
    """Whether two values are exactly equal, with no allowance for rounding."""
    if new is old:
        return True
    if isinstance(old, np.ndarray) or is_dataclass(old):
        return type(new) is type(old) and identical(_comparable(new), _comparable(old))
    if isinstance(old, dict):
        keys = isinstance(new, dict) and new.keys() == old.keys()
        return keys and all(identical(new[key], old[key]) for key in old)
    if isinstance(old, list | tuple):
        return type(new) is type(old) and len(new) == len(old) and all(map(identical, new, old))
    if isinstance(old, float) and math.isnan(old):
        return isinstance(new, float) and math.isnan(new)
    return not isinstance(new, np.ndarray) and bool(new == old)


def any_changed(before: Iterable[Sequence[Any]], after: Iterable[Sequence[Any]]) -> bool:
    """Whether any argument of any case was changed. One that many cases share is compared once."""
    pairs = {
        id(new): (new, old)
        for old_arguments, new_arguments in zip(before, after, strict=True)
        for old, new in zip(old_arguments, new_arguments, strict=True)
    }
    return not all(identical(new, old) for new, old in pairs.values())


def _comparable(value: Any) -> Any:
    """A notebook's copy of a dataclass is another class, so only its fields can be compared."""
    if is_dataclass(value) and not isinstance(value, type):
        return astuple(value)
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value
