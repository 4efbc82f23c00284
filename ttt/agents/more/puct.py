"""Tree search guided by a prior, with a judge in place of rollouts (lesson 14).

The four phases are in tree.py. Selection follows PUCT, the move with the highest

    Q(s, a) + c · p(a | s) · √N(s) / (1 + N(s, a))

A move that is not yet tried has Q = 0.
"""

from collections.abc import Callable, Mapping
from math import inf
from typing import NamedTuple

from ttt.agents.shared.tree import Node, Tree
from ttt.rules import Move, Position, Rules, result


class Prediction(NamedTuple):
    """A probability for each legal move, and a value from -1 to 1 for the side to move."""

    prior: Mapping[Move, float]
    value: float


class PUCT(NamedTuple):
    """`c` weighs the prior against the values found, and `gamma` discounts each ply."""

    game: Rules
    judge: Callable[[Position], Prediction]
    c: float
    gamma: float

    def search(self, state: Position, first: Prediction, simulations: int) -> Node:
        """The root of the tree. `first` is the prediction for `state`, which may carry noise."""
        tree = Tree(self.game, state, self.choose, self.evaluate, self.gamma)
        tree.root.prior = first.prior
        tree.back_up([tree.root], first.value)  # like any node, it begins with one visit
        return tree.grow(simulations)

    def choose(self, node: Node) -> Move:
        bonus, prior, highest = self.c * node.sqrt_visits, node.prior, -inf
        if node.untried:  # of these, only the one with the highest prior can come top
            choice = max(node.untried, key=prior.__getitem__)
            highest = bonus * prior[choice]
        for move, child in node.children.items():
            score = child.q + bonus * prior[move] / (1 + child.visits)
            if score > highest:
                highest, choice = score, move
        return choice

    def evaluate(self, node: Node) -> float:
        """The judge's opinion of a new node, or the result if the game is over."""
        if node.untried:
            node.prior, value = self.judge(node.state)
        else:
            node.prior, value = {}, result(self.game, node.state, node.turn)
        return value
