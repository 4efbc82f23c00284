"""A setting is declared once, as an attrs field, with its default, its range and what it means.

The check of a value, the constructor's signature, the command's option, the saved file and the
reference all come from that declaration. A change takes full effect, or else it is refused: a
setting that shapes what has been learned is declared `frozen`.
"""

import inspect
import math
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar, dataclass_transform

import attrs

from ttt import checks

Class = TypeVar("Class", bound=type)

MAX_WIDTH = 2048


class Setting(NamedTuple):
    """`allowed` is the range in words. `kind` is the type, if it is one that a person can type."""

    default: Any
    about: str
    allowed: str
    kind: type | None
    frozen: bool


@dataclass_transform(eq_default=False, kw_only_default=True, field_specifiers=(attrs.field,))
def configurable(cls: Class) -> Class:
    """Write a class's constructor from its settings, and check each one whenever it is set."""
    return attrs.define(cls, slots=False, eq=False, repr=False)


def refuse_change(owner: object, field: Any, value: Any) -> Any:
    """For attrs' `on_setattr`: once it has a value, the field keeps it."""
    if vars(owner).get(field.name, value) != value:
        kind = type(owner).__name__
        raise AttributeError(f"{field.name} cannot be changed; make a new {kind} with that value")
    return value


def setting(
    default: Any,
    about: str,
    allowed: str,
    check: Callable[[str, Any, Any], Any],
    kind: type | None = None,
    frozen: bool = False,
) -> Any:
    """A keyword-only field. If its default is None, so may its value be.

    `check` is given the setting's name, the value and its owner, and returns the value to keep.
    """

    def convert(value: Any, owner: Any, field: Any) -> Any:
        return None if value is None and default is None else check(field.name, value, owner)

    return attrs.field(
        default=default,
        kw_only=True,
        converter=attrs.Converter(convert, takes_self=True, takes_field=True),
        on_setattr=[attrs.setters.convert, refuse_change] if frozen else attrs.setters.convert,
        metadata={Setting: Setting(default, about, allowed, kind, frozen)},
    )


def number(
    default: float, about: str, low: float = -math.inf, high: float = math.inf, frozen: bool = False
) -> Any:
    def check(name: str, value: object, _: object) -> float:
        return checks.number(name, value, low, high)

    return setting(default, about, _range(low, high), check, float, frozen)


def fraction(default: float, about: str, frozen: bool = False) -> Any:
    return number(default, about, 0, 1, frozen)


def positive(default: float | None, about: str, high: float = math.inf) -> Any:
    allowed = f"above 0, up to {high}" if high < math.inf else "above 0"
    return setting(default, about, allowed, lambda n, v, _: checks.positive(n, v, high), float)


def whole(
    default: int | None, about: str, low: int = 1, high: float = math.inf, frozen: bool = False
) -> Any:
    def check(name: str, value: object, _: object) -> int:
        return checks.whole(name, value, low, high)

    return setting(default, about, _range(low, high), check, int, frozen)


def flag(default: bool, about: str, frozen: bool = False) -> Any:
    return setting(default, about, "true or false", lambda n, v, _: checks.flag(n, v), bool, frozen)


def widths(default: tuple[int, ...], about: str) -> Any:
    """The widths of a network's layers, which cannot change once it is built."""

    def check(name: str, given: object, _: object) -> tuple[int, ...]:
        if not isinstance(given, list | tuple) or len(given) > 8:
            raise TypeError(f"{name} must list up to 8 widths, such as (64, 64), not {given!r:.60}")
        return tuple(checks.whole(f"a width in {name}", width, 1, MAX_WIDTH) for width in given)

    allowed = f"up to 8 widths, each from 1 to {MAX_WIDTH}"
    return setting(default, about, allowed, check, tuple, frozen=True)


def instance(default: object, about: str, frozen: bool = False) -> Any:
    """A setting that must be of the same class as its default."""

    def check(name: str, given: object, _: object) -> object:
        checks.instance(name, given, type(default))
        return given

    return setting(default, about, f"a `{type(default).__name__}`", check, frozen=frozen)


def declared(kind: type) -> dict[str, Setting]:
    """All the settings of a class."""
    return {f.name: f.metadata[Setting] for f in attrs.fields(kind) if Setting in f.metadata}


def accepted(kind: type) -> dict[str, Setting]:
    """The settings that the constructor of a class takes, in its order, without the seed."""
    known = declared(kind)
    return {n: known[n] for n in inspect.signature(kind).parameters if n in known and n != "seed"}


def _range(low: float, high: float) -> str:
    if high < math.inf:
        return f"{low} to {high}"
    return f"{low} or more" if low > -math.inf else "any number"
