"""How good a policy is, exactly. Nothing here is sampled (lessons 01 and 08).

One walk gives every probability. A position's chances are the average of those after each move,

    P(s) = Σ π(a | s) · P(s · a)

except where an opponent who knows the policy is to move, and takes the best of them.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeAlias

from ttt.asking import Steady
from ttt.policy import Policy, evenly, uniform
from ttt.promises import require_small
from ttt.reports import Audit, Odds, SeatReport, SomeMistakes, figures
from ttt.rules import OTHER, Move, Position, Rules, choices, remembered, result

Line: TypeAlias = tuple[Move, ...]
# For one seat: its chances of a win, a draw and a loss, and the moves that it expects to see
# played, counting only the games that it loses.
Outlook: TypeAlias = tuple[float, float, float, float]


def odds(game: Rules, x: Policy, o: Policy) -> Odds:
    """The exact chances of each result when `x` plays `o`."""
    require_small(game, "working out exact odds")
    x, o = Steady(game, x, "x"), Steady(game, o, "o")
    return Odds(*figures(_Walk(game, "X", x, rival=o).outlook(game.start)[:3], x, o))


def audit(game: Rules, policy: Policy) -> Audit:
    """How `policy` fares in each seat, against the random player and at worst."""
    require_small(game, "an audit")
    policy = Steady(game, policy, "the policy")

    def report(seat: str) -> SeatReport:
        usual = _Walk(game, seat, policy, rival=uniform(game)).outlook
        worst = _Walk(game, seat, policy, rival=None).outlook
        win, draw, loss = figures(usual(game.start)[:3], policy)
        _, _, worst_loss = figures(worst(game.start)[:3], policy)
        return SeatReport(win, draw, loss, worst_loss, _losing_line(game, seat, policy, worst))

    return Audit(report("X"), report("O"))


def mistakes(game: Rules, policy: Policy) -> tuple[Position, ...]:
    """The positions where `policy` may turn a win into a draw or loss, or a draw into a loss.

    Every unfinished position counts, including those that the policy's own play avoids.
    """
    require_small(game, "listing mistakes")
    steady = Steady(game, policy, "the policy")
    found = [s for s, sound in _sound_moves(game).items() if not sound.issuperset(steady(s))]
    return SomeMistakes(found) if steady.is_estimate else tuple(found)


def best_response(game: Rules, policy: Policy) -> Policy:
    """The opponent who knows `policy` and beats it as often as possible, from either seat.

    Among moves that win equally often it loses least, and then it wins soonest.
    """
    require_small(game, "a best response")
    steady = Steady(game, policy, "the policy")
    worst = {seat: _Walk(game, seat, steady, rival=None).outlook for seat in "XO"}

    def exploiter(state: Position) -> dict[Move, float]:
        moves, outlook = choices(game, state), worst[OTHER[game.turn(state)]]
        harm = {move: _harm(outlook(game.play(state, move))) for move in moves}
        most = max(harm.values())
        return evenly([move for move in moves if harm[move] == most])

    vars(exploiter)["is_estimate"] = steady.is_estimate
    return exploiter


class _Walk:
    """The outlook of `policy` in `seat`. With no `rival`, the other side does it the most harm."""

    def __init__(self, game: Rules, seat: str, policy: Policy, rival: Policy | None) -> None:
        self.game, self.seat, self.players = game, seat, {seat: policy, OTHER[seat]: rival}
        self.known: dict[Position, Outlook] = {}

    def outlook(self, state: Position) -> Outlook:
        if known := self.known.get(state):
            return known
        game, outlook = self.game, self.outlook
        win = draw = loss = length = 0.0
        if not (moves := game.moves(state)):
            score = result(game, state, self.seat)
            win, draw, loss = float(score > 0), float(score == 0), float(score < 0)
        elif (player := self.players[game.turn(state)]) is None:
            following = [outlook(game.play(state, move)) for move in moves]
            win, draw, loss, length = max(following, key=_harm)
        else:
            for move, p in player(state).items():
                a, b, c, d = outlook(game.play(state, move))
                win, draw, loss, length = win + p * a, draw + p * b, loss + p * c, length + p * d
        return self.known.setdefault(state, (win, draw, loss, length + loss))


@lru_cache(maxsize=10_000)
def _harm(outlook: Outlook) -> tuple[float, ...]:
    """Losses first, then draws, then haste. Twelve digits are kept, so that equal chances tie."""
    _, draw, loss, length = outlook
    return tuple(float(f"{number:.12g}") for number in (loss, draw, -length))


def _losing_line(
    game: Rules, seat: str, policy: Policy, worst: Callable[[Position], Outlook]
) -> Line | None:
    """Of the shortest games that `policy` can lose, the one it is likeliest to go along with."""
    ply: dict[Position, tuple[float, Line]] = {game.start: (1.0, ())}
    while ply := {state: ply[state] for state in ply if worst(state)[2]}:  # it can still lose
        if lost := [ply[state] for state in ply if game.is_over(state)]:
            return min(lost, key=lambda found: (-round(found[0], 12), repr(found[1])))[1]
        following: dict[Position, tuple[float, Line]] = {}
        for state, (chance, line) in ply.items():
            own = game.turn(state) == seat
            for move, p in (policy(state) if own else dict.fromkeys(game.moves(state), 1)).items():
                after = game.play(state, move)
                if after not in following or chance * p > following[after][0] * (1 + 1e-9):
                    following[after] = chance * p, (*line, move)
        ply = following
    return None


@remembered
def _sound_moves(game: Rules) -> dict[Position, frozenset[Move]]:
    """For each unfinished position, the moves that keep its result under perfect play."""
    for_x: dict[Position, int] = {}  # 1 if X wins from there, 0 for a draw, -1 if O wins
    sound = {}
    for state in reversed(game.states()):
        after = {move: for_x[game.play(state, move)] for move in game.moves(state)}
        best = max if game.turn(state) == "X" else min
        for_x[state] = best(after.values()) if after else result(game, state, "X")
        if after:
            sound[state] = frozenset(move for move in after if after[move] == for_x[state])
    return dict(reversed(sound.items()))
