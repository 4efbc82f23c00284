"""`ttt train`."""

import os
import shlex
import subprocess
from itertools import count
from pathlib import Path
from typing import Any

import click

from ttt.agents import Agent, Minimax, TwoTableQ
from ttt.agents.more.catalogue import RECIPES, read_name
from ttt.game import Game
from ttt.promises import require_small
from ttt.storage import load, save
from ttt.storage.files import require_writable
from ttt_course.cli import _training
from ttt_course.cli._log import Log
from ttt_course.cli._paths import TypedPath
from ttt_course.cli._settings import WithSettings, prepare
from ttt_course.cli._size import with_size
from ttt_course.cli._terminal import printable, say
from ttt_course.cli._who import usual_file

# A table on a big board grows without end. This many positions, times the moves at the start, can
# still be saved and loaded in a few gigabytes of memory.
MAX_TABLE = 10_000_000


@click.command(cls=WithSettings)
@click.argument("name")
@click.option(
    "--seed", type=click.IntRange(0), metavar="N", help="Seeds all its luck.  [default: 0]"
)
@click.option(
    "--out",
    type=TypedPath(dir_okay=False),
    help="The file to write, in place of policies/NAME.json.",
)
@click.option(
    "--log",
    type=TypedPath(dir_okay=False),
    help="A CSV file for its exact chances in both seats as training goes.",
)
@click.option(
    "--resume",
    type=TypedPath(dir_okay=False),
    help="Carry on with the agent in this file, until it has done --episodes or --steps in all.",
)
@with_size
def train(
    name: str,
    seed: int | None,
    out: Path | None,
    log: Path | None,
    resume: Path | None,
    game: Game | None,
    **settings: Any,
) -> None:
    """Train an agent, and save it.

    With no settings, this is the ready-made agent of the lessons. `ttt play` and `ttt audit`
    then find it by its name. A file that is already there is replaced when training ends.
    Ctrl-C saves what has been learned so far, and says how to resume.

    \b
    ttt train q-learning
    ttt train td --episodes 2000 --alpha 0.5 --out young.json --log young.csv
    ttt train alphazero --size 5x5 --k 4
    """
    name, given = read_name(name), {k: v for k, v in settings.items() if v is not None}
    if resume:
        agent, budget = _resumed(name, resume, given, others=seed is not None or game is not None)
    else:
        agent, budget = prepare(name, game or Game(), seed or 0, given)
    if isinstance(agent, Minimax) and not (agent.seconds or agent.max_nodes):
        agent.search_depth(agent.game.start)  # refuses a depth that it could never play at
    out, rows = out or resume or usual_file(name, game), Log(agent)
    if log:
        require_small(agent.game, "a log of exact audits", "leave out --log")
        if os.path.realpath(log) in map(os.path.realpath, (out, resume or out)):
            raise ValueError("the log and the agent need different files")
        if resume and log.exists():
            rows.carry_on_from(log)
    for path in filter(None, (out, log)):
        require_writable(path)

    with _training.patience() as pressed:
        watch = rows.record if log else lambda done: None
        whole = _training.train(
            agent, name, budget, watch, lambda: pressed.is_set() or _is_full(agent)
        )
        file = out
        if not whole:  # what is unfinished replaces nothing but the files that it carried on from
            file = out if out == resume else _unused(out)
            log = log and (log if resume else _unused(log))
        save(agent, file)
        say(f"Saved {name} to {printable(file)}.")
        if log:
            rows.write(log)
            say(f"Wrote the log to {printable(log)}.")
    if not whole:
        unit = _training.unit(agent) or ""
        stopped = f"Stopped after {getattr(agent, unit):,} {unit}"
        if _is_full(agent):
            raise ValueError(f"{stopped}: its table is as big as can be saved and loaded safely")
        options = {"--resume": file, f"--{unit}": budget, "--out": out, "--log": log}
        words = [str(word) for pair in options.items() if pair[1] for word in pair]
        line = (subprocess.list2cmdline if os.name == "nt" else shlex.join)(words)
        say(f"{stopped}. To resume, run: ttt train {name} {printable(line)}", aside=True)
        raise click.exceptions.Exit(1)


def _resumed(
    name: str, file: Path, given: dict[str, Any], others: bool
) -> tuple[Agent, int | None]:
    agent, recipe = load(file), RECIPES[name]
    if type(agent) is not recipe.kind:
        raise ValueError(f"{printable(file)} holds {agent!r}, and not {name}")
    unit = _training.unit(agent) or ""
    budget = given.pop(unit, recipe.budget)
    if given or others:
        raise ValueError("with --resume, the settings, the seed and the board come from the file")
    if budget is not None and budget <= getattr(agent, unit):
        raise ValueError(
            f"it has done {getattr(agent, unit):,} {unit} already; ask for more --{unit}"
        )
    return agent, budget


def _is_full(agent: Agent) -> bool:
    tables = [getattr(agent, name, {}) for name in ("Q", "V", "tallies")]
    if isinstance(agent, TwoTableQ):
        tables = list(agent.Q.values())
    positions = sum(map(len, tables))
    return positions * len(agent.game.moves(agent.game.start)) >= MAX_TABLE


def _unused(path: Path) -> Path:
    """`path`, or if there is a file there already, a new name beside it."""
    others = (path.with_stem(f"{path.stem}-unfinished{n if n > 1 else ''}") for n in count(1))
    return next(other for other in others if not other.exists()) if path.exists() else path
