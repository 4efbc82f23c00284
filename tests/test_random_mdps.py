"""Random MDPs, with odd states and actions and rewards of every size, against plain solvers.

Small ones are solved in exact fractions, by trying every policy. Large ones are made from the
values that they are to have.
"""

import itertools
import math
import random
from fractions import Fraction

import numpy as np
import pytest

from ttt import Arrays, FiniteMDP, evaluate
from ttt.agents import PolicyIteration, ValueIteration

NAMES = [None, 0, -1, -2, "", "finished", (), (0, None), frozenset("ab"), 0.5, b"x"]
CHANCES = [[1], [1], [1 / 2, 1 / 2], [1 / 4, 3 / 4], [1 / 8, 1 / 4, 5 / 8], [1 / 1024, 1023 / 1024]]
SEEDS = range(60)


def random_table(rng, cycles):
    """Many rewards are 0 or alike, to make ties and free loops. Two of the states are finished."""
    names = rng.sample(NAMES, rng.randint(3, 6))
    sizes = [10.0 ** rng.randint(-12, 12) for _ in range(rng.randint(1, 3))]
    signs = rng.choice([[0, 0, 1], [0, -1], [0, 0, 0, 1, -1, -3]])

    def step(i):
        later = names if cycles else names[i + 1 :]
        chances = rng.choice(CHANCES)
        return [(p, rng.choice(later), rng.choice(signs) * rng.choice(sizes)) for p in chances]

    return {
        state: {action: step(i) for action in rng.sample(NAMES, rng.randint(1, 3))}
        for i, state in enumerate(names[:-2])
    }


def exact(table, policy, gamma, worth=lambda reward: reward):
    """Each state's value in fractions: infinite if rewards never stop, or None if of both signs."""
    rows = {state: dict.fromkeys(table, Fraction(0)) for state in table}
    paid, ends = dict.fromkeys(table, Fraction(0)), set()
    for state in table:
        total = sum(map(Fraction, policy[state].values()))
        for action, chance in policy[state].items():
            for p, after, reward in table[state][action]:
                share = Fraction(chance) / total * Fraction(p)
                paid[state] += share * Fraction(worth(reward))
                if after in table:
                    rows[state][after] += share * Fraction(gamma)
                if after not in table or gamma < 1:
                    ends.add(state)
    reach = {state: {state} for state in table}
    for _ in table:
        reach = {s: reach[s].union(*(reach[t] for t in table if rows[s][t])) for s in table}
    trapped = {s for s in table if all(s in reach[t] and t not in ends for t in reach[s])}
    signs = {s: {paid[t] > 0 for t in reach[s] & trapped if paid[t]} for s in table}
    for state in trapped:
        rows[state], paid[state] = dict.fromkeys(table, 0), 0
    for state in table:  # Gauss-Jordan elimination
        moving = 1 - Fraction(rows[state].pop(state))
        rows[state] = {t: p / moving for t, p in rows[state].items()}
        paid[state] /= moving
        for other in table:
            if p := rows[other].pop(state, 0):
                paid[other] += p * paid[state]
                rows[other] = {t: q + p * rows[state][t] for t, q in rows[other].items()}
    endless = {(True,): math.inf, (False,): -math.inf}
    return {s: endless.get(tuple(signs[s])) if signs[s] else paid[s] for s in table}


def every_policy(table):
    for actions in itertools.product(*table.values()):
        yield {state: {action: 1} for state, action in zip(table, actions, strict=True)}


def sizes(table, policy, gamma):
    """What each state's rewards come to without their signs. Errors are a share of that."""
    found = exact(table, policy, gamma, abs)
    largest = max(abs(r) for row in table.values() for step in row.values() for *_, r in step)
    return {state: size if size < math.inf else largest for state, size in found.items()}


@pytest.mark.parametrize("gamma", [0, 0.875, 1])
@pytest.mark.parametrize("cycles", [False, True])
def test_the_values_of_a_policy(cycles, gamma):
    for seed in SEEDS:
        table = random_table(rng := random.Random(seed), cycles)
        mdp = FiniteMDP(table, {next(iter(table)): 1}, gamma)
        played = {s: rng.sample(list(row), rng.randint(1, len(row))) for s, row in table.items()}
        policy = {s: dict.fromkeys(actions, 1 / len(actions)) for s, actions in played.items()}
        truth, size = exact(table, policy, gamma), sizes(table, policy, gamma)
        if None in truth.values() or {math.inf, -math.inf} <= set(truth.values()):
            with pytest.raises(ValueError, match="both gain and lose"):
                evaluate(mdp, policy.get)
            continue
        arrays = Arrays(mdp)
        fast = dict(zip(table, arrays.evaluate(arrays.table(policy.get)).V, strict=True))
        for V, s in itertools.product([evaluate(mdp, policy.get).V, fast], table):
            assert V[s] == truth[s] or abs(V[s] - truth[s]) <= 1e-12 * size[s], seed


def solutions(mdp):
    """The values and the policy that each solver finds."""
    arrays = Arrays(mdp)
    best = arrays.optimum()
    yield dict(zip(arrays.states, best.V, strict=True)), arrays.policy(best.pi)
    for agent in (ValueIteration(mdp), ValueIteration(mdp, in_place=True), PolicyIteration(mdp)):
        yield agent.train().values, agent
    yield agent.values, lambda state: {agent.choices[state]: 1}


