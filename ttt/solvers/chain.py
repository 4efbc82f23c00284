"""Solving V = r + γ·P·V exactly, for the Markov chain that a policy makes of an MDP.

A state that can never come round again needs one backup, once those after it are known. The rest
are solved together, as linear equations.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

import numpy as np

from ttt.rules import Move, Position
from ttt.solvers.cycles import distances, linked, recurrent
from ttt.solvers.linear import Array, Equations, moves, tidy_each
from ttt.transitions import Transitions


class NoValueError(ValueError):
    """A policy both gains and loses for ever, so that its rewards have no total."""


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
        sorter = TopologicalSorter({row: following.get(row, ()) for row in range(len(states))})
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
            V[rows] = backed_up(rewards[rows], places, gamma * p[edges] * V[targets])
        if len(self.looping.rows):
            self._solve_loops(p, rewards, gamma, V, visits)
        for rows, edges, places, targets in reversed(self.layers):
            np.add.at(visits, targets, gamma * p[edges] * visits[rows][places])
        return V, visits

    def _solve_loops(self, p: Array, rewards: Array, gamma: float, V: Array, visits: Array) -> None:
        """Fill in `V` and `visits` for the looping states, and pass on the visits that leave."""
        rows, edges, places, targets = self.looping
        p, inside = p[edges], np.isin(targets, rows)
        stay, leave = inside & (p > 0), ~inside & (p > 0)
        here, there = places[stay], np.searchsorted(rows, targets[stay])

        # With no discount, some states may come round for ever. At first they are solved as if the
        # episode ended there.
        trapped = np.zeros(len(rows), bool)
        if gamma == 1:
            ahead, behind = _links(here, there), _links(there, here)
            endless = set(range(len(rows))) - set(distances(behind, places[leave].tolist()))
            trapped[recurrent(ahead, endless)] = True
        free = ~trapped[here]
        P = moves(here[free], there[free], gamma * p[stay][free], len(rows))
        leaving = 1 - gamma + gamma * np.bincount(places[leave], p[leave], len(rows)) + trapped
        equations = Equations(P, leaving)
        paid, starts = backed_up(rewards[rows], places, gamma * p * V[targets]), visits[rows]
        V[rows] = equations.solve(np.where(trapped, 0, paid))
        visits[rows] = equations.solve(starts, transposed=True)
        np.add.at(visits, targets[leave], gamma * p[leave] * visits[rows][places[leave]])

        if trapped.any():
            reached = _reachable(ahead, starts > 0)
            gaining = _reachable(behind, trapped & (paid > 0))
            losing = _reachable(behind, trapped & (paid < 0))
            if gaining.any() and losing.any():
                raise NoValueError(
                    f"at γ = 1 this policy has no value: from state "
                    f"{self.states[rows[gaining.argmax()]]!r} it may never end, and it may both "
                    "gain and lose for ever. Use a γ below 1"
                )
            V[rows[gaining]], V[rows[losing]] = np.inf, -np.inf
            visits[rows[trapped & reached]] = np.inf


def policy_values(
    table: Transitions,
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
    rewards = backed_up(np.zeros(len(row)), sources, p * paid)
    first = np.array([starts.get(state, 0.0) for state in table])
    V, visits = Chain(list(table), sources, targets).solve(p, rewards, first, gamma)
    return dict(zip(row, V.tolist(), strict=False)), dict(zip(row, visits.tolist(), strict=False))


def choice_values(
    table: Transitions, choices: Mapping[Position, Move], gamma: float
) -> dict[Position, float]:
    """The values of a policy that has one action for each state."""
    return policy_values(table, {state: {a: 1.0} for state, a in choices.items()}, {}, gamma)[0]


def backed_up(rewards: Array, places: Array, terms: Array) -> Array:
    """`rewards`, with each of `terms` added at its place."""
    totals = rewards + np.bincount(places, terms, len(rewards))
    return tidy_each(totals, abs(rewards) + np.bincount(places, abs(terms), len(rewards)))


def _by(depths: Array, count: int) -> list[Array]:
    """The places that hold each depth, from -1 up."""
    order = np.argsort(depths, kind="stable")
    return np.split(order, np.searchsorted(depths[order], range(count)))


def _links(sources: Array, targets: Array) -> dict[int, list[int]]:
    return linked(zip(sources.tolist(), targets.tolist(), strict=True))


def _reachable(links: Mapping[int, list[int]], origins: Array) -> Array:
    """A mask of the states that can be reached from those in the mask `origins`."""
    return np.isin(range(len(origins)), list(distances(links, np.flatnonzero(origins).tolist())))
