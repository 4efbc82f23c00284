"""What the learners with a table share: their episodes, ε-greedy choice, and rows of moves."""

import random
from abc import abstractmethod
from collections.abc import Callable, Mapping
from math import floor
from typing import Any, Self

from ttt import checks
from ttt.agents.shared.agent import Agent
from ttt.rules import Move, Position, Rules, choices, listed
from ttt.settings import flag, fraction, positive
from ttt.speed import shortcuts
from ttt.symmetry import Folded

SYMMETRY = "Whether positions that are the same by symmetry share what is learned"


def epsilon_greedy(q: dict[Move, float], best: float, epsilon: float, rng: random.Random) -> Move:
    """Any move with probability ε, and otherwise any of those whose value is `best`."""
    if rng.random() < epsilon:
        moves = [*q]
    else:
        moves = []
        for move, value in q.items():
            if value == best:
                moves.append(move)
    return moves[floor(rng.random() * len(moves))]


class Row(dict[Move, float]):
    """Q(s, ·) for one `state`, all 0 at first. A finished game's row is empty."""

    __slots__ = ("leads_to", "state", "turn", "visits")

    def __init__(self, game: Rules, state: Position) -> None:
        super().__init__(dict.fromkeys(listed(game.moves(state)), 0.0))
        self.state, self.turn = state, game.turn(state)
        self.visits = dict.fromkeys(self, 0)
        self.leads_to: dict[Move, Row] = {}  # only to save looking rows up again

    def __getstate__(self) -> tuple[None, dict[str, object]]:
        """A copy finds its links again: following them here would overflow the stack."""
        return None, {name: getattr(self, name) for name in self.__slots__} | {"leads_to": {}}


class Table(dict[Position, Row]):
    """`table[state][move]`. A row is added when its position is first met."""

    def __init__(self, game: Rules) -> None:
        self.game = shortcuts(game)

    def __missing__(self, state: Position) -> Row:
        return self.setdefault(state, Row(self.game, state))

    def play(self, row: Row, move: Move) -> Row:
        """Try a move, and return the row of the position that it leads to."""
        if (after := row.leads_to.get(move)) is None:
            after = row.leads_to[move] = self[self.game.play(row.state, move)]
        return after


class Learner(Agent):
    """Subclasses write `_episode`, which plays one game and learns from it."""

    def __init__(self, game: Rules, **settings: Any) -> None:
        super().__init__(game, **settings)
        self.episodes = 0
        self._rng = random.Random(self.seed)  # for training alone, so that play cannot disturb it

    def train(self, episodes: int) -> Self:
        """Learn from `episodes` more games."""
        for _ in range(checks.whole("episodes", episodes)):
            self._episode()
            self.episodes += 1
        return self

    @abstractmethod
    def _episode(self) -> None: ...

    def learned_parts(self) -> dict[str, Any]:
        return super().learned_parts() | {"training_random": self._rng}


class ActionLearner(Learner):
    """A learner of Q(s, a). With `symmetry`, it trains on the game's canonical positions alone."""

    epsilon = fraction(1.0, "The chance of a random move in training")
    epsilon_decay = positive(0.99998, "What that is multiplied by after each episode", 1)
    epsilon_floor = fraction(0.3, "The least that it falls to")
    symmetry = flag(False, SYMMETRY)

    def __init__(self, game: Rules, **settings: Any) -> None:
        super().__init__(game, **settings)
        self.world = Folded(game) if self.symmetry else game  # the game that it trains on

    @property
    def exploration(self) -> float:
        """ε for the next episode. One that starts below the floor stays where it is."""
        decayed = self.epsilon * self.epsilon_decay**self.episodes
        return decayed if decayed >= self.epsilon_floor else min(self.epsilon, self.epsilon_floor)

    def _entries(self, state: Position) -> tuple[Position, Mapping[Move, Move]]:
        """The row that holds `state`, and the entry in it for each legal move."""
        moves = choices(self.game, state)
        if isinstance(self.world, Folded):
            return self.game.canonical(state), self.world.stand_ins[state]
        return state, {move: move for move in moves}

    def _read(self, table: Table, state: Position, column: Callable[[Row], Any]) -> dict[Move, Any]:
        """The number for each legal move, without adding a row."""
        key, entries = self._entries(state)
        numbers = column(table.get(key) or Row(self.world, key))
        return {move: numbers[entry] for move, entry in entries.items()}
