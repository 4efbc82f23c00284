"""The linear equations of a Markov chain that is sure to be left, such as V = r + P·V.

States are eliminated: each way into one is joined to each way out. The chance of moving on is
always found by adding chances, never by subtracting from 1, so the smallest keep their digits.
This is the method of Grassmann, Taksar and Heyman. Each of three stages takes the states left:

1. States with few neighbours go first, many at a time. That is enough for a corridor.
2. The others go in bands, as full matrices. That is enough for a grid.
3. Where every state is near every other, the bands are too wide, but iteration is quick.

NumPy does it all, because the browser edition has no SciPy.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ttt.rounding import ROUNDING, TIE, TINY

Array: TypeAlias = NDArray[Any]

FEW = 200  # states, whose full matrix costs next to nothing
MOST_WORK = 1e6  # multiplications for each state, beyond which bands are too wide to eliminate
MOST_FILL = 2  # how many times as many entries elimination may leave as it began with
MOST_ITERATIONS, MOST_CORRECTIONS = 2_000, 100
MOST_MOVES = 1e8  # expected in an episode, beyond which iteration would lose too many digits
TOO_SLOW = "a policy takes so long to end that rounding would spoil its value. Use a smaller γ"


@dataclass(frozen=True)
class Sparse:
    """A matrix that is 0 except at `rows` and `columns`, where it has `entries`."""

    rows: Array
    columns: Array
    entries: Array
    shape: tuple[int, int]

    def __matmul__(self, x: Array) -> Array:
        return np.bincount(self.rows, self.entries * x[self.columns], self.shape[0])

    @property
    def T(self) -> "Sparse":
        return Sparse(self.columns, self.rows, self.entries, self.shape[::-1])

    def row_sums(self) -> Array:
        return np.bincount(self.rows, self.entries, self.shape[0])

    def full(self) -> Array:
        matrix = np.zeros(self.shape)
        matrix[self.rows, self.columns] = self.entries
        return matrix

    def block(self, rows: Array, columns: Array) -> "Sparse":
        """The part where the masks `rows` and `columns` are true."""
        inside = rows[self.rows] & columns[self.columns]
        i, j = rows.cumsum()[self.rows[inside]] - 1, columns.cumsum()[self.columns[inside]] - 1
        return Sparse(i, j, self.entries[inside], (rows.sum(), columns.sum()))


def moves(here: Array, there: Array, p: Array, n: int) -> Sparse:
    """The chances of moving between `n` states, in order of rows. Staying put is left out."""
    away = here != there
    places, which = np.unique(here[away].astype(np.int64) * n + there[away], return_inverse=True)
    rows, columns = np.divmod(places, n)
    return Sparse(rows.astype(int), columns.astype(int), np.bincount(which, p[away]), (n, n))


class Round(NamedTuple):
    """Some states that are `gone`, the `inverse` of I − P among them, and the ways in and out."""

    gone: Array
    inverse: Sparse | Array
    into: Sparse
    out: Sparse


class Equations:
    """`P` has the chances of moving between states, and `leaving` those of leaving them all."""

    @np.errstate(all="ignore")  # an overflow is refused in `solve`
    def __init__(self, P: Sparse, leaving: Array) -> None:
        self.P, self.moving = P, leaving + P.row_sums()
        self.rounds: list[Round] = []
        rng = np.random.default_rng(0)
        while len(leaving) > FEW and len(P.entries) <= MOST_FILL * len(self.P.entries):
            gone = _cheap_to_eliminate(P, rng)
            if gone.mean() < 0.01:
                break
            P, leaving = self._eliminate_scattered(P, leaving, gone)

        bands = _bands(P)
        if (np.bincount(bands) ** 3.0).sum() <= MOST_WORK * len(self.moving):
            P, leaving = self._eliminate_bands(P, leaving, bands)

        self.rest, self.rest_moving = P, leaving + P.row_sums()
        if (leaving < 1 / MOST_MOVES).any() and self.solve(self.moving).max() > MOST_MOVES:
            raise ValueError(TOO_SLOW)

    @np.errstate(all="ignore")
    def solve(self, b: Array, transposed: bool = False) -> Array:
        """Solve x = b + P·x, as for values, or if `transposed` x = b + x·P, as for visits.

        It solves again for what is left over, until each equation holds but for its own rounding.
        """
        P = self.P.T if transposed else self.P
        terms = np.bincount(np.append(P.rows, self.P.rows), minlength=len(b))
        rounding = ROUNDING / 4 + terms * np.finfo(float).eps / 2
        # Elimination is all but exact, so a large correction could only be magnified rounding.
        largest = np.inf if len(self.rest_moving) else TIE * self._estimate(abs(b), transposed)
        x = correction = self._estimate(b, transposed)
        for _ in range(MOST_CORRECTIONS):
            x = tidy_each(x, abs(correction) + (abs(b) + P @ abs(x)) / self.moving)
            if not np.isfinite(x).all():
                break
            left_over = b + P @ x - self.moving * x
            allowed = rounding * (abs(b) + P @ abs(x)) + TINY
            if (abs(left_over) <= allowed).all():
                return x
            left_over[abs(left_over) < allowed / 3] = 0  # or it would drown the small equations
            correction = self._estimate(left_over, transposed)
            if (abs(correction) > largest).any():
                return x
            x = x + correction
        raise ValueError(TOO_SLOW)

    def _eliminate_scattered(self, P: Sparse, leaving: Array, gone: Array) -> tuple[Sparse, Array]:
        """The chain without the states that are `gone`, of which no two are neighbours."""
        kept, stay = ~gone, 1 / (leaving + P.row_sums())[gone]
        into, out, direct = P.block(kept, gone), P.block(gone, kept), P.block(kept, kept)
        each = np.arange(len(stay))
        self.rounds.append(Round(gone, Sparse(each, each, stay, (len(stay), len(stay))), into, out))

        # List every pair of a way into a state and a way out of it.
        first = np.searchsorted(out.rows, np.arange(len(stay) + 1))
        counts = np.diff(first)[into.columns]
        way_in = np.repeat(np.arange(len(counts)), counts)
        way_out = np.arange(len(way_in)) + (first[into.columns] - counts.cumsum() + counts)[way_in]
        through = into.entries[way_in] * (stay[out.rows] * out.entries)[way_out]

        here = np.append(direct.rows, into.rows[way_in])
        there = np.append(direct.columns, out.columns[way_out])
        smaller = moves(here, there, np.append(direct.entries, through), direct.shape[0])
        return smaller, leaving[kept] + into @ (stay * leaving[gone])

    def _eliminate_bands(self, P: Sparse, leaving: Array, bands: Array) -> tuple[Sparse, Array]:
        """Eliminate every state, a band at a time. Only the next band is filled in."""
        detours: Array | float = 0.0
        for band in np.unique(bands):
            gone, kept = bands == band, bands > band
            into, out = P.block(kept, gone), P.block(gone, kept)
            inverse = _inverse(P.block(gone, gone).full() + detours, leaving[gone] + out.row_sums())
            self.rounds.append(Round(gone, inverse, into, out))

            leaving = leaving[kept] + into @ (inverse @ leaving[gone])
            P, bands = P.block(kept, kept), bands[kept]
            following, these = bands == band + 1, np.ones(len(inverse), bool)
            back, onward = into.block(following, these), out.block(these, following)
            detours = back.full() @ inverse @ onward.full()
        return P, leaving

    def _estimate(self, b: Array, transposed: bool) -> Array:
        """Pass b down to any states that are left, solve for those, and substitute back."""
        passed = []
        for gone, inverse, into, out in self.rounds:
            if transposed:
                inverse, into, out = inverse.T, out.T, into.T
            passed.append((gone, inverse, out, b[gone]))
            b = b[~gone] + into @ (inverse @ b[gone])

        x = _iterate(self.rest.T if transposed else self.rest, self.rest_moving, b)

        for gone, inverse, out, own in reversed(passed):
            kept, x = x, np.empty(len(gone))
            x[~gone], x[gone] = kept, inverse @ (own + out @ kept)
        return x


def tidy_each(totals: Array, sizes: Array) -> Array:
    """`totals`, with exactly 0 wherever the terms cancel but for rounding."""
    return np.where(abs(totals) < ROUNDING * sizes, 0.0, totals)


def _cheap_to_eliminate(P: Sparse, rng: np.random.Generator) -> Array:
    """The states with fewer ways through them than any neighbour, so that no two are neighbours."""
    n = P.shape[0]
    ways = np.bincount(P.rows, minlength=n) * np.bincount(P.columns, minlength=n).astype(float)
    cost, cheap = ways + rng.random(n), np.ones(n, bool)
    cheap[np.where(cost[P.rows] > cost[P.columns], P.rows, P.columns)] = False
    return cheap


def _bands(P: Sparse) -> Array:
    """A number for each state, such that a move changes it by 1 at most: a breadth-first search."""
    n = P.shape[0]
    if n <= FEW:
        return np.zeros(n, int)
    links = moves(
        np.append(P.rows, P.columns), np.append(P.columns, P.rows), np.ones(2 * len(P.rows)), n
    )
    neighbours = np.split(links.columns, np.searchsorted(links.rows, np.arange(1, n)))
    depths, depth = np.arange(n), 0
    for _ in range(2):  # the second search begins where the first ended, which is at an edge
        origins, depths = np.argsort(-depths), np.full(n, -1)
        for origin in origins:
            level = [origin] if depths[origin] < 0 else []
            while level:
                depths[level], depth = depth, depth + 1
                near = np.concatenate([neighbours[state] for state in level])
                level = np.unique(near[depths[near] < 0]).tolist()
    nearer = np.searchsorted(np.sort(depths), depths)
    return np.unique(nearer // FEW, return_inverse=True)[1]  # small levels share a band


def _inverse(P: Array, leaving: Array) -> Array:
    """The inverse of I − P, by eliminating the first half of the states, and then the second."""
    if len(P) <= 1:
        return np.diag(1 / leaving)
    a, b = slice(len(P) // 2), slice(len(P) // 2, None)
    first = _inverse(P[a, a], leaving[a] + P[a, b].sum(axis=1))
    out, back = first @ P[a, b], P[b, a] @ first
    second = _inverse(P[b, b] + back @ P[a, b], leaving[b] + back @ leaving[a])
    inverse = np.empty(P.shape)
    inverse[a, b], inverse[b, a], inverse[b, b] = out @ second, second @ back, second
    inverse[a, a] = first + inverse[a, b] @ back
    return inverse


def _iterate(P: Sparse, moving: Array, b: Array) -> Array:
    """A rough x for which moving · x = b + P·x, by van der Vorst's BiCGSTAB."""
    if not 0 < (scale := abs(b / moving).max(initial=0)) < np.inf:
        return np.asarray(b / moving)
    x, residual = np.zeros(len(b)), b / moving / scale
    direction, shadow = residual, np.random.default_rng(0).random(len(b))
    rho = shadow @ residual
    for _ in range(MOST_ITERATIONS):
        v = direction - P @ direction / moving
        alpha = rho / (shadow @ v)
        x, residual = x + alpha * direction, residual - alpha * v
        if not abs(residual).max() > 1e-8:
            break
        t = residual - P @ residual / moving
        omega = (t @ residual) / (t @ t)
        x, residual = x + omega * residual, residual - omega * t
        if not abs(residual).max() > 1e-8:
            break
        previous, rho = rho, shadow @ residual
        direction = residual + (rho / previous) * (alpha / omega) * (direction - omega * v)
    return np.asarray(scale * x)
