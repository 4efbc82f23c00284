"""`ttt homework`."""

from pathlib import Path

import click

from ttt.storage.files import write_atomically
from ttt_course.classroom.points import points_option, read_points
from ttt_course.cli._options import TypedPath, force_option
from ttt_course.outputs import require_free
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
    from ttt_course.classroom.homework import (  # here, so that other commands start quickly
        notebooks,
        otter,
    )
    from ttt_course.classroom.homework.homework import Homework

    notebook = f"{file.stem}.ipynb"
    outputs = {out / notebook: (notebooks.for_learners, "Hand this out.")}
    if grader == "otter":
        otter.require_otter()
        advice = "Keep this back, for `otter run`, `otter grade` or Gradescope."
        outputs[out / f"{file.stem}-autograder.zip"] = otter.bundle, advice
    elif grader == "nbgrader":
        advice = "It holds the solutions: hand out what `nbgrader generate_assignment` makes of it."
        outputs = {out / "source" / file.stem / notebook: (notebooks.for_nbgrader, advice)}
    loaded = Homework(file)
    worth = read_points(points, list(loaded.exercises))
    require_free(outputs, force)
    for path, (make, advice) in outputs.items():
        write_atomically(path, make(loaded, worth))
        say(f"Wrote {printable(path)}. {advice}")
    for remark in loaded.remarks():
        say(printable(remark))
