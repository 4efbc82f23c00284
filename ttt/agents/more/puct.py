"""Tree search guided by a prior, with a judge in place of rollouts (lesson 14).

It is the tree of mcts.py, with two steps changed. Selection follows PUCT, the move with the highest

    Q(s, a) + c · p(a | s) · √N(s) / (1 + N(s, a))

A move that is not yet tried has Q = 0.
"""

import random
from collections.abc import Callable, Mapping
from math import inf, sqrt
from typing import NamedTuple

from ttt.agents.mcts import Node, Tree
from ttt.rules import Move, Position, Rules, result

UNUSED = random.Random(0)  # this search has no luck in it


class Prediction(NamedTuple):
    """A probability for each legal move, and a value from -1 to 1 for the side to move."""

    prior: Mapping[Move, float]
    value: float


class PUCT(Tree):
    """`first` is the prediction for `state`, which may carry noise. `judge` gives the others."""

    def __init__(
        self,
        game: Rules,
        state: Position,
        first: Prediction,
        judge: Callable[[Position], Prediction],
        c: float,
        gamma: float,
    ) -> None:
        super().__init__(game, state, c, gamma, UNUSED)
        self.judge, self.root.prior = judge, first.prior
        self.back_up([self.root], first.value)  # like any node, it begins with one visit

    def choose(self, node: Node) -> Move:
        bonus, prior, highest = self.c * sqrt(node.visits), node.prior, -inf
        if node.untried:  # of these, only the one with the highest prior can come top
            choice = max(node.untried, key=prior.__getitem__)
            highest = bonus * prior[choice]
        for move, child in node.children.items():
            score = child.q + bonus * prior[move] / (1 + child.visits)
            if score > highest:
                highest, choice = score, move
        return choice

    def simulate(self, node: Node) -> float:
        """No game is played: it is the judge's opinion, or the result if the game is over."""
        if node.untried:
            node.prior, value = self.judge(node.state)
        else:
            node.prior, value = {}, result(self.game, node.state, node.turn)
        return value
