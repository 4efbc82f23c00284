"""Stopping a learner's function that will not return, and keeping what it prints small."""

import ctypes
import io
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from math import inf

IN_A_BROWSER = sys.platform == "emscripten"
SLOWER = 4 if IN_A_BROWSER else 1  # what the limits on a project's time are multiplied by
SECONDS_PER_CASE = 5  # seconds for one case. No right answer needs a tenth of that
KEPT = 400  # characters of what it prints
TICKER = """(signal, due = 0, reads = 0) => ({
  get 0() { return ++reads % 64 || Date.now() < due ? 0 : ((due = Date.now() + 100), signal); },
  set 0(cleared) {},
})"""

_deadlines: dict[int, float] = {}  # when each thread's present call must have returned


class TooSlow(BaseException):
    """Raised inside the function. Its own `except Exception` does not catch this."""


class Printed(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: max(0, KEPT - self.tell())])
        return len(text)


@contextmanager
def timed(seconds: float) -> Iterator[None]:
    """One call, for `watching` to time."""
    _deadlines[threading.get_ident()] = time.monotonic() + seconds
    try:
        yield
    finally:
        _deadlines.pop(threading.get_ident(), None)


@contextmanager
def watching() -> Iterator[None]:
    """While this lasts, a timed call that overruns gets TooSlow."""
    watched = threading.get_ident()

    def overdue() -> bool:
        return time.monotonic() > _deadlines.get(watched, inf)

    try:
        with _by_signal(overdue) if IN_A_BROWSER else _by_thread(overdue, watched):
            yield
    finally:
        _deadlines.pop(watched, None)


@contextmanager
def _by_thread(overdue: Callable[[], bool], watched: int) -> Iterator[None]:
    """A thread looks on, since a timer's signal would not reach Windows, or another thread."""
    over = threading.Event()

    def watch() -> None:
        while not over.wait(SECONDS_PER_CASE / 50):
            if overdue():
                interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc
                interrupt(ctypes.c_ulong(watched), ctypes.py_object(TooSlow))

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        over.set()


@contextmanager
def _by_signal(overdue: Callable[[], bool]) -> Iterator[None]:
    """A browser has no threads. But Pyodide keeps reading a buffer for the number of a signal, and
    this one holds that number ten times a second."""
    pyodide, run_js = import_module("pyodide_js"), import_module("pyodide.code").run_js

    def look(*_: object) -> None:
        if overdue():
            raise TooSlow

    signal.signal(signal.SIGALRM, look)
    pyodide.setInterruptBuffer(run_js(TICKER)(int(signal.SIGALRM)))
    try:
        yield
    finally:
        pyodide.setInterruptBuffer()
