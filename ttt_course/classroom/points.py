"""What each exercise is worth."""

import difflib
import re
from collections.abc import Sequence

from ttt.exercises.catalogue import normalise


def read_points(typed: Sequence[str], columns: Sequence[str]) -> dict[str, float]:
    """For every column. The id of a project stands for each of its milestones."""
    points = dict.fromkeys(columns, 1.0)
    for entry in (part for text in typed for part in re.split(r"[,;](?=[^,;]*=)", text)):
        if not (found := re.fullmatch(r"(.+)=\s*(\d{1,6}(?:\.\d*)?|\.\d+)[\s,;]*", entry)):
            raise ValueError(
                f"--points takes an id and a number, such as ID=2.5; got {entry!r:.60}"
            )
        id = normalise(found[1])
        named = [c for c in columns if id in (normalise(c), normalise(c.partition("/")[0]))]
        if not named:
            fault = (
                f"--points names {found[1]!r:.60}, which is not among the exercises being marked"
            )
            nearest = difflib.get_close_matches(id, columns, n=1, cutoff=0)
            raise ValueError(f"{fault}. Did you mean {nearest[0]!r}?" if nearest else fault)
        points |= dict.fromkeys(named, float(found[2]))
    return points
