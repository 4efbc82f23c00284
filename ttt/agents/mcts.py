"""Monte Carlo tree search (lesson 07). The four phases are in tree.py.

A new node is judged by one random game. Once each move has been tried, selection follows UCB1,
the move with the highest

    Q(s, a) + c · √(ln N(s) / N(s, a))
"""

import random
from math import floor, inf, log, prod, sqrt
from typing import Any

from ttt.agents.shared.agent import Agent
from ttt.agents.shared.tree import Node, Tree, visit_counts
from ttt.rules import Move, Position, Rules, choices
from ttt.settings import fraction, number, whole
from ttt.speed import shortcuts
from ttt.spelling import words

MEMO_SIZE = 100_000  # moves' worth of finished searches: all of 3×3, and a bound on any game


class UCT:
    """How one search chooses its moves, and judges its new nodes."""

    def __init__(self, game: Rules, c: float, gamma: float, rng: random.Random) -> None:
        self._rules, self.c, self.gamma, self.rng = shortcuts(game), c, gamma, rng

    def choose(self, node: Node) -> Move:
        """Any move that is not yet tried, or else the one with the highest bound."""
        if node.untried:
            return node.untried[floor(self.rng.random() * len(node.untried))]
        bonus, highest = self.c * sqrt(log(node.visits)), -inf
        for child in node.children.values():
            bound = child.q + bonus / child.sqrt_visits
            if bound > highest:
                highest, choice = bound, child
        return choice.move

    def roll_out(self, node: Node) -> float:
        """Finish the game with random moves, and give the result for the side to move at `node`."""
        _, winner, plies = self._rules.playout(node.state, node.untried, self.rng)
        result = 0.0 if winner is None else 1.0 if winner == node.turn else -1.0
        return result if self.gamma == 1 else result * prod([self.gamma] * plies)


class MCTS(Agent):
    """Grows a new tree of `simulations` random games for each move, and plays the most visited.

    Each search is seeded from `seed` and the position, so the agent is a fixed policy that can be
    audited.
    """

    simulations = whole(1000, "Simulations for each move")
    c = number(sqrt(2), "The weight of exploration in the search", 0)
    gamma = fraction(1.0, "The discount, for each ply")

    def __init__(self, game: Rules, **settings: Any) -> None:
        super().__init__(game, **settings)
        self._memo: dict[tuple[object, ...], dict[Move, int]] = {}

    def plant(self, state: Position) -> tuple[Tree, random.Random]:
        """A tree that is only its root, and the luck that it will grow by."""
        choices(self.game, state)
        uct = UCT(self.game, self.c, self.gamma, random.Random(f"{self.seed} {words(state)}"))
        return Tree(self.game, state, uct.choose, uct.roll_out, self.gamma), uct.rng

    def search(self, state: Position) -> Node:
        """Run the simulations from `state`, and return the root of the tree."""
        tree, _ = self.plant(state)
        return tree.grow(self.simulations)

    def scores(self, state: Position) -> dict[Move, int]:
        """How many simulations went through each legal move."""
        moves = choices(self.game, state)
        key = (state, self.seed, self.simulations, self.c, self.gamma)
        if key not in self._memo:
            if len(self._memo) * len(self.game.moves(self.game.start)) >= MEMO_SIZE:
                self._memo.clear()
            self._memo[key] = visit_counts(self.search(state), moves)
        return dict(self._memo[key])
