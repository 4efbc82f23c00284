"""Training an agent under a progress bar, a little at a time, so that it can stop in good order."""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from tqdm import tqdm

from ttt.agents import Agent, PolicyIteration, ValueIteration
from ttt_course.cli._terminal import printable

STAGES = 50
BEAT = 0.2  # seconds of training between two chances to stop


def unit(agent: Agent) -> str | None:
    """What the training of `agent` is counted in, or None if it needs none."""
    units = ("episodes", "steps", "improvements", "sweeps")
    return next((name for name in units if hasattr(agent, name)), None)


def train(
    agent: Agent,
    label: str,
    budget: int | None,
    watch: Callable[[int], object] = lambda done: None,
    stop: Callable[[], object] = lambda: False,
) -> bool:
    """Train until the agent has done `budget` in all, or `stop` says so. Says whether it finished.

    `watch` hears how far it has got: first, after each stage, and at a stop.
    """
    counted = unit(agent)
    watch(done := getattr(agent, counted) if counted else 0)
    if not counted:
        return True
    options: dict[str, Any] = {"unit": f" {counted}", "leave": False, "disable": None}
    with tqdm(desc=f"Training {printable(label)}", total=budget, initial=done, **options) as bar:
        solver = isinstance(agent, ValueIteration | PolicyIteration)
        for staged, more in _rounds(agent) if solver else _batches(agent, done, budget or 0):
            bar.update((done := getattr(agent, counted)) - bar.n)
            stopping = more and stop()
            if staged or stopping:
                watch(done)
            if stopping:
                return False
    return True


@contextmanager
def patience() -> Iterator[threading.Event]:
    """Inside this, the first Ctrl-C only sets the event. A second has its usual effect."""
    pressed = threading.Event()

    def note(*_: object) -> None:
        pressed.set()
        signal.signal(signal.SIGINT, usual)

    usual = signal.signal(signal.SIGINT, note)
    try:
        yield pressed
    finally:
        signal.signal(signal.SIGINT, usual)


def _rounds(solver: Any) -> Iterator[tuple[bool, bool]]:
    """Each sweep or improvement is a stage. Yields that one has ended, and whether more follow."""
    unsettled = True
    while unsettled:
        if isinstance(solver, ValueIteration):
            unsettled = solver.sweep() >= solver.theta
        else:
            solver.evaluate()
            unsettled = bool(solver.improve())
        yield True, unsettled


def _batches(learner: Any, done: int, budget: int) -> Iterator[tuple[bool, bool]]:
    """The same for a learner, whose stages are cut into batches of about a beat each."""
    size = 1
    for stage in range(1, STAGES + 1):
        while left := max(0, budget * stage // STAGES - done):
            began, batch = time.perf_counter(), min(size, left)
            learner.train(batch)
            done += batch
            size = max(1, min(2 * size, int(batch * BEAT / (time.perf_counter() - began + 1e-9))))
            yield batch == left, done < budget
