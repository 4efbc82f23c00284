"""How good a policy is, exactly. Nothing here is sampled (lessons 01 and 08).

One walk gives every probability. A position's chances are the average of those after each move,

    P(s) = Σ π(a | s) · P(s · a)

except where an opponent who knows the policy is to move, and takes the best of them.
"""

import math
from functools import lru_cache
from typing import TypeAlias

from ttt.asking import CheckedPolicy
from ttt.policy import Policy, evenly
from ttt.promises import require_small
from ttt.reports import Audit, Odds, SeatReport, SomeMistakes, figures
from ttt.rules import OTHER, Graph, Move, Position, Rules, choices, result

Line: TypeAlias = tuple[Move, ...]
# For one seat: its chances of a win, a draw and a loss, and the moves that it expects to see
# played, counting only the games that it loses.
Outlook: TypeAlias = tuple[float, float, float, float]


def odds(game: Rules, x: Policy, o: Policy) -> Odds:
    """The exact chances of each result when `x` plays `o`."""
    graph = require_small(game, "working out exact odds")
    x, o = CheckedPolicy(game, x, "x"), CheckedPolicy(game, o, "o")
    return Odds(*figures(_Walk(game, graph, "X", x, rival=o).outlook(game.start)[:3], x, o))


def audit(game: Rules, policy: Policy) -> Audit:
    """How `policy` fares in each seat, against the random player and at worst."""
    graph = require_small(game, "an audit")
    player = CheckedPolicy(game, policy, "the policy")

    def report(seat: str) -> SeatReport:
        usual = _Walk(game, graph, seat, player, rival=lambda state: evenly(graph[state]))
        worst = _Walk(game, graph, seat, player, rival=None)
        win, draw, loss, _ = usual.outlook(game.start)
        *others, worst_loss, _ = worst.outlook(game.start)
        if line := _losing_line(game, graph, seat, player):
            worst_loss = max(worst_loss, math.ulp(0))  # a chance too small for a float is not none
        else:
            met = [state for state in graph if state in worst.known and graph[state]]
            player.confirm([state for state in met if game.turn(state) == seat])
        win, draw, loss = figures([win, draw, loss], player)
        return SeatReport(win, draw, loss, figures([*others, worst_loss], player)[-1], line)

    as_x, as_o = report("X"), report("O")
    return Audit(as_x, as_o, player.may_hide_luck(as_x.worst_loss == as_o.worst_loss == 0))


def mistakes(game: Rules, policy: Policy) -> tuple[Position, ...]:
    """The positions where `policy` may turn a win into a draw or loss, or a draw into a loss.

    Every unfinished position counts, including those that the policy's own play avoids.
    """
    graph = require_small(game, "listing mistakes")
    player, truth = CheckedPolicy(game, policy, "the policy"), _perfect_results(game, graph)
    unfinished = [state for state in graph if graph[state]]
    found = [s for s in unfinished if any(truth[graph[s][move]] != truth[s] for move in player(s))]
    if not found:
        player.confirm(unfinished)
    return SomeMistakes(found) if player.is_estimate else tuple(found)


def best_response(game: Rules, policy: Policy) -> Policy:
    """The opponent who knows `policy` and beats it as often as possible, from either seat.

    Among moves that win equally often it loses least, and then it wins soonest.
    """
    graph = require_small(game, "a best response")
    return BestResponse(game, graph, CheckedPolicy(game, policy, "the policy"))


class BestResponse:
    """What `best_response` returns."""

    is_fixed = True

    def __init__(self, game: Rules, graph: Graph, player: CheckedPolicy) -> None:
        self.game, self._graph, self.__name__ = game, graph, "exploiter"
        self.is_estimate = player.is_estimate
        self._worst = {seat: _Walk(game, graph, seat, player, rival=None) for seat in "XO"}
        for walk in self._worst.values():  # now, before the player can learn anything more
            walk.outlook(game.start)

    def __call__(self, state: Position) -> dict[Move, float]:
        choices(self.game, state)
        if state not in self._graph:
            raise ValueError(f"no game reaches {self.game.format(state)}")
        outlook = self._worst[OTHER[self.game.turn(state)]].outlook
        harm = {move: _harm(outlook(after)) for move, after in self._graph[state].items()}
        most = max(harm.values())
        return evenly([move for move in harm if harm[move] == most])


class _Walk:
    """The outlook of `policy` in `seat`. With no `rival`, the other side does it the most harm."""

    def __init__(
        self, game: Rules, graph: Graph, seat: str, policy: Policy, rival: Policy | None
    ) -> None:
        self.game, self.graph, self.seat = game, graph, seat
        self.players = {seat: policy, OTHER[seat]: rival}
        self.known: dict[Position, Outlook] = {}

    def outlook(self, state: Position) -> Outlook:
        if known := self.known.get(state):
            return known
        win = draw = loss = length = 0.0
        if not (exits := self.graph[state]):
            score = result(self.game, state, self.seat)
            win, draw, loss = float(score > 0), float(score == 0), float(score < 0)
        elif (player := self.players[self.game.turn(state)]) is None:
            win, draw, loss, length = max(list(map(self.outlook, exits.values())), key=_harm)
        else:
            for move, p in player(state).items():
                a, b, c, d = self.outlook(exits[move])
                win, draw, loss, length = win + p * a, draw + p * b, loss + p * c, length + p * d
        return self.known.setdefault(state, (win, draw, loss, length + loss))


@lru_cache(maxsize=10_000)
def _harm(outlook: Outlook) -> tuple[float, ...]:
    """Losses first, then draws, then haste. Twelve digits are kept, so that equal chances tie."""
    _, draw, loss, length = outlook
    return tuple(float(f"{number:.12g}") for number in (loss, draw, -length))


def _losing_line(game: Rules, graph: Graph, seat: str, policy: Policy) -> Line | None:
    """Of the shortest games that `policy` can lose, the one it is likeliest to go along with."""
    ply: dict[Position, tuple[float, Line]] = {game.start: (1.0, ())}
    met: set[Position] = set()
    while ply:
        met.update(ply)
        if lost := [ply[s] for s in ply if not graph[s] and result(game, s, seat) < 0]:
            return min(lost, key=lambda found: (-float(f"{found[0]:.12g}"), repr(found[1])))[1]
        following: dict[Position, tuple[float, Line]] = {}
        for state, (chance, line) in ply.items():
            exits = graph[state]
            own = exits and game.turn(state) == seat
            for move, p in (policy(state) if own else dict.fromkeys(exits, 1)).items():
                after = exits[move]
                if after not in following or chance * p > following[after][0] * (1 + 1e-9):
                    following[after] = chance * p, (*line, move)
        ply = {state: way for state, way in following.items() if state not in met}
    return None


def _perfect_results(game: Rules, graph: Graph) -> dict[Position, int]:
    """How perfect play ends from each position: 1 if X wins, 0 for a draw, -1 if O wins."""
    for_x: dict[Position, int] = {}
    for state, exits in reversed(graph.items()):
        best = max if game.turn(state) == "X" else min
        for_x[state] = (
            best(map(for_x.__getitem__, exits.values())) if exits else result(game, state, "X")
        )
    return for_x
