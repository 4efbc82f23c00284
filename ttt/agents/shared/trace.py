"""A record of the calls that a minimax search makes, for drawing it."""

from __future__ import annotations

from dataclasses import dataclass, field
from math import inf
from typing import TYPE_CHECKING

from ttt.rules import Move, Position

if TYPE_CHECKING:
    from ttt.agents.minimax import Minimax


@dataclass
class Visit:
    """One call of the search: the window it was given, the calls it made, and its answer."""

    state: Position
    alpha: float
    beta: float
    value: float = 0
    children: dict[Move, Visit] = field(default_factory=dict)


def record(agent: Minimax, state: Position, plies: float) -> Visit:
    """Run the agent's own search, listening to each call. The agent must be a spare copy."""
    game, root = agent.game, Visit(state, -inf, inf)
    stack = [root]

    def search(state: Position, plies: float, alpha: float, beta: float) -> float:
        parent, visit = stack[-1], Visit(state, alpha, beta)
        untried = (move for move in game.moves(parent.state) if move not in parent.children)
        parent.children[next(a for a in untried if game.play(parent.state, a) == state)] = visit
        stack.append(visit)
        visit.value = type(agent).search(agent, state, plies, alpha, beta)
        return stack.pop().value

    vars(agent)["search"] = search
    root.value = type(agent).search(agent, state, plies, -inf, inf)
    return root
