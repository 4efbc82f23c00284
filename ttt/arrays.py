"""A finite MDP as NumPy arrays: the fast way to evaluate a policy, and to play it (lesson 17).

There is a row for each unfinished state and a column for each action. A policy is an array of that
shape, which holds probabilities.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ttt import checks, numbering
from ttt.asking import answers_of
from ttt.game import Game
from ttt.mdp import FiniteMDP
from ttt.policy import Policy, evenly
from ttt.reports import Evaluation, Values
from ttt.rounding import TINY
from ttt.rules import Move, Position
from ttt.solvers.chain import Chain, backed_up
from ttt.solvers.cycles import has_cycles
from ttt.solvers.linear import Array, tidy_each
from ttt.solvers.optimum import optimal_values, quickest
from ttt.transitions import best_actions


@dataclass(frozen=True, eq=False)
class Episodes:
    """A row for each episode, and a column for each step. After its end, `live` is false and the
    others are 0. Where an episode was cut short, `stopped` has the state that it had reached."""

    states: Array
    actions: Array
    rewards: Array
    live: Array
    stopped: Array  # -1 for an episode that ended

    def __repr__(self) -> str:
        return f"<{len(self.live):,} episodes, of {self.live.sum():,} steps in all>"


class Arrays:
    """`mdp`, with row i for `states[i]` and column j for `actions[j]`.

    `legal` says which actions each state has, and `starts` has each state's chance of being first.
    """

    def __init__(self, mdp: FiniteMDP) -> None:
        checks.instance("mdp", mdp, FiniteMDP)
        mdp.require_unchanged()
        self.mdp, self._code = mdp, numbering.Numbering(mdp.game, mdp.states(), mdp.actions)
        self.states, self.actions = self._code.states, self._code.moves
        self.legal = np.array([self._code.mask(state) for state in self.states], dtype=bool)
        self.starts = np.zeros(len(self.states))
        for state, p in mdp.starts().items():
            self.starts[self.row(state)] = p

        # One entry for each way that a step can go. A pair is a place in a flattened policy.
        steps = [
            (i * len(self.actions) + j, self._code.number(after), p, reward)
            for i, j in np.argwhere(self.legal).tolist()
            for p, after, reward in mdp.transitions(self.states[i], self.actions[j])
        ]
        self._pairs, self._next, self._p, self._paid = map(np.array, zip(*steps, strict=True))
        rewards = backed_up(np.zeros(self.legal.size), self._pairs, self._p * self._paid)
        self._rewards = rewards.reshape(self.legal.shape)
        rows, self._columns = np.divmod(self._pairs, len(self.actions))
        self._chain = Chain(self.states, rows, self._next)

    def row(self, state: Position) -> int:
        """The row of an unfinished state."""
        if (row := self._code.number(state)) == len(self.states):
            raise ValueError(f"{state!r:.80} is not an unfinished state of this MDP")
        return row

    @cached_property
    def boards(self) -> Array:
        """Each state as a network's input: its empty cells, the mover's, and the other side's."""
        if not isinstance(game := self.mdp.game, Game):
            raise TypeError("only the MDP of a Game has boards; number other states by their rows")
        return np.array([numbering.board(game, state, game.turn(state)) for state in self.states])

    def evaluate(
        self, pi: ArrayLike, *, starts: ArrayLike | None = None, rewards: ArrayLike | None = None
    ) -> Evaluation[Array, Array]:
        """The exact values of the policy `pi`, and how often it visits each state.

        `starts`, with a chance for each row, and `rewards`, with one for each row and column, take
        the place of the MDP's own.
        """
        pi, first = self._checked(pi), self.starts if starts is None else self._chances(starts)
        paid = self._rewards if rewards is None else self._legal_part("rewards", rewards, 0)
        if not np.isfinite(paid).all():
            raise ValueError("the rewards must be finite")
        r = tidy_each(np.vecdot(pi, paid), np.vecdot(pi, abs(paid)))
        V, visits = self._chain.solve(pi.take(self._pairs) * self._p, r, first, self.mdp.gamma)
        return Evaluation(_mean(V, first), V[:-1], self._look_ahead(paid, V), visits[:-1])

    def optimum(self) -> "Optimum":
        """The optimal values, and a policy that earns them."""
        V = np.zeros(len(self.states) + 1)
        if len(self._chain.looping.rows):
            V[:-1] = list(optimal_values(self.mdp.table(), self.mdp.gamma).values())
            Q = self._look_ahead(self._rewards, V)
        else:  # one backup of each state is enough, from the last to the first
            Q, width = self._rewards.copy(), len(self.actions)
            for rows, edges, places, targets in self._chain.layers:
                pairs = places * width + self._columns[edges]
                later = self.mdp.gamma * self._p[edges] * V[targets]
                Q[rows] = q = backed_up(Q[rows].ravel(), pairs, later).reshape(-1, width)
                V[rows] = np.where(self.legal[rows], q, -np.inf).T.copy().max(axis=0)
        return Optimum(_mean(V, self.starts), V[:-1], Q, self)

    def greedy(self, scores: ArrayLike, epsilon: float = 0.0) -> Array:
        """The policy that picks evenly among the best legal actions, or with chance ε among all."""
        epsilon = checks.number("epsilon", epsilon, 0, 1)
        scores = self._legal_part("scores", scores, -np.inf)
        if np.isnan(scores).any():
            raise ValueError("the scores include NaN, so no action is best")
        best = self.legal & np.isclose(scores, scores.max(axis=1)[:, None], 1e-9, TINY)
        greedy, anything = (chosen / chosen.sum(axis=1)[:, None] for chosen in (best, self.legal))
        return np.asarray((1 - epsilon) * greedy + epsilon * anything)

    def play(
        self,
        pi: ArrayLike | Callable[[Array], ArrayLike],
        episodes: int | ArrayLike,
        *,
        seed: int | np.random.Generator = 0,
        limit: int = 1000,
    ) -> Episodes:
        """Sample so many `episodes` side by side, or one from each of a list of rows.

        `pi` may be a function from some rows to their probabilities, so that a network sees only
        the states that are met. An episode is cut short after `limit` steps.
        """
        rng, table = np.random.default_rng(seed), None if callable(pi) else self._checked(pi)
        rows = self._first_rows(episodes, rng)
        playing, count, steps = np.arange(len(rows)), len(rows), list[tuple[Array, ...]]()
        while len(rows) and len(steps) < checks.whole("limit", limit, 1):
            chances = self._checked(pi(rows), rows) if table is None else table[rows]  # type: ignore[operator]
            totals = chances.cumsum(axis=1)
            actions = (totals <= rng.random((len(rows), 1)) * totals[:, -1:]).sum(axis=1)
            pairs = rows * len(self.actions) + actions
            edges = np.searchsorted(
                self._marks, pairs + rng.random(len(rows)) * (1 - 1e-9), "right"
            )
            steps.append((playing, rows, actions, self._paid[edges]))
            going_on = self._next[edges] < len(self.states)
            playing, rows = playing[going_on], self._next[edges][going_on]

        columns = [np.zeros((count, len(steps)), kind) for kind in (int, int, float, bool)]
        for t, (which, *step) in enumerate(steps):
            for column, entries in zip(columns, (*step, True), strict=True):
                column[which, t] = entries
        stopped = np.full(count, -1)
        stopped[playing] = rows
        return Episodes(*columns, stopped)  # type: ignore[call-arg]

    def table(self, policy: Policy) -> Array:
        """The array of a policy that is a function."""
        pi = np.zeros(self.legal.shape)
        for row, answer in zip(pi, answers_of(self.mdp, policy).values(), strict=True):
            row[[self._code.action(move) for move in answer]] = list(answer.values())
        return pi

    def policy(self, pi: ArrayLike) -> Policy:
        """The function for a policy that is an array: one for `audit`, or for the board."""
        return ArrayPolicy(self, self._checked(pi))

    def _look_ahead(self, rewards: Array, V: Array) -> Array:
        """Q = r + γ · Σ p · V(s'), for every row and column."""
        later = self.mdp.gamma * self._p * V[self._next]
        return backed_up(rewards.ravel(), self._pairs, later).reshape(rewards.shape)

    @cached_property
    def _marks(self) -> Array:
        """Each pair's stretch of the number line, from itself to the next, cut by its chances."""
        totals, first = self._p.cumsum(), np.searchsorted(self._pairs, self._pairs)
        last = np.append(np.diff(self._pairs) > 0, True)
        return np.asarray(self._pairs + np.where(last, 1, totals - (totals - self._p)[first]))

    def _first_rows(self, episodes: Any, rng: np.random.Generator) -> Array:
        if np.ndim(episodes) == 0:
            count = checks.whole("episodes", episodes, 1)
            return np.asarray(rng.choice(len(self.states), count, p=self.starts))
        rows = np.asarray(episodes)
        if (
            rows.ndim > 1
            or rows.dtype.kind not in "iu"
            or not np.all(rows == rows % len(self.states))
        ):
            raise ValueError(
                f"episodes must be a count, or list rows from 0 to {len(self.states) - 1}"
            )
        return np.asarray(rows, dtype=int)

    def _chances(self, starts: ArrayLike) -> Array:
        first = np.asarray(starts, dtype=float)
        if first.shape != self.starts.shape or first.min() < 0 or not abs(first.sum() - 1) < 1e-5:
            raise ValueError(f"starts must be {len(self.states)} chances that add up to 1")
        return first

    def _legal_part(self, name: str, given: ArrayLike, otherwise: float) -> Array:
        return np.where(self.legal, self._shaped(name, given, len(self.states)), otherwise)

    def _shaped(self, name: str, given: ArrayLike, rows: int) -> Array:
        if callable(given):
            raise TypeError(f"{name} must be an array; table(policy) makes one from a function")
        if np.shape(given) != (shape := (rows, len(self.actions))):
            raise ValueError(f"{name} must have the shape {shape}, not {np.shape(given)}")
        return np.asarray(given, dtype=float)

    def _checked(self, given: ArrayLike, rows: Array | None = None) -> Array:
        """Probabilities for `rows`, or for every state, without the rounding of a 32-bit float."""
        legal = self.legal if rows is None else self.legal[rows]
        pi = self._shaped("the policy", given, len(legal))
        totals, bad = pi @ np.ones(len(self.actions)), (pi < 0) | (~legal & (pi != 0))
        if bad.any() or not (abs(totals - 1) < 1e-5).all():
            i = int(np.argmax(bad.any(axis=1) | ~(abs(totals - 1) < 1e-5)))
            raise ValueError(
                f"row {i if rows is None else rows[i]} of the policy is {pi[i].round(4).tolist()}, "
                f"but must be probabilities that add up to 1 over its legal columns, "
                f"{np.flatnonzero(legal[i]).tolist()}"
            )
        return np.asarray(pi / totals[:, None])

    def __repr__(self) -> str:
        return f"<Arrays of {len(self.states):,} states and {len(self.actions):,} actions>"


