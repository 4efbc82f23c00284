"""What the agents that learn from games share: training is one episode after another."""

import random
from abc import abstractmethod
from typing import Self

from ttt import checks
from ttt.agents.shared.agent import Agent
from ttt.promises import require_rules
from ttt.settings import configurable, whole

SYMMETRY = "Whether positions that are the same by symmetry share what is learned"


@configurable
class Learner(Agent):
    """Subclasses write `episode`."""

    seed: int = whole(0, "Where the luck of training and of play begins", 0, frozen=True)

    def __attrs_post_init__(self) -> None:
        super().__attrs_post_init__()
        require_rules(self.game)
        self.episodes = 0
        self.rng = random.Random(self.seed)  # for training alone, so that play cannot disturb it

    def train(self, episodes: int) -> Self:
        """Learn from `episodes` more games."""
        for _ in range(checks.whole("episodes", episodes)):
            self.episode()
            self.episodes += 1
        return self

    @abstractmethod
    def episode(self) -> None:
        """Play one game, and learn from it."""
