"""Which episodes end, in an MDP whose states can come round again.

With no discount, an episode that never ends has a finite value only if it comes to *idle*: to go
round for ever, and be paid nothing.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from functools import partial
from graphlib import CycleError, TopologicalSorter
from typing import TypeVar

from ttt.rules import Move, Position
from ttt.transitions import Transitions, mean_reward

Node = TypeVar("Node", bound=Hashable)
Other = TypeVar("Other")


def linked(pairs: Iterable[tuple[Node, Other]]) -> dict[Node, list[Other]]:
    """The links from the first of each pair to the second."""
    links = defaultdict(list)
    for here, there in pairs:
        links[here].append(there)
    return dict(links)


def distances(links: Mapping[Node, list[Node]], origins: Iterable[Node]) -> dict[Node, int]:
    """The fewest steps to each state that can be reached from `origins`, nearest first."""
    steps = dict.fromkeys(origins, 0)
    queue = list(steps)
    for here in queue:
        for there in links.get(here, ()):
            if there not in steps:
                steps[there] = steps[here] + 1
                queue.append(there)
    return steps


def recurrent(ahead: Mapping[int, list[int]], endless: set[int]) -> list[int]:
    """Those of the `endless` states that, once reached, are sure to come round again."""
    behind = linked((there, here) for here in endless for there in ahead[here])
    undecided, found = set(endless), list[int]()
    while undecided:
        onward = [undecided.pop()]
        while onward:
            state = onward[-1]  # the farthest is the likeliest to have no way back
            later, earlier = distances(ahead, [state]), distances(behind, [state])
            for decided in earlier:
                undecided.discard(decided)
                behind.pop(decided, None)
            onward = [there for there in later if there not in earlier]
        found += later
    return found


def predecessors(table: Transitions) -> dict[Position, list[Position]]:
    """The states from which one step can lead to each state, finished or not."""
    return linked(
        (after, state)
        for state, row in table.items()
        for after in {t.state: None for step in row.values() for t in step}
    )


def has_cycles(table: Transitions) -> bool:
    """Whether any state can come round again."""
    try:
        TopologicalSorter(predecessors(table)).prepare()
    except CycleError:
        return True
    return False


def steps_to_end(table: Transitions, also: Iterable[Position] = ()) -> dict[Position, int]:
    """The fewest steps, with luck, to a finished state or one of `also`, where there is a way."""
    before = predecessors(table)
    return distances(before, [*also, *(state for state in before if state not in table)])


def idle_actions(table: Transitions) -> dict[Position, list[Move]]:
    """For the states from which nothing need ever be gained or lost, the actions that see to it."""
    idle = {(s, a) for s, row in table.items() for a in row if mean_reward(row[a]) == 0}
    leading_to = linked((t.state, (s, a)) for s, a in idle for t in table[s][a])
    left = {s: sum((s, a) in idle for a in row) for s, row in table.items()}
    lost = [state for state in table if not left[state]]
    for after in lost:
        for state, action in idle.intersection(leading_to.get(after, ())):
            idle.remove((state, action))
            left[state] -= 1
            if not left[state]:
                lost.append(state)
    return {s: [a for a in row if (s, a) in idle] for s, row in table.items() if left[s]}


def first_policy(table: Transitions, gamma: float) -> dict[Position, Move]:
    """A policy with a finite value, which heads for an end.

    At γ = 1 it idles wherever it can, since no look-ahead would ever find that waiting for ever
    beats a loss.
    """
    idle = idle_actions(table) if gamma == 1 else {}
    steps = steps_to_end(table, idle)

    def distance(state: Position, action: Move) -> tuple[bool, float]:
        """An action that may get nearer comes first, and then one that expects to be nearest."""
        after = [(p, steps.get(s, len(table))) for p, s, _ in table[state][action]]
        return all(n >= steps[state] for _, n in after), sum(p * n for p, n in after)

    choices = {}
    for state, row in table.items():
        if state in idle:
            choices[state] = idle[state][0]
        elif state in steps:
            choices[state] = min(row, key=partial(distance, state))
        elif gamma < 1:
            choices[state] = next(iter(row))
        else:
            raise ValueError(
                f"at γ = 1 there is no finite value: from state {state!r}, every policy goes on "
                "for ever, and its rewards never stop. Use a γ below 1"
            )
    return choices
