"""Each learner's marks, brought together from their notebooks."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ttt_course.classroom.learners import Learner
from ttt_course.classroom.marking import copying
from ttt_course.classroom.marking.assignment import Assignment
from ttt_course.classroom.marking.marks import ABSENT, FAILED, PASSED, VERDICTS, Mark
from ttt_course.classroom.marking.submissions import Submission

TWICE = "notebooks, and the best answers count"
UNKNOWN = "No known cause."


@dataclass(frozen=True)
class Record:
    """`points` is None if nothing could be marked. `flags` are for the instructor's eyes alone."""

    learner: Learner
    marks: dict[str, Mark]
    points: float | None
    notes: list[str]
    flags: list[str]


def record(
    learner: Learner,
    submissions: Sequence[Submission],
    assignment: Assignment,
    worth: Mapping[str, float],
) -> Record:
    notes = learner.notes + [f"{one.name}: {note}" for one in submissions for note in one.notes]
    copies = Counter(key for one in submissions if one.columns for key in one.lessons)
    notes += [
        f"{assignment.title(key)} is in {count} {TWICE}"
        for key, count in copies.items()
        if count > 1
    ]
    marks = {
        column: max(
            (one.marks.get(column, Mark(ABSENT)) for one in submissions),
            key=lambda mark: VERDICTS.index(mark.verdict),
        )
        for column in worth
    }
    points = sum(worth[column] for column, mark in marks.items() if mark.verdict == PASSED)
    marked = [one for one in submissions if one.marks]
    flags = list(dict.fromkeys(flag for one in marked for flag in copying.flags(one)))
    return Record(learner, marks, points if marked else None, notes, flags)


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
