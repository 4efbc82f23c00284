"""A game whose moves come from outside: a person at a board, or a list."""

from collections.abc import Iterable

from ttt.asking import where
from ttt.game import Game
from ttt.rules import LONGEST, EndlessError, Move, Position, Rules, choices


class Match:
    """A game in progress. `moves[i]` leads from `states[i]` to `states[i + 1]`."""

    def __init__(self, game: Rules, start: Position = None, moves: Iterable[Move] = ()) -> None:
        self.game = game
        self.states = [game.start if start is None else start]
        self.moves: list[Move] = []
        for move in moves:
            self.play(move)

    @property
    def state(self) -> Position:
        return self.states[-1]

    @property
    def is_over(self) -> bool:
        return self.game.is_over(self.state)

    def plies(self) -> list[tuple[Position, Move, Position]]:
        return list(zip(self.states, self.moves, self.states[1:], strict=False))

    def play(self, move: Move) -> None:
        after = self.game.play(self.state, legal_move(self.game, self.state, move))
        if len(self.moves) >= LONGEST:
            raise EndlessError(self.game)
        self.states.append(after)
        self.moves.append(move)

    def undo(self) -> None:
        self.moves.pop()
        self.states.pop()


def finished(game: Rules, moves: Iterable[Move]) -> Match:
    """The game with these `moves`, which must be a whole one."""
    match = Match(game, moves=moves)
    if not match.is_over:
        raise ValueError(f"this needs a finished game, but {match.moves} leaves moves to play")
    return match


def legal_move(game: Rules, state: Position, move: Move) -> Move:
    """`move`, if it is legal. Somebody's own `play` need not check that."""
    if not game.moves(state) or move not in game.moves(state):
        if isinstance(game, Game):
            game.play(state, move)  # which can say more
        moves = ", ".join(map(repr, choices(game, state)))
        raise ValueError(
            f"{where(game, state)}the move {move!r:.40} is illegal; choose from {moves}"
        )
    return move
