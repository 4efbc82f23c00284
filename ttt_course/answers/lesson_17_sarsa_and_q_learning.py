"""Exercises for lesson 17."""

from itertools import product

from ttt.exercises import readers
from ttt.exercises.task import Drill
from ttt_course.answers.cases import Row, rows


def sarsa_target(r: float, gamma: float, q2: Row, a2: int) -> float:
    return r + gamma * q2[a2]


def expected_target(r: float, gamma: float, q2: Row, epsilon: float) -> float:
    mean = sum(q2.values()) / len(q2)
    return r + gamma * ((1 - epsilon) * max(q2.values()) + epsilon * mean)


def last_target(r: float, gamma: float, later: float, terminated: bool, truncated: bool) -> float:
    if terminated:
        return r
    return r + gamma * later


def _stops_early(r: float, gamma: float, later: float, terminated: bool, truncated: bool) -> float:
    if terminated or truncated:
        return r
    return r + gamma * later


def ledge(length: int, slip: float) -> float:
    falls = 1 / (1 - slip) ** length - 1
    steps = falls / slip
    return -(steps - falls) - 100 * falls


def _falls(length: int, slip: float) -> float:
    return (1 - slip) ** -length - 1


EXERCISES = [
    Drill(
        "17-sarsa-target",
        sarsa_target,
        lambda: [(s, (-0.1, 0.9, q, [*q][len(q) // 2])) for s, q in rows()],
        readers.number,
        diagnoses={
            "That is Q-learning's target. SARSA uses the move that will really be played.": (
                lambda r, gamma, q2, a2: r + gamma * max(q2.values())
            ),
            "The next value is not discounted.": lambda r, gamma, q2, a2: r + q2[a2],
            "The reward is missing.": lambda r, gamma, q2, a2: gamma * q2[a2],
            "No sign flips: the opponent is inside the step, so the next move is ours too.": (
                lambda r, gamma, q2, a2: r - gamma * q2[a2]
            ),
        },
        hints=["It is the reward, plus γ times one entry of `q2`.", "The entry is that of `a2`."],
        discussion="There is no `max`, and no ε either. SARSA learns about whichever policy chose "
        "`a2`, without ever being told what that policy is.",
    ),
    Drill(
        "17-expected-target",
        expected_target,
        lambda: [(s, (-0.1, 0.9, q, (0.3, 0, 1)[i % 3])) for i, (s, q) in enumerate(rows())],
        readers.number,
        diagnoses={
            "The two weights are swapped: ε is the chance of a random move.": (
                lambda r, gamma, q2, epsilon: expected_target(r, gamma, q2, 1 - epsilon)
            ),
            "That is the value of a random move alone. Most moves are greedy.": (
                lambda r, gamma, q2, epsilon: expected_target(r, gamma, q2, 1)
            ),
            "The next value is not discounted.": (
                lambda r, gamma, q2, epsilon: expected_target(r, 1, q2, epsilon)
            ),
        },
        hints=[
            "With chance 1 − ε the next move is worth the largest entry.",
            "With chance ε it is any of the moves, the best included, so it is worth their mean.",
        ],
        discussion="This is called Expected SARSA. It aims at the same values as SARSA, with less "
        "noise. With ε = 0 in the target it is Q-learning, so one formula holds both.",
    ),
    Drill(
        "17-time-limit",
        last_target,
        lambda: [
            (None, (r, 0.9, later, *flags))
            for r, later in ((0, 0.5), (-1, -7))
            for flags in product((False, True), repeat=2)
        ],
        readers.number,
        bug=_stops_early,
        diagnoses={
            "A time limit is treated as the end of the task.": _stops_early,
            "Both flags can be true at once, and then the task really has ended.": (
                lambda r, gamma, later, terminated, truncated: (
                    r if terminated and not truncated else r + gamma * later
                )
            ),
            "A finished state is worth 0, so nothing is added after termination.": (
                lambda r, gamma, later, terminated, truncated: r + gamma * later
            ),
        },
        hints=[
            "When the clock runs out, is the state that was reached worth nothing?",
            "Only one of the two flags belongs in a target.",
        ],
        discussion="`truncated` tells the loop to call `reset`, and tells the update nothing. "
        "Older code has a single flag called `done`, and very often this bug.",
    ),
    Drill(
        "17-ledge",
        ledge,
        lambda: [(None, case) for case in product((1, 2, 10, 30), (0.5, 0.025, 0.1))],
        readers.number,
        diagnoses={
            "A fall costs 100 in place of the usual 1, and not as well.": (
                lambda length, slip: ledge(length, slip) - _falls(length, slip)
            ),
            "The steps before each fall are paid for too, and then wasted.": (
                lambda length, slip: -length - 100 * _falls(length, slip)
            ),
            "A fall is not the end: the walker begins again, and may fall again.": (
                lambda length, slip: sum(
                    (1 - slip) ** k * (-100 * slip - (1 - slip)) for k in range(length)
                )
            ),
        },
        hints=[
            "Write the Bellman equation for V(k), the value with k steps to go. V(0) is 0.",
            "V(length) is on the right of every one. Sweep them, or solve for it by algebra.",
        ],
        discussion="A crossing succeeds with chance (1 − slip)^length, so the falls grow "
        "exponentially with the length. Every step is a fall with chance `slip`, which gives the "
        "steps. Ten steps at 0.025 come to about −40, where a sure-footed walker pays 10.",
    ),
]
