"""Statements of an entry that a contest does not run, and that may have been its training."""

import ast
from pathlib import Path

from ttt_course.classroom.excerpt import Statement, needed, program_of


def skipped_training(file: Path, function: str) -> list[str]:
    """How each statement begins that is not run, and may fill a table that `function` uses."""
    if file.suffix.lower() == ".json":
        return []
    used = needed(program := program_of(file), [function])
    skipped = [one for one in program if one not in used]
    if file.suffix.lower() == ".py":
        skipped = [
            one for one in program if "__name__" in one.needs and isinstance(one.node, ast.If)
        ]
    tables = _set_by(used, ast.Assign) - {"game", function}
    helpers = _set_by(program, ast.FunctionDef) - {function}
    found = []
    for one in skipped:
        called = one.needs & helpers
        reached = one.needs.union(*(part.needs for part in needed(program, called)))
        changes = one.sets & tables or (called and reached & tables)
        if changes and not isinstance(one.node, ast.FunctionDef | ast.ClassDef):
            found.append(one.text.splitlines()[0])
    return found


def _set_by(program: list[Statement], kind: type[ast.stmt]) -> set[str]:
    return {name for one in program if isinstance(one.node, kind) for name in one.sets}
