"""A game in a file: which rules it has, and its positions and moves as text."""

import hashlib
import json
import random
import re
from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from functools import cached_property
from typing import Any, TypeVar

from ttt.game import Game, State, is_plain
from ttt.games import DotsAndBoxes, Gravity, Misere, Nim
from ttt.match import plies
from ttt.positions import turn_by_count
from ttt.rules import Move, Position, Rules, is_small
from ttt.spelling import spell
from ttt.storage import _values as values

Entry = TypeVar("Entry")

GRID = ("rows", "cols", "k", "first")
SHIPPED: dict[str, tuple[Callable[..., Rules], tuple[str, ...]]] = {
    "Misere": (Misere, GRID),
    "Gravity": (Gravity, GRID),
    "Nim": (Nim, ("stones", "most")),
    "DotsAndBoxes": (DotsAndBoxes, ("rows", "cols")),
}
OWN = "own"
SAMPLED_GAMES = 200  # in the fingerprint of a game too big to list
X_BITS, O_BITS = str.maketrans("XO.", "100", "/"), str.maketrans("XO.", "010", "/")


def write_game(game: Rules) -> dict[str, Any]:
    if is_plain(game):
        return {name: getattr(game, name) for name in GRID}
    for rules, (kind, names) in SHIPPED.items():
        if type(game) is kind:
            return {"rules": rules} | {name: getattr(game, name) for name in names}
    return {"rules": OWN, "name": repr(game)[:200], "fingerprint": _fingerprint(game)}


def read_game(data: object, given: Rules | None) -> Rules:
    """The game that a file names, which must be the one `given`, if any is."""
    with values.inside("game"):
        found = dict(values.mapping(data))
        rules = found.pop("rules", None)
        if rules == OWN:
            name, game = f"{values.fields(found, ('name', 'fingerprint'))['name']!r:.200}", None
        elif rules is None or (isinstance(rules, str) and rules in SHIPPED):
            kind, names = SHIPPED.get(rules or "", (Game, GRID))
            name = repr(game := kind(**values.fields(found, names)))
        else:
            raise ValueError(f"no rules are called {rules!r:.40}; a newer release may know them")
    if given is None:
        if game is None:
            raise ValueError(
                f"it learned {name}, whose rules are not the library's; "
                "in Python, pass that game too: load(path, game=...)"
            )
        return game
    if given == game or (game is None and found["fingerprint"] == _fingerprint(given)):
        return given
    raise ValueError(f"it learned {name}, and the rules of {given!r} are not the same")


def _fingerprint(game: Rules) -> str:
    """A digest of what the five members answer: everywhere, or else along some random games."""
    rng, digest = random.Random(0), hashlib.sha256(spell(game.start).encode())

    def choose(state: Position) -> Move:
        moves = sorted(game.moves(state), key=spell)
        return moves[int(rng.random() * len(moves))]

    if not is_small(game):
        played = (ply for _ in range(SAMPLED_GAMES) for ply in plies(game, game.start, choose))
        states = {game.start, *(after for _, _, after in played)}
    else:
        states = set(game.states())
    names = {state: spell(state) for state in states}
    for state in sorted(states, key=names.__getitem__):
        # In a sample, where a move leads is recorded only if that is in the sample too.
        exits = sorted((spell(a), names.get(game.play(state, a), "")) for a in game.moves(state))
        digest.update(spell([names[state], game.turn(state), game.winner(state), exits]).encode())
    return digest.hexdigest()


class Notation:
    """How one file writes positions and moves. `version` is the format needed so far."""

    def __init__(self, game: Rules) -> None:
        self.game, self.version = game, 1 if is_plain(game) else 2

    def write(self, state: Position) -> str:
        return self.game.format(state) if is_plain(self.game) else spell(state)

    def read(self, text: object) -> Position:
        game = self.game
        if isinstance(game, Game) and is_plain(game):
            return _board(game, text)
        try:
            state = (
                self._all[text] if self._is_small else _shaped(json.loads(str(text)), game.start)
            )
            if spell(state) == text and game.turn(state) in ("X", "O"):
                game.moves(state)
                return state
        except Exception:  # whatever somebody's rules raise for a position that is not theirs
            pass
        raise ValueError(f"{text!r:.40} is not a position of {game!r}")

    def write_table(self, table: Mapping[Position, Entry]) -> dict[str, Entry]:
        return {self.checked(state): entry for state, entry in table.items()}

    def read_table(
        self, data: object, read: Callable[[Position, Any], Entry]
    ) -> dict[Position, Entry]:
        table = {}
        for text, entry in values.mapping(data).items():
            with values.inside(text):
                state = self.read(text)
                table[state] = read(state, entry)
        return table

    def checked(self, state: Position) -> str:
        """The text of `state`, if that text would be read as the same state."""
        text = self.write(state)
        try:
            if is_plain(self.game) or self.read(text) == state:
                return text
        except ValueError:
            pass
        raise ValueError(
            f"the state {state!r:.80} cannot be written as text and read back; "
            "build the states from numbers, text, tuples and frozensets"
        )

    def moves(self, state: Position) -> dict[str, Move]:
        """The legal moves, by their text."""
        return {spell(move): move for move in self.game.moves(state)}

    @cached_property
    def _is_small(self) -> bool:
        return is_small(self.game)

    @cached_property
    def _all(self) -> dict[object, Position]:
        game = self.game
        return {spell(s): s for state in game.states() for s in (game.canonical(state), state)}


def _board(game: Game, text: object) -> State:
    """Read what `game.format` wrote. It is stricter than `game.parse`, and much quicker."""
    row = f"[XO.]{{{game.cols}}}"
    if not isinstance(text, str) or not re.fullmatch(f"{row}(/{row}){{{game.rows - 1}}}", text):
        raise ValueError(f"{text!r:.40} is not a position on a {game.rows}×{game.cols} board")
    x, o = (int(text.translate(bits)[::-1], 2) for bits in (X_BITS, O_BITS))
    return State(x, o, turn_by_count(game, x, o))


def _shaped(data: Any, model: Any) -> Any:
    """The value that `spell` wrote as `data`, with the classes that `model` has in those places."""
    if isinstance(data, dict):
        return frozenset(_shaped(member, None) for member in data["set"])
    if not isinstance(data, list):
        return data
    kind: Any = type(model)
    parts = [getattr(model, f.name) for f in fields(model)] if is_dataclass(model) else model
    if not isinstance(parts, tuple | list) or len(parts) != len(data):
        return tuple(_shaped(item, None) for item in data)
    return tuple(map(_shaped, data, parts)) if kind is tuple else kind(*map(_shaped, data, parts))
