"""Trying a learner's function on every case, and working out what went wrong."""

import dis
import inspect
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from types import CodeType, EllipsisType

from ttt import checks
from ttt.exercises.cards import Result, show
from ttt.exercises.catalogue import find
from ttt.exercises.homework import Examples, Exercise, as_drill
from ttt.exercises.judging import judge
from ttt.exercises.outcome import Outcome, describe, evidence, is_big, repeats, rules_of, run
from ttt.exercises.project import Project, milestone_numbers
from ttt.exercises.readers import same
from ttt.exercises.task import Case, Drill, Function, Task
from ttt.exercises.watchdog import TooSlow, watching

ANSWERS = ("Expected", "Came back")

listeners: list[Callable[[str, Function, Result], None]] = []  # told of every check, for grading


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
            result = _judge(task, answer)
        elif isinstance(task, Project):
            result = judge(task, answer, numbers, seed)
    for listener in listeners:
        listener(task.id, answer, result)
    return result


def _judge(exercise: Drill, answer: Function) -> Result:
    if _has_blank(answer):
        # The very simplest case may not reach the blank. One that does no harm is a NumPy index.
        trials = (run(exercise, answer, given) for _, given in islice(exercise.cases(), 3))
        if any(trial.error or trial.wanted_kind for trial in trials):
            return _not_attempted(exercise)

    cases, used, outcomes = list(exercise.cases()), list(exercise.cases()), []
    right = exercise.expect or exercise.solution
    for case, (_, arguments) in zip(cases, used, strict=True):
        outcomes.append(got := run(exercise, answer, arguments))
        if isinstance(got.error, TooSlow):  # so it would be again, in thousands of cases
            board, facts = evidence(exercise, case, got, run(exercise, right, case[1]))
            notes = [describe(got, 1, 1), _offer(exercise)]
            return Result(
                False, True, "Not right yet.", notes, board, facts, rules_of(exercise, case)
            )
    guarded = not exercise.may_alter and _differs(cases, used)
    changed = _first_change(exercise, answer, cases) if guarded else None
    wanted = [run(exercise, right, arguments) for _, arguments in cases]
    wrong = [i for i, got in enumerate(outcomes) if not got.agrees(wanted[i])]
    if not wrong and not changed:
        if exercise.fault and (fault := exercise.fault(answer)):
            return _failed(exercise, fault)
        return Result(True, True, "Correct.", [f"It is right in {_count(cases)}."])

    first, altered = changed or (wrong[0], "")
    board, facts = evidence(exercise, cases[first], outcomes[first], wanted[first])
    rules = rules_of(exercise, cases[first])
    if exercise.is_the_bug(answer):
        notes = [f"The bug is still there. {_offer(exercise)}"]
        if altered:
            return Result(False, False, "Not attempted yet.", notes)
        return Result(False, False, "Not attempted yet.", notes, board, facts, rules)
    if altered:
        notes = [f"It changes its input `{altered}`, which its caller still needs. Only read it."]
        facts = {label: fact for label, fact in facts.items() if label not in ANSWERS or wrong}
    else:
        notes = [describe(outcomes[first], len(wrong), len(cases))]
        if slip := _recognise(exercise, outcomes):
            notes.append(f"Likely cause: {slip}")
        elif repeats(outcomes[first], wanted[first]):
            notes.append(
                "Likely cause: the right items are there, but some of them more than once."
            )
    return Result(False, True, "Not right yet.", [*notes, _offer(exercise)], board, facts, rules)


def _recognise(exercise: Drill, outcomes: Sequence[Outcome]) -> str | None:
    """The advice for the first known slip that behaves like the answer in every case."""
    for advice, slip in exercise.slips.items():
        pairs = zip(exercise.cases(), outcomes, strict=True)
        if all(got.agrees(run(exercise, slip, arguments)) for (_, arguments), got in pairs):
            return advice
    return None


def _differs(cases: Sequence[Case], used: Sequence[Case]) -> bool:
    """Whether any argument was altered. A table that many cases share is compared once."""
    pairs = {
        id(new): (old, new)
        for (_, before), (_, after) in zip(cases, used, strict=True)
        for old, new in zip(before, after, strict=True)
    }
    return not all(same(new, old) for old, new in pairs.values())


def _first_change(
    exercise: Drill, answer: Function, cases: Sequence[Case]
) -> tuple[int, str] | None:
    """The first case in which `answer` alters an argument, and that argument's name."""
    for i, (_, arguments) in enumerate(exercise.cases()):
        run(exercise, answer, arguments)
        for name, old, new in zip(exercise.parameters, cases[i][1], arguments, strict=True):
            if not same(new, old):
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


def _failed(exercise: Task, note: str) -> Result:
    return Result(False, True, "Not right yet.", [note, _offer(exercise)])


def _not_attempted(exercise: Task) -> Result:
    note = f"Replace the `...` with your code. {_offer(exercise)}".strip()
    return Result(False, False, "Not attempted yet.", [note])
