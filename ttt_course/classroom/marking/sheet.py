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
    rows: list[list[object]] = [["learner", "passed", *["points"] * with_points, *columns, "notes"]]
    for one in records:
        verdicts = [mark.verdict for mark in one.marks.values()]
        notes = "; ".join([*(f"to look at: {flag}" for flag in one.flags), *one.notes])
        totals = [verdicts.count(PASSED), *[_number(one.points)] * with_points]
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
        ids = id * (system == "Canvas"), id * (system == "Gradescope"), email or name * (not system)
        rows.append([_as_text(name), *map(_as_id, ids), "", _number(one.points)])
    return _csv(rows)


def for_moodle(records: Sequence[Record], title: str, worth: Mapping[str, float]) -> bytes:
    """Moodle's own download has ids that only the assignment's grading worksheet knows."""
    rows: list[list[object]] = [["Learner", "ID number", "Email address", _as_text(title)]]
    worksheet = any(one.learner.who.system == "Moodle" for one in records)
    if worksheet:
        rows = [["Identifier", "Full name", "Grade", "Maximum Grade", "Last modified (grade)"]]
    for one in records:
        (name, system, id, email), points = one.learner.who, _number(one.points)
        if not worksheet:
            rows.append([*map(_as_id, (name, id * (system == "Gradescope"), email)), points])
        elif system == "Moodle":
            most = _number(sum(worth.values()))
            rows.append([f"Participant {id}", _as_text(name), points, most, ""])
    return _csv(rows)


def _csv(rows: Iterable[Iterable[object]], quote_text: bool = False) -> bytes:
    """With a byte-order mark, which is how a spreadsheet knows that names are in UTF-8."""
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC if quote_text else csv.QUOTE_MINIMAL).writerows(
        rows
    )
    return text.getvalue().encode("utf-8-sig", errors="backslashreplace")


def _number(points: float | None) -> float | str:
    """Empty, and not 0, where a person must look first."""
    return "" if points is None else int(points) if points % 1 == 0 else round(points, 6)


def _as_id(text: str) -> str:
    """An id must match to the letter, and one that starts with a digit is no formula."""
    return text if re.fullmatch(r"[^\W_][\w.@-]*", text) else _as_text(text)


def _as_text(text: str) -> str:
    """With an apostrophe first if a spreadsheet might read a formula, a number or a date."""
    text = "".join(char if char.isprintable() else " " for char in text)
    plain = text[:1].isalpha() and not NOT_TEXT.fullmatch(text)
    return text if plain or not text else f"'{text}"
