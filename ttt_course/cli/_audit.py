"""`ttt audit`."""

import json
from dataclasses import asdict

import click
from tqdm import tqdm

from ttt import evaluation
from ttt.asking import ChangingAnswerError
from ttt.match import Match
from ttt.policy import Policy
from ttt.reports import Audit, audit_table
from ttt.rules import Move, Rules
from ttt.table import percent
from ttt_course.cli._own import board_option
from ttt_course.cli._size import with_size
from ttt_course.cli._terminal import draw, printable, say
from ttt_course.cli._who import find, players


@click.command()
@click.argument("names", metavar="WHO...", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print JSON, for a script to read.")
@board_option
@click.option(
    "--asks",
    type=click.IntRange(1),
    default=1,
    metavar="N",
    help="Ask your own function N times in each position, for an estimate of one that has luck.",
)
@with_size
def audit(
    names: tuple[str, ...], as_json: bool, board: str | None, asks: int, game: Rules | None
) -> None:
    """Score agents exactly, and show how to beat them.

    WHO is easy, medium, hard, a ready-made agent (`ttt train --help` lists them), a saved file,
    or FILE.py:FUNCTION for a function of your own that returns a move. Wins and losses are
    against the random player. The worst case is against an opponent who knows the policy.

    \b
    ttt audit minimax value-iteration young.json
    ttt audit mine.py:pick --board list
    """
    if "human" in (name.strip().lower() for name in names):
        raise ValueError("a person cannot be audited; name an agent or a saved file")
    game, agents = players([find(name, game) for name in names], game, board, asks, audited=True)
    waiting = tqdm(agents.items(), "Auditing", unit=" agents", leave=False, disable=None)
    reports = {who.name: _audited(game, who.name, agent) for who, agent in waiting}
    if as_json:
        rows = [
            {"name": name, "unbeatable": r.unbeatable, "estimate": r.estimate} | asdict(r)
            for name, r in reports.items()
        ]
        say(json.dumps(rows, indent=2))
        return
    say(repr(audit_table({printable(name): r for name, r in reports.items()})))
    for name, report in reports.items():
        for seat, result in (("X", report.as_x), ("O", report.as_o)):
            if result.losing_line:
                chance = percent(result.worst_loss)
                say(f"\nAs {seat}, {printable(name)} can be made to lose {chance} of its games:")
                say(_replay(game, result.losing_line))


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
