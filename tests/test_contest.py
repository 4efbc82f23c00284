"""`ttt contest`, with real processes."""

import json
import re

import oracle
import psutil
import pytest
from handins import NOTEBOOKS, notebook, ttt, write, zipped

from ttt import Game, as_policy, audit, save
from ttt.agents import Minimax
from ttt.table import percent
from ttt_course.classroom.contest import playing

FIRST = "def choose(game, state):\n    return min(game.moves(state))\n"
RANDOM = "def choose(game, state, rng):\n    return rng.choice(sorted(game.moves(state)))\n"


def as_o(trouble):
    """Plays the first free cell, except in its second move as O."""
    head, body = FIRST.splitlines()
    return f"{head}\n    if len(game.moves(state)) == 6:\n        {trouble}\n{body}\n"


def contest(tmp_path, files, *options):
    """The page, the rows of each of its tables, and its games."""
    ttt("contest", write(tmp_path / "class", files), "--out", tmp_path / "c.html", *options)
    page = (tmp_path / "c.html").read_text(encoding="utf-8")
    tables = {
        label: [
            [
                re.sub("<.*?>|Watch", "", cell).strip()
                for cell in re.findall("(?s)<td>(.*?)</td>", row)
            ]
            for row in re.findall("(?s)<tr><td>.*?</tr>".replace("<td>", "(?=<td>)"), body)
        ]
        for label, body in re.findall(r'(?s)aria-label="([^"]*)"><table>(.*?)</table>', page)
    }
    return page, tables, json.loads(re.search('application/json">(.*?)</script>', page)[1])


def records(tables):
    """Wins, draws, losses and forfeits."""
    return {row[1]: tuple(map(int, row[-4:])) for row in tables["Standings"]}


@pytest.mark.slow
def test_each_kind_of_trouble_forfeits_that_game_alone(tmp_path):
    troubles = {
        "raises": ("1 / 0", "ZeroDivisionError"),
        "illegal": ("return 0", "illegal"),
        "hangs": ("while True: pass", "more than 3 s over a move"),
        "crashes": ("import os; os._exit(1)", "crashed"),
        "reads": ("input()", "EOFError"),
        "hungry": ("a = b'x' * 400_000_000; import time; time.sleep(9)", "more than 300 MB"),
    }
    before = set(psutil.Process().children(recursive=True))
    for who, (trouble, words) in troubles.items():
        files = {f"{who}.py": as_o(trouble), "steady.py": f"print('{{}}')\n{FIRST}"}
        options = "--against", "none", "--games", 4 - 2 * (who == "hangs"), "--seconds", 3
        _, tables, _ = contest(tmp_path / who, files, *options, "--memory", 300)
        each = options[3] // 2  # as X, first free cell beats first free cell
        assert records(tables) == {who: (each, 0, each, each), "steady": (each, 0, each, 0)}
        ((name, position, why, _),) = tables["Each player&#x27;s earliest forfeit"]
        assert (name, position, words in why) == (who, "XOX\n...\n...", True)
    assert set(psutil.Process().children(recursive=True)) <= before


