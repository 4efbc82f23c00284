"""An instructor's own exercise, and the worked cases that stand for it where no solution may go."""

import ast
import inspect
import re
import sys
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from ttt.agents.minimax import Visit
from ttt.agents.more.alphazero import Example
from ttt.agents.more.puct import Prediction
from ttt.exercises.cards import Verbatim, show
from ttt.exercises.comparing import Matcher, any_changed, same
from ttt.exercises.outcome import is_big
from ttt.exercises.readers import plain_data
from ttt.exercises.task import Case, Drill, Function
from ttt.game import Game, State
from ttt.promises import Checked
from ttt.reports import Odds
from ttt.rules import Rules
from ttt.transitions import Transition

MOST_CASES = 20_000
Arguments = tuple[Any, ...]

# A handed-out notebook imports `Examples`, and then the classes of its cases from where they were
# when it was made. Learners hold those notebooks, so each such path must still lead to its class.
MOVED = {
    "ttt._support.outcomes": Transition,
    "ttt._support.reports": Odds,
    "ttt._support.survey": Checked,
    "ttt.agents.alphazero": Example,
    "ttt.agents.puct": Prediction,
    "ttt.agents.trace": Visit,
}
sys.modules.update({path: sys.modules[kind.__module__] for path, kind in MOVED.items()})


class Exercise:
    """A question of your own, which takes its name from the function `solution`.

    `prompt` is Markdown, and `stub` is the code that a learner starts from. Each of `cases` is a
    tuple of arguments, the simplest first. `diagnoses` is `{advice: a wrong function}`: an answer
    that behaves like that function gets that advice.
    """

    def __init__(
        self,
        prompt: str,
        stub: str,
        solution: Function,
        cases: Iterable[Any],
        diagnoses: Mapping[str, Function] | None = None,
    ) -> None:
        for name, text in {"prompt": prompt, "stub": stub}.items():
            if not isinstance(text, str):
                raise TypeError(f"the {name} must be text, in quotes, not {text!r:.60}")
        if not inspect.isfunction(solution) or not solution.__name__.isidentifier():
            raise TypeError(f"solution must be a function made with def, not {solution!r:.60}")
        self.prompt, self.stub = inspect.cleandoc(prompt), textwrap.dedent(stub).strip()
        self.name, self.solution, self.diagnoses = solution.__name__, solution, diagnoses or {}
        self.cases = _arguments(solution, cases)
        _require_stub(self.stub, solution)
        if not isinstance(self.diagnoses, Mapping) or not all(
            isinstance(advice, str) and callable(wrong) for advice, wrong in self.diagnoses.items()
        ):
            raise TypeError(f"{self.name}: diagnoses must be {{advice: a wrong function}}")

    def __repr__(self) -> str:
        return f"<Exercise {self.name}, with {len(self.cases):,} cases>"


class Examples:
    """Cases with their answers, as `ttt homework` writes them into a learner's notebook.

    Each of `cases` is (arguments, the right answer), and each of `diagnoses` lists its answers.
    """

    def __init__(
        self,
        header: str,
        cases: Sequence[tuple[Arguments, Any]],
        diagnoses: Mapping[str, Sequence[Any]] | None = None,
        game: Rules | None = None,
    ) -> None:
        self.header, self.cases, self.game = header, cases, game
        self.diagnoses = diagnoses or {}

    def __repr__(self) -> str:
        return f"<Examples of {self.header}: {len(self.cases):,} cases>"


def examples_of(exercise: Exercise) -> Examples:
    """Every case, with what the solution and each diagnosis make of it."""
    answers = _answers(exercise, exercise.solution, "the solution")
    if all(answer is None for answer in answers):
        raise ValueError(f"{exercise.name}: the solution returns nothing")
    diagnoses = {}
    for advice, wrong in exercise.diagnoses.items():
        diagnoses[advice] = _answers(exercise, wrong, who := f"the diagnosis {advice!r:.60}")
        if all(map(same, diagnoses[advice], answers)):
            raise ValueError(f"{exercise.name}: {who} is right in every case, so it would pass")
    games = [game for game in exercise.solution.__globals__.values() if isinstance(game, Rules)]
    used = [game for game in games if any(game is v for v in _globals_of(exercise.solution))]
    cases = list(zip(exercise.cases, answers, strict=True))
    game = only[0] if len(only := used or games) == 1 else None
    return Examples(_header(exercise.solution), cases, diagnoses, game)


def _globals_of(function: Function) -> Iterator[Any]:
    """What the function takes from its module, inside comprehensions too."""
    codes = [function.__code__]
    for code in codes:
        codes += [constant for constant in code.co_consts if inspect.iscode(constant)]
        yield from (function.__globals__[n] for n in code.co_names if n in function.__globals__)


@dataclass(frozen=True)
class _HomeworkDrill(Drill):
    """Its `solution` only looks each answer up, so it cannot say what the parameters are."""

    parameter_names: Sequence[str] = ()

    @property
    def name(self) -> str:
        return self.id

    @property
    def parameters(self) -> list[str]:
        return list(self.parameter_names)


