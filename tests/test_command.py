"""`ttt train`, `play` and `audit`, as a person types them."""

import csv
import json
import re
import shlex
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from ttt import Game, audit, load, save
from ttt.agents import READY_MADE, TD, Minimax, OpenLines, QLearning
from ttt_course.cli import COMMANDS, main

ROOT = Path(__file__).parent.parent


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def ttt(line, typed="", status=0, **options):
    result = CliRunner().invoke(main, shlex.split(line), typed, catch_exceptions=False, **options)
    assert result.exit_code == status, result.output
    return result


@pytest.mark.slow
@pytest.mark.parametrize("name", ["value-iteration", "policy-iteration", "trapper", "td", "mcts"])
def test_with_no_settings_it_trains_the_ready_made_agent(trained, name):
    assert ttt(f"train {name}").output == f"Saved {name} to {Path('policies', name)}.json.\n"
    save(trained(name).reseeded(0), "expected.json")
    assert Path("policies", f"{name}.json").read_text() == Path("expected.json").read_text()


def test_settings_reach_the_agent():
    ttt("train --seed 3 Two_Table_Q --episodes 1,250 --no-symmetry --draw -5 --out new/a.json")
    agent = load("new/a.json")
    assert (agent.seed, agent.episodes, agent.symmetry) == (3, 1250, False)
    assert (agent.rewards.win, agent.rewards.draw, agent.alpha) == (100, -5, 0.2)
    ttt("train value-network --steps 7 --games 1e2 --hidden 5,4")
    agent = load("policies/value-network.json")
    assert (agent.steps, agent.games, agent.hidden) == (7, 100, (5, 4))
    ttt("train value-iteration --gamma 0 --loss -3")
    mdp = load("policies/value-iteration.json").mdp
    assert (mdp.gamma, mdp.rewards.loss) == (0, -3)


@pytest.mark.slow
def test_the_log_holds_the_exact_chances(game):
    ttt("train q-learning --episodes 500 --no-symmetry --log log.csv")
    with open("log.csv", newline="") as file:
        rows = [{key: float(value) for key, value in row.items()} for row in csv.DictReader(file)]
    assert [row["episodes"] for row in rows] == list(range(0, 501, 10))
    assert (rows[0]["win_as_x"], rows[0]["win_as_o"]) == pytest.approx((737 / 1260, 121 / 420))
    halfway = audit(game, QLearning(game, gamma=0.9, epsilon_floor=0.9).train(250))
    for what in ("win", "draw", "loss", "worst_loss"):
        assert rows[25][f"{what}_as_x"] == pytest.approx(getattr(halfway.as_x, what))
        assert rows[25][f"{what}_as_o"] == pytest.approx(getattr(halfway.as_o, what))


@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        ("train minmax", 1, "Did you mean 'minimax'"),
        ("train td --simulations 9", 1, "td has no --simulations. Its settings: --episodes=30000"),
        ("train td --alpha 2", 1, "alpha must be between 0 and 1"),
        ("train td --gamma nan", 1, "gamma must be a finite number"),
        ("train td --episodes 5.000", 2, "not a whole number"),
        ("train td --episodes -5", 2, "not a whole number"),
        ("train td --out .", 2, "is a directory"),
        ("train td --out junk.json/a.json", 1, "junk.json"),
        ("train td --out a --log ./a", 1, "different files"),
        ("play --x absent.json", 1, "there is no file absent.json"),
        ("play --x junk.json --o human", 1, "cannot load junk.json: it is not JSON"),
        ("play --x wide.json --o square.json", 1, "play different games"),
        ("play --x wide.json --o easy --size 4", 1, "is for 3×4, 3 in a row, and not for 4×4, 4"),
        ("play --x human --o minimax --size 7x7", 1, "up to 16 cells, and 7×7 has 49; use mcts"),
        ("play --size 20", 1, "rows must be between 1 and 19"),
        ("play --size 5x5x4", 2, "the line's length goes in --k"),
        ("play --k 4", 1, "k must be between 1 and 3"),
        ("audit alphazero --size 4", 1, "an audit works on boards of up to 12 cells"),
        ("train alphazero --size 4 --log a.csv", 1, "leave out --log"),
        ("train minimax --size 19 --depth 9", 1, "would not finish"),
        ("train td --size 9", 1, "up to 12 cells"),
        ("audit human", 1, "cannot be audited"),
        ("audit", 2, "Missing argument"),
        ("lab junk.json", 2, "is a file"),
        ("serve nobody", 1, "no agent is called 'nobody'"),
        ("trian", 2, "No such command"),
    ],
)
def test_a_mistake_gets_its_cause_and_writes_nothing(line, status, cause):
    Path("junk.json").write_text("junk")
    save(Minimax(Game(3, 4)), "wide.json")
    save(Minimax(Game()), "square.json")
    assert cause in ttt(line, status=status).stderr
    assert len(list(Path().rglob("*.*"))) == 3


@pytest.mark.parametrize(
    ("moves", "result"),
    [("0 3 1 4 2", "X wins"), ("0 3 1 4 8 5", "O wins"), ("0 4 8 1 7 6 2 5 3", "Draw")],
)
def test_two_people_play_to_a_result(moves, result):
    output = ttt("play --x human --o HUMAN", moves.replace(" ", "\r\n") + "\n").output
    assert " 0 | 1 | 2 \n---+---+---\n 3 | 4 | 5 \n---+---+---\n 6 | 7 | 8 " in output
    assert output.endswith(f"\n{result}\n")


