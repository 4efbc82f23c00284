"""Policy iteration: evaluate a policy, improve it, and repeat (lesson 04).

evaluate:  V(s) ← q(s, π(s)), until V settles,  where q(s, a) = Σ p · (r + γ · V(s'))
improve:   π(s) ← argmax over a of q(s, a), where that is a strict gain
"""

import math
from typing import Self

from ttt.agents.shared.planner import Planner
from ttt.rules import Move, Position
from ttt.solvers.chain import choice_values
from ttt.solvers.cycles import first_policy
from ttt.solvers.optimum import optimal_values


class PolicyIteration(Planner):
    """Finds the optimal policy of `mdp`, starting from "take the first legal move".

    `choices` is the policy π, one move for each state, and `values` is its latest evaluation V.
    Like every agent, this one plays all of its best-scoring moves equally often.
    """

    def __attrs_post_init__(self) -> None:
        super().__attrs_post_init__()  # `Planner` has stored `mdp`, and filled `values` with zeros
        self.choices = self._first_choices()
        self.improvements = 0

    def train(self) -> Self:
        """Evaluate and improve until no move changes."""
        self.evaluate()
        while self.improve() and not self._too_slow():  # a game is never too slow
            self.evaluate()
        self._finish()
        return self

    def evaluate(self) -> int:
        """Sweep until `values` are those of `choices`, and return the sweeps taken.

        The lesson starts each evaluation from zero. This goes on from the last, which is quicker.
        """
        before = self.sweeps
        while True:
            if self._needs_solving():  # never in a game
                self._solve()
                break
            old = dict(self.values)
            for state, move in self.choices.items():
                self.values[state] = self.mdp.q_value(state, move, old)
            self.lookaheads += len(self.choices)
            self._finish_sweep(old)
            if self.settled:
                break
        return self.sweeps - before

    def improve(self) -> tuple[Position, ...]:
        """Make `choices` greedy for `values`, and return the states whose move changed."""
        changed = []
        for state, move in self.choices.items():
            best = self.best_actions(state)  # the argmax of q(s, a), with any ties
            self.lookaheads += len(self.mdp.actions(state))
            if move not in best:  # swapping between tied moves could go on for ever
                self.choices[state] = best[0]
                changed.append(state)
        self.improvements += 1
        return tuple(changed)

    # The rest is for MDPs that are not games, where play may come back to a state (lesson 17).

    def _first_choices(self) -> dict[Position, Move]:
        """The first legal move, or if that might go round for ever, one that heads for an end."""
        if self.has_cycles:
            return first_policy(self.mdp.table(), self.mdp.gamma)
        return {state: self.mdp.actions(state)[0] for state in self.mdp.states()}

    def _finish(self) -> None:
        if self._too_slow():  # a long corridor can need an improvement for each of its states
            self._skip_to(optimal_values(self.mdp.table(), self.mdp.gamma))
        if self.game is None:  # a tied move might go round in circles, so keep one that it plays
            self.choices = {state: next(iter(self(state))) for state in self.choices}

    def _needs_solving(self) -> bool:
        """With cycles and no discount, sweeps may never settle, or settle on the wrong values."""
        return (self.has_cycles and self.mdp.gamma == 1) or self._too_slow()

    def _solve(self) -> None:
        """Evaluate `choices` in one step, by solving its Bellman equations."""
        exact = choice_values(self.mdp.table(), self.choices, self.mdp.gamma)
        if endless := [state for state, value in exact.items() if math.isinf(value)]:
            raise ValueError(
                f"at γ = 1 there is no finite value: from state {endless[0]!r}, the policy goes on "
                "for ever, and its rewards never stop. Use a γ below 1"
            )
        self._skip_to(exact)
