"""All the speed of the library's rules and searches. Nothing here changes an answer.

Learners ask the same few thousand questions millions of times, so a `Game` remembers its answers.
Searches seldom ask twice, so they get `shortcuts`. A shortcut that is true only of k in a row is
given to `Game` itself, and never to a subclass.
"""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Sequence
from functools import cached_property, lru_cache
from math import floor
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from ttt.rules import LONGEST, OTHER, EndlessError, Move, Position, Rules, remembered

if TYPE_CHECKING:
    from ttt.game import Game

Question = TypeVar("Question")
Answer = TypeVar("Answer")
Ending: TypeAlias = tuple[Position, str | None, int]  # the end, the winner, and the plies to it

REMEMBERED = ("winner", "moves", "play", "canonical", "_choices")
SMALL = 12  # the most cells of a board whose every position can be remembered


class Memo(dict[Question, Answer]):
    """`memo[question]` is `work(question)`, remembered. It starts afresh at `size` answers."""

    def __init__(self, work: Callable[[Question], Answer], size: int) -> None:
        self._work, self._size = work, size

    def __missing__(self, question: Question) -> Answer:
        if len(self) >= self._size:
            self.clear()
        answer = self[question] = self._work(question)
        return answer


def memo_size(game: Rules) -> int:
    """Room for every position of a small game, and for a few megabytes of a wide one."""
    return _room(len(game.moves(game.start)))


def _room(width: int) -> int:
    return 150_000 if width <= SMALL else 500_000 // width


def reused(game: Game, work: Callable[..., Answer], *settings: Hashable) -> Answer:
    """`work(game, *settings)`. A small board keeps the latest few, so callers must not alter it."""
    if len(game.cells) > SMALL:
        return work(game, *settings)
    return _latest(game)(work, *settings)  # type: ignore[no-any-return]


@remembered
def _latest(game: Game) -> Callable[..., Any]:
    return lru_cache(4)(lambda work, *settings: work(game, *settings))


def attach(game: Any, plain: bool) -> None:
    """Give a `Game` its shortcuts, and make its rules remember their answers."""
    size = _room(len(game.cells))
    for rule in REMEMBERED:
        setattr(game, rule, lru_cache(size, typed=rule == "play")(getattr(game, rule)))
    game._shortcuts = Bitboards(game, size) if plain else OnAGrid(game)


def detached(attributes: dict[str, Any]) -> dict[str, Any]:
    """Without what `attach` added, for a copy or a worker process."""
    return {k: v for k, v in attributes.items() if k not in (*REMEMBERED, "_shortcuts")}


def shortcuts(game: Rules) -> Shortcuts:
    return getattr(game, "_shortcuts", None) or Shortcuts(game)


def is_plain(game: Rules) -> bool:
    """Whether `game` is k in a row, with no rule changed."""
    return isinstance(getattr(game, "_shortcuts", None), Bitboards)


class Shortcuts(Rules):
    """What a search asks of any game. It is given only sound positions and legal moves."""

    def __init__(self, game: Rules) -> None:
        self.game = game

    def turn(self, state: Position) -> str:
        return self.game.turn(state)

    def moves(self, state: Position) -> Collection[Move]:
        return self.game.moves(state)

    def play(self, state: Position, move: Move) -> Position:
        return self.game.play(state, move)

    def winner(self, state: Position) -> str | None:
        return self.game.winner(state)

    def cells_left(self, state: Position) -> int:
        """The empty cells, in a game that has cells."""
        return 0

    def promising(self, state: Position, foresight: float) -> Collection[Move]:
        """The moves, with the likely best first. If a look `foresight` plies ahead would prove
        that one is best, it may be the only one."""
        return self.moves(state)

    def playout(self, state: Position, moves: Sequence[Move], rng: random.Random) -> Ending:
        """Finish the game at random, from `state` and its legal `moves`."""
        for plies in range(LONGEST + 1):
            if not moves:
                return state, self.winner(state), plies
            state = self.play(state, moves[floor(rng.random() * len(moves))])
            moves = tuple(self.moves(state))
        raise EndlessError(self.game)

    def __reduce__(self) -> tuple[Any, ...]:
        return shortcuts, (self.game,)


