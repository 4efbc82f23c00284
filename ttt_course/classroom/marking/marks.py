"""What is known of one answer."""

from typing import NamedTuple

# From worst to best.
ABSENT, UNFINISHED, MISSING, UNTRIED, FAILED, PASSED = VERDICTS = (
    "not handed in",
    "did not finish",
    "missing",
    "not attempted",
    "failed",
    "passed",
)


class Mark(NamedTuple):
    """`card` is what `check` showed, as HTML, and `fault` is the cause that it named."""

    verdict: str
    card: str = ""
    fault: str = ""
    code: str = ""
    note: str = ""
