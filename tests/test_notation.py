import itertools
import json
import random

import numpy as np
import oracle
import pytest
from click import unstyle

from ttt import Game, State
from ttt_course.terminal import draw


def test_of_all_fillings_exactly_the_reachable_ones_parse(game):
    accepted = {}
    for filling in map("".join, itertools.product(".OX", repeat=9)):
        try:
            accepted[filling] = game.parse(filling)
        except ValueError:
            continue
    assert len(accepted) == 5478
    assert accepted == {board: oracle.state(board) for board in oracle.BOARDS}


def rows(board, blank=".", between=""):
    cells = [blank if c == "." else c for c in board]
    return [between.join(cells[i : i + 3]) for i in (0, 3, 6)]


def numbers(board, o):
    return np.array([{"X": 1, "O": o, ".": 0}[c] for c in board]).reshape(3, 3)


def nested(board, blank):
    return [[blank if c == "." else c for c in row] for row in rows(board)]


def quoted(lines, indent="    "):
    return "\n" + "".join(f"{indent}{line}\n" for line in lines) + indent


def boxed(board):
    body = "\n├───┼───┼───┤\n".join(f"│ {row} │" for row in rows(board, " ", " │ "))
    return f"┌───┬───┬───┐\n{body}\n└───┴───┴───┘"


FORMS = {
    "lower case": str.lower,
    "spaces as blanks": lambda b: b.replace(".", " "),
    "spaced": " ".join,
    "a cell a line": lambda b: "\n".join(b.replace(".", "-")),
    "byte-order mark and CRLF": lambda b: "\ufeff" + "\r\n".join(rows(b)) + "\r\n",
    "blank lines between rows": lambda b: "\n\n".join(rows(b)),
    "no-break spaces": lambda b: "\u00a0".join(rows(b)),
    "full width": lambda b: b.translate(str.maketrans("XO.", "ＸＯ．")),
    "autocorrected": lambda b: "/".join(rows(b)).replace("...", "…").replace("X", "×"),
    "quoted": lambda b: '"' + "/".join(rows(b)) + '"',
    "closing slash": lambda b: "/".join(rows(b)) + "/",
    "padded": lambda b: "\t  " + " / ".join(rows(b)) + " \n \n",
    "indented": lambda b: quoted(rows(b, ".", " ")),
    "indented one line": lambda b: quoted(["/".join(rows(b))]),
    "indented by tabs": lambda b: quoted(rows(b), "\t"),
    "indented with spaces as blanks": lambda b: quoted(rows(b, " ")),
    "indented grid": lambda b: quoted("\n--+---+--\n".join(rows(b, " ", " | ")).split("\n")),
    "fixed grid": lambda b: "\n".join(rows(b, " ")),
    "spaced fixed grid": lambda b: "\n".join(rows(b, " ", " ")),
    "ruled": lambda b: "\n-+-+-\n".join(rows(b, " ", "|")),
    "ruled with dashes": lambda b: "\n-----\n".join(rows(b, "-", "|")),
    "boxed": boxed,
    "markdown": lambda b: "| {} |\n|---|---|---|\n| {} |\n| {} |".format(*rows(b, " ", " | ")),
    "printed tuple": lambda b: str(tuple(numbers(b, -1).flat.copy().tolist())),
    "nested tuples": lambda b: str(tuple(map(tuple, nested(b, " ")))),
    "braces": lambda b: json.dumps(numbers(b, 2).tolist()).replace("[", "{").replace("]", "}"),
    "doubled bars between rows": lambda b: "||".join(rows(b, ".", "|")),
    "each row in bars": lambda b: "".join(f"|{row}|" for row in rows(b, "_", "|")),
    "doubled bars between cells": lambda b: "\n".join(f"|| {r} ||" for r in rows(b, "-", " || ")),
    "a row of the UCI file": lambda b: ",".join(b.lower().replace(".", "b")) + ",positive\n",
    "the same from a csv reader": lambda b: [*b.lower().replace(".", "b"), "negative"],
    "as the command draws it": lambda b: unstyle(draw(Game(), oracle.state(b))),
    "numbered from 1": lambda b: "".join(c if c != "." else str(i) for i, c in enumerate(b, 1)),
    "a list with numbers": lambda b: [c if c != "." else i for i, c in enumerate(b)],
    "list": list,
    "list of rows": lambda b: rows(b, " "),
    "nested None": lambda b: nested(b, None),
    "nested empty": lambda b: nested(b, ""),
    "array of marks": lambda b: np.array(nested(b, " ")),
    "list of arrays": lambda b: list(numbers(b, -1)),
    "floats": lambda b: -(-numbers(b, -1).astype(float) + 0.0),
    "flat 1/2/0": lambda b: tuple(numbers(b, 2).flat),
    "digits": lambda b: "".join(map(str, numbers(b, 2).flat)),
    "signed text": lambda b: ";".join(" ".join(map(str, row)) for row in numbers(b, -1)),
    "printed array": lambda b: str(numbers(b, -1).astype(float)),
    "printed list": lambda b: str(nested(b, None)),
    "json": lambda b: json.dumps(nested(b, ""), indent=2),
    "triple": lambda b: tuple(oracle.state(b)),
    "printed state": lambda b: repr(oracle.state(b)),
}
SAMPLE = [*oracle.BOARDS[:12], "X........", *random.Random(0).sample(oracle.BOARDS, 300)]


