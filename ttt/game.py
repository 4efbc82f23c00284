"""Tic-tac-toe and its relatives: k in a row on a grid, held as two bitboards (lesson 01).

Cells count from 0, row by row, and cell i is the bit `1 << i`. A line is the mask of its
cells, so a player owns it when `bits & line == line`.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

from ttt import checks, positions, speed, symmetry
from ttt.rules import Rules

MAX_SIDE = 19


class State(NamedTuple):
    """A position: the cells X holds, the cells O holds, and whose turn it is."""

    x: int
    o: int
    turn: str


class Game(Rules):
    """The rules of `k` in a row on `rows` × `cols` cells. `Game()` is tic-tac-toe.

    To make a variant, subclass it and override a rule.
    """

    def __init__(self, rows: int = 3, cols: int = 3, k: int = 3, first: str = "X") -> None:
        self.rows = checks.whole("rows", rows, 1, MAX_SIDE)
        self.cols = checks.whole("cols", cols, 1, MAX_SIDE)
        self.k = checks.whole("k", k, 1, max(self.rows, self.cols))
        self.first = checks.mark("first", first)
        self.cells = range(self.rows * self.cols)
        speed.attach(self, plain=type(self) is Game)

    @cached_property
    def start(self) -> State:
        """The empty board."""
        return State(0, 0, self.first)

    @cached_property
    def lines(self) -> tuple[int, ...]:
        """The mask of each run of k cells: across, down, and along both diagonals."""
        masks, reach = [], self.k - 1
        for down, across in ((0, 1), (1, 0), (1, 1), (1, -1)):
            for cell in self.cells:
                row, col = divmod(cell, self.cols)
                if row + reach * down < self.rows and 0 <= col + reach * across < self.cols:
                    step = down * self.cols + across
                    masks.append(sum(1 << cell + i * step for i in range(self.k)))
        return tuple(dict.fromkeys(masks))

    def turn(self, state: State) -> str:
        """Who is to move."""
        return state[2]

    def winner(self, state: State) -> str | None:
        """The mark that owns a whole line: "X", "O" or None."""
        x, o, _ = positions.unpack(self, state)
        for line in self.lines:
            if x & line == line:
                return "X"
            if o & line == line:
                return "O"
        return None

    def moves(self, state: State) -> tuple[int, ...]:
        """The empty cells in ascending order, or none once somebody has won."""
        if self.winner(state):
            return ()
        taken = int(state[0] | state[1])
        return tuple([cell for cell in self.cells if not taken >> cell & 1])

    def play(self, state: State, cell: int) -> State:
        """The position after the side to move takes `cell`."""
        bit = 1 << positions.legal_cell(self, state, cell)
        x, o = int(state[0]), int(state[1])
        return State(x | bit, o, "O") if self.turn(state) == "X" else State(x, o | bit, "X")

    @cached_property
    def symmetries(self) -> tuple[tuple[int, ...], ...]:
        """Where each cell goes under each rotation and reflection, the identity first.

        A variant keeps only those that are proved to leave its own rules unchanged.
        """
        turnings = symmetry.of_a_grid(self.rows, self.cols)
        return turnings if speed.is_plain(self) else symmetry.proved(self, turnings)

    def transform(self, state: State, symmetry: Sequence[int]) -> State:
        """The position with the mark on each cell i moved to cell `symmetry[i]`."""
        x, o, turn = positions.unpack(self, state)
        return State(positions.moved(x, symmetry), positions.moved(o, symmetry), turn)

    def canonical(self, state: State) -> State:
        """The one image that stands for a position and all its rotations and reflections."""
        return min(self.transform(state, symmetry) for symmetry in self.symmetries)

    def parse(self, board: object) -> State:
        """Read a board such as "OX./..X/O..", refusing one that no game could reach."""
        return State(*positions.parse(self, board))

    def format(self, state: State) -> str:
        """The position as text that `parse` reads back, such as "OX./..X/O.."."""
        return positions.write(self, state)

    def _choices(self, state: State) -> tuple[int, ...]:
        moves = super()._choices(state)
        positions.require_turn(self, state)
        return moves

    def _too_big(self) -> str:
        excuse = positions.too_many_cells(self)
        return excuse if excuse or speed.is_plain(self) else super()._too_big()

    def _settings(self) -> dict[str, object]:
        own = {"rows": self.rows, "cols": self.cols, "k": self.k, "first": self.first}
        return own | super()._settings()

    def __getstate__(self) -> dict[str, Any]:
        return speed.detached(super().__getstate__())

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        vars(self).update(attributes)
        speed.attach(self, plain=type(self) is Game)