class OnAGrid(Shortcuts):
    """For any subclass of `Game`. The order of the moves is only a guess, so it is always safe."""

    game: Game

    def cells_left(self, state: Position) -> int:
        return len(self.game.cells) - int(state[0] | state[1]).bit_count()

    def promising(self, state: Position, foresight: float) -> Collection[Move]:
        return sorted(self.moves(state), key=lambda move: -len(self._lines_through.get(move, ())))

    @cached_property
    def _lines_through(self) -> dict[int, list[int]]:
        lines = self.game.lines
        return {cell: [line for line in lines if line >> cell & 1] for cell in self.game.cells}


class Bitboards(OnAGrid):
    """For k in a row. 3×3 has thousands of positions but only 512 bitboards, so each question is
    about one side's marks at a time."""

    def __init__(self, game: Game, size: int) -> None:
        super().__init__(game)
        self._bits = [(cell, 1 << cell) for cell in game.cells]
        self._state, self._small = type(game.start), len(game.cells) <= SMALL
        self._has_line = Memo(self._find_line, size)
        self._completing = Memo(self._find_completing, size)
        self._empty = Memo(self._find_empty, size)

    def moves(self, state: Position) -> tuple[int, ...]:
        x, o, _ = state
        return () if self._has_line[x] or self._has_line[o] else self._empty[x | o]

    def play(self, state: Position, move: int) -> Position:
        x, o, turn = state
        after = (x | 1 << move, o, "O") if turn == "X" else (x, o | 1 << move, "X")
        return tuple.__new__(self._state, after)

    def winner(self, state: Position) -> str | None:
        return "X" if self._has_line[state[0]] else "O" if self._has_line[state[1]] else None

    def promising(self, state: Position, foresight: float) -> Collection[int]:
        """Nothing beats a win now, and nothing is worse than a loss on the next ply."""
        x, o, turn = state
        if self._has_line[x] or self._has_line[o]:
            return ()
        taken = x | o
        urgent = self._completing[x if turn == "X" else o] & ~taken if foresight else 0
        if not urgent and foresight > 1:
            urgent = self._completing[o if turn == "X" else x] & ~taken
        if urgent:
            return [int(urgent).bit_length() - 1]
        return [cell for cell in self._busiest_first if not taken >> cell & 1]

    def playout(self, state: Position, moves: Sequence[Move], rng: random.Random) -> Ending:
        if not moves:
            return state, self.winner(state), 0
        (x, o, turn), free, won = state, [*moves], False
        mine, theirs = (x, o) if turn == "X" else (o, x)
        small, has_line, through = self._small, self._has_line, self._lines_through
        while free and not won:
            cell = free.pop(floor(rng.random() * len(free)))
            mine, theirs = theirs, mine | 1 << cell
            if small:
                won = has_line[theirs]
            else:  # these marks are seldom met twice, and a new line must pass through the cell
                for line in through[cell]:
                    if theirs & line == line:
                        won = True
        plies = len(moves) - len(free)
        end = (theirs, mine, "O") if (turn == "X") == plies % 2 else (mine, theirs, "X")
        return end, OTHER[end[2]] if won else None, plies

    @cached_property
    def _busiest_first(self) -> list[int]:
        return sorted(self.game.cells, key=lambda cell: -len(self._lines_through[cell]))

    @cached_property
    def _shapes(self) -> list[tuple[int, list[int]]]:
        """For each direction: the cells where a line begins, and how far on its cells are."""
        firsts: dict[int, int] = defaultdict(int)
        for line in self.game.lines:
            first = line & -line
            firsts[line // first] |= first
        return [(mask, list(self._find_empty(~shape))) for shape, mask in firsts.items()]

    def _find_line(self, bits: int) -> bool:
        """Whether `bits & line == line` for any line, testing all those of one direction at once.

        A shift brings each line's next cell onto its first, which survives only if all are held.
        """
        for whole, steps in self._shapes:
            for step in steps:
                whole &= bits >> step
            if whole:
                return True
        return False

    def _find_completing(self, bits: int) -> int:
        """The mask of the cells that would each complete a line, whether or not they are free."""
        cells = 0
        for line in self.game.lines:
            missing = line & ~bits
            if not missing & (missing - 1):  # it has a single bit
                cells |= missing
        return cells

    def _find_empty(self, taken: int) -> tuple[int, ...]:
        return tuple([cell for cell, bit in self._bits if not taken & bit])
