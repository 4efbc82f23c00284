"""Dots and boxes: a game in which the turn does not always pass."""

from typing import NamedTuple

from ttt import checks
from ttt.rules import OTHER, Rules


class Page(NamedTuple):
    """A bit for each edge that is drawn, the boxes that each side has, and whose turn it is."""

    edges: int
    x: int
    o: int
    turn: str


class DotsAndBoxes(Rules):
    """A move draws an edge. Whoever closes a box takes it, and moves again. Most boxes wins.

    There are `rows` × `cols` boxes. The edges are numbered in reading order, as `format` shows.
    """

    def __init__(self, rows: int = 2, cols: int = 2) -> None:
        self.rows, self.cols = checks.whole("rows", rows, 1, 6), checks.whole("cols", cols, 1, 6)
        self.start = Page(0, 0, 0, "X")
        stride = 2 * self.cols + 1  # the edges above a row of boxes, and those beside them
        self._edges = range(self.rows * stride + self.cols)
        sides = 1 | 1 << self.cols | 2 << self.cols | 1 << stride  # top, left, right and bottom
        tops = [row * stride + col for row in range(self.rows) for col in range(self.cols)]
        self._boxes = [sides << top for top in tops]

    def turn(self, state: Page) -> str:
        return state.turn

    def moves(self, state: Page) -> tuple[int, ...]:
        return tuple([edge for edge in self._edges if not state.edges >> edge & 1])

    def play(self, state: Page, move: int) -> Page:
        if move not in self._edges or state.edges >> int(move) & 1:
            raise ValueError(f"edge {move!r} cannot be drawn; choose from {self.moves(state)}")
        edges = state.edges | 1 << int(move)
        closed = sum(edges & box == box for box in self._boxes) - state.x - state.o
        x, o = (state.x + closed, state.o) if state.turn == "X" else (state.x, state.o + closed)
        return Page(edges, x, o, state.turn if closed else OTHER[state.turn])

    def winner(self, state: Page) -> str | None:
        if state.x + state.o < len(self._boxes) or state.x == state.o:
            return None
        return "X" if state.x > state.o else "O"

    def format(self, state: Page) -> str:
        """A drawing, with its number on each edge that is still free."""
        edges, lines = iter(self._edges), []

        def draw(count: int, stroke: str) -> list[str]:
            numbers = [next(edges) for _ in range(count)]
            return [stroke if state.edges >> n & 1 else str(n) for n in numbers]

        for row in range(self.rows + 1):
            lines.append(" +" + "".join(f"{edge:^5}+" for edge in draw(self.cols, "-----")))
            if row < self.rows:
                lines.append(
                    "".join(f"{edge:>2}    " for edge in draw(self.cols + 1, "|")).rstrip()
                )
        return "\n".join([*lines, f" X {state.x}, O {state.o}"])
