"""States and moves as numbers, the same for the arrays and for both environments."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from ttt.game import Game, State
from ttt.rules import Move, Position, Rules
from ttt.solvers.linear import Array


class Numbering:
    """Action i is `moves[i]`, and state number i is `states[i]`. The next number is for the end.

    A `Game` has an action for each cell. Other moves are in ascending order, if they have one.
    """

    def __init__(
        self,
        game: Rules | None,
        states: Iterable[Position],
        legal: Callable[[Position], Iterable[Move]],
    ) -> None:
        self.game, self.states, self._legal = game, tuple(states), legal
        moves = list(dict.fromkeys(move for state in self.states for move in legal(state)))
        if isinstance(game, Game) and all(move in game.cells for move in moves):
            moves = list(game.cells)
        with suppress(TypeError):
            moves = sorted(moves)
        self.moves = tuple(moves)
        self._actions = {move: i for i, move in enumerate(self.moves)}
        self._numbers = {state: i for i, state in enumerate(self.states)}

    def number(self, state: Position) -> int:
        return self._numbers.get(state, len(self.states))

    def action(self, move: Move) -> int:
        if move not in self._actions:
            raise ValueError(f"{self.game!r} is too big to list, so its moves must be cells")
        return self._actions[move]

    def mask(self, state: Position) -> Array:
        """A 1 for each legal action."""
        mask = np.zeros(len(self.moves), np.int8)
        mask[[self.action(move) for move in self._legal(state)]] = 1
        return mask

    def chances(self, answer: Any) -> Mapping[Move, float]:
        """What an outside player said, an action or a probability for each, in terms of moves."""
        numbers = np.squeeze(np.asarray(answer))
        if numbers.shape == (len(self.moves),):
            return {m: float(p) for m, p in zip(self.moves, numbers, strict=True) if p}
        if numbers.shape or numbers.dtype.kind not in "iu" or not 0 <= numbers < len(self.moves):
            raise ValueError(
                f"the answer must be an action from 0 to {len(self.moves) - 1}, or a probability "
                f"for each, not {answer!r:.80}"
            )
        return {self.moves[int(numbers)]: 1.0}


def board(game: Game, state: State, seat: str) -> Array:
    """A 1 for each empty cell, then for each of `seat`'s marks, then for each of the other's."""
    mine, theirs = (state[0], state[1]) if seat == "X" else (state[1], state[0])
    planes = ~(mine | theirs), mine, theirs
    return np.array([bits >> cell & 1 for bits in planes for cell in game.cells], np.float32)
