"""What an exercise is made of."""

import ast
import inspect
import re
import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from ttt.game import Game, State

Function: TypeAlias = Callable[..., Any]
# The position to draw, if there is one, and the arguments to call the answer with.
Case: TypeAlias = tuple[State | None, tuple[Any, ...]]


@dataclass(frozen=True)
class Task:
    """A function for the learner to write. Its `id` is public, and never changes."""

    id: str
    solution: Function  # shown to the learner, so it uses only names that its notebook has
    discussion: str = field(kw_only=True)  # what to notice about the solution

    @property
    def name(self) -> str:
        """What the notebook calls the function."""
        return self.solution.__name__

    @property
    def parameters(self) -> list[str]:
        return list(inspect.signature(self.solution).parameters)

    @property
    def header(self) -> str:
        return f"{self.name}({', '.join(self.parameters)})"

    def code(self) -> str:
        """The solution as the notebook would have it, without type annotations."""
        lines, body = inspect.getsource(self.solution).splitlines(), _body(self.solution)
        for node in ast.walk(ast.Module(body, [])):
            if isinstance(node, ast.FunctionDef):
                names = ", ".join(argument.arg for argument in node.args.args)
                lines[node.lineno - 1] = f"{' ' * node.col_offset}def {node.name}({names}):"
            elif isinstance(node, ast.AnnAssign):
                lines[node.lineno - 1] = re.sub(":.*? =", " =", lines[node.lineno - 1], count=1)
        return "\n".join([f"def {self.header}:", *lines[body[0].lineno - 1 :]])


@dataclass(frozen=True)
class Drill(Task):
    """A line or a few, to fill in or to mend."""

    cases: Callable[[], Iterable[Case]]  # the simplest first, and the same new objects every time
    read: Callable[[Any], Any]  # puts what came back into a standard form: see readers.py
    diagnoses: Mapping[str, Function]  # what to say to an answer that behaves like each function
    hints: Sequence[str]
    expect: Function | None = None  # in place of the solution, where several answers are right
    bug: Function | None = None  # in a bug hunt, the code that the lesson starts with
    context: Callable[..., Mapping[str, object]] | None = None  # what matters in a big argument
    may_alter: bool = False  # whether it may change its arguments
    further_check: Callable[[Function], str] | None = None  # for a fault that no value shows
    game: Game | None = None  # what its boards belong to, where no argument says

    def is_the_bug(self, answer: Function) -> bool:
        """Whether `answer` is still, but for comments and layout, the bug hunt's own code."""
        if self.bug is None:
            return False
        try:
            return list(map(ast.dump, _body(answer))) == list(map(ast.dump, _body(self.bug)))
        except (OSError, TypeError, SyntaxError):  # its source is not to be had
            return False


def _body(function: Function) -> list[ast.stmt]:
    definition = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]
    return definition.body if isinstance(definition, ast.FunctionDef) else []
