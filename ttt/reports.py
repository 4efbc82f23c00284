"""The results of exact evaluation, and how they show themselves."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from ttt.asking import is_estimate
from ttt.rules import Move, Position
from ttt.table import Estimate, Table, Tabular, percent

ByState = TypeVar("ByState")
ByAction = TypeVar("ByAction")

NO_LUCK = "This assumes that {} will always give the same answer in the same position."


def figures(chances: Sequence[float], *players: object) -> list[float]:
    """`chances`, scaled so that a certainty is exactly 1, and marked if any player is sampled."""
    kind = Estimate if any(map(is_estimate, players)) else float
    return [kind(chance / sum(chances)) for chance in chances]


@dataclass(frozen=True)
class Odds(Tabular):
    """The chances that X wins, that the game is drawn and that O wins."""

    x: float
    draw: float
    o: float

    def _table(self) -> Table:
        name = "Estimated odds" if isinstance(self.x, Estimate) else "Exact odds"
        row = [name, *map(percent, (self.x, self.draw, self.o))]
        return Table(["", "X wins", "Draw", "O wins"], [row])


@dataclass(frozen=True)
class SeatReport(Tabular):
    """A policy in one seat.

    `win`, `draw` and `loss` are its chances against the random player. `worst_loss` is its
    chance of losing to an opponent who knows the policy, and `losing_line` lists both sides'
    moves in a shortest game that it can lose, or is None.
    """

    win: float
    draw: float
    loss: float
    worst_loss: float
    losing_line: tuple[Move, ...] | None

    def _table(self) -> Table:
        return _seat_table({"In this seat": self})


@dataclass(frozen=True)
class Audit(Tabular):
    """A policy in both seats.

    `assumes_no_luck` is true of a player of your own that names one move in each position, or is
    found unbeatable: only asking it again can show whether it would ever answer otherwise.
    """

    as_x: SeatReport
    as_o: SeatReport
    assumes_no_luck: bool = field(default=False, compare=False)

    @property
    def estimate(self) -> bool:
        """Whether the figures rest on a sample of the player's moves."""
        return isinstance(self.as_x.win, Estimate)

    @property
    def unbeatable(self) -> bool:
        """Whether it is proved that no opponent can beat it, in either seat."""
        return self.as_x.worst_loss == self.as_o.worst_loss == 0 and not self.estimate

    def _table(self) -> Table:
        note = NO_LUCK.format("the player") if self.assumes_no_luck else ""
        return _seat_table({"As X": self.as_x, "As O": self.as_o}, note)


@dataclass(frozen=True, eq=False, repr=False)
class Values(Tabular, Generic[ByState, ByAction]):
    """The expected return from the starts, from each state, and from each state and action."""

    value: float
    V: ByState
    Q: ByAction

    def _table(self) -> Table:
        name = "Estimated" if isinstance(self.value, Estimate) else "Exact"
        return Table(["", "Value from the start"], [[name, self.value]])

    def __repr__(self) -> str:
        return f"{type(self).__name__}(value={self.value!r}, ...)"


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Values[ByState, ByAction]):
    """A policy's values, and its expected `visits` to each state, where step t counts as γ^t."""

    visits: ByState


class SomeMistakes(tuple[Position, ...]):
    """The mistakes that showed in a sample of a player's moves."""

    def __repr__(self) -> str:
        return f"An estimate, which may miss some: {tuple(self)!r}"


def audit_table(reports: dict[str, Audit]) -> Table:
    """A row for each named audit."""
    header = ["Player"] + [f"{what} as {seat}" for seat in "XO" for what in ("Wins", "Losses")]
    rows = []
    for name, report in reports.items():
        x, o = report.as_x, report.as_o
        chances = x.win, x.loss, o.win, o.loss, x.worst_loss, o.worst_loss
        unknown = report.estimate and not (x.worst_loss or o.worst_loss)
        label = f"{name} (estimate)" if report.estimate else name
        rows.append([label, *map(percent, chances), "not proved" if unknown else report.unbeatable])
    header += ["Worst-case loss as X", "Worst-case loss as O", "Unbeatable"]
    assumed = [name for name, report in reports.items() if report.assumes_no_luck]
    names = " and ".join(f"“{name}”" for name in assumed)
    return Table(header, rows, NO_LUCK.format(names) if assumed else "")


def _seat_table(reports: dict[str, SeatReport], note: str = "") -> Table:
    estimate = any(isinstance(seat.win, Estimate) for seat in reports.values())
    header = ["Wins v random", "Draws", "Losses", "Worst-case loss", "A game it loses"]
    rows = [
        [
            name,
            *map(percent, (seat.win, seat.draw, seat.loss, seat.worst_loss)),
            " ".join(map(str, seat.losing_line or ["none found" if estimate else "none"])),
        ]
        for name, seat in reports.items()
    ]
    return Table(["An estimate" if estimate else "", *header], rows, note)
