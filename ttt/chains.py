"""Solving V = r + γ·P·V exactly, for the Markov chain that a policy makes of an MDP.

A state that can never come round again needs one backup, once those after it are known. The rest
are solved together, as linear equations.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ttt.outcomes import Outcomes
from ttt.rules import Move, Position

Array: TypeAlias = NDArray[Any]

MOST_LOOPING = 5_000  # states solved together: their equations take 200 MB
ROUNDING = 1e-14  # of a sum, as a share of its terms
LONGEST_WAIT = 1e10  # expected steps, beyond which rounding would spoil the answer


class Layer(NamedTuple):
    """Some states' `rows`, and the `edges` that leave them: from `rows[places]`, to `targets`."""

    rows: Array
    edges: Array
    places: Array
    targets: Array


class Chain:
    """The steps that can be taken, from `sources` to `targets`, which are places in `states`.

    One place past the last stands for every finished state. `layers` lead only to earlier ones,
    and `looping` has the states that may lead to a cycle.
    """

    def __init__(self, states: Sequence[Position], sources: Array, targets: Array) -> None:
        self.states, depths = states, np.full(len(states), -1)
        following = _links(sources[targets < len(states)], targets[targets < len(states)])
        sorter = TopologicalSorter({row: following[row] for row in range(len(states))})
        with suppress(CycleError):  # it still gives all that no cycle holds back
            sorter.prepare()
        count = 0
        while ready := sorter.get_ready():
            depths[list(ready)], count = count, count + 1
            sorter.done(*ready)
        self.looping, *self.layers = (
            Layer(rows, edges, np.searchsorted(rows, sources[edges]), targets[edges])
            for rows, edges in zip(_by(depths, count), _by(depths[sources], count), strict=True)
        )

    def solve(self, p: Array, rewards: Array, starts: Array, gamma: float) -> tuple[Array, Array]:
        """Each state's value, and its expected discounted visits. Both end with the finished one.

        `p` is the chance of each step, and `rewards` has each state's expected reward.
        """
        V, visits = np.zeros(len(starts) + 1), np.append(starts, 0.0)
        for rows, edges, places, targets in self.layers:
            V[rows] = rewards[rows] + gamma * np.bincount(places, p[edges] * V[targets], len(rows))
        if len(self.looping.rows):
            self._solve_loops(p, rewards, gamma, V, visits)
        for rows, edges, places, targets in reversed(self.layers):
            np.add.at(visits, targets, gamma * p[edges] * visits[rows][places])
        return V, visits

    def _solve_loops(self, p: Array, rewards: Array, gamma: float, V: Array, visits: Array) -> None:
        rows, edges, places, targets = self.looping
        if (size := len(rows)) > MOST_LOOPING:
            raise ValueError(
                f"an exact solution works on up to {MOST_LOOPING:,} states that may lead to a "
                f"cycle, and here there are {size:,}; ValueIteration has no such limit"
            )
        p, inside = p[edges], np.isin(targets, rows)
        stay, leave = inside & (p > 0), ~inside & (p > 0)
        here, there = places[stay], np.searchsorted(rows, targets[stay])
        ahead, behind = _links(here, there), _links(there, here)
        traps = list(_traps(size, ahead, behind, places[leave].tolist())) if gamma == 1 else []

        equations, known = np.eye(size), np.ones((size, 2))  # for the values, and for the waits
        np.subtract.at(equations, (here, there), gamma * p[stay])
        known[:, 0] = rewards[rows] + gamma * np.bincount(places, p * V[targets], size)
        for trap in traps:  # for now, as if the episode ended there
            equations[trap], known[trap, 0] = 0, 0
            equations[trap, trap] = 1
        V[rows] = _solved(equations, known)
        begun = np.flatnonzero(visits[rows]).tolist()
        visits[rows] = np.linalg.solve(equations.T, visits[rows]).clip(0)
        np.add.at(visits, targets[leave], gamma * p[leave] * visits[rows][places[leave]])

        reached = _reach(ahead, begun)
        for trap in traps:
            visits[rows[trap]] = np.inf if trap[0] in reached else 0
            if (paid := rewards[rows[trap]]).any():
                doomed, sign = rows[list(_reach(behind, trap))], np.sign(paid.sum())
                if (sign * paid < 0).any() or not sign or -sign * np.inf in V:
                    raise ValueError(
                        f"at γ = 1 this policy has no value: from state "
                        f"{self.states[rows[trap[0]]]!r} it never ends, and it may both gain and "
                        "lose for ever. Use a γ below 1"
                    )
                V[doomed] = sign * np.inf


def solve(
    table: Outcomes,
    policy: Mapping[Position, Mapping[Move, float]],
    starts: Mapping[Position, float],
    gamma: float,
) -> tuple[dict[Position, float], dict[Position, float]]:
    """The value of each unfinished state under `policy`, and its expected discounted visits."""
    row = {state: i for i, state in enumerate(table)}
    steps = [
        (row[state], row.get(after, len(row)), chance * p, reward)
        for state in table
        for action, chance in policy[state].items()
        for p, after, reward in table[state][action]
    ]
    sources, targets, p, paid = map(np.array, zip(*steps, strict=True))
    rewards, first = expected(sources, p * paid, len(row)), [starts.get(s, 0.0) for s in table]
    V, visits = Chain(list(table), sources, targets).solve(p, rewards, np.array(first), gamma)
    return dict(zip(row, V.tolist(), strict=False)), dict(zip(row, visits.tolist(), strict=False))


def expected(groups: Array, terms: Array, count: int) -> Array:
    """The sum of each group's terms."""
    return tidy(np.bincount(groups, terms, count), np.bincount(groups, abs(terms), count))


def tidy(sums: Array, sizes: Array) -> Array:
    """Where terms of these total `sizes` cancel but for rounding, their sum is exactly 0."""
    return np.where(abs(sums) > ROUNDING * sizes, sums, 0.0)


def _solved(equations: Array, known: Array) -> Array:
    with suppress(np.linalg.LinAlgError):
        values, waits = np.linalg.solve(equations, known).T
        if ((waits > 0) & (waits < LONGEST_WAIT)).all():
            return np.asarray(values)
    raise ValueError(
        f"this policy can take over {LONGEST_WAIT:,.0f} steps to end, so rounding would spoil its "
        "value. Use a smaller γ"
    )


def _by(depths: Array, count: int) -> list[Array]:
    """The places that hold each depth, from -1 up."""
    order = np.argsort(depths, kind="stable")
    return np.split(order, np.searchsorted(depths[order], range(count)))


def _links(sources: Array, targets: Array) -> Mapping[int, list[int]]:
    links = defaultdict(list)
    for source, target in zip(sources.tolist(), targets.tolist(), strict=True):
        links[source].append(target)
    return links


def _reach(links: Mapping[int, list[int]], origins: Iterable[int]) -> set[int]:
    reached = edge = set(origins)
    while edge := {there for here in edge for there in links[here]} - reached:
        reached |= edge
    return reached


def _traps(
    size: int, ahead: Mapping[int, list[int]], behind: Mapping[int, list[int]], exits: list[int]
) -> Iterator[list[int]]:
    """The sets of states that are never left, and in which each state comes round for ever."""
    undecided = set(range(size)) - _reach(behind, exits)
    while undecided:
        state = undecided.pop()
        later, earlier = _reach(ahead, [state]), _reach(behind, [state])
        if later <= earlier:
            yield sorted(later)
        undecided -= earlier
