"""Positions on a grid: reading their marks, and refusing those that no game could reach."""

from collections.abc import Sequence
from functools import lru_cache
from numbers import Integral
from typing import Any, TypeAlias

from ttt import notation
from ttt.rules import OTHER, Move, Position, TooBigError

Grid: TypeAlias = Any  # a `Game`, which is built on this module
Triple: TypeAlias = tuple[int, int, str]

MAX_TRIES = 50_000  # positions visited in the search for a way to reach one


def unpack(game: Grid, state: Position) -> Triple:
    """The two bitboards and the turn, unless they make no sense on this board."""
    try:
        x, o, turn = state
    except (TypeError, ValueError):
        x = o = turn = None
    if type(x) is not int or type(o) is not int or turn not in ("X", "O"):
        if not (isinstance(x, Integral) and isinstance(o, Integral) and turn in ("X", "O")):
            raise TypeError(f"expected a State, not {state!r:.60}; game.parse(board) makes one")
        x, o = int(x), int(o)  # NumPy's integers overflow on a big board
    if (x | o) >> len(game.cells):
        raise ValueError(f"{state} has marks outside a {game.rows}×{game.cols} board")
    if x & o:
        raise ValueError(f"in {state}, X and O share a cell")
    return x, o, turn


def mark_at(state: Triple, cell: int) -> str | None:
    """The mark on `cell`, or None."""
    return "X" if state[0] >> cell & 1 else "O" if state[1] >> cell & 1 else None


def sides(state: Triple, turn: str) -> tuple[int, int]:
    """The bitboard of `turn`, and then that of the other side."""
    return (state[0], state[1]) if turn == "X" else (state[1], state[0])


def changed_cells(game: Grid, before: Triple, after: Triple) -> list[int]:
    return [cell for cell in game.cells if mark_at(before, cell) != mark_at(after, cell)]


def line_cells(game: Grid, state: Triple) -> list[int]:
    """The cells of the completed line that ended the game, in ascending order, or none."""
    for line in game.lines if game.winner(state) else ():
        if line in (state[0] & line, state[1] & line):
            return [cell for cell in game.cells if line >> cell & 1]
    return []


def moved(bits: int, symmetry: Sequence[int]) -> int:
    """The bitboard with each cell i moved to `symmetry[i]`."""
    image = 0
    while bits:
        cell = bits.bit_length() - 1
        bits, image = bits ^ 1 << cell, image | 1 << int(symmetry[cell])
    return image


@lru_cache(4096)
def images(bits: int, symmetries: tuple[tuple[int, ...], ...]) -> tuple[int, ...]:
    """The bitboard under each of the `symmetries`."""
    return tuple(moved(bits, symmetry) for symmetry in symmetries)


def turn_by_count(game: Grid, x: int, o: int) -> str:
    """In k in a row, whose turn the numbers of marks imply."""
    second = OTHER[game.first]
    lead = (x.bit_count() - o.bit_count()) * (1 if game.first == "X" else -1)
    if lead in (0, 1):
        return second if lead else str(game.first)
    advice = f'if {second} began, use Game(first="{second}")'
    raise ValueError(
        f"impossible counts: {x.bit_count()} X and {o.bit_count()} O, "
        f"when {game.first} moves first; " + (advice if lead == -1 else "the players take turns")
    )


def require_turn(game: Grid, x: int, o: int, stated: str) -> None:
    """In k in a row, refuse a position from a game that the other side began."""
    if (turn := turn_by_count(game, x, o)) != stated:
        raise ValueError(
            f"in {notation.write(x, o, game.rows, game.cols)} it is {turn}'s turn, as {game.first} "
            f"moves first; for a game that {OTHER[game.first]} began, use "
            f'Game(first="{OTHER[game.first]}")'
        )


def reached_by_counting(game: Grid, x: int, o: int, stated: str | None) -> Triple:
    """The position of k in a row with these marks. Their numbers say whose turn it is."""
    turn, text = turn_by_count(game, x, o), notation.write(x, o, game.rows, game.cols)
    require_turn(game, x, o, stated or turn)
    x_lines, o_lines = ([m for m in game.lines if bits & m == m] for bits in (x, o))
    if x_lines and o_lines:
        raise ValueError(f"{text} has two winners: a game stops at the first")
    if won := x_lines or o_lines:
        winner = "X" if x_lines else "O"
        if winner == turn or not any(all(line >> c & 1 for line in won) for c in game.cells):
            raise ValueError(f"in {text}, play went on after {winner} had won")
    return x, o, turn


def reached_by_playing(game: Grid, x: int, o: int, stated: str | None) -> Triple:
    """The position of a variant with these marks. Only its rules can say whose turn it is."""
    candidates = [(x, o, turn) for turn in stated or "XO"]
    try:
        reachable = set(game.states())
        found = [state for state in candidates if state in reachable]
    except TooBigError:
        found = [reached[1] for state in candidates if (reached := history(game, *state))]
    text = notation.write(x, o, game.rows, game.cols)
    if not found:
        wanted = f"{text} with {stated} to move" if stated else text
        raise ValueError(f"no game of {type(game).__name__} was found to reach {wanted}")
    if len(found) > 1:
        raise ValueError(f"in {text} it could be either side's turn; give it as ({x}, {o}, X or O)")
    return found[0]


def history(game: Grid, x: int, o: int, turn: str | None) -> tuple[list[Move], Triple] | None:
    """The first line of play that reaches these marks only by adding to them, and its end."""
    waiting: list[tuple[list[Move], Triple]] = [([], game.start)]
    seen: set[Triple] = set()
    while waiting and len(seen) < MAX_TRIES:
        line, state = waiting.pop()
        if state[:2] == (x, o) and turn in (None, game.turn(state)):
            return line, state
        if state not in seen:
            seen.add(state)
            for move in reversed(tuple(game.moves(state))):
                after = game.play(state, move)
                if not (after[0] & ~x or after[1] & ~o):
                    waiting.append(([*line, move], after))
    return None
