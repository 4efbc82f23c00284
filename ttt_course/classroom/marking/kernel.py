"""Running one submission in a kernel of its own, within its time and its memory."""

import json
import re
import shutil
import subprocess
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from queue import Empty
from threading import Event
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager

from ttt_course.classroom import limits
from ttt_course.classroom.archives import ONE_LEARNER
from ttt_course.classroom.marking import marker
from ttt_course.classroom.marking.assignment import Assignment
from ttt_course.classroom.marking.marker import MARKER
from ttt_course.classroom.marking.marks import DID_NOT_FINISH, MISSING, VERDICTS, Mark
from ttt_course.classroom.marking.oversights import oversights
from ttt_course.classroom.marking.submissions import Submission

START_UP = 60  # seconds allowed for a kernel to start, which do not count against the notebook
GRACE = 5  # seconds allowed for an interrupted cell to stop
LISTEN = "__import__('importlib').import_module({!r}).Marker(get_ipython(), *{!r});"


@dataclass(frozen=True)
class Allowance:
    seconds: float
    megabytes: int
    cancelled: Event = field(default_factory=Event)


def grade(submission: Submission, assignment: Assignment, allowance: Allowance) -> None:
    """Fill in its marks. What went wrong is added to its notes."""
    functions = {c.partition("/")[0]: assignment.function(c) for c in submission.columns}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        log, work = Path(folder, "marks"), Path(folder, "work")
        log.touch()
        work.mkdir()
        kernel = Kernel(work, allowance)
        try:
            given = str(log), functions, assignment.homework_among(submission.columns)
            reply = kernel.run(LISTEN.format(marker.__name__, given), START_UP)
            if not reply or reply["status"] != "ok":
                submission.notes.append("its kernel did not start")
                return
            _copy_helpers(submission, work)  # only now, so that none can stand in for ours
            _run_cells(kernel, submission, allowance.seconds)
        finally:
            kernel.close()
        written = _marks_in(log)
    checked, code = assignment.checked(submission.cells), "\n".join(submission.cells)
    for column in submission.columns:
        id = column.partition("/")[0]
        there = id in checked or f"def {functions[id]}(" in code
        mark = written.get(column, Mark(DID_NOT_FINISH if there else MISSING))
        submission.marks[column] = mark
        if mark.note:
            submission.notes.append(f"{column} {mark.note}")
        if mark.undefined:
            submission.notes.append(f"{column}: {mark.fault.rstrip('.')}")
    submission.notes += oversights(submission, assignment)


def _copy_helpers(submission: Submission, work: Path) -> None:
    room = ONE_LEARNER * 10**6
    for place, file in sorted(submission.beside.items(), key=lambda item: item[0].suffix != ".py"):
        try:
            if (room := room - file.stat().st_size) < 0:
                submission.notes.append(f"the files beside it are over {ONE_LEARNER} MB")
                return
            (work / place).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, work / place)
        except OSError:
            submission.notes.append(f"{place} could not be read")


def _marks_in(log: Path) -> dict[str, Mark]:
    marks = {}
    for line in log.read_text(encoding="utf-8", errors="replace").splitlines():
        with suppress(ValueError, TypeError):  # the kernel may have died in the middle of one
            column, *parts = json.loads(line)
            if (mark := Mark(*parts)).verdict in VERDICTS:
                marks[column] = mark
    return marks


def _run_cells(kernel: "Kernel", submission: Submission, seconds: float) -> None:
    """One cell may take a third of the time, so that an endless loop costs only its own answer."""
    cells = {f"code cell {i}": code for i, code in enumerate(submission.cells, start=1)}
    cells |= {column: f"{MARKER}.mark({column!r})" for column in submission.columns}
    deadline, errors, stops = time.monotonic() + seconds, list[str](), []
    for label, code in cells.items():
        reply = kernel.run(code, min(seconds / 3, deadline - time.monotonic()))
        if reply is not None:
            if reply["status"] == "error":
                errors.append(f"{label} {_trouble(reply)}")
        elif trouble := kernel.trouble():
            stops.append(f"{trouble} in {label}")
            break
        elif time.monotonic() >= deadline:
            stops.append(f"the time limit of {seconds:g} s ran out in {label}")
            break
        else:
            stops.append(f"{label} was stopped after {seconds / 3:.3g} s")
            if not kernel.interrupt():
                stops.append("nothing after it could be run")
                break
    if len(errors) > 1:
        errors[1:] = [f"{len(errors) - 1} more cells raised errors"]
    submission.notes += errors + stops


def _trouble(reply: dict[str, Any]) -> str:
    if reply["ename"] == "StdinNotImplementedError":
        return "asks for input, so that statement was skipped"
    message = re.sub(r"\(\d+\.py, line", "(line", reply["evalue"])  # a cell's file means nothing
    return f"raised {reply['ename']}: {message:.120}"


class Kernel:
    """A kernel of the Python that is running now. Its output is never collected."""

    def __init__(self, folder: Path, allowance: Allowance) -> None:
        self._allowance, self._too_big = allowance, False
        self._manager = KernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
        self._manager.start_kernel(
            cwd=str(folder),
            env=limits.environment() | {"IPYTHONDIR": str(folder.parent / "ipython")},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self._pid: int = self._manager.provisioner.pid  # type: ignore[union-attr]
        self._client = self._manager.blocking_client()
        self._client.start_channels(iopub=False, stdin=False, hb=False, control=False)

    def run(self, code: str, seconds: float) -> dict[str, Any] | None:
        """The kernel's reply, or None if there is none in time."""
        self._client.execute(code, allow_stdin=False, stop_on_error=False)
        return self._reply(seconds)

    def interrupt(self) -> bool:
        """Whether the running cell could be stopped."""
        self._manager.interrupt_kernel()
        return self._reply(GRACE) is not None

    def trouble(self) -> str:
        """Why nothing more can be run, if that is so."""
        self._too_big |= limits.megabytes(self._pid) > self._allowance.megabytes
        if self._too_big:
            return f"it went over the memory limit of {self._allowance.megabytes:,} MB"
        alive = self._manager.is_alive() and not self._allowance.cancelled.is_set()
        return "" if alive else "the kernel died"

    def close(self) -> None:
        self._client.stop_channels()
        self._manager.shutdown_kernel(now=True)

    def _reply(self, seconds: float) -> dict[str, Any] | None:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline and not self.trouble():
            with suppress(Empty):
                return dict(self._client.get_shell_msg(timeout=0.1)["content"])
        return None
