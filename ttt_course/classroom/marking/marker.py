"""The part of the grader that lives in a learner's kernel, and finds their answers there."""

import ast
import builtins
import importlib
import inspect
import json
import sys
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from ttt.exercises import Examples, check
from ttt.exercises.checking import listeners
from ttt.exercises.result import Result
from ttt.exercises.task import Function
from ttt_course.classroom.marking.marks import (
    FAILED,
    NOT_ATTEMPTED,
    PASSED,
    VERDICTS,
    Mark,
    mark_of,
)

SEED = 1_000  # for the projects' games, which are not those that the learners tried
MARKER = "__ttt_marker__"  # a built-in name, so that it outlasts a `%reset`
GUARD = f"try: pass\nexcept (Exception, SystemExit): {MARKER}.keep_the_error()"


class Marker(ast.NodeTransformer):
    """Writes each mark down at once, in case the kernel then dies.

    `functions` has the name that each exercise's answer goes by. For each exercise of the
    instructor's own, `homework` has the code that defines its cases, and its stub.
    """

    def __init__(
        self,
        shell: Any,
        log: str,
        functions: Mapping[str, str],
        homework: Mapping[str, tuple[str, str]],
    ) -> None:
        self._names, self._log, self._functions = shell.user_ns, log, functions
        self._checked: dict[str, list[Function]] = defaultdict(list)
        self._defined: dict[str, list[Function]] = defaultdict(list)
        self._seen: dict[tuple[str, int], Mark] = {}  # what a learner's own `check` said
        self._verdicts: set[tuple[str, str]] = set()  # every one that it gave
        self._homework: dict[str, tuple[Examples | str, str]] = {}
        for name, (marking, stub) in homework.items():
            names: dict[str, Any] = {"__name__": "__main__"}
            exec(marking, names)
            self._homework[name] = names["EXAMPLES"][name], stub
        self._errors: list[BaseException | None] = []
        setattr(builtins, MARKER, self)
        listeners.append(self._listen)
        shell.ast_transformers.append(self)
        self._names.update(exit=sys.exit, quit=sys.exit)  # IPython's own would end the kernel

    def visit_Module(self, node: ast.Module) -> ast.Module:
        """Each statement of a cell is run, even after one that raises, and each answer is kept."""
        body: list[ast.stmt] = []
        for statement in node.body:
            if isinstance(statement, ast.ImportFrom) and statement.module == "__future__":
                body.append(statement)
                continue
            guard: Any = ast.parse(GUARD).body[0]
            guard.body = [statement]
            body += [guard, *ast.parse(f"{MARKER}.look()").body]
        return ast.Module([*body, *ast.parse(f"{MARKER}.raise_the_first()").body], [])

    def look(self) -> None:
        for id, name in self._functions.items():
            if callable(answer := self._names.get(name)) and answer not in self._defined[id]:
                self._defined[id].append(answer)

    def keep_the_error(self) -> None:
        self._errors.append(sys.exception())

    def raise_the_first(self) -> None:
        errors, self._errors = self._errors, []
        if errors and errors[0]:
            raise errors[0]

    def mark(self, column: str) -> None:
        """Of the last attempt that was checked and the last that was written, the better counts."""
        id, _, number = column.partition("/")
        importlib.invalidate_caches()
        marks: dict[Function, Mark] = {}
        for answers in (self._checked[id], self._defined[id]):
            for answer in reversed(answers):
                self._names[self._functions[id]] = answer  # it may call itself by that name
                if answer not in marks:
                    marks[answer] = self._mark_answer(id, int(number) if number else None, answer)
                if marks[answer].verdict != NOT_ATTEMPTED:
                    break
        if not marks:
            return
        attempts = {answer: mark for answer, mark in marks.items() if mark.verdict != NOT_ATTEMPTED}
        best = max(attempts or marks, key=lambda answer: VERDICTS.index(marks[answer].verdict))
        self._names[self._functions[id]] = best  # a later answer may use it
        note = ""
        if len({mark.verdict for mark in attempts.values()}) > 1:
            note = "has two different answers, and the better one counts"
        elif marks[best].verdict != PASSED and (id, PASSED) in self._verdicts:
            note = "does not pass now, though an earlier check in the notebook did"
        self._write(column, marks[best]._replace(note=note))

    def _mark_answer(self, exercise: str, milestone: int | None, answer: Function) -> Mark:
        """As it was when it was checked, unless it needed something that was defined below it."""
        seen = None if milestone else self._seen.get((exercise, id(answer)))
        if seen and (seen.verdict != FAILED or seen.endless):
            return seen
        again = self._judge(exercise, milestone, answer)
        return seen if seen and again.verdict != PASSED and not seen.undefined else again

    def _judge(self, exercise: str, milestone: int | None, answer: Function) -> Mark:
        examples, stub = self._homework.get(exercise, (exercise, ""))
        if (code := _plain(_source(answer))) and code in _plain(stub):
            return Mark(NOT_ATTEMPTED, code=code)
        listeners.remove(self._listen)
        try:
            return mark_of(check(examples, answer, milestone=milestone, seed=SEED), _source(answer))
        finally:
            listeners.append(self._listen)

    def _listen(self, exercise: str, answer: Function, result: Result) -> None:
        """A homework notebook's own check tries only the examples, so marking checks again."""
        if exercise not in self._functions:
            return
        if callable(answer):
            self._checked[exercise].append(answer)
        own = exercise in self._homework
        mark = self._judge(exercise, None, answer) if own else mark_of(result, _source(answer))
        self._seen[exercise, id(answer)] = mark
        attempted = any((exercise, verdict) in self._verdicts for verdict in (FAILED, PASSED))
        if mark.verdict != NOT_ATTEMPTED or not attempted:
            self._write(exercise, mark)
        if len(result.milestones) != 1:  # one milestone alone says nothing of the others
            self._verdicts.add((exercise, mark.verdict))

    def _write(self, column: str, mark: Mark) -> None:
        with open(self._log, "a", encoding="utf-8") as file:
            print(json.dumps([column, *mark]), file=file)


def _source(answer: Function) -> str:
    try:
        return inspect.getsource(answer)[:20_000]
    except (OSError, TypeError):
        return ""


def _plain(code: str) -> str:
    """Without its comments or its layout."""
    try:
        return ast.unparse(ast.parse(code))
    except SyntaxError:
        return code
