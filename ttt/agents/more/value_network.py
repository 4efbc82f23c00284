"""A network from a board to the chances that X wins, that it is drawn and that O wins (lesson 11).

Each position of some random games is labelled with its game's result, and training lowers the
cross-entropy: the mean of -ln (the chance that the network gave to the label).
"""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from ttt import nn
from ttt.agents.more.neural import FittedAgent, planes, training_data
from ttt.agents.more.outcome_counts import OutcomeCounts, mean_reward, results_only
from ttt.agents.shared.learner import SYMMETRY
from ttt.game import Game, State
from ttt.mdp import Rewards
from ttt.rules import choices
from ttt.settings import configurable, flag, positive, whole, widths


def _labelled(game: Game, games: int, symmetry: bool, seed: int) -> tuple[nn.Array, nn.Array]:
    """Each position of some random games once, with how often it had each label."""
    counts = OutcomeCounts(game, symmetry=symmetry, seed=seed).train(games).tallies
    return planes(game, list(counts)), np.array(list(counts.values()), nn.FLOAT)


@configurable
class ValueNetwork(FittedAgent):
    """Learns from `games` random games, and makes the move whose chances score best by `rewards`.

    The games are those that `OutcomeCounts` watches with the same seed.
    """

    games: int = whole(10_000, "Random games in a network's data", frozen=True)
    hidden: tuple[int, ...] = widths((64, 32), "The widths of the inner layers")
    rewards: Rewards = results_only()
    rate: float = positive(0.01, "Adam's first step size", 1)
    symmetry: bool = flag(True, SYMMETRY, frozen=True)

    def __attrs_post_init__(self) -> None:
        super().__attrs_post_init__()
        layers = nn.stack([3 * len(self.game.cells), *self.hidden, 3], self.generator)
        self._adopt(nn.Network(layers), self.rate)

    def chances(self, states: Iterable[State]) -> nn.Array:
        """A row for each state: the chances that X wins, of a draw, and that O wins."""
        shown = [self._own_game.canonical(s) if self.symmetry else s for s in states]
        return nn.softmax(self.network.forward(planes(self.game, shown)))

    def scores(self, state: State) -> dict[int, float]:
        """The mean reward that it expects after each move, rounded so that equal boards tie."""
        moves = choices(self.game, state)
        rows = self.chances(self.game.play(state, cell) for cell in moves).tolist()
        means = (round(mean_reward(self.rewards, self.game.turn(state), row), 5) for row in rows)
        return dict(zip(moves, means, strict=True))

    @cached_property
    def _data(self) -> tuple[nn.Array, nn.Array]:
        return training_data(_labelled, self.game, self.games, self.symmetry, self.data_seed)

    def _gradient(self) -> nn.Array:
        """Each step of `train` uses all of the data."""
        boards, labels = self._data
        return nn.cross_entropy(self.network.forward(boards), labels)[1]
