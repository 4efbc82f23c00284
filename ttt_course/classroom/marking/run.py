"""From the hand-ins to the files that are written."""

import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm

from ttt.storage.files import write_atomically
from ttt_course.classroom.archives import files_in
from ttt_course.classroom.homework.homework import Homework
from ttt_course.classroom.learners import learners
from ttt_course.classroom.marking import kernel, sheet
from ttt_course.classroom.marking.assignment import Assignment
from ttt_course.classroom.marking.feedback import SUMMARY, pages
from ttt_course.classroom.marking.records import Record, common_faults, record
from ttt_course.classroom.marking.submissions import Submission, submissions_of
from ttt_course.classroom.points import read_points
from ttt_course.outputs import require_free
from ttt_course.terminal import printable

LISTED = 5  # faults, and learners with no mark, on the terminal


class Graded(NamedTuple):
    records: list[Record]
    written: list[Path]


def grade(
    folder: Path,
    *,
    lessons: Sequence[str],
    homework: Path | None,
    points: Sequence[str],
    out: Path,
    canvas: Path | None,
    moodle: Path | None,
    feedback: Path | None,
    force: bool,
    timeout: int,
    memory: int,
    jobs: int,
    tell: Callable[[str], None],
) -> Graded:
    """Mark the class, and write the files. `tell` gets any doubts about its layout, beforehand."""
    outputs = [file for file in (out, canvas, moodle) if file]
    if feedback:
        outputs.append(feedback / SUMMARY)
    require_free(outputs, force)
    assignment = Assignment(lessons, Homework(homework) if homework else None)
    not_hand_ins = [path for path in (*outputs, feedback, homework) if path]

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        files = files_in(folder, Path(scratch), not_hand_ins)
        found, remarks = learners(files, folder.resolve().name, assignment)
        if not found:
            raise ValueError(f"there is nothing to grade in {folder}")
        handed_in = [submissions_of(learner, assignment) for learner in found]
        usable = [one for some in handed_in for one in some if one.columns]
        keys = _being_marked(assignment, usable)
        worth = read_points(points, [column for key in keys for column in assignment.marks[key]])
        for remark in remarks:
            tell(remark)
        _run(usable, assignment, kernel.Allowance(timeout, memory), jobs)
        records = [record(*pair, assignment, worth) for pair in zip(found, handed_in, strict=True)]

    title = assignment.heading(keys)
    write_atomically(out, sheet.sheet(records, worth, with_points=bool(points)))
    if canvas:
        write_atomically(canvas, sheet.for_canvas(records, title, worth))
    if moodle:
        write_atomically(moodle, sheet.for_moodle(records, title, worth))
    if feedback:
        for place, page in pages(records, title, worth):
            write_atomically(feedback / place, page)
    return Graded(records, outputs)


def as_text(graded: Graded) -> str:
    """What was written and what needs a look, for a terminal."""
    records, written = graded
    counts = f"Rows: {len(records)}. With notes: {sum(bool(one.notes) for one in records)}."
    if flagged := sum(bool(one.flags) for one in records):
        counts += f" To look at: {flagged}."
    lines = [f"Wrote {', '.join(map(str, written))}. {counts}"]
    if unmarked := [one for one in records if one.points is None]:
        lines += ["", f"With nothing that could be marked: {len(unmarked)}"]
        lines += [
            f"  {one.learner.label}: {'; '.join(one.notes):.200}" for one in unmarked[:LISTED]
        ]
    if merged := [one.learner.label for one in records if one.merged]:
        lines.append(f"With two notebooks of one lesson, merged: {', '.join(merged)}")
    if faults := common_faults(records):
        lines += ["", "The commonest faults:"]
        lines += [f"{len(who):5}  {id}  {fault}" for id, fault, who in faults[:LISTED]]
    return "\n".join(map(printable, lines))


def _being_marked(assignment: Assignment, usable: Sequence[Submission]) -> list[str]:
    """The lessons and projects that were asked for, and any others that have columns to fill."""
    filled = {column for one in usable for column in one.columns}
    return [
        key
        for key, columns in assignment.marks.items()
        if key in assignment.asked or filled.intersection(columns)
    ]


def _run(
    usable: Sequence[Submission], assignment: Assignment, allowance: kernel.Allowance, jobs: int
) -> None:
    pool = ThreadPoolExecutor(jobs)
    try:
        running = [pool.submit(kernel.grade, one, assignment, allowance) for one in usable]
        ending = as_completed(running)
        for done in tqdm(
            ending, "Grading", len(usable), leave=False, unit=" notebooks", disable=None
        ):
            done.result()
    finally:
        allowance.cancelled.set()
        pool.shutdown(cancel_futures=True)
