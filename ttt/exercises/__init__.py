"""Exercises and projects: `check` an answer, ask for a `hint`, or read the `solution`."""

from ttt.exercises.arena import Arena
from ttt.exercises.checking import check
from ttt.exercises.hints import hint, solution
from ttt.exercises.homework import Examples, Exercise

__all__ = ["Arena", "Examples", "Exercise", "check", "hint", "solution"]
