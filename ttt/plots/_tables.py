"""Tables for a notebook."""

from collections.abc import Iterable, Mapping, Sequence

from ttt.evaluation import audit
from ttt.policy import Policy
from ttt.reports import audit_table
from ttt.rules import Rules
from ttt.table import Table


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Table:
    """Rows under a header, with floats shown to four places."""
    return Table(header, rows)


def scoreboard(game: Rules, players: Mapping[str, Policy]) -> Table:
    """The audit of each named player: its wins and losses against random play, and at worst."""
    return audit_table({name: audit(game, policy) for name, policy in players.items()})
