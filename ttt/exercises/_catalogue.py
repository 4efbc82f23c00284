"""Every exercise and project by its id."""

import difflib
import re
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from ttt import checks
from ttt.exercises._exercise import Drill
from ttt.exercises._projects import alpha_beta, mcts, planner, policy_gradient, q_learning
from ttt.exercises._projects.project import Project

# Each lesson's notebook name, by its number. Its exercises are in the file of the same name.
LESSONS = {p.stem[1:3]: p.stem[1:] for p in sorted(Path(__file__).parent.glob("_[0-9][0-9]_*.py"))}
EXERCISES: dict[str, Drill] = {
    exercise.id: exercise
    for name in LESSONS.values()
    for exercise in import_module(f"ttt.exercises._{name}").EXERCISES
}
PROJECTS: dict[str, Project] = {
    module.PROJECT.id: module.PROJECT
    for module in (planner, alpha_beta, q_learning, mcts, policy_gradient)
}
# What is marked in each lesson, by its number, and in each project, by its id.
MARKS = {number: [id for id in EXERCISES if id[:2] == number] for number in LESSONS} | {
    id: [f"{id}/{n}" for n in range(1, len(p.milestones) + 1)] for id, p in PROJECTS.items()
}


def spelling(id: str) -> str:
    return re.sub(r"[-_\s]+", "-", id.strip().lower())[:80]


def find(id: str) -> Drill | Project:
    """The exercise or project called `id`, which may have capitals, spaces or underscores."""
    if not isinstance(id, str):
        raise TypeError(f'the id comes first, in quotes, such as "02-return"; got {id!r:.60}')
    typed, tasks = spelling(id), EXERCISES | PROJECTS
    if typed in tasks:
        return tasks[typed]
    (nearest,) = difflib.get_close_matches(typed, tasks, n=1, cutoff=0)
    raise ValueError(f"no exercise is called {id!r:.60}. Did you mean {nearest!r}?")


def milestones(task: Drill | Project, number: int | None) -> Sequence[int]:
    """The one milestone that was asked for, or else all of them. An exercise has none."""
    count = len(task.milestones) if isinstance(task, Project) else 0
    if number is None:
        return range(1, count + 1)
    if not count:
        raise ValueError(f"{task.id!r} has no milestones; only a project does")
    return [checks.whole("milestone", number, 1, count)]
