"""The homework as a notebook: the learner's own, or the source that nbgrader makes it from."""

import ast
import base64
import textwrap
import zlib
from collections.abc import Mapping

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from ttt_course.classroom.homework.homework import Homework

OPENING = """# {name}

Run the next two cells first. Then write each function, and run its `check`.

`check` tries a few examples, and **marking tries more**. So solve the whole problem, and keep each
function's name."""
KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
SOLUTION = """### BEGIN SOLUTION
def make_the_solution():
{solution}
    return {name}

if not hasattr({name}, "solution"):
    {name}.solution = make_the_solution()
return {name}.solution({arguments})
### END SOLUTION"""
HIDDEN = """
### BEGIN HIDDEN TESTS
import base64, zlib
marking = {{"__name__": "__main__"}}  # every case with its answer, and no solution
exec(zlib.decompress(base64.b64decode({packed!r})), marking)
result = marking["check"](marking["EXAMPLES"][{name!r}], {name})
assert result.passed, result
### END HIDDEN TESTS"""


def for_learners(homework: Homework, points: Mapping[str, float]) -> bytes:
    cells = _opening(homework)
    for name, exercise in homework.exercises.items():
        cells.append(_prompt(homework, name, points))
        cells.append(new_code_cell(f"{exercise.stub}\n\n\n{_check(name)}"))
    return _saved(cells)


def for_nbgrader(homework: Homework, points: Mapping[str, float]) -> bytes:
    cells = _opening(homework)
    for name in homework.exercises:
        packed = base64.b64encode(zlib.compress(homework.marking[name].encode())).decode()
        answer = new_code_cell(_with_its_solution(homework, name))
        test = new_code_cell(_check(name) + HIDDEN.format(name=name, packed=packed))
        answer.metadata.nbgrader = {"solution": True, "locked": False, "grade_id": name}
        test.metadata.nbgrader = {"grade": True, "points": points[name], "grade_id": f"{name}-test"}
        cells += [_prompt(homework, name, points), answer, test]
    usual = {"schema_version": 3, "grade": False, "solution": False, "task": False, "locked": True}
    for i, cell in enumerate(cells):
        cell.metadata.nbgrader = (
            usual | {"grade_id": f"cell-{i}"} | cell.metadata.get("nbgrader", {})
        )
    return _saved(cells)


def _opening(homework: Homework) -> list[nbformat.NotebookNode]:
    setting, examples = homework.for_learners()
    folded = {"jupyter": {"source_hidden": True}}
    return [
        new_markdown_cell(OPENING.format(name=homework.name.replace("_", " "))),
        new_code_cell(setting),
        new_code_cell(f"# The examples that `check` tries.\n{examples}", metadata=folded),
    ]


def _prompt(homework: Homework, name: str, points: Mapping[str, float]) -> nbformat.NotebookNode:
    heading = f"## {list(homework.exercises).index(name) + 1}. `{name}`"
    if set(points.values()) != {1}:
        heading += " (1 point)" if points[name] == 1 else f" ({points[name]:g} points)"
    cell: nbformat.NotebookNode = new_markdown_cell(
        f"{heading}\n\n{homework.exercises[name].prompt}"
    )
    return cell


def _check(name: str) -> str:
    return f'check(EXAMPLES["{name}"], {name})'


def _with_its_solution(homework: Homework, name: str) -> str:
    """nbgrader puts its own "YOUR CODE HERE" in the solution's place, above the stub's body."""
    stub = ast.parse(text := homework.exercises[name].stub)
    (function,) = [f for f in stub.body if isinstance(f, ast.FunctionDef) and f.name == name]
    body = function.body[bool(ast.get_docstring(function)) :]
    lines = text.split("\n")
    at = body[0].lineno - 1 if body else function.end_lineno or 0
    if body and (before := lines[at][: body[0].col_offset]).strip():  # as in `def f(x): ...`
        lines[at : at + 1] = [before.rstrip(), "    " + lines[at].removeprefix(before)]
        at += 1
    solution = textwrap.indent(homework.solution(name), "    ")
    arguments = ", ".join(argument.arg for argument in function.args.args)
    region = SOLUTION.format(name=name, solution=solution, arguments=arguments)
    first = lines[at if body else function.body[0].lineno - 1]
    lines.insert(at, textwrap.indent(region, first.removesuffix(first.lstrip())))
    return "\n".join(lines)


def _saved(cells: list[nbformat.NotebookNode]) -> bytes:
    for i, cell in enumerate(cells):
        cell.id = f"cell-{i}"  # and not a random one, so that the same file gives the same notebook
    text: str = nbformat.writes(new_notebook(cells=cells, metadata={"kernelspec": KERNEL}))
    return text.encode()
