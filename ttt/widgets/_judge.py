"""Lesson 23: two games at a time, and a person's verdict on which is better."""

from collections.abc import Iterable, Sequence
from functools import partial

from ttt.game import Game
from ttt.match import Match, finished
from ttt.plots._boards import draw_board
from ttt.plots._style import Picture, write
from ttt.promises import require_grid
from ttt.widgets._explorers.explorer import Stage
from ttt.widgets._panel import row
from ttt.wording import status

BUTTONS = {"A": ("Prefer A", "a"), "B": ("Prefer B", "b"), "=": ("No preference", "neither")}
SIDE = 1.8  # of a board, in inches


class Judge(Stage):
    """Asks about each of `pairs` in turn. A pair is two whole games, each a list of cells.

    `verdicts` has "A", "B" or "=" for each pair so far. Pass an earlier one to carry on from there.
    """

    _heading = "Which game do you prefer?"
    _invitation = "A picture. To judge: Run ▸ Run All Cells"
    _least = 0.4

    def __init__(
        self, game: Game, pairs: Iterable[Sequence[Iterable[int]]], *, verdicts: str = ""
    ) -> None:
        self._game = require_grid(game, "a judge")
        self._pairs = [[finished(game, moves) for moves in pair] for pair in pairs]
        if {len(pair) for pair in self._pairs} != {2}:
            raise ValueError("pairs must list one pair or more, each of two games")
        if not isinstance(verdicts, str):
            raise TypeError(f'verdicts must be text, such as "AB=A", not {verdicts!r:.40}')
        self._verdicts = "".join(verdicts.upper().split())
        if strange := set(self._verdicts) - set(BUTTONS):
            raise ValueError(f"each verdict must be A, B or =, not {min(strange)!r}")
        if len(self._verdicts) > len(self._pairs):
            raise ValueError(f"{len(self._verdicts)} verdicts, but only {len(self._pairs)} pairs")
        super().__init__()
        self._choices = [
            self._button(text, name, partial(self._give, verdict))
            for verdict, (text, name) in BUTTONS.items()
        ]
        self._back = self._button("Undo", "undo", self._undo)
        self._cleared = ""  # what Undo brings back after a new start
        self._again = self._button("Start again", "again", self._start_again)
        self._lay_out([row(*self._choices), row(self._back, self._again)])

    @property
    def verdicts(self) -> str:
        return self._verdicts

    def _give(self, verdict: str) -> None:
        self._verdicts += verdict

    def _undo(self) -> None:
        if self._verdicts:
            self._verdicts = self._verdicts[:-1]
        else:
            self._verdicts, self._cleared = self._cleared, ""

    def _start_again(self) -> None:
        self._verdicts, self._cleared = "", self._verdicts

    def _view(self) -> tuple[str, Picture]:
        done, count = len(self._verdicts), len(self._pairs)
        for button in self._choices:
            button.disabled = done == count
        self._back.disabled, self._again.disabled = not (done or self._cleared), not done
        words = (
            "That was the last pair." if done == count else "Small numbers give the order of play."
        )
        if done:
            tens = " ".join(self._verdicts[i : i + 10] for i in range(0, done, 10))
            words += f"\nYour verdicts: {tens}"
        shown = min(done, count - 1)
        picture = Picture(2 * SIDE + 0.5, SIDE + 0.5, f"Pair {shown + 1} of {count}")
        _draw_pair(picture, self._game, self._pairs[shown])
        return words, picture


def _draw_pair(picture: Picture, game: Game, pair: Sequence[Match]) -> None:
    ax, size = picture.sheet(), SIDE / max(game.rows, game.cols)
    for name, match, x in zip("AB", pair, (0.1 + SIDE / 2, 0.4 + 1.5 * SIDE), strict=True):
        draw_board(ax, game, match.state, (x, 0.05), size, labels={})
        for turn, cell in enumerate(match.moves, 1):
            down, across = divmod(cell, game.cols)
            spot = x + (across + 0.13 - game.cols / 2) * size, 0.05 + (down + 0.33) * size
            write(ax, *spot, str(turn), 12 * size)
        write(ax, x, game.rows * size + 0.25, f"{name}: {status(game, match.state)}", 10)
