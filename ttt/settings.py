"""A setting is declared once, in its class, with its default, its range and what it means.

The check of a value, the constructor's signature, the command's option, the saved file and the
reference all come from that declaration.
"""

import inspect
import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from ttt import checks

Value = TypeVar("Value")

MAX_WIDTH = 2048


class Setting(Generic[Value]):
    """Checks each value that it is given. If the default is None, so may the value be.

    `check` is given the setting's name, the value and its owner, and returns the value to keep.
    `allowed` is the range in words. `kind` is its type, if it is one that a person can type.
    """

    def __init__(
        self,
        default: Any,
        about: str,
        allowed: str,
        check: Callable[[str, Any, Any], Value],
        kind: type | None = None,
    ) -> None:
        self.default, self.about, self.allowed, self.kind = default, about, allowed, kind
        self._check = check

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __set__(self, owner: object, value: Any) -> None:
        if value is not None or self.default is not None:
            value = self._check(self.name, value, owner)
        vars(owner)[self.name] = value

    if TYPE_CHECKING:  # with no __get__, Python reads the owner's own entry, at no extra cost

        def __get__(self, owner: object, kind: type | None = None) -> Value: ...


def number(
    default: float | None, about: str, low: float = -math.inf, high: float = math.inf
) -> Setting[float]:
    allowed = _range(low, high, "any number")
    return Setting(default, about, allowed, lambda n, v, _: checks.number(n, v, low, high), float)


def fraction(default: float, about: str) -> Setting[float]:
    return number(default, about, 0, 1)


def positive(default: float | None, about: str, high: float = math.inf) -> Setting[float]:
    allowed = "above 0" + f", up to {high}" * (high < math.inf)
    return Setting(default, about, allowed, lambda n, v, _: checks.positive(n, v, high), float)


def whole(default: int | None, about: str, low: int = 1, high: float = math.inf) -> Setting[int]:
    allowed = _range(low, high, "")
    return Setting(default, about, allowed, lambda n, v, _: checks.whole(n, v, low, high), int)


def flag(default: bool, about: str) -> Setting[bool]:
    return Setting(default, about, "true or false", lambda n, v, _: checks.flag(n, v), bool)


def widths(default: tuple[int, ...], about: str) -> Setting[tuple[int, ...]]:
    def check(name: str, given: object, _: object) -> tuple[int, ...]:
        if not isinstance(given, list | tuple) or len(given) > 8:
            raise TypeError(f"{name} must list up to 8 widths, such as (64, 64), not {given!r:.60}")
        return tuple(checks.whole(f"a width in {name}", width, 1, MAX_WIDTH) for width in given)

    return Setting(default, about, f"up to 8 widths, each from 1 to {MAX_WIDTH}", check, tuple)


def instance(default: Value, about: str) -> Setting[Value]:
    """A setting that must be of the same class as its default."""

    def check(name: str, given: Value, _: object) -> Value:
        checks.instance(name, given, type(default))
        return given

    return Setting(default, about, f"a `{type(default).__name__}`", check)


def declared(kind: type) -> dict[str, Setting[Any]]:
    """The settings of a class, with those that it inherits first."""
    members = (item for base in reversed(kind.__mro__) for item in vars(base).items())
    return {name: member for name, member in members if isinstance(member, Setting)}


def accepted(kind: type) -> dict[str, Setting[Any]]:
    """Those that its constructor takes, in the constructor's order."""
    known = declared(kind)
    return {name: known[name] for name in inspect.signature(kind).parameters if name in known}


def apply(owner: object, given: dict[str, Any]) -> None:
    """Give `owner` each of its settings: the one in `given`, or else the default."""
    known = declared(type(owner))
    if unknown := [name for name in given if name not in known]:
        names = ", ".join([*known, "seed"])
        raise TypeError(f"{type(owner).__name__} has no setting {unknown[0]!r}; it has {names}")
    for name, setting in known.items():
        setattr(owner, name, given.get(name, setting.default))


def sign(kind: type) -> None:
    """Spell out the `**settings` of a constructor, for `help` and for JupyterLab's Shift+Tab."""
    constructor: Any = vars(kind).get("__init__")
    parameters = dict(inspect.signature(constructor).parameters) if constructor else {}
    if (rest := parameters.pop("settings", None)) and rest.kind is rest.VAR_KEYWORD:
        defaults = {name: setting.default for name, setting in declared(kind).items()} | {"seed": 0}
        for name, default in defaults.items():
            parameters.setdefault(name, inspect.Parameter(name, rest.KEYWORD_ONLY, default=default))
        constructor.__signature__ = inspect.Signature(list(parameters.values()))


def _range(low: float, high: float, unbounded: str) -> str:
    if high < math.inf:
        return f"{low} to {high}"
    return f"{low} or more" if low > -math.inf else unbounded