@pytest.mark.slow
def test_the_audits_are_exact_and_the_games_are_real(tmp_path, monkeypatch):
    monkeypatch.setattr(playing, "AUDITING", 600)
    monkeypatch.setattr(playing, "ASKS", 4)
    save(Minimax(game := Game()), tmp_path / "perfect.json")
    files = {
        "first_41000_9900100_agent.py": "from mine import at\ndef choose(b): return at(b)",
        "first_41000_9900101_mine.py": "def at(board): return board.index(' ')",
        "perfect_41001_9900102_p.json": (tmp_path / "perfect.json").read_bytes(),
        "<i>&lucky_41002_9900103_a.zip": zipped({"work/a.py": RANDOM}),
        "broken_41003_9900104_a.py": "def choose(:",
        "two_41004_9900105_a.py": FIRST,
        "two_41004_9900106_b.py": FIRST,
    }
    page, tables, data = contest(tmp_path, files, "--board", "list", "--against", "easy")
    exact = audit(game, as_policy(game, lambda board: board.index(" "), board="list"))
    audits = {row[0]: row[1:] for row in tables["Exact audits"]}
    figures = exact.as_x.win, exact.as_o.win, exact.as_x.worst_loss, exact.as_o.worst_loss
    assert audits["first"] == [*map(percent, figures), "no"]
    assert audits["perfect"] == ["96.78%", "77.75%", "0", "0", "yes"]
    assert audits["&lt;i&gt;&amp;lucky"][0].startswith("about")
    assert records(tables)["perfect"][2:] == (0, 0)
    assert {sum(row[:3]) for row in records(tables).values()} == {30}
    why = dict(tables["Not entered"])
    assert ("SyntaxError" in why["broken"], "a.py, b.py" in why["two"]) == (True, True)
    assert "<i>" not in page
    for _, _, states, _, ending, _ in data["games"]:
        winner = oracle.winner(data["pictures"][states[-1]])
        assert ending == (f"{winner} wins" if winner else "A draw")


@pytest.mark.slow
def test_any_game_and_the_same_seed_gives_the_same_page(tmp_path, monkeypatch):
    own = """from ttt.games import Nim
class Words(Nim):
    def moves(self, state): return {"<" * n for n in range(1, min(3, state[0]) + 1)}
    def play(self, state, move): return state[0] - len(move), "XO"[state[1] == "X"]
"""
    files = {"knows.py": "def choose(s): return '<' * max(1, s[0] % 4)", "game.py": own}
    files |= {f"lucky{i}.py": RANDOM for i in range(3)}
    options = "--game", f"{tmp_path}/class/game.py:Words", "--against", "hard", "--seconds", 30
    page, tables, data = contest(tmp_path, files, *options)
    assert [row[-1] for row in tables["Exact audits"] if row[0] == "knows"] == ["no"]  # as O
    assert ["knows", "100%"] in [row[:2] for row in tables["Exact audits"]]
    assert ("15 stones" in data["pictures"], "Not entered" in tables) == (True, False)
    monkeypatch.setattr(playing, "GROUP", 1)  # so that processes are stopped and started
    assert contest(tmp_path, {}, *options, "--force")[1]["Standings"] == tables["Standings"]
    assert contest(tmp_path, {}, *options, "--force", "--seed", 1)[0] != page


@pytest.mark.slow
def test_a_capstone_enters_as_it_is_and_keeps_to_its_budget(tmp_path):
    greedy = "def choose(game, state, rng):\n    while True: game.play(state, game.moves(state)[0])"
    files = {
        "ann/capstone.ipynb": (NOTEBOOKS / "projects" / "capstone.ipynb").read_bytes(),
        "bo/capstone.ipynb": notebook("%matplotlib inline\nwhile True: pass", "def (", greedy),
    }
    learning = "table = {}\ndef train(t): t[0] = 1\ntrain(table)\nprint(len(table))"
    files["cy/a.ipynb"] = notebook(learning, FIRST.replace("min(", "table.get(0) or min("))
    options = "--game", "Connect Four", "--against", "easy", "--games", 2, "--seconds", 30
    page, tables, _ = contest(tmp_path, files, *options, "--budget", 50)
    assert (records(tables)["ann"][3], records(tables)["bo"]) == (0, (0, 0, 6, 6))
    assert "all 50 calls of play are spent" in page
    assert "too many positions" in page
    assert re.findall(r"(\w+): `(.*?)` was not run", page) == [("cy", "train(table)")]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--games", "3"], "must be even"),
        (["--game", "chess"], "no game is called"),
        (["--game", "nim", "--size", "4"], "--size"),
        (["--game", "nim", "--board", "list"], "grid"),
        (["--against", "none"], "two players"),
        (["--against", "hardd"], "hardd"),
    ],
)
def test_a_mistake_is_refused_before_any_game(tmp_path, options, words):
    folder = write(tmp_path, {"a.py": FIRST})
    assert words in ttt("contest", folder, "--out", folder / "c.html", *options, status=1).output
    assert not (folder / "c.html").exists()
