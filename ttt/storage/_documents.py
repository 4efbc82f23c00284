"""An agent as a JSON document, and back. A setting that is a policy is a document inside it."""

import inspect
import warnings
from dataclasses import asdict
from types import NoneType
from typing import Any

from ttt.agents import Agent, OpenLines
from ttt.agents.shared.planner import Planner
from ttt.asking import ChangingAnswerError, require_policy
from ttt.mdp import MDP, Rewards
from ttt.policy import Policy, estimated
from ttt.promises import require_grid, require_rules
from ttt.rules import Rules
from ttt.storage import _values as values
from ttt.storage._games import Notation, read_game, write_game
from ttt.storage._kinds import KINDS, Kind, SavedPolicy
from ttt.storage._parts import Part, twister

REWARDS = ("win", "draw", "loss", "step")
OPEN_LINES = "open-lines"
# Settings that may be a user's own code, and the classes of them that a file can hold.
WRITABLE = {"mdp": (MDP,), "evaluate": (NoneType, OpenLines)}
MAX_NESTING = 32  # agents that learned from agents
ASKS = 30  # of a sparring partner that answers differently each time


def describe(agent: Policy, game: Rules | None) -> tuple[Rules, dict[str, Any]]:
    """The game of `agent`, and its document. Any but the library's own is kept as its policy."""
    if isinstance(agent, Planner) and not agent.game:
        raise ValueError("a file holds an agent for a game, and not for a table; solve it again")
    game = getattr(agent, "game", None) if game is None else game
    if game is None:
        raise TypeError(
            f"{agent!r:.60} does not say what game it plays; use save(policy, path, game=game), "
            "or subclass ttt.agents.Agent and call super().__init__(game)"
        )
    require_rules(game)
    require_policy("what is saved", agent, game)
    notation = Notation(game)
    body = _write(notation, agent, 0)
    if not kind_of(agent) and hasattr(agent, "train"):
        message = f"{agent!r} is not wholly the library's, so only its policy is saved: "
        warnings.warn(message + "loaded, it will play the same, but cannot train", stacklevel=3)
    return game, {"version": notation.version, "game": write_game(game)} | body


def rebuild(document: dict[str, Any], game: Rules | None) -> Agent:
    """The agent that `document` describes, or a ValueError that says what is wrong and where."""
    rest = {name: part for name, part in document.items() if name not in ("format", "version")}
    values.fields(rest, ("game", "kind", "settings", "learned"))
    return _read(Notation(read_game(rest.pop("game"), game)), rest, 0)


def kind_of(agent: object) -> str | None:
    """The name of the kind that can hold all of `agent`, if there is one."""
    for name, kind in KINDS.items():
        if type(agent) is kind.agent:
            limited = WRITABLE.keys() & _settings(kind)
            return name if all(type(getattr(agent, k)) in WRITABLE[k] for k in limited) else None
    return None


def _write(notation: Notation, policy: Policy, depth: int) -> dict[str, Any]:
    _check_depth(depth)
    if not (name := kind_of(policy)):
        return _write(notation, SavedPolicy.of(notation.game, policy), depth)
    kind, learned = KINDS[name], {}
    for key, part in _learned(kind).items():
        if (data := part.write(policy, notation)) or not part.optional:
            learned[key] = data
            notation.version = 2 if part.optional else notation.version
    settings = {key: _write_setting(notation, policy, key, depth) for key in _settings(kind)}
    return {"kind": name, "settings": settings, "learned": learned}


def _read(notation: Notation, data: object, depth: int) -> Agent:
    _check_depth(depth)
    document = values.fields(data, ("kind", "settings", "learned"))
    name = document["kind"]
    if not isinstance(name, str) or name not in KINDS:
        raise ValueError(f"no kind of agent is called {name!r:.40}; a newer release may know it")
    kind, settings = KINDS[name], {}
    with values.inside("settings"):
        for key, value in values.fields(document["settings"], _settings(kind)).items():
            with values.inside(key):
                settings[key] = _read_setting(notation, key, value, depth)
        agent = kind.agent(settings.pop("mdp", notation.game), **settings)
    with values.inside("learned"):
        learned = values.mapping(document["learned"])
        parts = {k: part for k, part in _learned(kind).items() if k in learned or not part.optional}
        values.fields(learned, parts)
    for key, part in parts.items():
        with values.inside(key):
            part.restore(agent, notation, learned[key])
    return agent


def _write_setting(notation: Notation, agent: Any, key: str, depth: int) -> Any:
    value = getattr(agent, key)
    if value is None:
        return None
    if key == "order":
        return None if value == agent.mdp.states() else list(map(notation.checked, value))
    if key == "mdp":  # the replies that it has used, even if the opponent has learned more since
        opponent = _write(notation, value.replies, depth + 1)
        return {"gamma": value.gamma, "rewards": asdict(value.rewards), "opponent": opponent}
    if key in ("opponent", "policy"):
        try:
            return _write(notation, value, depth + 1)
        except ChangingAnswerError:  # which is no reason to lose what was learned from it
            return _write(notation, estimated(notation.game, value, ASKS), depth + 1)
    if key == "evaluate":
        return OPEN_LINES
    return asdict(value) if key == "rewards" else value


def _read_setting(notation: Notation, key: str, data: Any, depth: int) -> Any:
    if key == "mdp":
        found = values.fields(data, ("gamma", "rewards", "opponent")).items()
        return MDP(notation.game, **{k: _read_setting(notation, k, v, depth) for k, v in found})
    if key == "rewards":
        return Rewards(**values.fields(data, REWARDS))
    if key in ("opponent", "policy") and data is not None:
        return _read(notation, data, depth + 1)
    if key == "evaluate" and data is not None:
        if data != OPEN_LINES:
            raise ValueError(f"there should be null or {OPEN_LINES!r}, not {data!r:.40}")
        return OpenLines(require_grid(notation.game, "OpenLines"))
    if key == "order" and data is not None:
        return [notation.read(text) for text in data]
    return data


def _settings(kind: Kind) -> list[str]:
    """The constructor's arguments, but for the game."""
    return [name for name in inspect.signature(kind.agent).parameters if name != "game"]


def _learned(kind: Kind) -> dict[str, Part]:
    return {"move_random": twister("move_rng"), **kind.learned}


def _check_depth(depth: int) -> None:
    if depth > MAX_NESTING:
        raise ValueError(f"agents are nested too deeply (over {MAX_NESTING}), or in a circle")
