"""Playing by completing a game: what the dense and sparse autoencoders share (lesson 12).

A whole game is written as one row of numbers. The network squeezes the row through a narrow
layer, and is trained to give it back. To move, the agent writes down the game so far with a win
for itself as the result, and reads the next move from what comes back.
"""

import random
from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ttt import nn
from ttt.agents.more.neural import FittedAgent, training_data
from ttt.agents.more.outcome_counts import COLUMN
from ttt.game import Game, State
from ttt.match import Match, Ply, at_random, plies
from ttt.positions import history
from ttt.promises import require_grid, require_small
from ttt.rules import choices
from ttt.settings import MAX_WIDTH, configurable, flag, positive, whole

BATCH = 256  # games in each step of training


def _turns(game: Game, played: Sequence[Ply]) -> nn.Array:
    """The turn, from 1, on which each cell was taken: negative if by O, and 0 if never."""
    turns = [0] * len(game.cells)
    for turn, (state, cell, after) in enumerate(played, 1):
        x_gained, o_gained = after[0] ^ state[0], after[1] ^ state[1]
        if cell not in game.cells or x_gained + o_gained != 1 << cell:
            raise ValueError(
                "an autoencoder writes a game as the order in which its cells were taken, "
                f"but in {game} the move {cell!r} does something else"
            )
        turns[cell] = turn if x_gained else -turn
    return np.array(turns, np.int8)


def _random_games(game: Game, games: int, seed: int) -> tuple[nn.Array, nn.Array]:
    """The `_turns` of each game, and its winner's COLUMN."""
    choose, turns, results = at_random(game, random.Random(seed)), [], []
    for _ in range(games):
        played = list(plies(game, game.start, choose))
        turns.append(_turns(game, played))
        results.append(COLUMN[game.winner(played[-1][2])])
    return np.array(turns), np.array(results)


@configurable
class Autoencoder(FittedAgent):
    """Learns from `games` random games, through a `bottleneck` of that many numbers.

    With `hide_future`, each training game is cut off at a random ply, and the network must give
    back the whole of it. Without, it only copies.
    """

    bottleneck: int = whole(
        64, "The width of an autoencoder's narrowest layer", 1, MAX_WIDTH, frozen=True
    )
    hide_future: bool = flag(
        True, "Whether an autoencoder learns to complete games, or only to copy"
    )
    games: int = whole(50_000, "Random games in a network's data", frozen=True)
    rate: float = positive(0.005, "Adam's first step size", 1)

    def __attrs_post_init__(self) -> None:
        require_small(require_grid(self.game, "an autoencoder"), "an autoencoder of whole games")
        super().__attrs_post_init__()
        self._adopt(nn.Network(self._layers()), self.rate)

    def encode(self, moves: Sequence[int], winner: str | None) -> nn.Array:
        """A game, or the start of one, as a row. `winner` is "X", "O" or None for a draw."""
        if winner not in COLUMN:
            raise ValueError(f'winner must be "X", "O" or None, not {winner!r}')
        match = Match(self.game, moves=moves)
        turns, results = _turns(self.game, match.plies())[None], np.array([COLUMN[winner]])
        return np.asarray(self._encode(turns, results, np.array([match.is_over]))[0])

    def reconstruct(self, rows: nn.Array) -> nn.Array:
        """What the network gives back for one row, or for several."""
        output = self.network.forward(np.atleast_2d(rows).astype(nn.FLOAT))
        return self._decode(output).reshape(np.shape(rows))

    def scores(self, state: State) -> dict[int, float]:
        """How early the side to move takes each cell, in the win that the network imagines."""
        moves, turn = choices(self.game, state), self.game.turn(state)
        # A position does not say in what order it was played, so take the first that is legal.
        if not (found := history(self.game, state[0], state[1], turn)):
            raise ValueError(f"no game reaches {self.game.format(state)} by adding marks")
        row = self.reconstruct(self.encode(found[0], winner=turn))
        return {cell: self._support(row, cell, turn) for cell in moves}

    @cached_property
    def _data(self) -> tuple[nn.Array, nn.Array]:
        return training_data(_random_games, self.game, self.games, self.data_seed)

    def _gradient(self) -> nn.Array:
        """Each step of `train` uses a random batch of the games."""
        batch = self.generator.integers(self.games, size=BATCH)
        turns, results = (column[batch] for column in self._data)
        entire = self._encode(turns, results, np.ones(BATCH, bool))
        if not self.hide_future:
            return self._compare(self.network.forward(entire), entire)
        seen = self.generator.integers(abs(turns).max(axis=1))  # from no moves to all but the last
        start = self._encode(turns * (abs(turns) <= seen[:, None]), results, np.zeros(BATCH, bool))
        return self._compare(self.network.forward(start), entire)

    @abstractmethod
    def _layers(self) -> list[nn.Layer]: ...

    @abstractmethod
    def _encode(self, turns: nn.Array, results: nn.Array, over: nn.Array) -> nn.Array:
        """A row for each game, from its `_turns`, its winner's COLUMN and whether it is over."""

    @abstractmethod
    def _decode(self, output: nn.Array) -> nn.Array:
        """The network's output, on the scale of the encoding."""

    @abstractmethod
    def _compare(self, output: nn.Array, whole: nn.Array) -> nn.Array:
        """The gradient of the loss of the network's output, against the whole games."""

    @abstractmethod
    def _support(self, row: nn.Array, cell: int, mark: str) -> float:
        """How early `row` says that `mark` takes `cell`, from 0 for never to 1."""
