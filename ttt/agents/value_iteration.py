"""Value iteration: apply the Bellman optimality equation until nothing changes (lesson 03).

V(s) ← max over a of q(s, a),  where q(s, a) = Σ p · (r + γ · V(s'))
"""

from collections.abc import Iterable
from typing import Any, Self

from ttt.agents.shared.planner import Planner
from ttt.rules import Position
from ttt.settings import configurable, flag, setting
from ttt.solvers.optimum import optimal_values


def _check_order(name: str, given: Iterable[Position], agent: "ValueIteration") -> Any:
    order, states = tuple(given), agent.mdp.states()
    if len(order) != len(states) or set(order) != set(states):
        raise ValueError(f"{name} must list each of mdp.states() exactly once")
    return order


@configurable
class ValueIteration(Planner):
    """Finds the optimal policy of `mdp`. `values` is the table V, and it plays greedily on that.

    A sweep is synchronous, reading only the previous sweep's values, unless `in_place` is set.
    Settings are keyword arguments: `ValueIteration(mdp, in_place=True)`. `Planner` supplies
    `values`, θ and `settled`.
    """

    in_place: bool = flag(False, "Whether a sweep reads the values that it has just written")
    order: Iterable[Position] | None = setting(
        None, "The order of a sweep", "each of `mdp.states()` once", _check_order
    )

    def sweep(self) -> float:
        """Back up every unfinished state once, and return the largest change."""
        old = dict(self.values)
        V = self.values if self.in_place else old
        for state in self.order or self.mdp.states():
            q = self.mdp.q_values(state, V)
            self.values[state] = max(q.values())
            self.lookaheads += len(q)
        return self._finish_sweep(old)

    def train(self) -> Self:
        """Sweep until the values settle. Unlike the lesson's, θ is a share of each value."""
        self.sweep()
        while not self.settled:
            if self._too_slow():  # never in a game: a slow MDP's equations are solved directly
                self._skip_to(optimal_values(self.mdp.table(), self.mdp.gamma))
            else:
                self.sweep()
        return self
