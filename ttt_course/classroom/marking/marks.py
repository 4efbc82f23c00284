"""What is known of one answer."""

from typing import NamedTuple

from ttt.exercises.result import Result, Verdict

PASSED = Verdict.PASSED.value
FAILED = Verdict.FAILED.value
NOT_ATTEMPTED = Verdict.NOT_ATTEMPTED.value
MISSING = "missing"
DID_NOT_FINISH = "did not finish"
NOT_HANDED_IN = "not handed in"
VERDICTS = (NOT_HANDED_IN, DID_NOT_FINISH, MISSING, NOT_ATTEMPTED, FAILED, PASSED)  # worst first


class Mark(NamedTuple):
    """The text here is only ever shown. Decisions rest on `verdict`, `endless` and `undefined`."""

    verdict: str
    code: str = ""
    card: str = ""  # what `check` showed, as HTML
    fault: str = ""  # why it failed, in a line
    endless: bool = False  # it was stopped for taking too long
    undefined: bool = False  # it used a name that had not been defined
    note: str = ""

    def earned(self, worth: float) -> float:
        return worth if self.verdict == PASSED else 0


def mark_of(result: Result, code: str) -> Mark:
    """A project that runs out of time may be right but slow, so it has not failed."""
    return Mark(
        DID_NOT_FINISH if result.out_of_time and result.milestones else result.verdict.value,
        code,
        card=result.card().html(),
        fault=_fault(result),
        endless=result.out_of_time,
        undefined=type(result.error) is NameError,
    )


def _fault(result: Result) -> str:
    if result.cause:
        return result.cause
    if result.out_of_time:
        return "It does not finish."
    if type(result.error) is NameError:
        return f"It raised NameError: {result.error!s:.300}."
    return f"It raised {type(result.error).__name__}." if result.error else ""
