"""The forms in which people's own players take a board, and give back a move."""

import contextlib
import os
import traceback
from collections.abc import Callable, Mapping
from numbers import Integral
from pathlib import Path
from typing import Any

from ttt.asking import ask, where
from ttt.game import Game, State
from ttt.positions import mark_at
from ttt.promises import require_grid
from ttt.rules import Move, Position, Rules, choices


def _list(game: Game, state: State) -> list[str]:
    return [mark_at(state, cell) or " " for cell in game.cells]


def _grid(game: Game, state: State) -> list[list[str]]:
    marks = _list(game, state)
    return [marks[first : first + game.cols] for first in game.cells[:: game.cols]]


def _array(game: Game, state: State) -> object:
    import numpy as np  # here, so that `import ttt` stays quick

    return np.array([["O X".index(mark) - 1 for mark in row] for row in _grid(game, state)])


ON_A_GRID = {"list": _list, "grid": _grid, "array": _array}
FORMS: dict[str, Callable[[Any, Position], object]] = {
    "state": lambda game, state: state,
    "text": lambda game, state: game.format(state),
    **ON_A_GRID,
}


def require_form(game: Rules, board: str) -> str:
    if not isinstance(board, str) or board not in FORMS:
        raise ValueError(f"board must be one of {', '.join(map(repr, FORMS))}, not {board!r:.40}")
    if board in ON_A_GRID:
        require_grid(game, f"board={board!r}")
    return board


def answer_of(
    game: Rules, choose: Callable[[Any], object], board: str, state: Position
) -> dict[Move, float]:
    """What `choose` does, as probabilities, or an error that shows the board that it was given."""
    legal = choices(game, state)

    def fault(what: str) -> ValueError:
        name, given = getattr(choose, "__name__", "the player"), FORMS[board](game, state)
        given = (
            f"given the {board} {' '.join(repr(given).split()) if board == 'array' else given!r}"
        )
        return ValueError(
            f"{where(game, state)}({game.turn(state)} to move), {name} {what}; {given}"
        )

    try:
        answer = choose(FORMS[board](game, state))
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        ours = str(Path(__file__).parent) + os.sep, contextlib.__file__
        own = [frame for frame in frames if not frame.filename.startswith(ours)]
        place = "".join(f" (line {f.lineno} of {Path(f.filename).name})" for f in own[-1:])
        raise fault(f"raised {type(error).__name__}: {error}{place}") from error
    if isinstance(answer, Mapping):
        return ask(game, lambda _: answer, state)
    move = answer.tolist() if hasattr(answer, "tolist") else answer
    if isinstance(move, list):
        move = tuple(move)
    if move not in legal and isinstance(game, Game):
        move = _cell(game, move)
    if move not in legal:
        raise fault(f"chose {answer!r:.60}, which is illegal; the legal moves are {legal}")
    return {legal[legal.index(move)]: 1.0}


def _cell(game: Game, move: object) -> object:
    """The cell at (row, column), if that is what `move` is."""
    match move:
        case (Integral() as row, Integral() as col) if 0 <= int(col) < game.cols:
            return int(row) * game.cols + int(col)
    return move