@pytest.mark.parametrize("form", FORMS)
def test_forms(game, form):
    for board in SAMPLE:
        assert game.parse(FORMS[form](board)) == oracle.state(board), board


@pytest.mark.parametrize("blank", [".", "_", "-", "b", "E", "", " "])
def test_every_pairing_of_separators(game, blank):
    for cell_gap, row_gap in itertools.product(["", " ", *"|,;\t", ", "], [*"/|,;\t\n ", "\r\n"]):
        fields = cell_gap.strip(" ") and row_gap != " " and (row_gap != "\t" or cell_gap == "\t")
        if not blank.strip() and not fields:
            continue
        for board in SAMPLE[:40]:
            text = row_gap.join(rows(board, blank, cell_gap))
            assert game.parse(text) == oracle.state(board), text


def test_a_lost_or_doubled_cell_is_never_read_as_a_board(game):
    for board, gap, i in itertools.product(SAMPLE[:60], ["", "/", "\n", ",", " "], range(9)):
        for cell in ("", board[i] * 2):
            cells = [*board[:i], cell, *board[i + 1 :]]
            text = gap.join("".join(cells[j : j + 3]) for j in (0, 3, 6))
            with pytest.raises(ValueError, match=r"ragged|cells"):
                game.parse(text)


def test_noise_is_refused_cleanly_or_keeps_every_mark(game):
    rng, read = random.Random(1), 0
    for _ in range(20_000):
        text = "".join(rng.choices("XO" * 4 + "." * 20 + "  /|,;\t\n-_+[]", k=rng.randrange(16)))
        try:
            state = game.parse(text)
        except ValueError:
            continue
        read += 1
        assert (state.x.bit_count(), state.o.bit_count()) == (text.count("X"), text.count("O"))
    assert read


@pytest.mark.slow
def test_format_round_trips_on_other_shapes():
    assert Game().format(State(34, 65, "X")) == "OX./..X/O.."
    for game in (Game(3, 4, 3), Game(2, 3, 2, "O"), Game(1, 4, 2), Game(4, 1, 2)):
        assert all(game.parse(game.format(s)) == s for s in game.states()[::7])


@pytest.mark.parametrize(
    ("board", "cause"),
    [
        ("X0.......", "zero"),
        ("0........", "zero"),
        ([1, 0, None, *[None] * 6], "zero"),
        ("X2.......", "letters and numbers"),
        ([1, 1, -1, 2, 0, 0, 0, 0, 0], "-1 and 2"),
        ("XO?......", r"'\?' is not a mark"),
        ([0.5, *[0] * 8], "not a mark"),
        ("XO......", "9 cells, but this has 8"),
        ("X . . O .", "9 cells, but this has 5"),
        ("", "9 cells, but this has 0"),
        ([], "9 cells, but this has 0"),
        ("XO/..XO/...", "ragged rows of 2, 4, 3"),
        ("XO ..XO ...", "ragged"),
        ([["X", "O"], ["."] * 4, ["."] * 3], "ragged"),
        ("X\n O\n", "cells"),
        ("XXXOOO...", "two winners"),
        ("XXXOO.O..", "after X had won"),
        ("XX.......", "impossible counts"),
        ("O...X..O.", r'Game\(first="O"\)'),
        ((34, 65, "O"), "X's turn"),
        ((1, 1, "X"), "share a cell"),
        ((512, 0, "O"), "outside"),
        ((-1, 0, "O"), "negative"),
        pytest.param("X" * 10**7, "too long", id="long text"),
        pytest.param(["X" * 10**7] * 3, "too long", id="long rows"),
    ],
)
def test_refusals_name_the_cause(game, board, cause):
    with pytest.raises(ValueError, match=cause):
        game.parse(board)


def test_two_separate_lines_mean_that_play_went_on():
    with pytest.raises(ValueError, match="play went on"):
        Game(4, 4, 3).parse("XXX./OO.O/XXX./OO..")


def test_a_transposed_board_is_refused():
    with pytest.raises(ValueError, match="3 rows of 4"):
        Game(3, 4, 3).parse("X../.../.../...")


@pytest.mark.parametrize("board", [None, 5, {"X"}, b"X........", [True] * 9, [[[1]]]])
def test_wrong_types(game, board):
    with pytest.raises(TypeError):
        game.parse(board)
