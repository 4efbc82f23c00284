"""TD, the two rivals and outcome counts, against values that the oracle works out."""

import math

import oracle
import pytest

from ttt import Rewards, uniform
from ttt.agents import TD, Minimax, OutcomeCounts, TwoTableQ
from ttt.agents.more.outcome_counts import mean_reward


def errors(agent, truth):
    """How far each move's score is from `truth(board after it, mover)`, in every position."""
    return [
        abs(score - truth(oracle.put(board, cell), oracle.turn(board)))
        for board in oracle.UNFINISHED
        for cell, score in agent.scores(oracle.state(board)).items()
    ]


def random_margin(board, mark):
    x, _, o = oracle.random_chances(board)
    return x - o if mark == "X" else o - x


def rms(values):
    return math.sqrt(sum(value**2 for value in values) / len(values))


def test_td_backs_a_game_up_from_its_end(game):
    agent = TD(game, alpha=0.5, loss=-1).learn([0, 3, 1, 4, 2])
    boards = ["X........", "X..O.....", "XX.O.....", "XX.OO....", "XXXOO...."]
    assert [agent.value(game.parse(b)) for b in boards] == [0.625, 0.125, 0.75, -0.25, 1]


@pytest.mark.parametrize(("greedy_only", "value"), [(True, 0.5), (False, 1)])
def test_td_does_not_back_up_after_an_exploring_move(game, greedy_only, value):
    agent = TD(game, alpha=1, greedy_only=greedy_only)
    agent.learn([0, 3, 1, 4, 6, 7, 2])  # X's 6 passes up a win
    assert agent.value(game.parse("XX.O.....")) == value


@pytest.mark.slow
def test_td_that_always_explores_evaluates_random_play(game):
    settings = {"loss": -1, "initial": 0, "epsilon": 1, "greedy_only": False, "symmetry": True}
    agent = TD(game, alpha=0.03, **settings).train(60_000)
    assert rms(errors(agent, random_margin)) < 0.12


@pytest.mark.slow
def test_td_against_a_policy_learns_the_best_reply_to_it(game):
    agent = TD(game, opponent=uniform(game), alpha=0.03, epsilon=0.3, symmetry=True).train(60_000)
    assert max(agent.scores(game.start).values()) == pytest.approx(191 / 192, abs=0.03)
    hopeless = TD(game, opponent=Minimax(game), epsilon=0.3, symmetry=True).train(10_000)
    assert max(hopeless.scores(game.start).values()) < 0.01


def test_random_rivals_learn_the_values_of_the_mdp(game):
    rewards = Rewards(win=1, draw=0.75, loss=-1, step=-0.2)
    agent = TwoTableQ(game, rewards=rewards, gamma=0.9, alpha=0.04, epsilon_floor=1, symmetry=True)
    agent.train(100_000)
    truth = oracle.expectimax(0.9, 1, 0.75, -1, -0.2)
    gaps = [
        score - truth(board)[cell]
        for board in oracle.UNFINISHED
        for cell, score in agent.scores(oracle.state(board)).items()
    ]
    assert rms(gaps) < 0.1


def test_the_losing_rival_gets_its_last_update(game):
    agent = TwoTableQ(game, alpha=1, epsilon_floor=1, symmetry=True).train(10_000)
    assert agent.scores(game.parse("XOO/OXX/.X."))[6] == -100
    assert agent.scores(game.parse("XOO/OXX/.X."))[8] == 75


def test_counts_converge_on_random_play_at_the_square_root_rate(game):
    agent = OutcomeCounts(game)
    few = rms(errors(agent.train(5_000), random_margin))
    many = rms(errors(agent.train(75_000), random_margin))
    assert few / many == pytest.approx(4, rel=0.2)
    assert many < 0.04


def test_counts_are_shared_by_images_only_with_symmetry(game):
    for symmetry, games in ((True, 1), (False, 0)):
        agent = OutcomeCounts(game, rewards=Rewards(loss=-2), symmetry=symmetry)
        agent.learn([0, 3, 1, 4, 2])
        assert agent.counts(game.parse("........X")).x == games
        assert agent.scores(game.parse("X........"))[3] == -2


@pytest.mark.slow
def test_counts_of_perfect_play_give_the_perfect_values(game):
    agent = OutcomeCounts(game, policy=Minimax(game)).train(30_000)
    for board in oracle.UNFINISHED:
        if board.count(".") >= 7:
            truth = {cell: oracle.sign(v) for cell, v in oracle.move_values(board).items()}
            assert agent.scores(oracle.state(board)) == truth


def test_rewards_that_cancel_tie_at_zero():
    rewards = Rewards(win=0.1, loss=-0.3)
    assert {mean_reward(rewards, "X", (3 * n, 5, n)) for n in range(1, 50)} == {0}
