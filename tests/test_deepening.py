"""Minimax with an evaluation function, and with a budget."""

import itertools
import random
from functools import cache

import oracle
import pytest

from ttt import Game, load, save
from ttt.agents import Minimax, OpenLines

BIG = Game(5, 5, 4)


def open_lines(board):
    mover, lead = oracle.turn(board), 0
    for triple in oracle.TRIPLES:
        marks = [board[int(i)] for i in triple if board[int(i)] != "."]
        if set(marks) == {mover}:
            lead += 1000 if len(marks) == 2 else len(marks) ** 2
        elif mover not in marks:
            lead -= len(marks) ** 2
    return lead / (abs(lead) + 10)


def at_random(board):
    return random.Random(board).uniform(-1, 1)


@cache
def unpruned(board, depth, guess):
    if not oracle.free(board):
        return -1 - board.count(".") if oracle.winner(board) else 0
    if depth == 0:
        return guess(board)
    return max(-unpruned(oracle.put(board, a), depth - 1, guess) for a in oracle.free(board))


@pytest.mark.parametrize("depth", [1, 2, 3])
@pytest.mark.parametrize("guess", [open_lines, at_random])
def test_every_position_against_a_search_with_no_pruning(game, guess, depth):
    def own(state):
        board = game.format(state).replace("/", "")
        assert state == oracle.state(board)
        return at_random(board)

    agent = Minimax(game, depth=depth, evaluate=OpenLines(game) if guess is open_lines else own)
    for board in oracle.UNFINISHED:
        truth = {a: -unpruned(oracle.put(board, a), depth - 1, guess) for a in oracle.free(board)}
        assert agent.scores(oracle.state(board)) == truth
        assert agent.value(oracle.state(board)) == max(truth.values())


def test_with_time_enough_deepening_plays_perfectly(game):
    agent = Minimax(game, evaluate=OpenLines(game), seconds=3600)
    for board in oracle.UNFINISHED:
        truth, state = oracle.move_values(board), oracle.state(board)
        assert set(agent(state)) == oracle.best(truth)
        assert agent.value(state) == max(truth.values())


@pytest.mark.parametrize("budget", [1, 25, 700, 5000])
def test_a_budget_gives_the_deepest_search_that_fits(budget):
    agent = Minimax(BIG, evaluate=OpenLines(BIG), max_nodes=budget)
    found = list(agent.deepen(BIG.start))
    assert agent.nodes == max(budget, 25)
    fixed = [Minimax(BIG, depth=d + 1, evaluate=OpenLines(BIG)) for d in range(len(found) + 1)]
    assert found == [searcher.scores(BIG.start) for searcher in fixed][:-1]
    assert sum(searcher.nodes for searcher in fixed) > budget
    assert agent.scores(BIG.start) == found[-1]


def test_the_clock_stops_a_search_in_the_middle(monkeypatch):
    ticks, game = itertools.count(), Game(19, 19, 5)
    monkeypatch.setattr("ttt.agents.minimax.time.perf_counter", lambda: next(ticks) / 1000)
    agent = Minimax(game, seconds=0.5)
    assert agent.scores(game.start) == dict.fromkeys(game.cells, 0)
    assert agent.nodes == 500


def test_one_ply_with_open_lines_blocks_on_the_biggest_board():
    game = Game(19, 19, 5, first="O")
    state = game.start
    for cell in (0, 180, 1, 181, 2, 182, 3):
        state = game.play(state, cell)
    assert list(Minimax(game, depth=1, evaluate=OpenLines(game))(state)) == [4]


@pytest.mark.parametrize("guess", [1, -5.0, float("nan"), None, "0"])
def test_a_bad_guess_is_refused_with_its_board(game, guess):
    with pytest.raises(
        ValueError, match=r"in X\.\./\.\.\./\.\.\., evaluate gave .* between -1 and 1"
    ):
        Minimax(game, depth=1, evaluate=lambda _: guess).scores(game.start)


def test_an_evaluation_must_be_a_function_for_this_game(game):
    with pytest.raises(TypeError, match=r"OpenLines\(game\)"):
        Minimax(game, evaluate=OpenLines)
    with pytest.raises(ValueError, match="was built for"):
        Minimax(game, evaluate=OpenLines(BIG))


def test_saving_keeps_the_guess_and_the_budget(game, tmp_path):
    path, agent = tmp_path / "a.json", Minimax(BIG, evaluate=OpenLines(BIG), max_nodes=900)
    save(agent, path)
    assert load(path).scores(BIG.start) == agent.scores(BIG.start)
    own = Minimax(game, depth=1, evaluate=lambda state: (state.x % 7) / 10)
    save(own, path)
    loaded = load(path)
    assert all(loaded(oracle.state(b)) == own(oracle.state(b)) for b in oracle.UNFINISHED)
    with pytest.raises(ValueError, match="policy of your own works on boards of up to 12"):
        save(Minimax(BIG, depth=1, evaluate=lambda _: 0.5), path)
