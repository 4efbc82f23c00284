"""Games whose states or moves are hard to write down. Files in tests/saved depend on them."""

import enum
from dataclasses import dataclass

from ttt import Rules


class Side(enum.Enum):
    X, O = "XO"  # noqa: E741


@dataclass(frozen=True)
class Bag:
    letters: frozenset
    side: Side


class Letters(Rules):
    """Its states have no text that is the same in every run of Python."""

    start = Bag(frozenset("abcde"), Side.X)

    def turn(self, state):
        return state.side.name

    def moves(self, state):
        return state.letters if "a" in state.letters else ()

    def play(self, state, move):
        return Bag(state.letters - {move}, Side.O if state.side is Side.X else Side.X)

    def winner(self, state):
        return None if self.moves(state) else state.side.name


@dataclass(frozen=True)
class Add:
    n: int


@dataclass(frozen=True)
class Mul:
    n: int


class Sums(Rules):
    """Whoever reaches 12 wins. Its two moves differ only in their class."""

    start = (1, "X")

    def turn(self, state):
        return state[1]

    def moves(self, state):
        return [Add(2), Mul(2)] if state[0] < 12 else []

    def play(self, state, move):
        total = state[0] + move.n if isinstance(move, Add) else state[0] * move.n
        return total, "XO"[state[1] == "X"]

    def winner(self, state):
        return "XO"[state[1] == "X"] if state[0] >= 12 else None


class Heaps(Rules):
    start = ((3, 2, 2), "X")

    def turn(self, state):
        return state[1]

    def moves(self, state):
        return [(i, n) for i, heap in enumerate(state[0]) for n in range(1, heap + 1)]

    def play(self, state, move):
        heaps = list(state[0])
        heaps[move[0]] -= move[1]
        return tuple(heaps), "XO"[state[1] == "X"]

    def winner(self, state):
        return None if any(state[0]) else "XO"[state[1] == "X"]


class SortedHeaps(Heaps):
    def canonical(self, state):
        return tuple(sorted(state[0])), state[1]