def as_drill(exercise: Exercise | Examples) -> Drill:
    """What `check` needs. A case is known by the identity of its arguments."""
    examples = examples_of(exercise) if isinstance(exercise, Exercise) else exercise
    name, *parameters = re.findall(r"\w+", examples.header)
    game = _game_among(examples.cases[0][0]) or examples.game
    known: dict[tuple[int, ...], tuple[int, Arguments]] = {}

    def cases() -> Iterator[Case]:
        for i, arguments in enumerate(_copies(given for given, _ in examples.cases)):
            known[tuple(map(id, arguments))] = i, arguments  # kept, so that no id is used again
            states = [one for one in arguments if isinstance(one, State)]
            yield states[0] if states and isinstance(game, Game) else None, arguments

    def giving(answers: Sequence[Any]) -> Function:
        return lambda *arguments: _wanted(answers[known[tuple(map(id, arguments))][0]])

    def position(*arguments: Any) -> dict[str, object]:
        named = dict(zip(parameters, arguments, strict=True))
        rules = _game_among(arguments) or game
        if rules is None or isinstance(rules, Game) or "state" not in named:
            return {}
        return {"Position": Verbatim(rules.format(named["state"]))}

    return _HomeworkDrill(
        name,
        giving([answer for _, answer in examples.cases]),
        cases,
        plain_data,
        diagnoses={advice: giving(answers) for advice, answers in examples.diagnoses.items()},
        hints=(),
        discussion="",
        context=position,
        game=game if isinstance(game, Game) else None,
        parameter_names=parameters,
    )


def _game_among(arguments: Arguments) -> Rules | None:
    games = (getattr(given, "game", given) for given in arguments)  # an MDP has one too
    return next((game for game in games if isinstance(game, Rules)), None)


def _wanted(answer: Any) -> Matcher:
    def first_difference(got: Any) -> tuple[None, str] | None:
        if isinstance(answer, dict) and isinstance(got, dict) and is_big(answer):
            for key, value in answer.items():
                if key not in got or not same(got[key], value):
                    has = show(got[key]) if key in got else "nothing"
                    return None, f"{has} for {show(key)}, where {show(value)} is right"
        return None

    return Matcher(show(answer), lambda got: same(got, answer), first_difference)


def _copies(cases: Iterable[Arguments]) -> list[Arguments]:
    """Lists and tables are copied, so that a change shows. One that is shared is copied once."""
    memo: dict[int, Any] = {}
    mutable = list, dict, set, np.ndarray
    return [tuple(deepcopy(a, memo) if isinstance(a, mutable) else a for a in c) for c in cases]


def _answers(exercise: Exercise, function: Function, who: str) -> list[Any]:
    answers, copies = [], _copies(exercise.cases)
    for given in copies:
        try:
            answers.append(plain_data(function(*given)))
        except Exception as error:
            fault = f"{type(error).__name__} on {show(given)}: {error}"
            raise ValueError(f"{exercise.name}: {who} raised {fault}") from error
    if any_changed(exercise.cases, copies):
        raise ValueError(f"{exercise.name}: {who} changes its arguments, which no answer may do")
    return answers


def _arguments(solution: Function, cases: Iterable[Any]) -> list[Arguments]:
    """With any defaults filled in. A function of one argument may be given its cases bare."""
    defaults, found = solution.__defaults__ or (), []
    count = len(inspect.signature(solution).parameters)
    fewest = max(1, count - len(defaults))
    if not isinstance(cases, Iterable):
        raise TypeError(f"{solution.__name__}: cases must be a list, not {cases!r:.60}")
    for case in islice(cases, MOST_CASES + 1):
        given = case if type(case) is tuple and fewest <= len(case) <= count else (case,)
        if not fewest <= len(given) <= count:
            header = _header(solution)
            raise ValueError(f"each case must be a tuple of arguments for {header}: {case!r:.80}")
        found.append(given + defaults[len(defaults) - (count - len(given)) :])
    if not 2 <= len(found) <= MOST_CASES:
        limits = f"from 2 to {MOST_CASES:,} cases, so that some can be kept back"
        raise ValueError(f"{solution.__name__} must have {limits}")
    return found


def _require_stub(stub: str, solution: Function) -> None:
    try:
        body = ast.parse(stub).body
    except SyntaxError as error:
        fault = f"{error.msg}, in its line {error.lineno}"
        raise ValueError(f"{solution.__name__}: the stub is not Python: {fault}") from None
    functions = [node for node in body if isinstance(node, ast.FunctionDef)]
    headers = [f"{f.name}({', '.join(a.arg for a in f.args.args)})" for f in functions]
    if _header(solution) not in headers:
        raise ValueError(f"the stub must have `def {_header(solution)}:`, as the solution does")


def _header(function: Function) -> str:
    return f"{function.__name__}({', '.join(inspect.signature(function).parameters)})"
