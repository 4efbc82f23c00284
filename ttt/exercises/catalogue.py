"""Finding an exercise or a project by its id.

A course declares an entry point in the group `ttt.exercises`. It names a package whose `TASKS` is
a dictionary from ids to exercises and projects.
"""

import difflib
import re
from functools import cache
from importlib.metadata import EntryPoints, entry_points

from ttt.exercises.task import Task


@cache
def courses() -> EntryPoints:
    return entry_points(group="ttt.exercises")


def normalise(id: str) -> str:
    """An id may be typed with capitals, spaces or underscores."""
    return re.sub(r"[-_\s]+", "-", id.strip().lower())[:80]


def find(id: str) -> Task:
    if not isinstance(id, str):
        raise TypeError(f"the id comes first, in quotes, as the exercise gives it; got {id!r:.60}")
    tasks: dict[str, Task] = {}
    for course in courses():
        tasks |= course.load().TASKS
    if not tasks:
        raise ValueError(
            f"no exercise is called {id!r:.60}, since no course is installed. "
            "Run `pip install .` in the course's folder, and restart the kernel"
        )
    typed = normalise(id)
    if typed not in tasks:
        (nearest,) = difflib.get_close_matches(typed, tasks, n=1, cutoff=0)
        raise ValueError(f"no exercise is called {id!r:.60}. Did you mean {nearest!r}?")
    return tasks[typed]
