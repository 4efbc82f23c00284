"""Policy iteration: evaluate a policy, improve it, and repeat (lesson 04).

evaluate:  V(s) ← q(s, π(s)), until V settles
improve:   π(s) ← argmax over a of q(s, a), where that is a strict gain
"""

from typing import Self

from ttt import loops
from ttt.agents.shared.planner import Planner
from ttt.outcomes import outcomes_of
from ttt.policy import best_moves
from ttt.rules import Position


class PolicyIteration(Planner):
    """Finds the optimal policy of `mdp`, starting from "take the first legal move".

    `choices` is the policy being improved, one move for each state, and `values` its latest
    evaluation. Like every agent, this one plays all of its best-scoring moves equally often.
    """

    def __attrs_post_init__(self) -> None:
        super().__attrs_post_init__()
        mdp = self.mdp
        self.choices = {state: mdp.actions(state)[0] for state in mdp.states()}
        if mdp.game is None:  # in a table with cycles, that policy might never end
            self.choices = loops.first_choices(outcomes_of(mdp), mdp.gamma)
        self.improvements = 0

    def evaluate(self) -> int:
        """Sweep synchronously until `values` are those of `choices`; return the sweeps taken."""
        if self.mdp.game is None:
            loops.require_finite(outcomes_of(self.mdp), self.choices, self.mdp.gamma)
        before = self.sweeps
        while True:
            new = {s: self.mdp.q_value(s, move, self.values) for s, move in self.choices.items()}
            largest_change = max(abs(new[s] - self.values[s]) for s in new)
            self.values.update(new)
            self.sweeps += 1
            self.lookaheads += len(new)
            if self._settled(largest_change):
                return self.sweeps - before

    def improve(self) -> tuple[Position, ...]:
        """Make `choices` greedy for `values`, and return the states whose move changed."""
        changed = []
        for state, move in self.choices.items():
            q = self.scores(state)
            self.lookaheads += len(q)
            best = best_moves(q)
            if move not in best:  # swapping between tied moves could go on for ever
                self.choices[state] = best[0]
                changed.append(state)
        self.improvements += 1
        return tuple(changed)

    def train(self) -> Self:
        """Evaluate and improve until no move changes."""
        while True:
            self.evaluate()
            if not self.improve():
                return self
