"""`ttt serve`."""

import importlib.util
import os
import socket
import tempfile
from pathlib import Path

import click

from ttt.agents import READY_MADE
from ttt.agents.more.catalogue import LEVELS
from ttt.policy import Policy
from ttt.rules import Rules
from ttt.storage import load, save
from ttt_course.cli._size import with_size
from ttt_course.cli._terminal import printable, say
from ttt_course.cli._who import POLICIES, Who, find, players, usual_file


@click.command()
@click.argument("names", metavar="[WHO]...", nargs=-1)
@click.option("--host", default="127.0.0.1", help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8866, help="0 takes any free one.")
@click.option(
    "--idle",
    type=click.IntRange(1),
    default=1200,
    metavar="SECONDS",
    help="A game left alone for this long is closed, and its memory freed.",
)
@click.option("--no-browser", is_flag=True, help="Print the address, and do not open a browser.")
@with_size
def serve(
    names: tuple[str, ...], host: str, port: int, idle: int, no_browser: bool, game: Rules | None
) -> None:
    """Serve a web page to play on, with no code in sight.

    Each visitor has a game of their own, against Easy, Medium, Hard or any ready-made agent.
    Files in policies/, and any that you name as WHO, join the menu. The first WHO is on show.

    Only this machine can reach the page, unless you give another --host. It has no password,
    and each visitor costs a Python process, so do that only on a network that you trust.
    """
    if not importlib.util.find_spec("voila"):
        raise ValueError(
            "the page needs Voilà, an optional extra. With this Python, run: pip install voila "
            '(or, in the course\'s folder: pip install ".[serve]")'
        )
    os.environ.setdefault("JUPYTER_PREFER_ENV_PATH", "1")  # the kernel must be this Python
    from ttt_course.cli import _voila

    port = _free_port(host, port)
    named = [find(name, game) for name in names] or [find("medium")]
    if any(who.function for who in named):
        raise ValueError(
            "the page takes saved files; save(as_policy(game, function), path) makes one"
        )
    game, agents = players(named, game)
    kept = _kept(game, [who.file for who in named if who.file])
    usual = {who.name: who for who in kept if who.file == usual_file(who.name, game)}
    ready = [usual.get(name, Who(name)) for name in READY_MADE]
    fitting = [who for who in ready if who.file or not who.recipe(game).misfit(game)]
    given = {who.name for who in named}
    fitting = [who for who in fitting if who.name not in given]
    menu = list(dict.fromkeys([*map(find, LEVELS), *named, *fitting, *kept]))
    # What is saved, named or a level is made ready once. The rest train when a visitor picks them.
    agents |= kept | players([who for who in map(find, LEVELS) if who not in agents], game)[1]
    with tempfile.TemporaryDirectory(prefix="ttt-serve-") as folder:
        labels = _labels(menu)
        files = {who: Path(folder, f"{i}.json") for i, who in enumerate(agents)}
        for who, file in files.items():
            save(agents[who], file)
        opponents = {labels[who]: (who.name, str(files.get(who, ""))) for who in menu}
        page = _write_page(Path(folder), game, opponents, labels[named[0]])
        address = f"[{host}]" if ":" in host else host
        say(f"Serving on http://{address}:{port}/ until you press Ctrl-C.")
        _voila.run(page, host, port, idle, no_browser)


def _kept(game: Rules, named: list[Path]) -> dict[Who, Policy]:
    """The other agents in policies/ that play `game`. Any that is left out gets a word."""
    kept: dict[Who, Policy] = {}
    for file in sorted(POLICIES.glob("*.json")):
        if not any(map(file.samefile, named)):
            try:
                name = next((n for n in READY_MADE if usual_file(n, game) == file), file.stem)
                kept[Who(name, file)] = load(file, game)
            except (ValueError, OSError) as error:
                say(f"Left out of the menu: {printable(error)}", aside=True)
    return kept


def _free_port(host: str, port: int) -> int:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    if not host.strip():
        raise ValueError("--host is empty; give an address such as 127.0.0.1")
    try:
        with socket.create_server((host, port), family=family) as trial:
            return int(trial.getsockname()[1])
    except OSError as error:
        cause = (error.strerror or str(error)).split(" (")[0]
        raise ValueError(
            f"cannot listen on {printable(host)}, port {port}: {cause}; change --port or --host"
        ) from None


def _labels(menu: list[Who]) -> dict[Who, str]:
    """A different label for each. A file's shows its name, but not the folder that it is in."""
    labels: dict[Who, str] = {}
    for who in menu:
        label = stem = printable(who.file.stem) if who.file else who.name
        if not who.file and who.name in LEVELS:
            label = who.name.title()
        copies = 1
        while label in ("Human", *labels.values()):
            copies += 1
            label = f"{stem} {copies}"
        labels[who] = label
    return labels


def _write_page(
    folder: Path, game: Rules, opponents: dict[str, tuple[str, str]], first: str
) -> Path:
    """A notebook of one cell. Its arguments are literals, so a name cannot become code."""
    import nbformat

    code = "from ttt import Game\nfrom ttt.games import *\nfrom ttt.widgets._page import page\n"
    cell = nbformat.v4.new_code_cell(f"{code}page({game!r}, {opponents!a}, {first!a})")
    metadata = {"title": "Tic-tac-toe", "kernelspec": {"name": "python3", "display_name": "ttt"}}
    path = folder / "play.ipynb"
    nbformat.write(nbformat.v4.new_notebook(cells=[cell], metadata=metadata), path)
    return path
