"""Exact audits of the players that a person names, as text or as JSON."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict

from tqdm import tqdm

from ttt import evaluation
from ttt.asking import ChangingAnswerError
from ttt.match import Match
from ttt.policy import Policy
from ttt.reports import Audit, audit_table
from ttt.rules import Move, Rules
from ttt.table import percent
from ttt_course.players import find, players
from ttt_course.terminal import draw, printable


def audit(
    names: Sequence[str], game: Rules | None, board: str | None, asks: int
) -> tuple[Rules, dict[str, Audit]]:
    """The game that they play, and the audit of each by its name."""
    if "human" in (name.strip().lower() for name in names):
        raise ValueError("a person cannot be audited; name an agent or a saved file")
    game, agents = players([find(name, game) for name in names], game, board, asks, audited=True)
    waiting = tqdm(agents.items(), "Auditing", unit=" agents", leave=False, disable=None)
    return game, {who.name: _audited(game, who.name, agent) for who, agent in waiting}


def as_json(reports: Mapping[str, Audit]) -> str:
    rows = [
        {"name": name, "unbeatable": report.unbeatable, "estimate": report.estimate}
        | asdict(report)
        for name, report in reports.items()
    ]
    return json.dumps(rows, indent=2)


def as_text(game: Rules, reports: Mapping[str, Audit]) -> str:
    """The scoreboard, and then a game that each beatable player loses."""
    shown = {printable(name): report for name, report in reports.items()}
    lines = [repr(audit_table(shown))]
    for name, report in shown.items():
        for seat, result in (("X", report.as_x), ("O", report.as_o)):
            if result.losing_line:
                chance = percent(result.worst_loss)
                lines.append(f"\nAs {seat}, {name} can be made to lose {chance} of its games:")
                lines.append(_replay(game, result.losing_line))
    return "\n".join(lines)


def _audited(game: Rules, name: str, player: Policy) -> Audit:
    try:
        return evaluation.audit(game, player)
    except ChangingAnswerError as error:
        raise ValueError(
            f"{printable(name)} {error.finding}. For an estimate, add --asks 100, which is "
            "as_policy(..., asks=100) in Python"
        ) from None


def _replay(game: Rules, line: tuple[Move, ...]) -> str:
    match = Match(game, moves=line)
    moves = ", ".join(f"{game.turn(state)} {move}" for state, move, _ in match.plies())
    return f"{moves}\n\n{draw(game, match.state)}"
