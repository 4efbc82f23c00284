"""Minimax search in its negamax form (lesson 05).

    v(s) = max over a of -v(s')

A value belongs to the side to move, so it changes sign when the turn changes, and only then. A draw
is 0. A win is 1, plus on a board the cells left empty, so a sooner win and a later loss are better.
"""

import copy
from collections.abc import Iterator
from math import inf
from typing import Any, Self

from ttt.agents.shared import deepening, trace
from ttt.agents.shared.agent import Agent
from ttt.rules import Move, Position, Rules, choices, result
from ttt.settings import flag, positive, whole
from ttt.speed import shortcuts

TABLE_SIZE = 300_000  # a full table is emptied, which costs time but never changes a result


class Minimax(Agent):
    """Perfect play, or with `depth` or a budget, the best that looking so far ahead can find.

    The four switches change only how many positions the search visits, which `nodes` counts.
    """

    alpha_beta = flag(True, "Whether it skips the moves that cannot matter")
    ordering = flag(True, "Whether it tries the cells that lie on most lines first")
    table = flag(True, "Whether it remembers the positions that it has searched")
    forced = flag(True, "Whether, in k in a row, a win or a block is the only move tried")
    depth = whole(None, "The most plies to look ahead")
    evaluate = deepening.guess_setting("A guess at a position's value, at the depth limit")
    seconds = positive(None, "Look deeper and deeper for this long, for each move")
    max_nodes = whole(None, "Look deeper and deeper for this many nodes, for each move")

    def __init__(self, game: Rules, **settings: Any) -> None:
        super().__init__(game, **settings)
        self.nodes, self._rules = 0, shortcuts(game)
        self.is_fixed = not (self.seconds or self.evaluate)
        # What is known of (state, plies to search): a lower and an upper bound on its value.
        self._bounds: dict[tuple[Position, float], tuple[float, float]] = {}

    def search(self, state: Position, plies: float, alpha: float, beta: float) -> float:
        """The value if it lies between alpha and beta; otherwise a bound on that side."""
        self.nodes += 1
        low, high = self._bounds.get((state, plies), (-inf, inf))
        if low == high or low >= beta:
            return low
        if high <= alpha:
            return high

        rules, turn, prune = self._rules, self.game.turn(state), self.alpha_beta
        if self.ordering and plies:
            moves = rules.promising(state, plies if self.forced and prune else 0)
        else:
            moves = rules.moves(state)
        if not moves:
            return result(rules, state, turn) * (1 + rules.cells_left(state))
        if plies == 0:
            return deepening.guess(self, state)

        best = -inf
        for move in moves:
            after, floor = rules.play(state, move), best if best > alpha else alpha
            if self.game.turn(after) == turn:
                value = self.search(after, plies - 1, floor, beta)
            else:
                value = -self.search(after, plies - 1, -beta, -floor)
            best = value if value > best else best
            if prune and best >= beta:
                break  # the opponent has a better choice earlier on, and will not come here

        if self.table:
            if len(self._bounds) >= TABLE_SIZE:
                self._bounds.clear()
            low = best if best > alpha or not prune else low
            self._bounds[state, plies] = low, best if best < beta or not prune else high
        return best

    def look_ahead(self, state: Position, plies: float) -> dict[Move, float]:
        """Each move's value. Each gets a full window, or a worse one could seem tied for best."""
        game, scores = self.game, {}
        for move in choices(game, state):
            after = game.play(state, move)
            value = self.search(after, plies - 1, -inf, inf)
            scores[move] = value if game.turn(after) == game.turn(state) else -value
        return scores

    def scores(self, state: Position) -> dict[Move, float]:
        """The value of every move."""
        if self.seconds or self.max_nodes:
            return list(self.deepen(state))[-1]
        return self.look_ahead(state, deepening.reach(self, state))

    def value(self, state: Position) -> float:
        """For the side to move: 0 for a draw, ±1 or beyond for a result, or a guess inside ±1."""
        if (self.seconds or self.max_nodes) and not self.game.is_over(state):
            return max(self.scores(state).values())
        return self.search(state, deepening.reach(self, state), -inf, inf)

    def deepen(self, state: Position) -> Iterator[dict[Move, float]]:
        """The scores at depth 1, 2 and so on, until they are certain or the budget is spent."""
        return deepening.deepen(self, state)

    def trace(self, state: Position) -> trace.Visit:
        """The tree of calls in one search of `state`, from an empty table and with no budget."""
        return trace.record(self.afresh(), state, deepening.reach(self, state))

    def afresh(self) -> Self:
        """A copy with an empty table."""
        twin = copy.copy(self)
        twin._bounds = {}
        return twin
