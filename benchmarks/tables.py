"""Large MDPs with cycles. It needs no peer, so that it can be timed under Pyodide too."""

import random
from collections.abc import Callable
from math import isqrt
from typing import Any

from benchmarks.timing import Rows, agree, cpu_time, seconds
from ttt import Arrays, FiniteMDP, evaluate
from ttt.agents import PolicyIteration, ValueIteration


def corridor(s: int, n: int) -> list[int]:
    return [max(s - 1, 0), s + 1]


def grid(s: int, n: int) -> list[int]:
    width = isqrt(n)
    left, right = s - 1 if s % width else s, s + 1 if (s + 1) % width else s
    return [left, right, s - width if s >= width else s, s + width]


def tangle(s: int, n: int) -> list[int]:
    return [s + 1, *random.Random(s).sample(range(n), 2)]


def tables(rounds: int, sizes: tuple[int, ...] = (10_000, 200_000)) -> Rows:
    """`evaluate` on random walks with no discount; then the optimum of a corridor. One run each."""
    for shape in (corridor, grid, tangle):
        yield f"`evaluate` on a {shape.__name__}", *(seconds(_walk(shape, n)) for n in sizes)
    yield "`Arrays.optimum` on a corridor", *(seconds(_optimum(n)) for n in sizes)
    for planner in (ValueIteration, PolicyIteration):
        taken = cpu_time(planner(_two_ways(sizes[0])).train)
        yield f"`{planner.__name__}` on a corridor", seconds(taken)


def _walk(shape: Callable[[int, int], list[int]], n: int) -> float:
    """Leaving pays 1, and the walk is sure to leave."""
    table = {}
    for s in range(n):
        later = shape(s, n)
        table[s] = {"go": [(1 / len(later), t, int(t >= n)) for t in later]}
    mdp, found = FiniteMDP(table, {0: 1}), list[Any]()
    taken = cpu_time(lambda: found.append(evaluate(mdp, lambda state: {"go": 1.0})))
    agree("the value", abs(found[0].value - 1) < 1e-9)
    return taken


def _two_ways(n: int) -> FiniteMDP:
    """A corridor with a reward at its far end, and a smaller one for giving up."""
    table = {
        s: {
            "left": [(1, max(s - 1, 0), 0)],
            "right": [(1, s + 1, int(s == n - 1))],
            "give up": [(1, n, 0.1)],
        }
        for s in range(n)
    }
    return FiniteMDP(table, {0: 1}, 1 - 1 / n)


def _optimum(n: int) -> float:
    arrays, found = Arrays(_two_ways(n)), list[Any]()
    taken = cpu_time(lambda: found.append(arrays.optimum()))
    agree("the value", abs(found[0].value - (1 - 1 / n) ** (n - 1)) < 1e-9)
    return taken
