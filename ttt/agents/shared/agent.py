"""What every agent shares: it scores the legal moves, and plays the best of them."""

import copy
import math
import random
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, Self

from ttt import checks
from ttt.policy import best_moves, evenly, sample
from ttt.promises import require_rules
from ttt.rules import Move, Position, Rules, choices
from ttt.settings import apply, sign


class Agent(ABC):
    """A policy that can say why. Subclass it and write `scores`.

    Asking an agent anything never changes what it has learned.
    """

    is_fixed = True  # a position always gets the same answer; for your own, that is put to the test

    def __init__(self, game: Rules, *, seed: int = 0, **settings: Any) -> None:
        require_rules(game)
        self.game = game
        self._reseed(seed)
        apply(self, settings)

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        sign(cls)

    @abstractmethod
    def scores(self, state: Position) -> Mapping[Move, float]:
        """The agent's number for each legal move; higher is better for the side to move."""

    def __call__(self, state: Position) -> dict[Move, float]:
        """The policy: equal probability for each of the best-scoring moves."""
        scores = self.scores(state)
        if any(map(math.isnan, scores.values())):
            place = self.game.format(state) if self.game else state
            raise ValueError(f"the scores in {place} include NaN: {scores}")
        return evenly(best_moves(scores))

    def move(self, state: Position) -> Move:
        """Draw one move from the policy."""
        return sample(self(state), self._move_rng)

    def reseeded(self, seed: int) -> Self:
        """The same agent, sharing what it has learned, with different luck in play."""
        twin = copy.copy(self)
        twin._reseed(seed)
        return twin

    def learned_parts(self) -> dict[str, Any]:
        """Its own tables and generators by name, for a file to be written from or read into."""
        return {"move_random": self._move_rng}

    def _reseed(self, seed: int) -> None:
        self.seed = checks.whole("seed", seed)
        self._move_rng = random.Random(self.seed)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} agent>"


sign(Agent)


class RandomAgent(Agent):
    """Likes every move equally."""

    def scores(self, state: Position) -> dict[Move, float]:
        return dict.fromkeys(choices(self.game, state), 0.0)
