"""Temporal-difference learning of afterstate values, after Sutton and Barto (lesson 09).

    V(s) ← V(s) + α · (γ · V(s') - V(s))

An afterstate s is the position just after a move, and its value belongs to the player who made
that move. s' is the same player's next afterstate, so no sign flips. Unlike the other agents,
this one has no rewards: a finished game is itself worth `win`, `draw` or `loss`.
"""

from collections.abc import Iterable
from typing import Any, Self, TypeAlias

from ttt.agents.shared.tables import SYMMETRY, Learner, epsilon_greedy
from ttt.asking import ask, policy_setting
from ttt.match import plies
from ttt.policy import sample
from ttt.replay import finished
from ttt.rules import OTHER, Move, Position, Rules, choices, listed, result
from ttt.settings import flag, fraction, number, positive
from ttt.speed import Memo, memo_size

Key: TypeAlias = tuple[Position, str]  # an afterstate, and who has just moved


class TD(Learner):
    """Learns by self-play or, given an `opponent`, against that policy in alternate seats."""

    opponent = policy_setting("Whom it trains against, in place of itself")
    alpha = positive(0.2, "The step size of an update", 1)
    gamma = fraction(1.0, "The discount, for each round")
    epsilon = fraction(0.1, "The chance of a random move in training")
    win = number(1.0, "What a win is worth")
    draw = number(0.0, "What a draw is worth")
    loss = number(0.0, "What a loss is worth")
    initial = number(0.5, "What an unfinished position is worth at first")
    greedy_only = flag(True, "Whether it backs up only after a move that was a best one")
    symmetry = flag(False, SYMMETRY)

    def __init__(self, game: Rules, **settings: Any) -> None:
        super().__init__(game, **settings)
        self._V: dict[Key, float] = {}
        self._options = Memo(self._meet, memo_size(game))

    def value(self, afterstate: Position, mover: str | None = None) -> float:
        """What a position is worth to the `mover`: by default, the side that is not to move."""
        mover = mover or OTHER[self.game.turn(afterstate)]
        if self.game.moves(afterstate):
            return self._V.get(self._key(afterstate, mover), self.initial)
        return {1: self.win, 0: self.draw, -1: self.loss}[result(self.game, afterstate, mover)]

    def scores(self, state: Position) -> dict[Move, float]:
        """The value of the position that each move leads to."""
        game, moves = self.game, choices(self.game, state)
        return {move: self.value(game.play(state, move), game.turn(state)) for move in moves}

    def _episode(self) -> None:
        game, seat = self.game, "XO"[self.episodes % 2]
        latest: dict[str, Key] = {}  # each learner's last afterstate

        def choose(state: Position) -> Move:
            mover = game.turn(state)
            if self.opponent is not None and mover != seat:
                return sample(ask(game, self.opponent, state), self._rng)
            options = self._options[state]
            q = {move: self._V[key] for move, key in options.items()}
            best = max(q.values())
            move = epsilon_greedy(q, best, self.epsilon, self._rng)
            if mover in latest and (q[move] == best or not self.greedy_only):
                self._back_up(latest[mover], q[move])
            latest[mover] = options[move]
            return move

        *_, (last, _, end) = plies(game, game.start, choose)
        other = OTHER[game.turn(last)]
        if other in latest:  # the player who did not make the last move must hear the result too
            self._back_up(latest[other], self.value(end, other))

    def learn(self, moves: Iterable[Move]) -> Self:
        """Learn from both sides of one finished game, last move first."""
        game, match = self.game, finished(self.game, moves)
        played = [(game.turn(s), self.scores(s), move, after) for s, move, after in match.plies()]
        other = OTHER[played[-1][0]]
        following = {other: self.value(match.state, other)}  # each side's next value, if it counts
        for mover, q, move, after in reversed(played):
            if mover in following:
                self._back_up(self._key(after, mover), following.pop(mover))
            if q[move] == max(q.values()) or not self.greedy_only:
                following[mover] = self.value(after, mover)
        return self

    def _back_up(self, key: Key, following: float) -> None:
        old = self._V.get(key, self.initial)
        self._V[key] = old + self.alpha * (self.gamma * following - old)

    def _meet(self, state: Position) -> dict[Move, Key]:
        """Put the positions that `state` leads to in the table, and list them."""
        game, mover = self.game, self.game.turn(state)
        moves = listed(game.moves(state))
        options = {move: self._key(game.play(state, move), mover) for move in moves}
        self._V.update({key: self.value(*key) for key in options.values()})
        return options

    def _key(self, afterstate: Position, mover: str) -> Key:
        return self.game.canonical(afterstate) if self.symmetry else afterstate, mover

    def learned_parts(self) -> dict[str, Any]:
        return super().learned_parts() | {"afterstates": self._V}