class ArrayPolicy:
    """What `Arrays.policy` returns. It has its own copy of `pi`, so its answers never change."""

    is_fixed = True

    def __init__(self, arrays: Arrays, pi: Array) -> None:
        self._arrays, self._pi, self.__name__ = arrays, pi.copy(), "array_policy"

    def __call__(self, state: Position) -> dict[Move, float]:
        row = self._pi[self._arrays.row(state)].tolist()
        return {action: p for action, p in zip(self._arrays.actions, row, strict=True) if p}


def _mean(V: Array, starts: Array) -> float:
    """A state that is never first may have an infinite value, so it is left out."""
    rows = np.flatnonzero(starts)
    return float(starts[rows] @ V[rows])


@dataclass(frozen=True, eq=False, repr=False)
class Optimum(Values[Array, Array]):
    """The optimal values of `arrays`."""

    arrays: Arrays

    @cached_property
    def pi(self) -> Array:
        """The policy: the best actions, evenly. With cycles, those of them that end soonest."""
        mdp, table = self.arrays.mdp, self.arrays.mdp.table()
        V = dict.fromkeys(mdp.all_states(), 0.0) | dict(zip(table, self.V.tolist(), strict=True))
        best = {state: best_actions(row, V, mdp.gamma) for state, row in table.items()}
        if has_cycles(table):
            best = quickest(table, best, V)
        return self.arrays.table(lambda state: evenly(best[state]))
