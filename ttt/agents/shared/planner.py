"""What value iteration and policy iteration share: an MDP, its values, and when to stop."""

from typing import Any

import attrs

from ttt import checks, loops
from ttt.agents.shared.agent import Agent
from ttt.mdp import FiniteMDP
from ttt.outcomes import outcomes_of
from ttt.rules import Move, Position
from ttt.settings import configurable, positive, refuse_change


def _checked_mdp(mdp: FiniteMDP) -> FiniteMDP:
    checks.instance("mdp", mdp, FiniteMDP)
    return mdp


@configurable
class Planner(Agent):
    """An agent that is given an MDP, which need not be that of a game."""

    mdp: FiniteMDP = attrs.field(kw_only=False, converter=_checked_mdp, on_setattr=refuse_change)
    game: Any = attrs.field(init=False, on_setattr=refuse_change)
    theta: float = positive(1e-12, "Sweeping stops when no value changes by this much")

    def __attrs_post_init__(self) -> None:
        super().__attrs_post_init__()
        mdp, self.game = self.mdp, self.mdp.game
        self.values = dict.fromkeys(mdp.all_states(), 0.0)  # finished states stay at 0
        if mdp.game is None:  # a game always ends, but a table may have cycles
            self.values |= loops.first_values(outcomes_of(mdp), mdp.gamma)
        self.sweeps = 0
        self.lookaheads = 0  # how many times q(s, a) has been computed in training

    def scores(self, state: Position) -> dict[Move, float]:
        """The action values q(s, a), one look-ahead from the current `values`."""
        return self.mdp.q_values(state, self.values)

    def _settled(self, change: float) -> bool:
        """Whether a sweep's largest change is below θ, or is only the rounding of large values."""
        return change < self.theta or change < 1e-13 * max(map(abs, self.values.values()))
