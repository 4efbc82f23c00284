import math

import oracle
import pytest

from ttt import Game, audit
from ttt.agents import QLearning


def table(agent):
    return {board: agent.scores(oracle.state(board)) for board in oracle.UNFINISHED}


@pytest.mark.slow
@pytest.mark.parametrize(("symmetry", "episodes"), [(True, 40_000), (False, 250_000)])
def test_it_converges_on_the_discounted_minimax_values(game, symmetry, episodes):
    agent = QLearning(game, gamma=0.9, epsilon_floor=1, symmetry=symmetry).train(episodes)
    for board, learned in table(agent).items():
        for cell, value in oracle.move_values(board).items():
            plies_after_this = board.count(".") - abs(value)
            assert abs(learned[cell] - oracle.sign(value) * 0.9**plies_after_this) < 1e-12


@pytest.mark.parametrize("symmetry", [False, True])
def test_training_resumes_and_questions_change_nothing(game, symmetry):
    straight = QLearning(game, alpha=0.5, symmetry=symmetry, seed=3).train(2000)
    paused = QLearning(game, alpha=0.5, symmetry=symmetry, seed=3).train(1000)
    rows = len(paused.Q)
    audit(game, paused)
    paused.move(game.start)
    paused.reseeded(9).move(game.start)
    assert len(paused.Q) == rows
    assert table(paused.train(1000)) == table(straight)
    assert table(QLearning(game, alpha=0.5, symmetry=symmetry, seed=4).train(2000)) != table(
        straight
    )


def test_exploration_decays_to_its_floor(game):
    agent = QLearning(game, epsilon=0.8, epsilon_decay=0.5, epsilon_floor=0.15)
    assert [agent.train(n).exploration for n in (0, 1, 1, 1, 9)] == [0.8, 0.4, 0.2, 0.15, 0.15]
    assert QLearning(game, epsilon=0).train(5).exploration == 0


@pytest.mark.parametrize("symmetry", [False, True])
def test_learning_from_one_game(game, symmetry):
    agent = QLearning(game, alpha=0.5, gamma=0.8, symmetry=symmetry).learn([0, 3, 1, 4, 2])
    assert agent.scores(game.parse("XX.OO...."))[2] == 0.5
    assert agent.scores(game.parse("XX.O....."))[4] == pytest.approx(-0.2)
    assert agent.scores(game.parse(".XX.OO..."))[0] == (0.5 if symmetry else 0)
    assert agent.visits(game.start)[0] == 1


@pytest.mark.parametrize(("moves", "cause"), [([0, 3], "finished game"), ([0, 0], "occupied")])
def test_a_bad_game_teaches_nothing(game, moves, cause):
    agent = QLearning(game)
    with pytest.raises(ValueError, match=cause):
        agent.learn(moves)
    assert not any(agent.visits(game.start).values())


def test_symmetry_on_a_board_that_is_not_square():
    game = Game(3, 4, 3)
    scores = QLearning(game, symmetry=True).train(500).visits(game.start)
    assert scores[0] == scores[3] == scores[8] == scores[11]
    assert scores[0] + scores[1] + scores[4] + scores[5] == 500


@pytest.mark.parametrize(
    "setting",
    [{"alpha": 0}, {"alpha": 1.5}, {"gamma": -1}, {"epsilon": math.nan}, {"epsilon_decay": 0}],
    ids=str,
)
def test_bad_settings_are_named(game, setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        QLearning(game, **setting)
