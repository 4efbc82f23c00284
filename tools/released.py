"""What a release promised, and whether this checkout still keeps it.

    python tools/released.py lessons [COMMIT]   run that release's lessons on today's library
    python tools/released.py names              print what this library offers, as JSON

`lessons` needs git, and takes about ten minutes. The tests compare `names` with tests/released.
"""

import importlib
import inspect
import json
import subprocess
import sys
import tarfile
import tempfile
from io import BytesIO
from pathlib import Path
from typing import Any

import click

ROOT = Path(__file__).resolve().parent.parent
LATEST = "55a19a1"
MODULES = (
    "ttt",
    "ttt.agents",
    "ttt.games",
    "ttt.envs",
    "ttt.nn",
    "ttt.plots",
    "ttt.widgets",
    "ttt.exercises",
)


def offered() -> dict[str, Any]:
    """Each public function and method with its parameters, each flag, and each exercise's id."""
    from ttt_course.answers import TASKS
    from ttt_course.cli import COMMANDS, main

    names: dict[str, list[str]] = {}
    for module in MODULES:
        for name in importlib.import_module(module).__all__:
            value = getattr(sys.modules[module], name)
            names[f"{module}.{name}"] = _parameters(value)
            for member, method in (
                inspect.getmembers_static(value) if inspect.isclass(value) else ()
            ):
                ours = getattr(getattr(method, "fget", method), "__module__", None) or ""
                if ours.startswith("ttt") and not member.startswith("_") and _is_method(method):
                    names[f"{module}.{name}.{member}"] = _parameters(method)
    commands: Any = {name: main.get_command(click.Context(main), name) for name in COMMANDS}
    flags = {
        name: sorted(flag for p in command.params for flag in p.opts + p.secondary_opts)
        for name, command in commands.items()
    }
    exercises = {id: task.header for id, task in TASKS.items()}
    return {"names": names, "flags": flags, "exercises": exercises}


def _is_method(member: object) -> bool:
    return inspect.isfunction(member) or isinstance(member, property)


def _parameters(value: Any) -> list[str]:
    """Each as `name` or `name=default`, with a star before one that is keyword-only."""
    if not (inspect.isfunction(value) or inspect.isclass(value)):
        return []
    written = []
    for p in inspect.signature(value).parameters.values():
        name = f"*{p.name}" if p.kind is p.KEYWORD_ONLY else p.name
        written.append(name if p.default is p.empty else f"{name}={p.default!r}")
    return written


@click.group(help=__doc__)
def released() -> None:
    pass


@released.command()
def names() -> None:
    click.echo(json.dumps(offered(), indent=1))


@released.command()
@click.argument("commit", default=LATEST)
def lessons(commit: str) -> None:
    archive = subprocess.run(
        ["git", "archive", commit, "notebooks"], cwd=ROOT, stdout=subprocess.PIPE
    )
    if archive.returncode:
        sys.exit(archive.returncode)
    with (
        tempfile.TemporaryDirectory() as folder,
        tarfile.open(fileobj=BytesIO(archive.stdout)) as tar,
    ):
        tar.extractall(folder, filter="data")
        nbval = ["--nbval", "--nbval-current-env", "--nbval-cell-timeout=300"]
        command = [sys.executable, "-m", "pytest", "-q", "-n2", "--dist=loadfile", *nbval]
        sys.exit(subprocess.run(command, cwd=folder).returncode)


if __name__ == "__main__":
    released()
