"""Where a planner must begin in an MDP with cycles, so that at γ = 1 it still stops, and is right.

With no discount, a policy that never ends may be worth minus infinity, and no sweeping would settle
it. A loop that costs nothing keeps whatever value it is given, so a guess that is too high stays.
"""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence

from ttt import chains
from ttt.outcomes import Outcomes, Transition
from ttt.rules import Move, Position

Choices = dict[Position, Move]


def first_choices(table: Outcomes, gamma: float, who: str = "every policy") -> Choices:
    """A policy with a finite value: it idles where that is free, and otherwise heads for an end."""
    if gamma < 1:
        return {state: next(iter(row)) for state, row in table.items()}
    before = defaultdict[Position, list[Position]](list)
    for state, row in table.items():
        for after in dict.fromkeys(t.state for step in row.values() for t in step):
            before[after].append(state)
    choices = _idling(table, before)
    safe = edge = {*choices, *(state for state in before if state not in table)}
    while edge := {state for after in edge for state in before[after]} - safe:
        for state in edge:
            closer = {
                a: sum(p for p, s, _ in step if s in safe) for a, step in table[state].items()
            }
            choices[state] = max(closer, key=closer.__getitem__)
        safe = safe | edge
    if stuck := [state for state in table if state not in choices]:
        raise ValueError(
            f"at γ = 1 there is no finite value: from state {stuck[0]!r}, {who} goes on for "
            "ever, and its rewards never stop. Use a γ below 1"
        )
    return {state: choices[state] for state in table}


def first_values(table: Outcomes, gamma: float) -> dict[Position, float]:
    """Values to begin from, where zeros will not do. It refuses an MDP with no finite optimum."""
    choices = first_choices(table, gamma)
    steps = [step for row in table.values() for step in row.values()]
    repeatable = [_mean(step) for step in steps if all(t.state in table for t in step)]
    dearest = max(repeatable, default=-1)
    one_sign = min(map(_mean, steps)) >= 0 or max(map(_mean, steps)) <= 0
    if gamma < 1 or dearest < 0 or (dearest == 0 and one_sign):
        return {}
    best_choices(table, gamma)
    return _values(table, choices, gamma)


def best_choices(table: Outcomes, gamma: float) -> Choices:
    """An optimal policy, by policy iteration with exact evaluations."""
    choices, improved = first_choices(table, gamma), True
    while improved:
        V, improved = _values(table, choices, gamma), False
        margin = 1e-11 * max(map(abs, V.values()))
        for state, row in table.items():
            q = {a: sum(p * (r + gamma * V.get(s, 0)) for p, s, r in row[a]) for a in row}
            if q[best := max(q, key=q.__getitem__)] > q[choices[state]] + margin:
                choices[state], improved = best, True
    return choices


def require_finite(table: Outcomes, choices: Choices, gamma: float) -> None:
    """Refuse a policy whose rewards never stop."""
    first_choices(
        {state: {a: table[state][a]} for state, a in choices.items()}, gamma, "the policy"
    )


def _values(table: Outcomes, choices: Choices, gamma: float) -> dict[Position, float]:
    try:
        require_finite(table, choices, gamma)
    except ValueError:  # an improvement that never ends can only be one that gains without limit
        raise ValueError(
            "at γ = 1 there is no best policy: one can go round a loop for ever, and gain each "
            "time. Use a γ below 1"
        ) from None
    return chains.solve(table, {state: {a: 1.0} for state, a in choices.items()}, {}, gamma)[0]


def _idling(table: Outcomes, before: Mapping[Position, list[Position]]) -> Choices:
    """For the states from which nothing need ever be gained or lost, an action that sees to it."""
    free = {s: [a for a in row if _mean(row[a]) == 0] for s, row in table.items()}
    lost = [state for state in table if not free[state]]
    for after in lost:
        for s in before[after]:
            if free[s]:
                free[s] = [a for a in free[s] if all(t.state != after for t in table[s][a])]
                lost += [] if free[s] else [s]
    return {state: actions[0] for state, actions in free.items() if actions}


def _mean(step: Sequence[Transition]) -> float:
    terms = [p * reward for p, _, reward in step]
    return sum(terms) if abs(sum(terms)) > chains.ROUNDING * math.fsum(map(abs, terms)) else 0.0
