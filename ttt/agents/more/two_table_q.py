"""Q-learning with a table for X and a table for O, trained against each other (lesson 09).

    Q(s, a) ← Q(s, a) + α · (r + γ · max Q(s', ·) - Q(s, a))

Each treats the other as part of the world. So s' is its own next turn, and no sign flips.
"""

from typing import Any

from ttt.agents.shared.tables import ActionLearner, Row, Table, epsilon_greedy
from ttt.match import plies
from ttt.mdp import Rewards
from ttt.rules import Move, Position, Rules, choices
from ttt.settings import fraction, instance, positive


class TwoTableQ(ActionLearner):
    """Two rival learners in one agent, which plays whichever is to move."""

    rewards = instance(Rewards(100, 75, -100, -2), "What each result, and each step, is worth")
    alpha = positive(0.3, "The step size of an update", 1)
    gamma = fraction(1.0, "The discount, for each round")
    epsilon_floor = fraction(0.1, "The least that it falls to")

    def __init__(self, game: Rules, **settings: Any) -> None:
        super().__init__(game, **settings)
        self._Q = {mark: Table(self.world) for mark in "XO"}

    def scores(self, state: Position) -> dict[Move, float]:
        """Q(s, a) from the table of the side to move: 0 until it has been tried."""
        choices(self.game, state)
        return self._read(self._Q[self.game.turn(state)], state, lambda row: row)

    def _episode(self) -> None:
        game, epsilon = self.world, self.exploration
        waiting: dict[str, tuple[Row, Move]] = {}  # each side's last row and move

        def choose(state: Position) -> Move:
            mark = game.turn(state)
            q = self._Q[mark][state]
            best = max(q.values())
            if mark in waiting:  # its turn has come round, so it sees what its last move led to
                self._update(*waiting[mark], self.rewards.step + self.gamma * best)
            waiting[mark] = q, epsilon_greedy(q, best, epsilon, self._rng)
            return waiting[mark][1]

        *_, (_, _, end) = plies(game, game.start, choose)
        for mark, (q, move) in waiting.items():  # the loser too, though it has no next turn
            self._update(q, move, self.rewards.paid(game, end, mark))

    def _update(self, q: Row, move: Move, target: float) -> None:
        q[move] += self.alpha * (target - q[move])

    def learned_parts(self) -> dict[str, Any]:
        return super().learned_parts() | {"q_x": self._Q["X"], "q_o": self._Q["O"]}
