"""A learner's notebooks, and which exercises to mark in each."""

import re
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from ttt_course.classroom.cells import cells_if_a_notebook
from ttt_course.classroom.learners import Learner
from ttt_course.classroom.marking.assignment import HOMEWORK_CHECK, Assignment
from ttt_course.classroom.marking.marks import Mark

INSTALLING = re.compile(r"^[^#\n]*\b(pip3?|conda|mamba)\b.{1,12}?\b(un)?install\b", re.MULTILINE)


@dataclass
class Submission:
    """One file. `notes` say what is odd about it, and it has no `columns` if it is unusable."""

    name: str
    cells: list[str] = field(default_factory=list)
    lessons: list[str] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)  # all those of its lessons
    texts: list[str] = field(default_factory=list)  # its cells that are not code
    beside: dict[PurePosixPath, Path] = field(default_factory=dict)  # the files in its folder
    notes: list[str] = field(default_factory=list)
    marks: dict[str, Mark] = field(default_factory=dict)


def submissions_of(learner: Learner, assignment: Assignment) -> list[Submission]:
    found = []
    for place, file in learner.files.items():
        try:
            cells = cells_if_a_notebook(place, file)
        except ValueError as error:
            found.append(Submission(str(place), notes=[f"not a readable notebook: {error}"]))
            continue
        if cells:
            found.append(submission := _examined(place, cells.code, assignment))
            submission.texts = [cell for cell in cells.text if cell not in cells.code]
            submission.beside = {
                other.relative_to(place.parent): path
                for other, path in learner.files.items()
                if other.is_relative_to(place.parent) and isinstance(path, Path)
                if other.suffix != ".ipynb"
            }
    if any(one.columns for one in found) and assignment.asked:  # the rest is of no interest
        found = [one for one in found if one.columns or not one.lessons]
    names = [place.name for place, file in learner.files.items() if isinstance(file, Path)]
    note = f"it holds no notebook, only {', '.join(names[:3])}" if names else "it holds no notebook"
    return found or [Submission("the hand-in", notes=[note])]


def _examined(place: PurePosixPath, cells: list[str], assignment: Assignment) -> Submission:
    held, stray = assignment.held(place.name, cells)
    wanted = [key for key in held if key in assignment.asked or not assignment.asked]
    columns = [column for key in wanted for column in assignment.marks.get(key, ())]
    submission = Submission(str(place), cells, held, columns)
    code, named, note = "\n".join(cells), assignment.named(place.name), submission.notes.append
    titles = ", ".join(map(assignment.title, held))
    if not code.strip():
        note("it has no code in it")
    if not held and HOMEWORK_CHECK.search(code):
        note("it is a piece of homework; name the file that it was made from with --homework")
    elif not held:
        note("neither its name nor any call of check says which lesson it is")
    elif not wanted:
        note(f"it is {titles}, which is not being marked")
    elif not columns:
        note("the capstone is marked by reading its report")
    elif not named or [named[0]] != held:
        note(f"renamed; graded by its contents as {titles}")
    if stray and columns:
        note(f"a check from {', '.join(map(assignment.title, stray))} was left out")
    if columns and INSTALLING.search(code):
        note("it installs or removes a package, which was not done")
    return submission
