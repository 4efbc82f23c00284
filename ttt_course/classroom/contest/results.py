"""The contest as one page."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from ttt.game import Game
from ttt.match import Match
from ttt.positions import mark_at
from ttt.reports import Audit
from ttt.rules import OTHER, Move, Position, Rules
from ttt.table import percent
from ttt.wording import in_words
from ttt_course.classroom.contest.playing import ASKS, Played, Standing, standings
from ttt_course.classroom.pages import Html, page, table, tag

SCRIPT = Path(__file__).with_name("viewer.js")
WIDEST = 30  # players, for the table of every match


@dataclass(frozen=True)
class Contest:
    """`audits` has a reason in place of an audit that failed, and is empty for a big game."""

    game: Rules
    conditions: Sequence[str]
    names: Sequence[str]
    played: Sequence[Played]
    audits: Sequence[Audit | str]
    left_out: Mapping[str, str]


def results(contest: Contest) -> bytes:
    viewer, rows = _Viewer(contest.game), standings(len(contest.names), contest.played)
    sections = [
        *_standings(contest, rows),
        *_matches(contest, [row.player for row in rows]),
        *_audits(contest, rows, viewer),
        *_forfeits(contest, viewer),
    ]
    if contest.left_out:
        why = table("Not entered", ["Learner", "Why"], contest.left_out.items())
        sections += [tag("h2", "Not entered"), why]
    kept: Counter[tuple[int, int]] = Counter()
    for one in dict.fromkeys(contest.played):  # a game that was repeated is kept once
        kept[one.x, one.o] += 1
        if kept[one.x, one.o] <= (5 if len(rows) <= WIDEST else 1):
            viewer.add(*_described(contest, one))
    title = f"A contest of {in_words(contest.game)}"
    script = SCRIPT.read_text(encoding="utf-8")
    return page(
        title,
        *(tag("p", line) for line in contest.conditions),
        *sections,
        *viewer.html(),
        script=script,
    )


def _standings(contest: Contest, rows: Sequence[Standing]) -> Iterator[Html]:
    def line(row: Standing) -> list[object]:
        (low, high), place = row.interval, 1 + sum(other.score > row.score for other in rows)
        reach = tag("span", style=f"left:{low:.1%};width:{high - low:.1%}")
        point = tag("span", class_="point", style=f"left:{row.score:.1%}")
        return [
            *(place, contest.names[row.player], f"{row.score:.3f}"),
            tag("span", f"{low:.2f} to {high:.2f}", class_="whole"),
            tag("span", reach, point, class_="range", aria_hidden="true"),
            *(row.wins, row.draws, row.losses, row.forfeits),
        ]

    header = ["Place", "Player", "Score", "95% interval", "", "Wins", "Draws", "Losses", "Forfeits"]
    yield tag("h2", "Standings")
    yield table("Standings", header, map(line, rows))
    yield _aside(
        "A win scores 1, a draw ½, and a loss or a forfeit 0. The interval is Wilson's, for the "
        "score against this field. It is cautious where games are drawn or a player has no luck."
    )


def _matches(contest: Contest, order: Sequence[int]) -> Iterator[Html]:
    if len(order) > WIDEST:
        return
    scores = defaultdict(list)
    for one in contest.played:
        scores[one.x, one.o].append(one.score(one.x))
        scores[one.o, one.x].append(one.score(one.o))
    letters = [chr(ord("A") + i % 26) * (1 + i // 26) for i in range(len(order))]
    rows = [
        [letter, contest.names[a], *(f"{fmean(scores[a, b]):.2f}" if a != b else "" for b in order)]
        for letter, a in zip(letters, order, strict=True)
    ]
    yield tag("h2", "Matches")
    yield table("Matches", ["", "Its score against", *letters], rows)


def _audits(contest: Contest, order: Sequence[Standing], viewer: "_Viewer") -> Iterator[Html]:
    yield tag("h2", "Exact audits")
    if not contest.audits:
        yield tag("p", "This game has too many positions for one.")
        return
    rows, failures = [], []
    for name, report in ((contest.names[r.player], contest.audits[r.player]) for r in order):
        if isinstance(report, str):
            failures.append(tag("li", tag("b", name), " has no audit: ", _as_typed(report)))
            continue
        worst = []
        for seat, found in (("X", report.as_x), ("O", report.as_o)):
            watch = Html()
            if found.losing_line:
                x, o = (name, "its worst opponent")[:: 1 if seat == "X" else -1]
                watch = viewer.button(x, o, found.losing_line, f"{OTHER[seat]} wins", "", name)
            worst.append(tag("span", f"{percent(found.worst_loss)} ", watch, class_="whole"))
        beaten = report.as_x.losing_line or report.as_o.losing_line
        verdict = "yes" if report.unbeatable else "no" if beaten else "not proved"
        rows.append([name, percent(report.as_x.win), percent(report.as_o.win), *worst, verdict])
    header = [f"{what} as {seat}" for what in ("Wins", "Worst-case loss") for seat in "XO"]
    yield table("Exact audits", ["Player", *header, "Unbeatable"], rows)
    yield _aside(
        "Wins are against the random player. The worst case is against an opponent who knows the "
        f"policy. A figure that says “about” rests on {ASKS} asks in each position."
    )
    yield tag("ul", *failures)


def _forfeits(contest: Contest, viewer: "_Viewer") -> Iterator[Html]:
    found: dict[int, dict[Position, Played]] = defaultdict(dict)
    for one in contest.played:
        if one.forfeit:
            state = Match(contest.game, moves=one.moves).state
            found[one.o if one.winner == "X" else one.x].setdefault(state, one)
    first, others = list[list[object]](), list[list[object]]()
    for player, by_position in found.items():
        for i, (state, one) in enumerate(
            sorted(by_position.items(), key=lambda p: len(p[1].moves))
        ):
            watch = viewer.button(*_described(contest, one), contest.names[player])
            position = tag("pre", contest.game.format(state).replace("/", "\n"))
            row = [contest.names[player], position, _as_typed(one.forfeit), watch]
            (others if i else first).append(list(row))
    header = ["Player", "Position", "What happened", "The game"]
    if first:
        yield tag("h2", "Forfeits")
        yield table("Each player's earliest forfeit", header, first)
    if others:
        summary = tag(
            "summary", f"The other positions in which a game was forfeited: {len(others):,}"
        )
        yield tag("details", summary, table("The other forfeits", header, others))


def _described(contest: Contest, one: Played) -> tuple[str, str, Sequence[Move], str, str]:
    ending = f"{one.winner} wins" if one.winner else "A draw"
    ending = f"{OTHER[one.winner or 'X']} forfeits" if one.forfeit else ending
    return contest.names[one.x], contest.names[one.o], one.moves, ending, one.forfeit


def _aside(text: str) -> Html:
    return tag("p", text, class_="aside")


def _as_typed(text: str) -> Html:
    return tag("span", text, style="white-space:pre-wrap")


class _Viewer:
    """The games to step through. Each position is written once, so the page needs no rules."""

    def __init__(self, game: Rules) -> None:
        self._game, self._positions = game, dict[Position, int]()
        self._games: dict[str, int] = {}

    def add(self, x: str, o: str, moves: Sequence[Move], ending: str, why: str) -> int:
        match, seen = Match(self._game, moves=moves), self._positions
        states = [seen.setdefault(state, len(seen)) for state in match.states]
        said = [f"{self._game.turn(state)} plays {move}" for state, move, _ in match.plies()]
        record = json.dumps([x, o, states, said, ending, why], separators=(",", ":"))
        return self._games.setdefault(record, len(self._games))

    def button(
        self, x: str, o: str, moves: Sequence[Move], ending: str, why: str, loser: str
    ) -> Html:
        number = self.add(x, o, moves, ending, why)
        return tag(
            "button", "Watch", data_game=number, data_player=loser, aria_label=f"Watch {loser} lose"
        )

    def html(self) -> Iterator[Html]:
        game, columns = self._game, 0
        pictures = [game.format(state) for state in self._positions]
        if isinstance(game, Game):
            columns = game.cols
            pictures = ["".join(mark_at(s, c) or "." for c in game.cells) for s in self._positions]
        games = ",".join(self._games)
        data = f'{{"columns":{columns},"pictures":{json.dumps(pictures)},"games":[{games}]}}'
        steps = [tag("button", step, id=step.lower()) for step in ("Start", "Back", "Next", "End")]
        choices = [tag("label", f"{c} ", tag("select", id=c.lower())) for c in ("Player", "Game")]
        yield tag(
            "section",
            tag("h2", "Games"),
            tag("noscript", "Stepping through the games needs JavaScript."),
            tag("div", *choices, class_="controls"),
            tag("div", id="position", role="img"),
            tag("div", *steps, class_="controls"),
            tag("p", id="caption", aria_live="polite", style="white-space:pre-wrap"),
            _aside("After a button, the left and right arrow keys step too."),
            id="viewer",
        )
        yield tag("script", Html(data.replace("<", r"\u003c")), id="data", type="application/json")
