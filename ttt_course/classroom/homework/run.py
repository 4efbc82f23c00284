"""From an instructor's file to the files that are written."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ttt.storage.files import write_atomically
from ttt_course.classroom.homework import notebooks, otter
from ttt_course.classroom.homework.homework import Homework
from ttt_course.classroom.points import read_points
from ttt_course.outputs import require_free


class Output(NamedTuple):
    path: Path
    make: Callable[[Homework, Mapping[str, float]], bytes]
    advice: str


def homework(
    file: Path, *, out: Path, grader: str, points: Sequence[str], force: bool
) -> list[str]:
    """Write what `grader` needs. Gives what to tell the instructor, a line at a time."""
    outputs = _outputs(file.stem, out, grader)
    loaded = Homework(file)
    worth = read_points(points, list(loaded.exercises))
    require_free([one.path for one in outputs], force)
    contents = {one.path: one.make(loaded, worth) for one in outputs}  # all of them, or none
    for path, content in contents.items():
        write_atomically(path, content)
    return [*(f"Wrote {one.path}. {one.advice}" for one in outputs), *loaded.remarks()]


def _outputs(name: str, folder: Path, grader: str) -> list[Output]:
    if grader == "nbgrader":
        advice = "It holds the solutions: hand out what `nbgrader generate_assignment` makes of it."
        return [Output(folder / "source" / name / f"{name}.ipynb", notebooks.for_nbgrader, advice)]
    outputs = [Output(folder / f"{name}.ipynb", notebooks.for_learners, "Hand this out.")]
    if grader == "otter":
        otter.require_otter()
        advice = "Keep this back, for `otter run`, `otter grade` or Gradescope."
        outputs.append(Output(folder / f"{name}-autograder.zip", otter.bundle, advice))
    return outputs
