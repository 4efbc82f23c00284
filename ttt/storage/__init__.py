"""Agents as JSON files. docs/saved-agents.md describes the format."""

from __future__ import annotations

import json
import os
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ttt.promises import require_rules
from ttt.storage.files import file_path, read_json, write_atomically

if TYPE_CHECKING:
    from ttt.agents import Agent
    from ttt.policy import Policy
    from ttt.rules import Rules

__all__ = ["load", "save"]

_FORMAT = "ttt-agent"
_VERSION = 2


def save(agent: Policy, path: str | os.PathLike[str], *, game: Rules | None = None) -> None:
    """Write `agent` to `path`. If anything goes wrong, a file that was there is left whole.

    Any policy of a small `game` can be saved too, as a table of its probabilities.
    """
    from ttt.storage._documents import describe, rebuild  # here, so `import ttt` stays quick

    target = _path(path, "save(agent, path)")
    try:
        game, document = describe(agent, game)
        text = json.dumps({"format": _FORMAT} | document, indent=1, default=_plain)
        rebuild(json.loads(text), game)  # never replace a file with one that cannot be opened
    except ValueError as error:
        raise ValueError(f"cannot save {agent!r}: {error}") from None
    write_atomically(target, f"{text}\n".encode())


def load(path: str | os.PathLike[str], game: Rules | None = None) -> Agent:
    """The agent saved in `path`, ready to play or to go on training. Loading runs no code.

    So an agent that learned rules of your own needs that `game`. A different one is refused.
    """
    from ttt.storage._documents import rebuild

    source = _path(path, "load(path)")
    if game is not None:
        require_rules(game)
    try:
        return rebuild(_recognised(read_json(source)), game)
    except ValueError as error:
        raise ValueError(f"cannot load {source}: {error}") from None


def _plain(number: Any) -> float:
    """A NumPy number, or a fraction, as one that JSON knows."""
    return int(number) if isinstance(number, Integral) else float(number)


def _path(path: object, usage: str) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"in {usage}, path must name a file, not {path!r:.60}")
    return file_path(path)


def _recognised(document: Any) -> Any:
    if not isinstance(document, dict) or document.get("format") != _FORMAT:
        raise ValueError(f'it is JSON, but not a saved agent (its "format" is not "{_FORMAT}")')
    version = document.get("version")
    if type(version) is not int or version < 1:
        raise ValueError('its "version" is missing, or is not a whole number from 1 up')
    if version > _VERSION:
        raise ValueError(
            f"it is in format version {version!r:.20}, which is newer than this release can read "
            f"({_VERSION}); upgrade the course"
        )
    return document
