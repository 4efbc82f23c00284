"""Positions, tables and MDPs to try answers on."""

import random
from collections.abc import Iterator, Mapping
from functools import cache
from typing import TypeAlias

from ttt.agents import Minimax
from ttt.exercises.comparing import Matcher, one_of
from ttt.exercises.task import Case
from ttt.game import Game, State
from ttt.mdp import MDP
from ttt.policy import best_moves

Values: TypeAlias = dict[State, float]
Row: TypeAlias = dict[int, float]

game = Game()
perfect = Minimax(game)


@cache
def endgames_first() -> tuple[State, ...]:
    """The unfinished positions, from the fewest empty cells up."""
    return tuple(s for s in reversed(game.states()) if not game.is_over(s))


@cache
def distinct_endgames(most: int) -> tuple[State, ...]:
    """One image of each of those with at most `most` empty cells, for a check that searches."""
    return tuple(
        s for s in endgames_first() if len(game.moves(s)) <= most and s == game.canonical(s)
    )


def uneven(state: State) -> Row:
    """A policy whose moves are not equally likely, so that a plain mean shows up as wrong."""
    moves = game.moves(state)
    return {cell: 2 * (i + 1) / (len(moves) * (len(moves) + 1)) for i, cell in enumerate(moves)}


@cache
def mdps() -> tuple[MDP, ...]:
    return MDP(game), MDP(game, uneven, gamma=0.9)


def tenths(rng: random.Random) -> float:
    """A made-up value that is easy to calculate with."""
    return rng.randint(-9, 9) / 10


def chances() -> list[list[float]]:
    """A few policies for one state, each with moves that are not equally likely."""
    return [[0.8, 0.2], [0.5, 0.3, 0.2], [0.1, 0.2, 0.05, 0.65]]


def guesses() -> Values:
    """A table V of made-up values, with finished games at 0."""
    rng = random.Random(0)
    return {s: 0.0 if game.is_over(s) else tenths(rng) for s in game.states()}


def rows() -> Iterator[tuple[State, Row]]:
    """Each unfinished position, with made-up action values that often tie."""
    rng = random.Random(0)
    for state in endgames_first():
        yield state, {cell: rng.randint(-4, 4) / 4 for cell in game.moves(state)}


@cache
def lines() -> dict[State, tuple[int, ...]]:
    """For each position, the cells of one way to reach it."""
    found: dict[State, tuple[int, ...]] = {game.start: ()}
    for state in game.states():
        for cell in game.moves(state):
            found.setdefault(game.play(state, cell), (*found[state], cell))
    return found


def whole_games() -> Iterator[tuple[State, list[int]]]:
    """Each finished position, with the moves of a game that ends there."""
    return ((end, list(line)) for end, line in lines().items() if game.is_over(end))


def whole_tables() -> list[Case]:
    return [(None, (mdp, guesses())) for mdp in mdps()]


def any_best(scores: Mapping[int, float]) -> Matcher:
    return one_of(best_moves(scores))


def any_worst(scores: Mapping[int, float]) -> Matcher:
    return any_best({cell: -score for cell, score in scores.items()})
