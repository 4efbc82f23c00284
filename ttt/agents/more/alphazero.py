"""AlphaZero in small: policy iteration, with a search as the improvement (lesson 14).

A network gives a prior p and a value V. A search guided by them gives visits, whose shares π are
a better policy than p. A game of self-play ends with a result z. Training then lowers

    (z - V)² - Σ π(a) ln p(a)
"""

from collections.abc import Mapping
from typing import NamedTuple, Self

import attrs
import numpy as np
from threadpoolctl import threadpool_limits

from ttt import checks, nn
from ttt.agents.mcts import Node, visit_counts
from ttt.agents.more.neural import NetworkAgent, cell_moves, legal_cells, planes
from ttt.agents.more.puct import PUCT, Prediction
from ttt.agents.shared.learner import SYMMETRY
from ttt.game import State
from ttt.match import plies
from ttt.memo import Memo
from ttt.positions import sides
from ttt.rules import choices, result
from ttt.settings import configurable, flag, fraction, number, positive, whole, widths

ROUND, STEPS, BATCH = 10, 40, 64  # after every 10 games come 40 steps, each on 64 examples
HALVING = 1000  # games until the step size has halved
MEMO_SIZE = 100_000  # cells' worth of predictions, kept until the network next changes


class Example(NamedTuple):
    """A position from self-play, its search's visits, and the result for the side to move."""

    state: State
    visits: dict[int, int]
    result: float


@configurable
class AlphaZero(NetworkAgent):
    """Learns from self-play alone, and plays the most visited move of `simulations`.

    A game of self-play opens with up to `random_moves`. Each later move is drawn from a search of
    `training_simulations`, with `noise` in the root's prior, at this `temperature`. The latest
    `buffer` examples are kept, and with `symmetry`, each is turned at random when it is used.
    """

    network: nn.PolicyValue = attrs.field(init=False)
    simulations: int = whole(50, "Simulations for each move")
    training_simulations: int = whole(50, "Simulations for each move of self-play")
    c: float = number(1.5, "The weight of exploration in the search", 0)
    gamma: float = fraction(1.0, "The discount, for each ply")
    noise: float = fraction(0.25, "The share of noise in the root's prior, in self-play")
    temperature: float = number(1.0, "How evenly self-play chooses among the visited moves", 0)
    random_moves: int = whole(6, "The most random moves that open a game of self-play", 0, 1000)
    buffer: int = whole(10_000, "How many of the latest examples are kept")
    hidden: tuple[int, ...] = widths((128, 128), "The widths of the inner layers")
    rate: float = positive(0.003, "Adam's first step size", 1)
    symmetry: bool = flag(True, SYMMETRY)

    def __attrs_post_init__(self) -> None:
        super().__attrs_post_init__()
        cells, self.episodes = len(self.game.cells), 0
        self._adopt(nn.PolicyValue(3 * cells, self.hidden, cells, self.generator), self.rate)
        self.examples: list[Example] = []
        self._judged = Memo(self._judge, MEMO_SIZE // cells)

    def predict(self, state: State) -> Prediction:
        """What the network says with no search: `.prior` and `.value`."""
        choices(self.game, state)
        prior, value = self._judged[state]
        return Prediction(dict(prior), value)

    def search(self, state: State) -> Node:
        """Run the simulations from `state`, and return the root of the tree."""
        return self._search(state, self.predict(state), self.simulations)

    def scores(self, state: State) -> dict[int, int]:
        """How many simulations went through each legal move."""
        return visit_counts(self.search(state), self.game.moves(state))

    def train(self, episodes: int) -> Self:
        """Play `episodes` more games against itself. If interrupted, it keeps what it has done."""
        with threadpool_limits(limits=1, user_api="blas"):
            for _ in range(checks.whole("episodes", episodes)):
                self.examples += self._self_play()
                del self.examples[: -self.buffer]
                self.episodes += 1
                if self.episodes % ROUND == 0:
                    self._judged.clear()
                    self.adam.rate = self.rate / (1 + self.episodes / HALVING)
                    for _ in range(STEPS):
                        self.adam.step(self.network.backward(self.network.loss(*self._batch())[1]))
        return self

    def _seen(self, states: list[State]) -> tuple[nn.Array, nn.Array]:
        """What the network is shown of each state, and which moves are legal there.

        It sees the empty cells, then the mover's, then the other side's.
        """
        boards = planes(self.game, [sides(state, self.game.turn(state)) for state in states])
        return boards, legal_cells(self.game, states, boards)

    def _judge(self, state: State) -> Prediction:
        boards, legal = self._seen([state])
        p, v = self.network.predict(boards[0], legal[0])  # NumPy is quicker with a bare row
        prior, moves = p.tolist(), self.game.moves(state)
        return Prediction({cell: prior[cell] for cell in moves}, float(v))

    def _search(self, state: State, first: Prediction, simulations: int) -> Node:
        tree = PUCT(self.game, state, first, self._judged.__getitem__, self.c, self.gamma)
        return tree.grow(simulations)

    def _self_play(self) -> list[Example]:
        game, rng, state, searched = self.game, self.generator, self.game.start, []
        for _ in range(rng.integers(self.random_moves + 1)):
            after = game.play(state, int(rng.choice(cell_moves(game, state))))
            state = state if game.is_over(after) else after

        def choose(state: State) -> int:
            root = self._search(state, self._with_noise(state), self.training_simulations)
            searched.append((state, {cell: child.visits for cell, child in root.children.items()}))
            return self._draw(searched[-1][1])

        *_, (_, _, end) = plies(game, state, choose)
        discount, examples = 1.0, []
        for state, visits in reversed(searched):
            discount *= self.gamma
            examples.append(Example(state, visits, discount * result(game, end, game.turn(state))))
        return examples

    def _with_noise(self, state: State) -> Prediction:
        prior, value = self.predict(state)
        eta = self.generator.dirichlet([1.0] * len(prior)).tolist()  # any split is as likely
        return Prediction({a: p + self.noise * (eta.pop() - p) for a, p in prior.items()}, value)

    def _draw(self, visits: Mapping[int, int]) -> int:
        """A cell, with a chance in proportion to its visits to the power of 1 / temperature."""
        shares = np.array(list(visits.values())) / max(visits.values())
        weights = shares ** (1 / self.temperature if self.temperature else np.inf)
        return int(self.generator.choice(list(visits), p=weights / weights.sum()))

    def _batch(self) -> tuple[nn.Array, nn.Array, nn.Array, nn.Array]:
        """Examples drawn from the buffer: their boards, legal moves, visits and results."""
        rng = self.generator
        drawn = [self.examples[i] for i in rng.integers(len(self.examples), size=BATCH)]
        boards, legal = self._seen([e.state for e in drawn])
        visits = np.zeros(legal.shape, nn.FLOAT)
        for row, example in enumerate(drawn):
            for cell, count in example.visits.items():
                visits[row, cell] = count
        if self.symmetry:
            rows, turns = np.arange(BATCH)[:, None], rng.choice(self._own_game.symmetries, BATCH)
            boards = np.hstack([plane[rows, turns] for plane in np.hsplit(boards, 3)])
            legal, visits = legal[rows, turns], visits[rows, turns]
        results = np.array([e.result for e in drawn], nn.FLOAT)
        return boards, legal, visits, results
