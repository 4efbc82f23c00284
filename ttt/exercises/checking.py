"""Trying a learner's function on every case, and working out what went wrong."""

import dis
import inspect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from types import CodeType, EllipsisType

from ttt import checks
from ttt.exercises.cards import Evidence, show
from ttt.exercises.catalogue import find
from ttt.exercises.comparing import any_changed, identical
from ttt.exercises.homework import Examples, Exercise, as_drill
from ttt.exercises.judging import judge_project
from ttt.exercises.outcome import EXPECTED, GOT, Outcome, describe, evidence, is_big, repeats, run
from ttt.exercises.project import Project, milestone_numbers
from ttt.exercises.result import Result, Verdict
from ttt.exercises.task import Case, Drill, Function, Task
from ttt.exercises.watchdog import TooSlow, watching

REPEATS = "the right items are there, but some of them more than once."

listeners: list[Callable[[str, Function, Result], None]] = []  # told of every check, for marking


def check(
    id: str | Exercise | Examples, answer: Function, *, milestone: int | None = None, seed: int = 0
) -> Result:
    """Try the function `answer` on every case of the exercise. The result displays itself.

    A project is checked as far as it gets, or on one `milestone`, with games made from `seed`.
    """
    task = as_drill(id) if isinstance(id, Exercise | Examples) else find(id)
    numbers, seed = milestone_numbers(task, milestone), checks.whole("seed", seed)
    in_a_lesson = isinstance(id, str) and isinstance(task, Drill)
    with watching():
        if isinstance(answer, EllipsisType):
            result = _not_attempted(task)
        elif problem := _call_problem(task, answer):
            result = _failed(task, problem)
        elif not in_a_lesson and _is_empty(answer):  # a lesson's stub is never empty
            result = _not_attempted(task)
        elif isinstance(task, Drill):
            result = _judge_drill(task, answer)
        elif isinstance(task, Project):
            result = judge_project(task, answer, numbers, seed)
    for listener in listeners:
        listener(task.id, answer, result)
    return result


def _judge_drill(exercise: Drill, answer: Function) -> Result:
    if _has_blank(answer):
        # The very simplest case may not reach the blank. One that does no harm is a NumPy index.
        trials = (run(exercise, answer, given) for _, given in islice(exercise.cases(), 3))
        if any(trial.error or trial.wanted_kind for trial in trials):
            return _not_attempted(exercise)

    # The answer is given its own copy of the cases, so that any change to them shows.
    cases, used, outcomes = list(exercise.cases()), list(exercise.cases()), []
    right = exercise.expect or exercise.solution
    for case, (_, arguments) in zip(cases, used, strict=True):
        outcomes.append(got := run(exercise, answer, arguments))
        if isinstance(got.error, TooSlow):  # so it would be again, in thousands of cases
            shown = evidence(exercise, case, got, run(exercise, right, case[1]))
            return replace(_failed(exercise, describe(got, 1, 1)), out_of_time=True, evidence=shown)
    change = None
    if not exercise.may_alter and any_changed((c[1] for c in cases), (c[1] for c in used)):
        change = _first_change(exercise, answer, cases)
    wanted = [run(exercise, right, arguments) for _, arguments in cases]
    wrong = [i for i, got in enumerate(outcomes) if not got.agrees(wanted[i])]
    if not wrong and not change:
        if exercise.further_check and (fault := exercise.further_check(answer)):
            return _failed(exercise, fault)
        return Result(Verdict.PASSED, f"It is right in {_count(cases)}.")

    first, changed = change or (wrong[0], "")
    got = outcomes[first]
    shown = evidence(exercise, cases[first], got, wanted[first])
    if exercise.is_the_bug(answer):
        advice = f"The bug is still there. {_offer(exercise)}"
        shown = Evidence() if changed else shown
        return Result(Verdict.NOT_ATTEMPTED, advice=advice, evidence=shown)
    if changed:
        finding = f"It changes its input `{changed}`, which its caller still needs. Only read it."
        cause = ""
        shown = shown if wrong else _without_the_answers(shown)
    else:
        finding = describe(got, len(wrong), len(cases))
        cause = _diagnose(exercise, outcomes) or (REPEATS if repeats(got, wanted[first]) else "")
    return Result(Verdict.FAILED, finding, cause, _offer(exercise), error=got.error, evidence=shown)


def _without_the_answers(shown: Evidence) -> Evidence:
    facts = {label: fact for label, fact in shown.facts.items() if label not in (EXPECTED, GOT)}
    return replace(shown, facts=facts)


def _diagnose(exercise: Drill, outcomes: Sequence[Outcome]) -> str:
    """The advice for the first known fault that behaves like the answer in every case."""
    for advice, faulty in exercise.diagnoses.items():
        pairs = zip(exercise.cases(), outcomes, strict=True)
        if all(got.agrees(run(exercise, faulty, arguments)) for (_, arguments), got in pairs):
            return advice
    return ""


def _first_change(
    exercise: Drill, answer: Function, cases: Sequence[Case]
) -> tuple[int, str] | None:
    """The first case in which `answer` alters an argument, and that argument's name."""
    for i, (_, arguments) in enumerate(exercise.cases()):
        run(exercise, answer, arguments)
        for name, old, new in zip(exercise.parameters, cases[i][1], arguments, strict=True):
            if not identical(new, old):
                return i, name
    return None


def _has_blank(answer: Function) -> bool:
    """Whether a `...` still stands where a value should be."""

    def constants(code: CodeType) -> Iterator[object]:
        for instruction in dis.get_instructions(code):
            value = instruction.argval
            yield from constants(value) if isinstance(value, CodeType) else [value]

    return inspect.isfunction(answer) and any(v is ... for v in constants(answer.__code__))


def _is_empty(answer: Function) -> bool:
    """Whether it does nothing but return `...` or None."""
    steps = dis.get_instructions(answer) if inspect.isfunction(answer) else []
    used = [step.argval for step in steps if step.opname != "RESUME"]
    return bool(used) and all(value is None or value is ... for value in used)


def _call_problem(exercise: Task, answer: object) -> str:
    if not callable(answer):
        return (
            f"`check` needs the function itself, and was given `{show(answer)}`. "
            f"Write its name without brackets: `{exercise.name}`."
        )
    try:
        inspect.signature(answer).bind(*exercise.parameters)
    except TypeError:
        return f"It will be called as `{exercise.header}`, so it must take those arguments."
    except ValueError:  # a built-in with no signature to inspect
        pass
    return ""


def _count(cases: Sequence[Case]) -> str:
    boards = {board for board, _ in cases if board}
    if not boards:
        return "every position" if is_big(cases[0][1][-1]) else f"all {len(cases):,} cases"
    if len(boards) == len(cases):
        return f"all {len(boards):,} positions"
    return f"all {len(cases):,} cases, on {len(boards):,} positions"


def _offer(exercise: Task) -> str:
    if isinstance(exercise, Drill) and not exercise.hints:
        return ""
    return f'For help, run `hint("{exercise.id}")` or `solution("{exercise.id}")` in a new cell.'


def _failed(exercise: Task, finding: str) -> Result:
    return Result(Verdict.FAILED, finding, advice=_offer(exercise))


def _not_attempted(exercise: Task) -> Result:
    advice = f"Replace the `...` with your code. {_offer(exercise)}".strip()
    return Result(Verdict.NOT_ATTEMPTED, advice=advice)
