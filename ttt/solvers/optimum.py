"""The exact optimum of a table, however many sweeps it would take, and the quickest way to earn it.

This is policy iteration, in which each evaluation solves the policy's linear equations.
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Mapping
from itertools import count

from ttt.rounding import ROUNDING, TINY
from ttt.rules import Move, Position
from ttt.solvers.chain import NoValueError, choice_values
from ttt.solvers.cycles import first_policy, idle_actions, predecessors, steps_to_end
from ttt.transitions import Transition, Transitions, best_actions, look_ahead, mean_reward

NEVER = 1e8  # the steps that an episode counts as, if it never ends
ENDLESS_GAIN = (
    "at γ = 1 there is no best policy: one can go round a loop for ever, and gain each time. "
    "Use a γ below 1"
)


def optimal_values(table: Transitions, gamma: float) -> dict[Position, float]:
    """v* of each unfinished state. It refuses a table that has no finite optimum."""
    values = _policy_iteration(table, gamma)
    if gamma == 1:  # the rounding of large values may hide a loop's gain, so look without them
        ceiling, gain = max(map(abs, values.values())), _least_repeatable_gain(table)
        while gain < (ceiling := ceiling / 1e6) < math.inf:
            _policy_iteration(_capped(table, ceiling), 1)
    return values


def _least_repeatable_gain(table: Transitions) -> float:
    """The smallest reward above 0 for a step that cannot end the episode, or else infinity."""
    steps = (step for row in table.values() for step in row.values())
    rewards = (mean_reward(step) for step in steps if all(t.state in table for t in step))
    return min((reward for reward in rewards if reward > 0), default=math.inf)


def _capped(table: Transitions, ceiling: float) -> Transitions:
    """`table`, where no step pays more than `ceiling`, and where stopping is always free."""
    stop, capped = object(), {}
    for state, row in table.items():
        capped[state] = {stop: [Transition(1.0, stop, 0.0)]}
        for action, step in row.items():
            reward = min(mean_reward(step), ceiling)
            capped[state][action] = [Transition(p, after, reward) for p, after, _ in step]
    return capped


def _policy_iteration(table: Transitions, gamma: float) -> dict[Position, float]:
    choices, before = first_policy(table, gamma), predecessors(table)
    values, highest = choice_values(table, choices, gamma), dict.fromkeys(table, -math.inf)
    # It also stops if no value has risen, since rounding might swap tied actions for ever.
    while any(values[s] - highest[s] > ROUNDING * abs(values[s]) + TINY for s in table):
        highest = {state: max(highest[state], values[state]) for state in table}
        if not _improve(table, before, choices, defaultdict(float, values), gamma):
            return values
        try:  # an improvement whose rewards never stop can only be one that gains
            values = choice_values(table, choices, gamma)
        except NoValueError:
            raise ValueError(ENDLESS_GAIN) from None
        if math.inf in values.values():
            raise ValueError(ENDLESS_GAIN)
    return highest


def _improve(
    table: Transitions,
    before: Mapping[Position, list[Position]],
    choices: dict[Position, Move],
    values: dict[Position, float],
    gamma: float,
) -> bool:
    """Change each of `choices` that can gain, and say whether any did.

    A gain is passed back at once, highest value first. Otherwise news would travel one step in each
    round, and a corridor would take a round for each of its states.
    """
    waiting: list[tuple[float, int, Position, Move]] = []
    tickets, done, changed = count(), set(), False  # tickets, since states may have no order

    def consider(state: Position) -> None:
        best, highest = choices[state], values[state]
        for action in dict.fromkeys([best, *table[state]]):  # a tie leaves the choice as it is
            q, size = look_ahead(table[state][action], values, gamma)
            if q - highest > ROUNDING * (size + abs(highest)) + TINY:
                best, highest = action, q
        if highest > values[state]:
            heapq.heappush(waiting, (-highest, next(tickets), state, best))

    for state in table:
        consider(state)
    while waiting:
        priority, _, state, action = heapq.heappop(waiting)
        if state not in done:
            done.add(state)
            changed |= action != choices[state]
            choices[state], values[state] = action, -priority
            for earlier in before.get(state, ()):
                if earlier not in done:
                    consider(earlier)
    return changed


def first_values(table: Transitions) -> dict[Position, float]:
    """Where sweeps must begin at γ = 1, if zeros will not do. It refuses an infinite optimum.

    A loop that costs nothing keeps whatever value it is given, so a guess that is too high stays.
    Where gains and losses together could make such a guess, these are the values of a real policy.
    """
    choices = first_policy(table, 1)
    if _least_repeatable_gain(table) < math.inf:
        optimal_values(table, 1)  # only to refuse a loop that gains
    rewards = [mean_reward(step) for row in table.values() for step in row.values()]
    return choice_values(table, choices, 1) if min(rewards) < 0 < max(rewards) else {}


def quickest(
    table: Transitions, best: Mapping[Position, list[Move]], values: Mapping[Position, float]
) -> dict[Position, list[Move]]:
    """Among the `best` actions of each state, those that expect to end the episode soonest.

    That is an MDP too: it allows only the best actions, and each step costs 1. Where no end can be
    reached, the next best thing is to idle in a state that has nothing more to earn.
    """
    if all(len(actions) == 1 for actions in best.values()):
        return dict(best)
    allowed = {state: {a: table[state][a] for a in best[state]} for state in table}
    ending = steps_to_end(allowed)
    idle = idle_actions({s: {} if values[s] else allowed[s] for s in table if s not in ending})
    timed = steps_to_end(allowed, idle).keys() - idle.keys()

    def costed(p: float, after: Position, _: float) -> Transition:
        return Transition(p, after, -1 if after in timed or after not in table else -NEVER)

    race = {
        state: {action: [costed(*t) for t in step] for action, step in row.items()}
        for state, row in allowed.items()
        if state in timed
    }
    gamma = 1 - 0.1 / NEVER  # so that even a very slow policy has a value that can be computed
    time = defaultdict(float, optimal_values(race, gamma) if race else {})
    return {**best, **idle, **{s: best_actions(row, time, gamma) for s, row in race.items()}}
