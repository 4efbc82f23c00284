"""Training that is cut short loses nothing, and can be carried on."""

import copy
import itertools
import os
import shlex
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest
from click.testing import CliRunner

from ttt import MDP, Game, load, save
from ttt.agents import MCTS, TD, OutcomeCounts, QLearning, TwoTableQ, ValueIteration
from ttt_course.cli import main
from ttt_course.training import stopping

posix = pytest.mark.skipif(os.name == "nt", reason="uses a POSIX signal or shell")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def ttt(line):
    return CliRunner().invoke(main, shlex.split(line), catch_exceptions=False)


@pytest.mark.parametrize("kind", [QLearning, TD, TwoTableQ, OutcomeCounts])
def test_an_interrupt_at_any_line_leaves_a_learner_that_trains_and_saves(kind):
    agent, usual = kind(Game(2, 3, 2), symmetry=True), sys.gettrace()
    for line in range(400):
        lines = itertools.count(-line)

        def interrupt(frame, event, _, lines=lines):
            if event == "line" and next(lines) == 0:
                raise KeyboardInterrupt
            return interrupt

        with suppress(KeyboardInterrupt):
            try:
                sys.settrace(interrupt)
                agent.train(1000)
            finally:
                sys.settrace(usual)
        assert next(lines) == 1  # it came, and nothing ran after it
        agent.train(1)
    save(agent, "a.json")
    assert load("a.json").train(9).scores(agent.game.start) == agent.train(9).scores(
        agent.game.start
    )


def interrupted(monkeypatch, line, after):
    """Run the command, with Ctrl-C pressed in the middle of a call of the agent's."""
    kind, name = (ValueIteration, "sweep") if "value" in line else (TD, "train")
    work, calls = getattr(kind, name), itertools.count(1)

    def pressing(*arguments):
        if next(calls) == after:
            signal.raise_signal(signal.SIGINT)
        return work(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(kind, name, pressing)
        result = ttt(line)
    assert result.exit_code == 1
    return result.stderr.split("To resume, run: ttt ")[1]


@pytest.mark.parametrize("line", ["train td --episodes 200", "train value-iteration"])
def test_ctrl_c_saves_and_the_line_that_it_prints_finishes_the_job(monkeypatch, line):
    ttt(f"{line} --size 2x3 --out whole.json --log whole.csv")
    save(TD(Game()), "my agent.json")
    before = Path("my agent.json").read_text()
    resume = interrupted(monkeypatch, f"{line} --size 2x3 --out 'my agent.json' --log a.csv", 2)
    assert Path("my agent.json").read_text() == before
    assert load("my agent-unfinished.json").game == Game(2, 3)
    assert ttt(resume).exit_code == 0
    assert Path("my agent.json").read_text() == Path("whole.json").read_text()
    rows, whole = (Path(name).read_text().splitlines() for name in ("a.csv", "whole.csv"))
    assert [row for row in rows if row in whole] == whole


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("train q-learning --resume a.json", "holds <TD agent>, and not q-learning"),
        ("train td --resume a.json --alpha 1", "come from the file"),
        ("train td --resume a.json --episodes 5", "has done 5 episodes already"),
        ("train td --resume a.json --out b.json --log a.json", "different files"),
        ("train td --out new/", "names a folder"),
    ],
)
def test_a_mistake_gets_its_cause(game, line, cause):
    save(TD(game).train(5), "a.json")
    assert cause in ttt(line).stderr
    assert os.listdir() == ["a.json"]


def test_a_table_is_saved_while_there_is_room(monkeypatch):
    free = itertools.chain([10**12] * 3, itertools.repeat(-(10**12)))
    monkeypatch.setattr(stopping, "free_memory", lambda: next(free))
    result = ttt("train q-learning --size 5 --episodes 1e9 --no-symmetry --out a.json")
    assert (result.exit_code, "too little memory" in result.stderr) == (1, True)
    assert f"Stopped after {load('a.json').episodes:,} episodes" in result.stderr


@posix
def test_a_real_ctrl_c(game):
    save(TD(game), "a.json")
    before = Path("a.json").read_bytes()
    line = "-m ttt train td --episodes 1e9 --out a.json --log logs/a.csv"
    with subprocess.Popen(
        [sys.executable, *line.split()],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(
            signal.SIGINT, signal.SIG_DFL
        ),  # a background job's is off
    ) as process:
        while process.poll() is None and not Path("logs").exists():  # made as training begins
            time.sleep(0.05)
        time.sleep(1)
        process.send_signal(signal.SIGINT)
        assert process.communicate()[1].startswith("Stopped after")
    assert Path("a.json").read_bytes() == before
    assert load("a-unfinished.json").episodes > 0


def test_a_tilde_means_home(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    ttt("train random --out=~/a.json --log=~/a.csv")
    ttt("lab ~/lessons --copy-only")
    assert (os.listdir(), sorted(os.listdir("home"))) == (["home"], ["a.csv", "a.json", "lessons"])


@posix
def test_a_closed_input_is_one_that_has_ended():
    line = f"{shlex.quote(sys.executable)} -m ttt play --x human --o easy <&-"
    assert subprocess.run(line, shell=True, capture_output=True).stderr.strip() == b"Aborted!"


def test_a_saved_agent_for_another_board_gets_a_word():
    ttt("train td --size 4 --episodes 1")
    assert "add --size 4x4 --k 4" in ttt("audit td --size 2x3").stderr


def test_a_setting_is_checked_whenever_it_is_set(game):
    for owner, name in (
        (MCTS(game), "simulations"),
        (QLearning(game), "alpha"),
        (MDP(game), "gamma"),
    ):
        with pytest.raises(ValueError, match=name):
            setattr(owner, name, -1 if name == "gamma" else 0)


def test_a_deep_copy_of_a_big_table_learns_on_alike():
    agent = QLearning(Game(13, 13, 13)).train(3)
    start = agent.game.start
    assert copy.deepcopy(agent).train(1).visits(start) == agent.train(1).visits(start)
