"""Handing a game to an answer as five members, and watching what it does with them."""

from collections import Counter
from itertools import count
from math import inf
from typing import Any

from ttt.exercises.project import MisuseError, OverBudget
from ttt.exercises.restricted import Restricted
from ttt.rules import Move
from ttt_course.answers.projects.games import Graph, Node

PAST_THE_END = (
    "It goes on past the end of the game. A finished game has no moves and no next value, "
    "only its result."
)
_visits = count(1)


class Referee:
    """`game` is what the answer sees. `calls` counts its uses of `play`, up to `budget`.

    With `fresh`, the states have names that no answer has seen before. As a `tree`, they also name
    the moves that led to them, so that no position is ever reached in two ways.
    """

    def __init__(
        self, graph: Graph, budget: float = inf, *, fresh: bool = False, tree: bool = False
    ) -> None:
        self.graph, self.budget, self._tree = graph, budget, tree
        self._suffix = f" | visit {next(_visits)}" if fresh or tree else ""
        self.calls = self.games = 0
        self.tried: Counter[tuple[str, Move]] = Counter()
        self.met_the_end = self.jumped = False
        self._last = graph.start
        members = {"turn": self.turn, "moves": self.moves, "play": self.play, "winner": self.winner}
        self.game = Restricted("game", start=self.named(graph.start), **members)

    def named(self, state: str) -> str:
        return state + self._suffix

    def turn(self, state: str) -> str:
        return self._node(state).turn

    def moves(self, state: str) -> tuple[Move, ...]:
        moves = tuple(self._node(state).after)
        self.met_the_end = not moves
        return moves

    def winner(self, state: str) -> str | None:
        return self._node(state).winner

    def play(self, state: str, move: Move) -> str:
        legal, (here, bar, path) = self._node(state).after, state.partition(" |")
        if not legal:
            raise MisuseError(f"{move!r:.40} was played in a finished game", PAST_THE_END)
        if move not in legal:
            cause = "It chooses among illegal moves too. Take them from `game.moves(state)`."
            raise MisuseError(f"{move!r:.40} is not one of the moves {tuple(legal)}", cause)
        if self.calls >= self.budget:
            raise OverBudget(f"{self.calls:,} calls of `game.play`")
        self.calls += 1
        self.jumped |= here not in (self._last, self.graph.start)
        self.tried[here, move] += 1
        after = self._last = legal[move]
        self.games += self.graph.size[after] == 1
        return f"{after}{bar}{path} {move}" if self._tree else f"{after}{bar}{path}"

    def explain(self, error: BaseException) -> str:
        """An error just after a finished game's moves were asked for is most likely from that."""
        empty = isinstance(error, IndexError | ValueError) and "empty" in str(error)
        return PAST_THE_END if self.met_the_end and empty else ""

    def _node(self, state: Any) -> Node:
        try:
            return self.graph.nodes[state.partition(" |")[0]]
        except (AttributeError, KeyError):
            cause = "A state must be `game.start`, or come from this game's `game.play`."
            raise MisuseError(f"{state!r:.60} is not a state of this game", cause) from None
