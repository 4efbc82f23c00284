"""Text and boards for a terminal. Output that goes anywhere else has no colour."""

import os

import click

from ttt.game import Game
from ttt.positions import line_cells, mark_at
from ttt.rules import Position, Rules

COLOURS = {"X": (86, 180, 233), "O": (230, 120, 30)}  # legible on a light or a dark terminal


def say(text: str = "", *, aside: bool = False) -> None:
    """Print `text`. An aside goes to standard error, so that it stays out of a script's input."""
    click.echo(text, err=aside, color=False if os.environ.get("NO_COLOR") else None)


def printable(name: object) -> str:
    """A name that cannot move the cursor or change the colour."""
    return "".join(letter if letter.isprintable() else "?" for letter in str(name))


def draw(game: Rules, state: Position) -> str:
    """The board, with its number on each free cell, and brackets round a completed line."""
    if not isinstance(game, Game):
        return game.format(state)
    marked = line_cells(game, state)
    width = len(str(game.cells[-1]))

    def square(cell: int) -> str:
        mark = mark_at(state, cell)
        text = f"{mark or cell:>{width}}"
        text = click.style(text, COLOURS[mark], bold=True) if mark else click.style(text, dim=True)
        return f"[{text}]" if cell in marked else f" {text} "

    rows = [game.cells[row * game.cols : (row + 1) * game.cols] for row in range(game.rows)]
    rule = "+".join(["-" * (width + 2)] * game.cols)
    return f"\n{rule}\n".join("|".join(map(square, row)) for row in rows)
