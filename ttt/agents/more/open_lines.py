"""An evaluation function: a quick guess at a position's value, with no search (lesson 13).

A line is open to a side if the other has no mark in it. With n of that side's marks, it is worth
n² points. The side to move gets 1,000 for a line that it can complete at once.
"""

import random
from dataclasses import dataclass

from ttt.game import Game, State, is_plain
from ttt.match import at_random, plies
from ttt.positions import sides
from ttt.promises import require_grid, require_rules


def _lines_win(game: Game) -> bool:
    """Whether, in some random games, every line that is completed wins for its owner."""
    choose = at_random(game, random.Random(0))
    ends = [[*plies(game, game.start, choose)][-1][2] for _ in range(20)]
    return all(Game.winner(game, end) in (None, game.winner(end)) for end in ends)


@dataclass(frozen=True)
class OpenLines:
    """`OpenLines(game)(state)` is the lead in points of the side to move, squeezed inside ±1."""

    game: Game
    is_fixed = True

    def __post_init__(self) -> None:
        require_rules(require_grid(self.game, "OpenLines"))
        if not is_plain(self.game) and not _lines_win(self.game):
            raise ValueError(f"OpenLines takes a line for a win, which in {self.game} it is not")

    def __call__(self, state: State) -> float:
        (mine, theirs), almost, lead = sides(state, self.game.turn(state)), self.game.k - 1, 0
        for line in self.game.lines:
            if not line & theirs:
                n = (line & mine).bit_count()
                lead += 1000 if n == almost else n * n
            elif not line & mine:
                n = (line & theirs).bit_count()
                lead -= n * n
        return lead / (abs(lead) + 10)
