"""Telling a real difference between two values from an error of rounding.

A sum is only as exact as its terms: 0.1 + 0.2 − 0.3 comes to 5.6e-17, which is as good as 0, but a
lone reward of 5.6e-17 is not. So rounding is judged by a sum's *size*, which is the total of its
terms without their signs.
"""

import sys
from collections.abc import Mapping

from ttt.rules import Move

ROUNDING = 1e-14  # the share of a sum's size that may be error
TIE = 1e-12  # the share by which equal values may differ, after a long calculation
TINY = sys.float_info.min  # below this, a float has too few digits to compare


def tidy(total: float, size: float) -> float:
    """`total`, or exactly 0 if its terms cancel but for rounding."""
    return 0.0 if abs(total) < ROUNDING * size else total


def tied_for_best(
    q: Mapping[Move, float], sizes: Mapping[Move, float], tie: float = TIE
) -> list[Move]:
    """The actions whose value `q` is the highest, but for rounding."""
    best = max(q, key=q.__getitem__)
    enough = q[best] - tie * abs(q[best]) - ROUNDING * sizes[best] - TINY
    return [a for a in q if a is best or q[a] + ROUNDING * sizes[a] >= enough]
