"""Each learner's marks, brought together from their notebooks."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ttt_course.classroom.learners import Learner
from ttt_course.classroom.marking import copying
from ttt_course.classroom.marking.assignment import Assignment
from ttt_course.classroom.marking.marks import FAILED, NOT_HANDED_IN, VERDICTS, Mark
from ttt_course.classroom.marking.submissions import Submission

UNKNOWN = "No known cause."


@dataclass(frozen=True, eq=False)
class Record:
    """`points` is None if nothing could be marked. `flags` are for the instructor's eyes alone."""

    learner: Learner
    marks: dict[str, Mark]
    points: float | None
    notes: list[str]
    flags: list[str]
    merged: bool  # whether any lesson was in several notebooks


def record(
    learner: Learner,
    submissions: Sequence[Submission],
    assignment: Assignment,
    worth: Mapping[str, float],
) -> Record:
    notes = learner.notes + [f"{one.name}: {note}" for one in submissions for note in one.notes]
    copies = Counter(key for one in submissions if one.columns for key in one.lessons)
    repeated = {key: count for key, count in copies.items() if count > 1}
    for key, count in repeated.items():
        notes.append(f"{assignment.title(key)} is in {count} notebooks, and the best answers count")
    marks = {
        column: max(
            (one.marks.get(column, Mark(NOT_HANDED_IN)) for one in submissions),
            key=lambda mark: VERDICTS.index(mark.verdict),
        )
        for column in worth
    }
    points = sum(mark.earned(worth[column]) for column, mark in marks.items())
    marked = [one for one in submissions if one.marks]
    flags = list(dict.fromkeys(flag for one in marked for flag in copying.flags(one)))
    return Record(learner, marks, points if marked else None, notes, flags, bool(repeated))


def common_faults(records: Sequence[Record]) -> list[tuple[str, str, list[Record]]]:
    """An exercise, a fault, and who made it; the commonest first. A project's fault counts once."""
    made: dict[tuple[str, str], dict[str, Record]] = {}
    for one in records:
        for column, mark in one.marks.items():
            if mark.verdict == FAILED:
                key = column.partition("/")[0], mark.fault or UNKNOWN
                made.setdefault(key, {})[one.learner.label] = one
    found = [(id, fault, list(who.values())) for (id, fault), who in made.items()]
    return sorted(found, key=lambda row: (-len(row[2]), row[0]))