def test_a_typo_or_an_occupied_cell_asks_again():
    typed = ["", "humna", "human", " 0 ", "0", "9", "-1", "four", "", "²", "3", "1", "4", "2"]
    output = ttt("play", "\n".join(typed) + "\n").output
    assert (output.count("Who plays X?"), output.count("Who plays O?")) == (1, 2)
    assert output.count("Cell 0 is occupied. Choose from 1, 2, 3") == 1
    assert output.count("is not a cell") == 4
    assert output.endswith("X wins\n")


def test_the_end_of_input_and_quitting():
    assert "Aborted" in ttt("play --x human --o easy", "4\n", status=1).output
    assert "Aborted" in ttt("play", status=1).output
    assert "takes" not in ttt("play --x human --o easy", "q\n").output


def test_an_agent_in_policies_is_loaded_and_any_other_is_trained(game):
    assert "Training trapper" in ttt("play --x trapper --o hard").stderr
    assert not Path("policies").exists()
    save(TD(game), "policies/td.json")
    save(TD(game), "policies/mine.json")
    said = ttt("play --x TD --o mine").stderr
    assert said == f"Loaded {Path('policies/td.json')}.\nLoaded {Path('policies/mine.json')}.\n"
    (row,) = json.loads(ttt("audit td --json").stdout)
    assert not row["unbeatable"]  # so it is the untrained one
    Path("policies/td.json").write_text("")
    assert "it is empty. Delete it, and run: ttt train td" in ttt("audit td", status=1).stderr


def test_a_saved_agent_brings_its_game():
    save(Minimax(Game(3, 4, first="O")), "wide one.json")
    output = ttt("play --x human --o 'wide one.json'", "q\n").stdout
    assert output.startswith("O (wide one.json) takes")
    assert "----+----+----+----" in output


@pytest.mark.parametrize("size", ["5x6", "5×6", "'5 X 6'", "5,6"])
def test_the_levels_play_on_a_board_of_any_size(size):
    result = ttt(f"play --x medium --o easy --size {size} --k 3")
    assert result.stderr == "Playing 5×6, 3 in a row.\n"
    assert result.stdout.count("+".join(["----"] * 6)) == 4


def test_each_size_keeps_an_agent_of_its_own():
    ttt("train minimax")
    ttt("train minimax --size 7 --k 4 --depth 2 --open-lines")
    ttt("train alphazero --size 7 --k 4 --episodes 1 --training-simulations 2")
    assert load("policies/minimax.json").game == Game()
    assert load("policies/minimax-7x7x4.json").evaluate == OpenLines(Game(7, 7, 4))
    said = ttt("play --x minimax --o alphazero --size 7 --k 4").stderr
    assert said.count("-7x7x4.json") == 2
    assert "X (hard) takes" in ttt("play --x hard --o human --size 19", "q\n").stdout
    (row,) = json.loads(ttt("audit hard --size 2x3 --json").stdout)
    assert row["unbeatable"]


def test_games_vary_unless_seeded():
    assert len({ttt("play --x easy --o easy --seed 1").output for _ in range(3)}) == 1
    assert len({ttt("play --x easy --o easy").output for _ in range(9)}) > 1


def test_colour_is_only_for_a_terminal():
    line = "play --x hard --o hard"
    assert "\x1b[" not in ttt(line).output
    assert "\x1b[" in ttt(line, color=True, env={"NO_COLOR": None}).output
    assert "\x1b[" not in ttt(line, color=True, env={"NO_COLOR": "1"}).output


def test_the_audit_shows_the_game_that_beats_an_agent():
    output = ttt("audit minimax value-iteration").stdout
    assert re.search(r"minimax +\| 96.78% +\| 0 +\| 77.75% .* yes", output)
    assert output.count("can be made to lose") == 1
    assert "As O, value-iteration can be made to lose 100% of its games" in output
    assert "X 1, O 6, X 0, O 2, X 4, O 7, X 8" in output
    hard, medium, easy = json.loads(ttt("audit hard medium random --json").stdout)
    assert (hard["name"], hard["unbeatable"], hard["as_o"]["losing_line"]) == ("hard", True, None)
    assert easy["as_x"]["worst_loss"] == pytest.approx(887 / 945)
    assert 0 < medium["as_o"]["worst_loss"] < easy["as_o"]["worst_loss"]


def test_the_help_and_the_manual_cover_every_option():
    pages = "commands.md", "marking.md", "homework.md", "contest.md"
    manual = "".join((ROOT / "docs" / n).read_text("utf-8") for n in pages)
    for command in COMMANDS:
        assert f"  {command} " in ttt("--help").output
        options = set(re.findall(r"(?<=\s)--[a-z][a-z-]*(?= |,)", ttt(f"{command} -h").output))
        assert [o for o in options - {"--help"} if f"`{o}" not in manual and o[-1] != "-"] == []
    assert all(f"\n  {name} " in ttt("train --help").output for name in READY_MADE)


def test_serving_says_how_to_get_voila(monkeypatch):
    monkeypatch.setitem(sys.modules, "voila", None)
    assert "pip install voila" in ttt("serve", status=1).stderr
