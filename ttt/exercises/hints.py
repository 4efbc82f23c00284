"""Hints and solutions, shown only when asked for."""

from collections import Counter

from ttt.exercises.cards import Card
from ttt.exercises.catalogue import find
from ttt.exercises.judging import last_failed
from ttt.exercises.project import Project, milestone_numbers
from ttt.exercises.task import Drill

_asked: Counter[tuple[str, int]] = Counter()


def hint(id: str, *, milestone: int | None = None) -> Card:
    """One more hint, after those already given.

    In a project, it is for `milestone`, or else for the one at which the last check stopped.
    """
    task = find(id)
    milestone_numbers(task, milestone)
    number, topic = milestone or last_failed.get(task.id, 1), ""
    if isinstance(task, Drill):
        hints = task.hints
    elif isinstance(task, Project):
        title, _, hints = task.milestones[number - 1]
        topic = f", for milestone {number}: {title}"
    _asked[task.id, number] += 1
    given = hints[: _asked[task.id, number]]
    after = "Run this again for another hint."
    if len(given) == len(hints):
        after = f'That is the last hint. `solution("{task.id}")` shows an answer.'
    notes = [f"{place}. {text}" for place, text in enumerate(given, start=1)]
    return Card(f"Hint {len(given)} of {len(hints)}{topic}", [*notes, after])


def solution(id: str) -> Card:
    """One right answer to the exercise or project, and what to notice about it."""
    exercise = find(id)
    return Card("One solution", [exercise.discussion], code=exercise.code())
