"""The marks as CSV: in full, and as Canvas and Moodle import them."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence

from ttt_course.classroom.marking.marks import PASSED
from ttt_course.classroom.marking.records import Record

MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
NOT_TEXT = re.compile(rf"true|false|({MONTHS})[a-z]*[-/ ]?\d[-/ ,\d]*", re.IGNORECASE)


def sheet(records: Sequence[Record], columns: Iterable[str], with_points: bool) -> bytes:
    header = ["learner", "passed", "points"] if with_points else ["learner", "passed"]
    rows: list[list[object]] = [[*header, *columns, "notes"]]
    for one in records:
        verdicts = [mark.verdict for mark in one.marks.values()]
        notes = "; ".join([*(f"to look at: {flag}" for flag in one.flags), *one.notes])
        totals: list[object] = [verdicts.count(PASSED)]
        if with_points:
            totals.append(_number(one.points))
        rows.append([_as_text(one.learner.label), *totals, *verdicts, _as_text(notes)])
    return _csv(rows, quote_text=True)


def for_canvas(records: Sequence[Record], title: str, worth: Mapping[str, float]) -> bytes:
    """Canvas looks for a learner by its own id, then by SIS id, then by login, then by name."""
    rows: list[list[object]] = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", _as_text(title)],
        ["Points Possible", "", "", "", "", _number(sum(worth.values()))],
    ]
    for one in records:
        name, system, id, email = one.learner.who
        canvas_id = id if system == "Canvas" else ""
        student_id = id if system == "Gradescope" else ""
        login = email if system else name
        ids = canvas_id, student_id, login
        rows.append([_as_text(name), *map(_as_id, ids), "", _number(one.points)])
    return _csv(rows)


def for_moodle(records: Sequence[Record], title: str, worth: Mapping[str, float]) -> bytes:
    """Moodle's own download has ids that only the assignment's grading worksheet knows."""
    if any(one.learner.who.system == "Moodle" for one in records):
        return _moodle_worksheet(records, worth)
    rows: list[list[object]] = [["Learner", "ID number", "Email address", _as_text(title)]]
    for one in records:
        name, system, id, email = one.learner.who
        student_id = id if system == "Gradescope" else ""
        rows.append([*map(_as_id, (name, student_id, email)), _number(one.points)])
    return _csv(rows)


def _moodle_worksheet(records: Sequence[Record], worth: Mapping[str, float]) -> bytes:
    rows: list[list[object]] = [
        ["Identifier", "Full name", "Grade", "Maximum Grade", "Last modified (grade)"]
    ]
    most = _number(sum(worth.values()))
    for one in records:
        name, system, id, _ = one.learner.who
        if system == "Moodle":
            rows.append([f"Participant {id}", _as_text(name), _number(one.points), most, ""])
    return _csv(rows)


def _csv(rows: Iterable[Iterable[object]], quote_text: bool = False) -> bytes:
    """With a byte-order mark, which is how a spreadsheet knows that names are in UTF-8."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC if quote_text else csv.QUOTE_MINIMAL)
    writer.writerows(rows)
    return text.getvalue().encode("utf-8-sig", errors="backslashreplace")


def _number(points: float | None) -> float | str:
    """Empty, and not 0, where a person must look first."""
    if points is None:
        return ""
    return int(points) if points % 1 == 0 else round(points, 6)


def _as_id(text: str) -> str:
    """An id must match to the letter, and one that starts with a digit is no formula."""
    return text if re.fullmatch(r"[^\W_][\w.@-]*", text) else _as_text(text)


def _as_text(text: str) -> str:
    """With an apostrophe first if a spreadsheet might read a formula, a number or a date."""
    text = "".join(char if char.isprintable() else " " for char in text)
    plain = text[:1].isalpha() and not NOT_TEXT.fullmatch(text)
    return text if plain or not text else f"'{text}"
