"""The value network against the exact chances, and the autoencoders' encodings."""

import numpy as np
import oracle
import pytest

from ttt import Game, audit, play_game, uniform
from ttt.agents import DenseAutoencoder, SparseAutoencoder, ValueNetwork
from ttt.positions import history

WON = [4, 0, 2, 1, 6]


@pytest.mark.slow
def test_the_value_network_learns_the_chances_of_random_play(trained):
    chances = trained("value-network").chances(map(oracle.state, oracle.UNFINISHED))
    truth = [oracle.random_chances(board) for board in oracle.UNFINISHED]
    assert chances.sum(axis=1) == pytest.approx(1, abs=1e-5)
    assert np.abs(chances - truth).mean() < 0.02


def test_images_of_a_move_tie_with_symmetry(game):
    scores = ValueNetwork(game, games=100).train(20).scores(game.start)
    assert len(set(scores.values())) == 3


def test_the_dense_encoding(game):
    row = DenseAutoencoder(game).encode(WON, "X")
    assert row * 9 == pytest.approx([9, -8, -6, 7, 0, 9, 0, 5, 0, 0])
    assert DenseAutoencoder(Game(first="O")).encode(WON, "O") == pytest.approx(-row)


@pytest.mark.parametrize("first", "XO")
def test_the_sparse_encoding_holds_every_board_of_a_game(first):
    game = Game(first=first)
    agent = SparseAutoencoder(game)
    for seed in range(200):
        record = play_game(game, uniform(game), uniform(game), seed)
        row = agent.encode(record.moves, record.winner)
        assert np.flatnonzero(row[:12]).tolist() == [
            ["X", None, "O"].index(record.winner),
            2 + len(record.moves),
        ]
        for ply, planes in enumerate(row[12:].reshape(9, 3, 9), start=1):
            text = game.format(record.states[min(ply, len(record.moves))]).replace("/", "")
            assert planes.tolist() == [[mark == kind for mark in text] for kind in ".XO"]


def test_an_unfinished_game_has_no_length(game):
    assert not SparseAutoencoder(game).encode(WON[:3], "O")[3:12].any()


def test_every_position_gets_a_legal_history(game):
    for board in oracle.UNFINISHED:
        state = game.start
        for cell in history(game, *oracle.state(board))[0]:
            state = game.play(state, cell)
        assert state == oracle.state(board)


@pytest.mark.parametrize(
    ("moves", "winner", "cause"), [([0, 0], "X", "occupied"), (WON, "draw", "winner must be")]
)
def test_a_bad_game_is_not_encoded(game, moves, winner, cause):
    with pytest.raises(ValueError, match=cause):
        DenseAutoencoder(game).encode(moves, winner)


def test_a_copier_copies_and_does_not_learn_to_play(game):
    agent = DenseAutoencoder(game, hide_future=False, games=5_000).train(1_000)
    row = agent.encode(WON, "X")
    assert agent.reconstruct(row) == pytest.approx(row, abs=0.05)
    assert audit(game, agent).as_o.win < 0.6
