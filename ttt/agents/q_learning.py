"""Q-learning by self-play, with one table for both sides (lesson 06).

    Q(s, a) ← Q(s, a) + α · (target - Q(s, a))

If the move ends the game, the target is the result for the side that made it. Otherwise it is
γ · max Q(s', ·), with a minus sign if the opponent is to move in s'.
"""

from collections.abc import Iterable
from itertools import repeat
from typing import Any, Self

from ttt.agents.shared.tables import ActionLearner, Table, epsilon_greedy
from ttt.replay import finished
from ttt.rules import LONGEST, EndlessError, Move, Position, Rules, result
from ttt.settings import fraction, positive

ANY = object()  # in place of a move: an ε-greedy one


class QLearning(ActionLearner):
    """Learns from games against itself, knowing nothing of where a move leads until it tries it.

    In training it plays a random move with probability ε, which starts at `epsilon` and is
    multiplied by `epsilon_decay` after each episode, down to `epsilon_floor`.
    """

    alpha = positive(1.0, "The step size of an update", 1)
    gamma = fraction(1.0, "The discount, for each ply")

    def __init__(self, game: Rules, **settings: Any) -> None:
        super().__init__(game, **settings)
        self._Q = Table(self.world)

    def practise(self, state: Position, moves: Iterable[Move]) -> tuple[Move, Position]:
        """Play on from `state`, updating as it goes. Returns the last move, and where it led.

        It makes each of `moves` until the game ends, and chooses for itself where one is ANY.
        """
        Q, alpha, gamma, epsilon = self._Q, self.alpha, self.gamma, self.exploration
        q = Q[state]
        best = max(q.values())
        for move in moves:
            if move is ANY:
                move = epsilon_greedy(q, best, epsilon, self._rng)
            replies = Q.play(q, move)
            if replies:
                best = max(replies.values())
                target = gamma * best if replies.turn == q.turn else -gamma * best
            else:  # a finished game has no moves
                target = result(self.game, replies.state, q.turn)
            q[move] += alpha * (target - q[move])
            q.visits[move] += 1
            if not (q := replies):
                break
        return move, q.state

    def _episode(self) -> None:
        _, end = self.practise(self.world.start, repeat(ANY, LONGEST))
        if self._Q[end]:
            raise EndlessError(self.game)

    def learn(self, moves: Iterable[Move]) -> Self:
        """Learn from one finished game, last move first, so that its result reaches the opening."""
        for state, move, _ in reversed(finished(self.game, moves).plies()):
            row, entries = self._entries(state)
            self.practise(row, [entries[move]])
        return self

    def scores(self, state: Position) -> dict[Move, float]:
        """Q(s, a) for each legal move: 0 until it has been tried."""
        return self._read(self._Q, state, lambda row: row)

    def visits(self, state: Position) -> dict[Move, int]:
        """How many updates each legal move has had."""
        return self._read(self._Q, state, lambda row: row.visits)

    def learned_parts(self) -> dict[str, Any]:
        return super().learned_parts() | {"q": self._Q}
