"""Small games drawn at random, with odd states and moves, and solved in exact fractions."""

import random
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from functools import cache

from ttt import Rules


@dataclass(frozen=True)
class Left:
    n: int


@dataclass(frozen=True)
class Right:
    n: int


class Colour(Enum):
    RED = 1
    BLUE = 2


# No two are equal. Some are false, some look alike, and most cannot be sorted among the others.
ODD_MOVES = [None, 0, -1, 2.5, "", "0", "X", (), (0,), frozenset(), Left(2), Right(2), *Colour]
NAMINGS = [
    lambda n: n,
    lambda n: "s" * n,
    lambda n: (n % 3, (n // 3,)),
    lambda n: frozenset(bit for bit in range(8) if n >> bit & 1),
    lambda n: (Left if n % 2 else Right)(n // 2),
    lambda n: (n, str(n), -n / 4, (n,))[n % 4],
]


class Drawn(Rules):
    """Turns need not alternate, roads meet at different depths, and the last mover may lose."""

    def __init__(self, seed):
        rng = random.Random(seed)
        states = list(map(rng.choice(NAMINGS), range(rng.randint(3, 22))))
        self.seed, self.start, self.collect = seed, states[0], rng.choice([list, tuple, frozenset])
        self.turns = {state: rng.choice("XO") for state in states}
        self.exits, self.winners = {}, {}
        for i, state in enumerate(states):
            later = states[i + 1 : i + 7]
            width = rng.randint(1, 4) if later and (i == 0 or rng.random() < 0.75) else 0
            self.exits[state] = {move: rng.choice(later) for move in rng.sample(ODD_MOVES, width)}
            self.winners[state] = None if width else rng.choice(["X", "O", None])

    def turn(self, state):
        return self.turns[state]

    def moves(self, state):
        return self.collect(self.exits[state])

    def play(self, state, move):
        return self.exits[state][move]

    def winner(self, state):
        return self.winners[state]


def reachable(game, state):
    return {state}.union(*(reachable(game, after) for after in set(game.exits[state].values())))


def solved(game, worth, combine):
    """The value of each state, given the `worth` of each winner.

    `combine(state, {move: value})` makes one value of those after each move.
    """

    @cache
    def value(state):
        after = {move: value(after) for move, after in game.exits[state].items()}
        return combine(state, after) if after else Fraction(worth.get(game.winners[state], 0))

    return value


def perfect_results(game):
    """For each state and move, 1, 0 or -1 for the side that makes it."""

    def best(state, after):
        return (max if game.turns[state] == "X" else min)(after.values())

    for_x, side = solved(game, {"X": 1, "O": -1}, best), {"X": 1, "O": -1}
    return {
        state: {move: side[game.turns[state]] * for_x(after) for move, after in exits.items()}
        for state in reachable(game, game.start)
        if (exits := game.exits[state])
    }


def drawn_policy(game, seed):
    """{state: {move: fraction}}, with some moves left out and some all but impossible."""
    rng, table = random.Random(seed), {}
    for state, exits in game.exits.items():
        chosen = rng.sample(list(exits), rng.randint(1, len(exits))) if exits else []
        weights = {move: rng.choice([1, 10**12, 2 * 10**12, 7 * 10**12]) for move in chosen}
        table[state] = {move: Fraction(w, sum(weights.values())) for move, w in weights.items()}
    return table
