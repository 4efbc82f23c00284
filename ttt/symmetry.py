"""The rotations and reflections of a grid, and a game with its symmetric positions folded up."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeAlias

from ttt.rules import Move, Position, Rules, listed, too_big
from ttt.speed import Memo, memo_size

if TYPE_CHECKING:
    from ttt.game import Game

Symmetry: TypeAlias = tuple[int, ...]


def of_a_grid(rows: int, cols: int) -> tuple[Symmetry, ...]:
    """Where each cell goes under each rotation and reflection, the identity first."""
    grid = [tuple(range(row * cols, (row + 1) * cols)) for row in range(rows)]
    images = []
    for _ in range(4):
        if len(grid) == rows:  # a quarter turn fits only a square board
            images.append(tuple(cell for row in grid for cell in row))
            images.append(tuple(cell for row in grid for cell in reversed(row)))
        grid = list(zip(*grid, strict=True))[::-1]
    return tuple(dict.fromkeys(images[::2] + images[1::2]))


def proved(game: Game, candidates: Sequence[Symmetry]) -> tuple[Symmetry, ...]:
    """The identity, and the others that hold in every position, if those can be listed."""
    identity, *others = candidates
    return identity, *(other for other in others if not too_big(game) and _holds(game, other))


def _holds(game: Game, symmetry: Symmetry) -> bool:
    image = {state: game.transform(state, symmetry) for state in game.states()}
    for state, turned in image.items():
        moves = game.moves(state)
        if not (
            turned in image
            and (game.turn(state), game.winner(state)) == (game.turn(turned), game.winner(turned))
            and all(move in game.cells for move in moves)
            and {symmetry[cell] for cell in moves} == set(game.moves(turned))
            and all(image[game.play(state, a)] == game.play(turned, symmetry[a]) for a in moves)
        ):
            return False
    return True


class Folded(Rules):
    """`game`, played through its canonical positions.

    Of the moves that lead to images of each other, the last stands for them all.
    """

    def __init__(self, game: Rules) -> None:
        self.game, self.start = game, game.canonical(game.start)
        self._exits = Memo(self._find_exits, memo_size(game))
        self.stand_ins = Memo(self._find_stand_ins, memo_size(game))

    def turn(self, state: Position) -> str:
        return self.game.turn(state)

    def moves(self, state: Position) -> dict[Move, Position]:
        return self._exits[state]

    def play(self, state: Position, move: Move) -> Position:
        return self._exits[state][move]

    def winner(self, state: Position) -> str | None:
        return self.game.winner(state)

    def _outcomes(self, state: Position) -> dict[Move, Position]:
        game, moves = self.game, listed(self.game.moves(state))
        return {move: game.canonical(game.play(state, move)) for move in moves}

    def _find_exits(self, state: Position) -> dict[Move, Position]:
        outcomes = self._outcomes(state)
        last = {after: move for move, after in outcomes.items()}
        return {move: after for move, after in outcomes.items() if last[after] == move}

    def _find_stand_ins(self, state: Position) -> dict[Move, Move]:
        """For each move in any position, the one that stands for it in the canonical position."""
        leading_to = {after: a for a, after in self._exits[self.game.canonical(state)].items()}
        return {move: leading_to[after] for move, after in self._outcomes(state).items()}
