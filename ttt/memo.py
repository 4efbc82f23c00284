"""A table of answers that fills itself, for one agent to own."""

from collections.abc import Callable
from typing import TypeVar

from ttt.rules import Rules

Question = TypeVar("Question")
Answer = TypeVar("Answer")


class Memo(dict[Question, Answer]):
    """`memo[question]` is `work(question)`, worked out once. It is emptied at `size` answers."""

    def __init__(self, work: Callable[[Question], Answer], size: int) -> None:
        self._work, self._size = work, size

    def __missing__(self, question: Question) -> Answer:
        if len(self) >= self._size:
            self.clear()
        answer = self[question] = self._work(question)
        return answer


def memo_size(game: Rules) -> int:
    """Room for every position of a small game, and for a few megabytes of a wide one."""
    width = len(game.moves(game.start))
    return 150_000 if width <= 12 else 500_000 // width
