"""From the hand-ins to the page."""

import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from tqdm import tqdm

from ttt.adapters import ON_A_GRID
from ttt.game import Game
from ttt.rules import Rules, is_small
from ttt.storage.files import write_atomically
from ttt.table import Table
from ttt_course import own_code
from ttt_course import players as named
from ttt_course.classroom.archives import files_in
from ttt_course.classroom.contest.entries import Entries
from ttt_course.classroom.contest.games import game_called
from ttt_course.classroom.contest.players import Entrant, ForfeitError, Ours, own_copy
from ttt_course.classroom.contest.playing import GROUP, Player, audits, round_robin, standings
from ttt_course.classroom.contest.programs import skipped_training
from ttt_course.classroom.contest.results import Contest, results
from ttt_course.classroom.learners import learners
from ttt_course.outputs import require_free
from ttt_course.terminal import printable, say

MOST = 250  # entrants


def contest(
    folder: Path,
    rules: str,
    game: Game | None,
    against: Sequence[str],
    games: int,
    seconds: float,
    memory: int,
    budget: int | None,
    function: str,
    board: str | None,
    seed: int,
    out: Path,
    force: bool,
) -> None:
    """`game` carries only the size that was asked for."""
    if games % 2:
        raise ValueError(f"--games must be even, so that each side begins as often; got {games}")
    size = (game.rows, game.cols, game.k) if game else None
    chosen, entries = game_called(rules, size), Entries(function)
    setting = {"game": rules, "size": size, "function": function, "budget": budget}
    setting["board"] = board
    if board in ON_A_GRID and not isinstance(chosen, Game):
        raise ValueError(f"--board {board} needs a grid of cells, and {chosen} has none")
    require_free([out], force)
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        files = files_in(folder, scratch, [out, own[0]] if (own := own_code.find(rules)) else [out])
        found, remarks = learners(files, folder.resolve().name, entries)
        if not 0 < len(found) <= MOST:
            raise ValueError(
                f"a contest takes from 1 to {MOST} entrants; {folder} has {len(found)}"
            )
        ours, players, left_out = _ours(against, chosen), list[Player](), {}
        for learner in tqdm(found, "Loading", unit=" entrants", leave=False, disable=None):
            try:
                file = own_copy(learner.files, entries.of(learner), scratch)
                entry = setting | {"file": file.name, "folder": str(file.parent)}
                entrant = Entrant(learner.label, chosen, entry, seconds, memory)
                stack.callback(entrant.close)
                entrant.start()
                players.append(entrant)
                remarks += [
                    f"{learner.label}: `{line}` was not run, and may be its training."
                    for line in skipped_training(file, function)[:1]
                ]
                if len(players) > GROUP:
                    entrant.close()
            except (ForfeitError, OSError, ValueError) as error:
                left_out[learner.label] = str(error)
        for remark in remarks + [f"Not entered: {name}: {why}" for name, why in left_out.items()]:
            say(printable(remark))
        if not players or len(players := players + ours) < 2:
            raise ValueError("a contest needs two players, and at least one of them an entrant")
        played = round_robin(chosen, players, games, seed)
        audited = list(audits(chosen, players, seed)) if is_small(chosen) else []

    allowed = f"{seconds:g} s" + f" and {budget or 0:,} calls of play" * bool(budget)
    conditions = (
        f"Each pair played {games:,} games, half in each seat, with seed {seed}. "
        f"An entrant had {allowed} for each move, and the course's own players had no limit."
    )
    names = _distinct([player.name for player in players])
    write_atomically(
        out, results(Contest(chosen, [conditions, *remarks], names, played, audited, left_out))
    )
    rows = [
        [
            printable(names[r.player]),
            f"{r.score:.3f}",
            "{:.2f} to {:.2f}".format(*r.interval),
            r.forfeits,
        ]
        for r in standings(len(players), played)
    ]
    say(repr(Table(["Player", "Score", "95% interval", "Forfeits"], rows)))
    say(f"Wrote {printable(out)}.")


def _ours(against: Sequence[str], game: Rules) -> list[Ours]:
    names = [name for text in against for name in text.split(",") if name.strip()]
    wanted = [named.find(name, game) for name in names if name.strip().lower() != "none"]
    _, agents = named.players(wanted, game)
    return [Ours(f"{who.name} (ours)", game, agent) for who, agent in agents.items()]


def _distinct(names: Sequence[str]) -> list[str]:
    before = (names[:i].count(name) for i, name in enumerate(names))
    return [name + f" #{n + 1}" * (n > 0) for name, n in zip(names, before, strict=True)]
