"""Positions near the end of a big game, solved exactly, for the arena to ask about."""

import random
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

from ttt.agents import Minimax
from ttt.exercises.restricted import BudgetError, with_budget
from ttt.match import play_game
from ttt.rules import Move, Position, Rules, is_built_in
from ttt.widgets import progress

ENDGAMES, SOLVING = 30, 4_000  # how many, and the most calls of `play` that solving one may take

Solved = tuple[Position, dict[Move, int]]  # with each move's result for the side that makes it


def solved_endgames(game: Rules, seed: int) -> list[Solved]:
    """They are kept only for the library's own games, since another may have been changed."""
    return _solve_once(game, seed) if is_built_in(game) else _solve(game, seed)


@lru_cache(4)
def _solve_once(game: Rules, seed: int) -> list[Solved]:
    return _solve(game, seed)


def _solve(game: Rules, seed: int) -> list[Solved]:
    supply = _hard_endgames(game, random.Random(seed))
    found = [next(supply, None) for _ in progress(range(ENDGAMES), "Solving")]
    if not any(found):
        raise ValueError(f"no endgame of {game} was found that needs more than two plies of search")
    return list(filter(None, found))


def _hard_endgames(game: Rules, rng: random.Random) -> Iterator[Solved]:
    """From each of many careful games, the earliest position that can be solved, and in which
    looking two plies ahead is not enough."""
    careful, met = Minimax(game, depth=2), set()
    for _ in range(10 * ENDGAMES):
        states = play_game(game, careful, careful, rng.getrandbits(32)).states[:-1]
        for state, truth in reversed(list(_solved_from_the_end(game, states))):
            if state not in met and any(truth[a] < max(truth.values()) for a in careful(state)):
                met.add(state)
                yield state, truth
                break


def _solved_from_the_end(game: Rules, states: tuple[Position, ...]) -> Iterator[Solved]:
    with suppress(BudgetError):
        for state in reversed(states):
            rules, truth = with_budget(game, SOLVING), {}
            for move in game.moves(state):
                after = game.play(state, move)
                sign = 1 if game.turn(after) == game.turn(state) else -1
                truth[move] = sign * value(rules, after)
            yield state, truth


def value(game: Any, state: Any) -> int:
    known: dict[Any, tuple[int, int]] = {}  # a lower and an upper bound for each position

    def search(state: Any, alpha: int, beta: int) -> int:
        me, moves = game.turn(state), game.moves(state)
        if not moves:
            winner = game.winner(state)
            return 0 if winner is None else 1 if winner == me else -1
        low, high = known.get(state, (-1, 1))
        if low == high or low >= beta:
            return low
        if high <= alpha:
            return high
        best = -1
        for move in moves:
            after, floor = game.play(state, move), max(alpha, best)
            if game.turn(after) == me:
                best = max(best, search(after, floor, beta))
            else:
                best = max(best, -search(after, -beta, -floor))
            if best >= beta:
                break
        known[state] = (best if best > alpha else low, best if best < beta else high)
        return best

    return search(state, -1, 1)
