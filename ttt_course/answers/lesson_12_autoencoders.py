"""Exercises for lesson 12."""

import random
from collections.abc import Iterator
from functools import cache
from itertools import product

from ttt.exercises import readers
from ttt.exercises.comparing import Matcher
from ttt.exercises.task import Case, Drill
from ttt.game import State
from ttt.match import Match
from ttt.policy import Policy, uniform
from ttt_course.answers import cases
from ttt_course.answers.cases import Row, game


def dense_cells(moves: list[int]) -> list[float]:
    row = [0.0] * 9
    for ply, cell in enumerate(moves):
        row[cell] = (-1) ** ply * (9 - ply) / 9
    return row


def a_history(state: State) -> list[int]:
    xs = [cell for cell in range(9) if state.x >> cell & 1]
    os = [cell for cell in range(9) if state.o >> cell & 1]
    return [(xs, os)[ply % 2][ply // 2] for ply in range(len(xs) + len(os))]


def next_move(row: list[float], state: State) -> int:
    sign = 1 if state.turn == "X" else -1
    return max(game.moves(state), key=lambda cell: sign * row[1 + cell])


def hide(turns: list[int], shown: int) -> list[int]:
    return [turn if turn <= shown else 0 for turn in turns]


def move_value(results: Row, imagined: dict[int, Row], cell: int) -> float:
    both = {z: results[z] * imagined[z][cell] for z in results}  # this result, and this move
    return (both[1] - both[-1]) / sum(both.values())


def _leaky(turns: list[int], shown: int) -> list[int]:
    return [turn if turn <= shown + 1 else 0 for turn in turns]


def _any_history(state: State) -> Matcher:
    def reaches(moves: list[int]) -> bool:
        try:
            return bool(Match(game, moves=moves).state == state)
        except ValueError:
            return False

    return Matcher(f"any order that gives this board, such as {a_history(state)}", reaches)


def _rows() -> Iterator[Case]:
    rng = random.Random(0)
    for state in cases.endgames_first():
        yield state, ([cases.tenths(rng) for _ in range(10)], state)


def _best(row: list[float], state: State, cells: tuple[int, ...] | range) -> Matcher:
    sign = 1 if state.turn == "X" else -1
    return cases.any_best({cell: sign * row[1 + cell] for cell in cells})


def _cuts() -> Iterator[Case]:
    for end, moves in cases.whole_games():
        for shown in range(len(moves)):
            yield end, ([moves.index(c) + 1 if c in moves else 0 for c in game.cells], shown)


@cache
def _results(state: State, teacher: Policy) -> Row:
    """The chance of each result for the side to move, when `teacher` plays both sides."""
    if game.is_over(state):
        return {z: float(z == (-1 if game.winner(state) else 0)) for z in (1, 0, -1)}
    after = [(p, _results(game.play(state, a), teacher)) for a, p in teacher(state).items()]
    return {z: sum(p * theirs[-z] for p, theirs in after) for z in (1, 0, -1)}


_TEACHERS = uniform(game), cases.uneven


def _questions() -> Iterator[Case]:
    """What a perfect network would say, in positions where any result is still possible."""
    for state, teacher in product(cases.distinct_endgames(9), _TEACHERS):
        results, pi = _results(state, teacher), teacher(state)
        if all(results.values()):
            after = {a: _results(game.play(state, a), teacher) for a in pi}
            for cell in pi:
                imagined = {z: {a: pi[a] * after[a][-z] / results[z] for a in pi} for z in results}
                yield state, (dict(results), imagined, cell)


def _lead(results: Row, imagined: dict[int, Row], cell: int) -> float:
    return results[1] * imagined[1][cell] - results[-1] * imagined[-1][cell]


EXERCISES = [
    Drill(
        "12-dense-cells",
        dense_cells,
        lambda: [(s, (list(line),)) for s, line in cases.lines().items()],
        readers.numbers,
        diagnoses={
            "O's cells need a minus sign.": lambda moves: [abs(v) for v in dense_cells(moves)],
            "The signs are the wrong way round. X moves first, when `ply` is 0.": (
                lambda moves: [-v for v in dense_cells(moves)]
            ),
            "It is one out: `ply` counts from 0, and the first move is worth 9/9.": (
                lambda moves: [v and v - v / abs(v) / 9 for v in dense_cells(moves)]
            ),
        },
        hints=["`ply` is 0 for the first move, which gets 9/9.", "X moves when `ply` is even."],
        discussion="The plain turn number would do for storing a game, but not for averaging. "
        "With 0 for never, a cell that is seldom taken would look like one that is taken early.",
    ),
    Drill(
        "12-a-history",
        a_history,
        lambda: [(s, (s,)) for s in reversed(cases.endgames_first())],
        readers.line,
        expect=_any_history,
        diagnoses={
            "The players must take turns: one of X's cells, then one of O's.": (
                lambda s: a_history(s)[::2] + a_history(s)[1::2]
            ),
            "`zip` stops at the shorter list, which drops X's extra move.": (
                lambda s: a_history(s)[: 2 * s.o.bit_count()]
            ),
            "The taken cells in rising order give some of X's cells to O.": (
                lambda s: sorted(a_history(s))
            ),
        },
        hints=["List X's cells, and list O's.", "Deal them out in turn. X may have one more."],
        discussion="Any order is legal, because no line is complete at the end, and so none was "
        "complete on the way. For a finished game, the last move would have to be the winning one.",
    ),
    Drill(
        "12-next-move",
        next_move,
        _rows,
        readers.cell,
        expect=lambda row, state: _best(row, state, game.moves(state)),
        diagnoses={
            "O's cells are negative, so O wants the lowest number.": (
                lambda row, s: _best(row, game.start, game.moves(s))
            ),
            "The max runs over occupied cells too.": lambda row, s: _best(row, s, game.cells),
            "`row[0]` is the result, so cell 0 is at `row[1]`.": (
                lambda row, s: _best([0, *row], s, game.moves(s))
            ),
        },
        hints=[
            "Look only at the legal cells. Cell `c` is at `row[1 + c]`.",
            "X wants the highest number, and O the lowest.",
        ],
        discussion="Keeping to the legal moves is the only help that this agent gets. Nothing "
        "tells it to take a win or to block.",
    ),
    Drill(
        "12-hide",
        hide,
        _cuts,
        readers.numbers,
        bug=_leaky,
        diagnoses={
            "One move too many is shown. Turns count from 1.": _leaky,
            "One move too few is shown. Turns count from 1.": lambda t, shown: hide(t, shown - 1),
            "It hides the past, and shows the future.": (
                lambda turns, shown: [turn if turn > shown else 0 for turn in turns]
            ),
        },
        hints=["With `shown = 0`, what should be left?", "The first move has turn 1."],
        discussion="Letting the answer slip into the input is called leakage. It makes the loss "
        "look better than it should, so nothing in the training curve warns you of it.",
    ),
    Drill(
        "12-move-value",
        move_value,
        _questions,
        readers.number,
        diagnoses={
            "Those are chances of the move, given a result. We need them the other way round.": (
                lambda results, imagined, cell: imagined[1][cell] - imagined[-1][cell]
            ),
            "That still favours a move for being popular. Divide by the chance that it is made.": (
                _lead
            ),
            "The players need not be random. Work out how often they make this move.": (
                lambda results, imagined, cell: _lead(results, imagined, cell) * len(imagined[1])
            ),
            "The three results are not equally likely, so their answers need weights.": (
                lambda results, imagined, cell: move_value(
                    dict.fromkeys(results, 1), imagined, cell
                )
            ),
            "The drawn games are left out, and the move is made in those too.": (
                lambda results, imagined, cell: move_value(results | {0: 0}, imagined, cell)
            ),
        },
        hints=[
            "Picture 1,000 games from this position. How many are won and begin with `cell`?",
            "Do the same for the draws and the losses. How many games begin with `cell` in all?",
            "Those are lesson 10's three counts. Score them as it did.",
        ],
        discussion="This is Bayes' rule run backwards, and it recovers lesson 10's values from a "
        "network that stores none. In the torn record, 5 and 8 tie among the wins, but 8 never "
        "turns up among the losses. The division also takes out how popular the move was. It "
        "cannot take out how the players went on, so the bias of lesson 10 remains.",
    ),
]
