"""Agents as JSON files. docs/saved-agents.md describes the format."""

from __future__ import annotations

import io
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


def save(agent: Policy, path: str | os.PathLike[str], *, game: Rules | None = None) -> None:
    """Write `agent` to `path`. If anything goes wrong, a file that was there is left whole.

    Any policy of a small `game` can be saved too, as a table of its probabilities.
    """
    # Imported here, so that `import ttt` stays quick.
    from ttt.storage._documents import describe, rebuild, require_same

    target = _path(path, "save(agent, path)")
    try:
        game, document = describe(agent, game)
        data = _encoded(document)
        del document  # it may be big
        require_same(agent, rebuild(json.loads(data), game))
    except ValueError as error:
        raise ValueError(f"cannot save {agent!r}: {error}") from None
    write_atomically(target, data)


def load(path: str | os.PathLike[str], game: Rules | None = None) -> Agent:
    """The agent saved in `path`, ready to play or to go on training. Loading runs no code.

    So an agent that learned rules of your own needs that `game`. A different one is refused.
    """
    from ttt.storage._documents import rebuild

    source = _path(path, "load(path)")
    if game is not None:
        require_rules(game)
    try:
        return rebuild(read_json(source), game)
    except ValueError as error:
        raise ValueError(f"cannot load {source}: {error}") from None


def _encoded(document: object) -> bytes:
    """Piece by piece, because `json.dumps` would hold all the pieces at once."""
    with io.TextIOWrapper(data := io.BytesIO(), encoding="ascii", newline="\n") as text:
        json.dump(document, text, indent=1, default=_plain)
        print(file=text, flush=True)
        return data.getvalue()


def _plain(number: Any) -> float:
    """A NumPy number, or a fraction, as one that JSON knows."""
    return int(number) if isinstance(number, Integral) else float(number)


def _path(path: object, usage: str) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"in {usage}, path must name a file, not {path!r:.60}")
    return file_path(path)
