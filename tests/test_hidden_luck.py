"""A player with luck of its own is never proved unbeatable, and is sampled as it really plays."""

import random

import pytest
from controls import click, text

from ttt import as_policy, audit, odds, play_game, plots, simulate, uniform
from ttt.agents import Minimax
from ttt.asking import ChangingAnswerError
from ttt.widgets import Board


@pytest.fixture(scope="module")
def best(game):
    perfect = Minimax(game)
    return {state: min(perfect(state)) for state in game.states() if game.moves(state)}


def one_coin(game, best, rng):
    """Perfect, but for a fair toss in one position, where cell 2 loses."""
    fork = game.parse("X../.O./..X")
    return lambda state: rng.choice([1, 2]) if state == fork else best[state]


def rare_slips(game, best, rng):
    return lambda state: rng.choice(game.moves(state)) if rng.random() < 0.001 else best[state]


def careless(game, best):
    """A sound first move, and then the first free cell."""
    return lambda state: best[state] if len(game.moves(state)) > 7 else game.moves(state)[0]


def moods(game, best, rng):
    """Careless in one game of ten, which it decides at its first move."""
    mood = best.get

    def choose(state):
        nonlocal mood
        if len(game.moves(state)) > 7:
            mood = careless(game, best) if rng.random() < 0.1 else best.get
        return mood(state)

    return choose


@pytest.mark.slow
@pytest.mark.parametrize("player", [one_coin, rare_slips, moods])
def test_it_is_not_called_unbeatable_in_200_tries(game, best, player):
    def unbeatable(seed):
        try:
            return audit(game, as_policy(game, player(game, best, random.Random(seed)))).unbeatable
        except ChangingAnswerError:
            return False

    assert list(filter(unbeatable, range(200))) == []


def test_a_verdict_on_a_function_that_names_one_move_says_what_it_assumed(game, best):
    mine = as_policy(game, best.get)
    report = audit(game, mine)
    assert report.unbeatable
    assert report.assumes_no_luck
    for shown in (str(report), report._repr_html_(), str(plots.scoreboard(game, {"Mine": mine}))):
        assert "will always give the same answer in the same position" in shown
    board = Board(game, o=mine)
    click(board, "beat")
    assert "This assumes that the agent will always" in text(board, "advice")
    assert "assumes" not in str(audit(game, Minimax(game)))


def test_so_does_any_proof_about_a_player_of_ones_own(game):
    perfect, chance = Minimax(game), uniform(game)
    assert audit(game, lambda state: perfect(state)).assumes_no_luck
    assert not audit(game, lambda state: chance(state)).assumes_no_luck


def test_an_estimate_stays_one_when_it_is_wrapped_again(game, best):
    report = audit(game, as_policy(game, as_policy(game, best.get, asks=3)))
    assert report.estimate
    assert not report.unbeatable


def test_simulate_agrees_with_play_game_and_the_truth_about_moods(game, best):
    n, chance = 4000, uniform(game)
    expected = n * 0.1 * odds(game, chance, as_policy(game, careless(game, best))).x
    moody = as_policy(game, moods(game, best, random.Random(0)))
    near = pytest.approx(expected, abs=4 * expected**0.5)
    assert sum(play_game(game, chance, moody, seed).winner == "X" for seed in range(n)) == near
    assert [simulate(game, chance, moody, n, seed).x for seed in range(3)] == [near] * 3
