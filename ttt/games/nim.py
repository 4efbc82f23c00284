"""Nim with one heap: a game with no board."""

from ttt import checks
from ttt.rules import LONGEST, OTHER, Rules


class Nim(Rules):
    """The players take turns to remove from 1 to `most` stones. Whoever takes the last one wins.

    A state is (the stones left, whose turn it is), and a move is the number to take.
    """

    def __init__(self, stones: int = 15, most: int = 3) -> None:
        self.stones = checks.whole("stones", stones, 1, LONGEST)
        self.most = checks.whole("most", most, 1)
        self.start = (self.stones, "X")

    def turn(self, state: tuple[int, str]) -> str:
        return state[1]

    def moves(self, state: tuple[int, str]) -> tuple[int, ...]:
        return tuple(range(1, min(self.most, state[0]) + 1))

    def play(self, state: tuple[int, str], move: int) -> tuple[int, str]:
        if move not in self.moves(state):
            raise ValueError(f"{move!r} stones cannot be taken; choose from {self.moves(state)}")
        stones, turn = state
        return stones - move, OTHER[turn]

    def winner(self, state: tuple[int, str]) -> str | None:
        stones, turn = state
        return None if stones else OTHER[turn]

    def format(self, state: tuple[int, str]) -> str:
        return "1 stone" if state[0] == 1 else f"{state[0]} stones"
