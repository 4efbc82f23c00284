"""Value iteration: apply the Bellman optimality equation until nothing changes (lesson 03).

V(s) ← max over a of Σ p · (r + γ · V(s'))
"""

from collections.abc import Iterable
from typing import Any, Self

from ttt.agents.shared.planner import Planner
from ttt.rules import Position
from ttt.settings import configurable, flag, setting


def _check_order(name: str, given: Iterable[Position], agent: "ValueIteration") -> Any:
    order, states = tuple(given), agent.mdp.states()
    if len(order) != len(states) or set(order) != set(states):
        raise ValueError(f"{name} must list each of mdp.states() exactly once")
    return order


@configurable
class ValueIteration(Planner):
    """Finds the optimal policy of `mdp`.

    A sweep is synchronous, reading only the previous sweep's values, unless `in_place` is set.
    """

    in_place: bool = flag(False, "Whether a sweep reads the values that it has just written")
    order: Iterable[Position] | None = setting(
        None, "The order of a sweep", "each of `mdp.states()` once", _check_order
    )

    def sweep(self) -> float:
        """Back up every unfinished state once, and return the largest change."""
        known = self.values if self.in_place else dict(self.values)
        largest_change = 0.0
        for state in self.order or self.mdp.states():
            q = self.mdp.q_values(state, known)
            value = max(q.values())
            largest_change = max(largest_change, abs(value - self.values[state]))
            self.values[state] = value
            self.lookaheads += len(q)
        self.sweeps += 1
        return largest_change

    def train(self) -> Self:
        """Sweep until the values settle."""
        while not self._settled(self.sweep()):
            pass
        return self