@pytest.mark.parametrize("gamma", [0, 0.875, 1])
@pytest.mark.parametrize("cycles", [False, True])
def test_the_optimum_is_found_and_earned(cycles, gamma):
    solved = 0
    for seed in SEEDS:
        table = random_table(random.Random(seed), cycles)
        mdp = FiniteMDP(table, {next(iter(table)): 1}, gamma)
        tried = [(policy, exact(table, policy, gamma)) for policy in every_policy(table)]
        if any(None in V.values() for _, V in tried):
            continue  # a policy with no total cannot be ranked
        best, truth = max(tried, key=lambda found: list(found[1].values()))
        if any(map(math.isinf, truth.values())):
            for solve in (ValueIteration, PolicyIteration, lambda mdp: Arrays(mdp).optimum()):
                with pytest.raises(ValueError, match="at γ = 1"):
                    solve(mdp)
            continue
        solved += 1
        for V, play in solutions(mdp):
            policy = {state: play(state) for state in table}
            earned = exact(table, policy, gamma)
            one, other = sizes(table, best, gamma), sizes(table, policy, gamma)
            for s in table:
                error = max(abs(V[s] - truth[s]), abs(earned[s] - truth[s]))
                assert error <= 1e-8 * (one[s] + other[s]) + 1e-300, seed
    assert solved > len(SEEDS) / 3


def test_of_the_best_policies_the_quickest_is_played():
    for seed in SEEDS:
        rng, prize = random.Random(seed), 10.0 ** (seed % 25 - 12)
        table = random_table(rng, cycles=True)
        for row in table.values():  # the only reward is for leaving, so that many policies tie
            row["leave"] = [(1 / 16, "out", prize), (15 / 16, rng.choice(list(table)), 0)]
            for action, step in row.items():
                row[action] = [(p, after, prize * (after not in table)) for p, after, _ in step]
        steps = [exact(table, policy, 1, lambda _: 1) for policy in every_policy(table)]
        for _, play in solutions(FiniteMDP(table, {next(iter(table)): 1})):
            taken = exact(table, {state: play(state) for state in table}, 1, lambda _: 1)
            assert all(taken[s] <= min(n[s] for n in steps) * (1 + 1e-9) for s in table), seed


SHAPES = {
    "a corridor": lambda s, n, rng: [max(s - 1, 0), s + 1],
    "a grid": lambda s, n, rng: [max(s - 1, 0), s + 1, max(s - 60, 0), s + 60],
    "a hub": lambda s, n, rng: [0, s + 1, s + 2] if s else range(1, n + 1),
    "a tangle": lambda s, n, rng: [s + 1, *rng.sample(range(n), 5)],
}


@pytest.mark.parametrize("gamma", [0.9, 1])
@pytest.mark.parametrize("shape", SHAPES)
def test_large_mdps_have_the_values_that_they_were_made_from(shape, gamma):
    """A reward of V(s) − γ · V(s') on every step adds up to V(s), whichever way an episode goes."""
    rng, n = random.Random(0), 6000
    V = {s: rng.uniform(-1, 1) for s in range(n)}
    table = {}
    for s in V:
        later = SHAPES[shape](s, n, rng)
        table[s] = {"go": [(1 / len(later), t, V[s] - gamma * V.get(t, 0)) for t in later]}
    truth = evaluate(FiniteMDP(table, {0: 1}, gamma), lambda state: {"go": 1})
    assert max(abs(truth.V[s] - V[s]) for s in V) < 1e-8

    arrivals = np.eye(1, n + 60)[0]
    for s, row in table.items():
        for p, t, _ in row["go"]:
            arrivals[t] += gamma * p * truth.visits[s]
    assert np.allclose(arrivals[:n], list(truth.visits.values()), rtol=1e-10, atol=1e-300)


@pytest.mark.parametrize("shape", SHAPES)
def test_small_values_are_right_beside_large_ones(shape):
    """Two worlds, where the rich one leads to the poor one."""
    rng, n, table = random.Random(0), 3000, {}
    for s in range(n):
        later = [t % n for t in SHAPES[shape](s, n, rng)]
        table["poor", s] = {0: [(1 / len(later), ("poor", t), 1e-12) for t in later]}
        table["rich", s] = {0: [(1 / len(later), ("rich", t), 1e12) for t in later]}
        table["rich", s][0][0] = 1 / len(later), ("poor", s), 1e12
    V = evaluate(FiniteMDP(table, {("rich", 0): 1}, 0.99), lambda state: {0: 1}).V
    assert max(abs(V["poor", s] / 1e-10 - 1) for s in range(n)) < 1e-10


def test_a_tangle_that_hardly_ever_ends_is_refused():
    rng, n = random.Random(0), 6000
    table = {s: {0: [(0.2, t, 0) for t in rng.sample(range(n), 5)]} for s in range(n)}
    table[0] = {0: [(1 - 1e-9, 1, 0), (1e-9, "end", 1)]}
    with pytest.raises(ValueError, match="rounding would spoil"):
        evaluate(FiniteMDP(table, {0: 1}), lambda state: {0: 1})
