"""Positions on a grid: reading their marks, and refusing those that make no sense."""

from __future__ import annotations

from collections.abc import Sequence
from numbers import Integral
from typing import TYPE_CHECKING, Any, TypeAlias

from ttt import checks, notation
from ttt.rules import OTHER, Move, choices, remembered, too_big
from ttt.speed import is_plain

if TYPE_CHECKING:
    from ttt.game import Game, State

Triple: TypeAlias = tuple[int, int, str]

MAX_LISTED_CELLS = 12  # 3×4 has about a hundred thousand states; 4×4 has nearly ten million
MAX_COUNTED_CELLS = 16  # a variant may have far fewer, so up to this size they are counted
MAX_TRIES = 50_000  # positions visited in the search for a way to reach one


def unpack(game: Game, state: object) -> Triple:
    x, o, turn = state if isinstance(state, (tuple, list)) and len(state) == 3 else [None] * 3
    if type(x) is not int or type(o) is not int or turn not in ("X", "O"):
        if not (isinstance(x, Integral) and isinstance(o, Integral) and turn in ("X", "O")):
            raise TypeError(f"expected a State, not {state!r:.60}; game.parse(board) makes one")
        x, o = int(x), int(o)  # NumPy's integers overflow on a big board
    if (x | o) >> len(game.cells):
        raise ValueError(f"{state} has marks outside a {game.rows}×{game.cols} board")
    if x & o:
        raise ValueError(f"in {state}, X and O share a cell")
    return x, o, turn


def write(game: Game, state: State) -> str:
    x, o, _ = unpack(game, state)
    return notation.write(x, o, game.rows, game.cols)


def in_words(game: Any) -> str:
    return f"{game.rows}×{game.cols}, {game.k} in a row" if is_plain(game) else repr(game)


def legal_cell(game: Game, state: State, cell: object) -> int:
    """`cell`, or the reason why it cannot be taken."""
    moves = game.moves(state) or choices(game, state)
    if type(cell) is not int or cell not in moves:
        cell = checks.whole("cell", cell, 0, len(game.cells) - 1)
        if cell not in moves and (mark_at(state, cell) or not _has_its_own_moves(game)):
            fault = "is occupied" if mark_at(state, cell) else "cannot be taken"
            free = ", ".join(map(str, moves))
            raise ValueError(f"cell {cell} {fault} in {game.format(state)}; choose from {free}")
    return cell


def _has_its_own_moves(game: Game) -> bool:
    """Whether one class defines both `moves` and `play`, so that its moves need not be cells."""
    own = [vars(kind) for kind in type(game).__mro__ if not kind.__module__.startswith("ttt.")]
    return any("moves" in members and "play" in members for members in own)


def changed_cells(game: Game, before: State, after: State) -> list[int]:
    return [cell for cell in game.cells if mark_at(before, cell) != mark_at(after, cell)]


def too_many_cells(game: Game) -> str:
    most = MAX_LISTED_CELLS if is_plain(game) else MAX_COUNTED_CELLS
    size = f"{game.rows}×{game.cols} has {len(game.cells)}"
    return f"works on boards of up to {most} cells, and {size}" * (len(game.cells) > most)


def moved(bits: int, symmetry: Sequence[int]) -> int:
    """The bitboard with each cell i moved to `symmetry[i]`."""
    image = 0
    while bits:
        cell = bits.bit_length() - 1
        bits, image = bits ^ 1 << cell, image | 1 << int(symmetry[cell])
    return image


def mark_at(state: State, cell: int) -> str | None:
    """The mark on `cell`, or None."""
    return "X" if state[0] >> cell & 1 else "O" if state[1] >> cell & 1 else None


def sides(state: State, turn: str) -> tuple[int, int]:
    """The bitboard of `turn`, and then that of the other side."""
    return (state[0], state[1]) if turn == "X" else (state[1], state[0])


def line_cells(game: Game, state: State) -> list[int]:
    """The cells of the completed line that ended the game, in ascending order, or none."""
    for line in game.lines if game.winner(state) else ():
        if line in (state[0] & line, state[1] & line):
            return [cell for cell in game.cells if line >> cell & 1]
    return []


def parse(game: Game, board: object) -> Triple:
    """The position that `board` shows. It need not say whose turn it is, if the rules can tell."""
    x, o, stated = notation.read(board, game.rows, game.cols)
    marks = unpack(game, (x, o, stated or game.first))
    return _by_counting(game, marks, stated) if is_plain(game) else _by_playing(game, marks, stated)


def turn_by_count(game: Game, x: int, o: int) -> str:
    """In k in a row, whose turn the numbers of marks imply."""
    second = OTHER[game.first]
    lead = (x.bit_count() - o.bit_count()) * (1 if game.first == "X" else -1)
    if lead in (0, 1):
        return second if lead else game.first
    cure = f'if {second} began, use Game(first="{second}")'
    raise ValueError(
        f"impossible counts: {x.bit_count()} X and {o.bit_count()} O, "
        f"when {game.first} moves first; " + (cure if lead == -1 else "the players take turns")
    )


def require_turn(game: Game, state: Triple) -> None:
    """In k in a row, refuse a position from a game that the other side began."""
    x, o, stated = state
    if is_plain(game) and (turn := turn_by_count(game, x, o)) != stated:
        raise ValueError(
            f"in {notation.write(x, o, game.rows, game.cols)} it is {turn}'s turn, as {game.first} "
            f"moves first; for a game that {OTHER[game.first]} began, use "
            f'Game(first="{OTHER[game.first]}")'
        )


def history(game: Game, x: int, o: int, turn: str | None) -> tuple[list[Move], State] | None:
    """The first line of play that reaches these marks only by adding to them, and its end."""
    waiting: list[tuple[list[Move], State]] = [([], game.start)]
    seen: set[State] = set()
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


def _by_counting(game: Game, marks: Triple, stated: str | None) -> Triple:
    x, o, _ = marks
    turn, text = turn_by_count(game, x, o), notation.write(x, o, game.rows, game.cols)
    require_turn(game, (x, o, stated or turn))
    x_lines, o_lines = ([m for m in game.lines if bits & m == m] for bits in (x, o))
    if x_lines and o_lines:
        raise ValueError(f"{text} has two winners: a game stops at the first")
    if won := x_lines or o_lines:
        winner = "X" if x_lines else "O"
        if winner == turn or not any(all(line >> c & 1 for line in won) for c in game.cells):
            raise ValueError(f"in {text}, play went on after {winner} had won")
    return x, o, turn


def _by_playing(game: Game, marks: Triple, stated: str | None) -> Triple:
    """Only a variant's own rules can say what is reachable, and who is then to move."""
    x, o, _ = marks
    turns = stated or "XO"
    if too_big(game):
        found = [reached[1] for turn in turns if (reached := history(game, x, o, turn))]
    else:
        found = [(x, o, turn) for turn in turns if (x, o, turn) in _reachable(game)]  # type: ignore[misc]
    text = notation.write(x, o, game.rows, game.cols)
    if not found:
        to_move = f" with {stated} to move" * bool(stated)
        raise ValueError(f"no game of {type(game).__name__} was found to reach {text}{to_move}")
    if len(found) > 1:
        raise ValueError(f"in {text} it could be either side's turn; give it as ({x}, {o}, X or O)")
    return found[0]


@remembered
def _reachable(game: Game) -> frozenset[State]:
    return frozenset(game.states())
