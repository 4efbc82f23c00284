"""The course's answers: for each lesson and project, its cases, solutions, diagnoses and hints.

`check` finds `TASKS` through the entry point that pyproject.toml declares.
"""

import pkgutil
from importlib import import_module

from ttt.exercises.project import Project
from ttt.exercises.task import Drill, Task

# Each lesson's notebook, by its number. The answers to 05_minimax are in lesson_05_minimax.py.
LESSONS: dict[str, str] = {
    module.name.split("_")[1]: module.name.removeprefix("lesson_")
    for module in pkgutil.iter_modules(__path__)
    if module.name.startswith("lesson_")
}
EXERCISES: dict[str, Drill] = {
    exercise.id: exercise
    for name in LESSONS.values()
    for exercise in import_module(f"{__name__}.lesson_{name}").EXERCISES
}
PROJECTS: dict[str, Project] = {
    project.id: project
    for name in ("planner", "alpha_beta", "q_learning", "mcts", "policy_gradient")
    for project in [import_module(f"{__name__}.projects.{name}").PROJECT]
}
TASKS: dict[str, Task] = {**EXERCISES, **PROJECTS}
