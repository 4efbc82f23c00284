"""From the hand-ins to the files that are written."""

import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from tqdm import tqdm

from ttt.storage.files import write_atomically
from ttt_course.classroom.archives import files_in
from ttt_course.classroom.homework.homework import Homework
from ttt_course.classroom.learners import learners
from ttt_course.classroom.marking import feedback as pages
from ttt_course.classroom.marking import kernel, sheet
from ttt_course.classroom.marking.assignment import Assignment
from ttt_course.classroom.marking.records import TWICE, Record, common_faults, record
from ttt_course.classroom.marking.submissions import Submission, submissions_of
from ttt_course.classroom.points import read_points
from ttt_course.outputs import require_free
from ttt_course.terminal import printable, say

LISTED = 5  # faults, and learners with no mark, on the terminal


def grade(
    folder: Path,
    lessons: tuple[str, ...],
    homework: Path | None,
    points: tuple[str, ...],
    out: Path,
    canvas: Path | None,
    moodle: Path | None,
    feedback: Path | None,
    force: bool,
    timeout: int,
    memory: int,
    jobs: int,
) -> None:
    outputs = [*filter(None, [out, canvas, moodle, feedback and feedback / pages.SUMMARY])]
    require_free(outputs, force)
    assignment = Assignment(lessons, Homework(homework) if homework else None)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        files = files_in(folder, Path(scratch), [*outputs, *filter(None, [feedback, homework])])
        found, remarks = learners(files, folder.resolve().name, assignment)
        if not found:
            raise ValueError(f"there is nothing to grade in {folder}")
        handed_in = [submissions_of(learner, assignment) for learner in found]
        usable = [one for some in handed_in for one in some if one.columns]
        keys = [
            k for k in assignment.marks if k in assignment.asked or _held(k, usable, assignment)
        ]
        worth = read_points(points, [column for key in keys for column in assignment.marks[key]])
        for remark in remarks:
            say(printable(remark))
        _run(usable, assignment, kernel.Allowance(timeout, memory), jobs)
        records = [record(*pair, assignment, worth) for pair in zip(found, handed_in, strict=True)]

    title = ", ".join(map(assignment.title, keys)).replace(", lesson", ",") or "nothing marked"
    title = title[0].upper() + title[1:]
    write_atomically(out, sheet.sheet(records, worth, with_points=bool(points)))
    for file, gradebook in ((canvas, sheet.for_canvas), (moodle, sheet.for_moodle)):
        if file:
            write_atomically(file, gradebook(records, title, worth))
    if feedback:
        for one, place in zip(records, pages.places(found), strict=True):
            write_atomically(feedback / place, pages.for_learner(one, title, worth))
        write_atomically(feedback / pages.SUMMARY, pages.for_instructor(records, title, worth))
    _report(records, outputs)


def _held(key: str, usable: Sequence[Submission], assignment: Assignment) -> bool:
    return any(assignment.marks[key][0] in one.columns for one in usable)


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


def _report(records: Sequence[Record], outputs: Sequence[Path]) -> None:
    counts = f"Rows: {len(records)}. With notes: {sum(bool(one.notes) for one in records)}."
    if flagged := sum(bool(one.flags) for one in records):
        counts += f" To look at: {flagged}."
    say(f"Wrote {', '.join(map(printable, outputs))}. {counts}")
    if unmarked := [one for one in records if one.points is None]:
        say(f"\nWith nothing that could be marked: {len(unmarked)}")
    for one in unmarked[:LISTED]:
        say(printable(f"  {one.learner.label}: {'; '.join(one.notes):.200}"))
    if twice := [one.learner.label for one in records if any(TWICE in n for n in one.notes)]:
        say(printable(f"With two notebooks of one lesson, merged: {', '.join(twice)}"))
    if faults := common_faults(records):
        say("\nThe commonest faults:")
    for id, fault, who in faults[:LISTED]:
        say(printable(f"{len(who):5}  {id}  {fault}"))
