"""How results, hints and solutions look: as HTML in a notebook, and as text anywhere else.

The HTML uses only plain tags and styles, which survive in a notebook that is not trusted.
"""

import re
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any

from ttt.exercises.readers import Anything
from ttt.exercises.sketch import AMBER, GREEN, GREY, Sketch, squares
from ttt.game import Game, State
from ttt.positions import mark_at
from ttt.table import as_html
from ttt.wording import status

TIC_TAC_TOE = Game()


class Card:
    """A heading, `code`, paragraphs in which `backticks` mark code, a `sketch`, and facts.

    A `board` is drawn beside the facts.
    """

    def __init__(
        self,
        heading: str,
        notes: Sequence[str],
        board: State | None = None,
        facts: Mapping[str, str] | None = None,
        *,
        code: str = "",
        colour: str = GREY,
        rules: Game = TIC_TAC_TOE,
        sketch: Sketch | None = None,
    ) -> None:
        self._heading, self._code, self._colour = heading, code, colour
        self._notes = list(filter(None, notes))
        self._board, self._facts, self._rules, self._sketch = board, facts or {}, rules, sketch

    def __repr__(self) -> str:
        lines = [self._heading, *filter(None, [self._code]), *self._notes]
        if self._sketch:
            lines.append(self._sketch.text())
        if self._board:
            board = self._rules.format(self._board)
            lines.append(f"Board: {board} ({status(self._rules, self._board)})")
        return "\n".join(lines + [f"{label}: {fact}" for label, fact in self._facts.items()])

    def _repr_html_(self) -> str:
        parts = [f"<b>{as_html(self._heading)}</b>"]
        if self._code:
            parts.append(f'<pre style="margin:8px 0">{as_html(self._code)}</pre>')
        for note in self._notes:
            text = re.sub("`([^`]*)`", r"<code>\1</code>", as_html(note))
            parts.append(f'<div style="margin-top:4px">{text}</div>')
        if self._sketch:
            parts.append(self._sketch.html())
        if self._facts:
            parts.append(
                _beside(_draw(self._rules, self._board) if self._board else "", _list(self._facts))
            )
        style = f"border-left:4px solid {self._colour};padding:6px 12px;max-width:760px"
        return f'<div class="ttt-note" style="{style}">{"".join(parts)}</div>'


class Result(Card):
    """The verdict on an answer: whether it `passed`, and whether it was `attempted` at all."""

    arguments: tuple[Any, ...] = ()  # in a project, those of the call that went wrong
    out_of_time = False

    def __init__(
        self,
        passed: bool,
        attempted: bool,
        heading: str,
        notes: Sequence[str],
        board: State | None = None,
        facts: Mapping[str, str] | None = None,
        rules: Game = TIC_TAC_TOE,
        sketch: Sketch | None = None,
    ) -> None:
        colour = GREEN if passed else AMBER if attempted else GREY
        super().__init__(heading, notes, board, facts, colour=colour, rules=rules, sketch=sketch)
        self.passed, self.attempted = passed, attempted

    def __bool__(self) -> bool:
        return self.passed


def show(value: object, depth: int = 4) -> str:
    """`value` in a line or two, with floats rounded and states written as boards."""
    if isinstance(value, Anything):
        return value.description
    if isinstance(value, State) and value in TIC_TAC_TOE.states():
        return TIC_TAC_TOE.format(value)
    if isinstance(value, float):
        return f"{round(value, 12) + 0.0:.6g}"
    if not isinstance(value, dict | list | tuple):
        return f"{value!r:.200}"
    if not depth:
        return "…"
    most = 12 if len(value) <= 12 else 3
    items = [show(item, depth - 1) for item in islice(value, most)]
    if isinstance(value, dict):
        pairs = zip(items, value.values(), strict=False)
        items = [f"{key}: {show(item, depth - 1)}" for key, item in pairs]
    left, right = "{}" if isinstance(value, dict) else "[]" if isinstance(value, list) else "()"
    return left + ", ".join(items + ["…"] * (len(value) > most)) + right


def _draw(game: Game, state: State) -> str:
    marks = [mark_at(state, cell) or "." for cell in game.cells]
    board = squares([marks[first : first + game.cols] for first in game.cells[:: game.cols]], 34)
    return f'<div style="text-align:center;white-space:nowrap">{board}{status(game, state)}</div>'


def _list(facts: Mapping[str, str]) -> str:
    return "".join(
        f'<div style="margin:3px 0">{as_html(label)}: '
        f'<code style="white-space:pre-wrap">{as_html(fact)}</code></div>'
        for label, fact in facts.items()
    )


def _beside(*columns: str) -> str:
    cell = '<div style="display:table-cell;vertical-align:top;padding:8px 16px 0 0">{}</div>'
    return "".join(cell.format(column) for column in columns if column)
