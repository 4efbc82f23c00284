"""A mark rests on the fields of a check's result, and never on what is written for a person."""

import builtins
import json
import re
import shutil
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pytest
from handins import grade, ttt
from project_answers import sweeping
from test_homework import answered, run

from ttt.exercises import check, checking
from ttt.exercises.cards import Card
from ttt.exercises.result import Result
from ttt_course.classroom.marking import marker
from ttt_course.classroom.marking.marks import Mark, mark_of

HANDED_OUT = Path(__file__).parent / "handed_out"
MISLEADING = "Correct.\n✓ 1.\nIt was stopped\nRaised: NameError\nLikely cause: It does not finish."


def endless(q):
    while True:
        pass


def marks_of_a_notebook(log, monkeypatch):
    """Each decision of the marker, made as it is in a kernel."""
    monkeypatch.setattr(checking, "listeners", listeners := [])
    monkeypatch.setattr(marker, "listeners", listeners)
    monkeypatch.setattr(builtins, marker.MARKER, None, raising=False)
    ids = ["02-return", "02-greedy-move", "06-step", "02-state-value", "project-planner"]
    shell = SimpleNamespace(user_ns={}, ast_transformers=[])
    listening = marker.Marker(shell, str(log), dict(zip(ids, "abcde", strict=True)), {})

    exec("def late(rs, g): return helper(rs, g)", names := {})
    check("02-return", names["late"])
    names["helper"] = lambda rs, g: sum(r * g**k for k, r in enumerate(rs))
    with monkeypatch.context() as hurried:
        hurried.setattr("ttt.exercises.watchdog.SECONDS_PER_CASE", 0.2)
        check("02-greedy-move", endless)
    check("06-step", lambda old, target, alpha: alpha * (target - old))
    check("02-state-value", lambda *given: nowhere)  # noqa: F821
    check("project-planner", partial(sweeping, gamma=1), milestone=1)
    columns = [*ids[:-1], "project-planner/1", "project-planner/3"]
    for column in columns:
        listening.mark(column)
    last = {
        column: Mark(*parts) for column, *parts in map(json.loads, log.read_text().splitlines())
    }
    return [(last[c].verdict, last[c].endless, last[c].undefined, last[c].note) for c in columns]


@pytest.mark.parametrize("wording", [None, "", MISLEADING])
def test_rewording_the_feedback_changes_no_mark(wording, tmp_path, monkeypatch):
    monkeypatch.setattr("ttt.exercises.project.ONE_CALL", 300)
    monkeypatch.setattr("ttt.exercises.project.WHOLE_CHECK", 900)
    if wording is not None:

        def reworded(result, code):
            return mark_of(replace(result, finding=wording, cause=wording, advice=wording), code)

        monkeypatch.setattr(Result, "card", lambda result: Card(wording, [wording]))
        monkeypatch.setattr(marker, "mark_of", reworded)
    assert marks_of_a_notebook(tmp_path / "log", monkeypatch) == [
        ("passed", False, False, ""),
        ("failed", True, False, ""),
        ("failed", False, False, ""),
        ("failed", False, True, ""),
        ("passed", False, False, ""),
        ("failed", False, False, ""),
    ]


def test_what_an_answer_says_is_not_taken_for_the_checks_own_words():
    def talking(rewards, gamma):
        print(f"\n{MISLEADING}")
        return 7

    mark = mark_of(check("02-return", talking), "")
    assert (mark.verdict, mark.fault, mark.endless, mark.undefined) == ("failed", "", False, False)


WINNING = """def winning_moves(game, state):
    return [cell for cell in game.moves(state) if game.winner(game.play(state, cell))]"""
DISCOUNTED = "def discounted(mdp, rewards):\n    return mdp.gamma ** (len(rewards) - 1)"
ONLY_SHORT = "def discounted(mdp, rewards):\n    return 1 / len(rewards)"
CHOICES = "def choices(game, state):\n    return len(list(game.moves(state)))"


@pytest.mark.parametrize(
    ("answers", "verdicts", "cause"),
    [
        ([], ["not attempted"] * 3, ""),
        ([WINNING, DISCOUNTED, CHOICES], ["passed"] * 3, ""),
        (
            [f"{WINNING}[:1]", ONLY_SHORT],
            ["failed", "passed", "not attempted"],
            "It stops at the first one.",
        ),
    ],
)
def test_homework_from_an_earlier_release_checks_as_it_did(answers, verdicts, cause):
    names = run(HANDED_OUT / "week1.json", *answers)
    results = [check(examples, names[name]) for name, examples in names["EXAMPLES"].items()]
    assert ([result.verdict for result in results], results[0].cause) == (verdicts, cause)


EXPECTED_REWARD = """def expected_reward(transitions):
    return sum(one.probability * one.reward for one in transitions)"""
EDGE = "def edge(chances):\n    return 2 * chances.x + chances.draw - 1"


@pytest.mark.parametrize("made_now", [False, True])
def test_homework_may_hold_the_librarys_own_kinds_of_value(made_now, tmp_path):
    notebook = HANDED_OUT / "week2.json"
    if made_now:
        ttt("homework", shutil.copy(HANDED_OUT / "week2.py", tmp_path), "--out", tmp_path)
        notebook = tmp_path / "week2.ipynb"
        # Learners keep these lines, so no later release may move what they import.
        modules = set(re.findall(r"from (ttt\S*) import", notebook.read_text(encoding="utf-8")))
        assert modules == {"ttt", "ttt.exercises", "ttt.reports"}
    names = run(notebook, EXPECTED_REWARD, EDGE)
    for name, examples in names["EXAMPLES"].items():
        assert check(examples, names[name]).passed
        assert check(examples, lambda given: 0.25).verdict == "failed"


@pytest.mark.slow
def test_homework_from_an_earlier_release_is_marked_as_it_was(tmp_path):
    notebook, file = HANDED_OUT / "week1.json", shutil.copy(HANDED_OUT / "week1.py", tmp_path)
    files = {
        "ann_week1.ipynb": answered(notebook, [WINNING, DISCOUNTED, CHOICES]),
        "bo_week1.ipynb": answered(notebook, [f"{WINNING}[:1]", ONLY_SHORT]),
    }
    rows = grade(tmp_path, files, "--homework", file)
    assert [list(row.values()) for row in rows.values()] == [  # what that release wrote
        ["ann", "3", "passed", "passed", "passed", ""],
        ["bo", "0", "failed", "failed", "not attempted", ""],
    ]


@pytest.mark.parametrize(
    "line",
    [
        "from ttt._support.outcomes import Transition",
        "from ttt._support.reports import Audit, Odds, SeatReport",
        "from ttt._support.survey import Checked",
        "from ttt.agents.alphazero import Example",
        "from ttt.agents.puct import Prediction",
        "from ttt.agents.trace import Visit",
        "from ttt.match import Counts, Record",
    ],
)
def test_each_import_that_an_earlier_hand_out_may_hold_is_found(line):
    exec(f"from ttt.exercises import Examples, check\n{line}", names := {})
    assert all(isinstance(names[name], type) for name in line.split(" import ")[1].split(", "))
