"""Taking an answer through a project's milestones, and reporting on the first that it fails."""

import random
import time
from collections.abc import Sequence

from ttt.exercises import project as limits
from ttt.exercises.cards import Result
from ttt.exercises.project import FailureError, Project, Trial, without_our_agents
from ttt.exercises.task import Function
from ttt.widgets import progress

UNKNOWN = "The cause is not one that this check knows. Here is the evidence."

stuck_at: dict[str, int] = {}  # for each project, the milestone that its last check failed


def judge(project: Project, answer: Function, numbers: Sequence[int], seed: int) -> Result:
    deadline, lines = time.monotonic() + limits.WHOLE_CHECK, []
    failure = None
    with without_our_agents():
        for number in progress(numbers, "Checking"):
            milestone = project.milestones[number - 1]
            title = f"{number}. {milestone.title}"
            if failure:
                lines.append(f"○ {title}: not tried yet")
                continue
            trial = Trial(answer, random.Random(f"{project.id} {number} {seed}"), deadline)
            try:
                lines.append(f"✓ {title}: {milestone.test(trial)}")
            except FailureError as found:
                failure, stuck_at[project.id] = found, number
                lines.append(f"✗ {title}")
    if not failure:
        return Result(True, True, "Correct.", lines)
    cause = f"Likely cause: {failure.cause}" if failure.cause else UNKNOWN
    notes = [*lines, failure.finding, *[cause] * (failure.cause is not None)]
    facts = {**failure.facts, **({"It printed": trial.printed} if trial.printed else {})}
    result = Result(False, True, "Not right yet.", notes, None, facts, sketch=failure.sketch)
    result.arguments, result.out_of_time = failure.arguments, failure.out_of_time
    return result
