"""`ttt homework`."""

from pathlib import Path

import click

from ttt_course.cli._options import TypedPath, force_option, points_option
from ttt_course.terminal import printable, say


@click.command()
@click.argument("file", type=TypedPath(exists=True, dir_okay=False))
@click.option("--out", type=TypedPath(file_okay=False), default=".", help="The folder to write in.")
@click.option(
    "--for",
    "grader",
    type=click.Choice(["ttt", "otter", "nbgrader"], case_sensitive=False),
    default="ttt",
    help="What will mark it.",
)
@points_option
@force_option
def homework(file: Path, out: Path, grader: str, points: tuple[str, ...], force: bool) -> None:
    """Make the learners' notebook from a FILE of your own exercises.

    The notebook has the prompts, the stubs and a few examples, and no solution.

    \b
    ttt homework week3.py                     writes week3.ipynb
    ttt grade hand-ins --homework week3.py    marks it on every case
    """
    from ttt_course.classroom.homework import run  # here, so that other commands start quickly

    for line in run.homework(file, out=out, grader=grader, points=points, force=force):
        say(printable(line))
