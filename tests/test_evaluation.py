import math
import random
from collections import Counter
from fractions import Fraction

import numpy as np
import oracle
import pytest
from pytest import approx  # noqa: PT013

from ttt import (
    MDP,
    Game,
    Rewards,
    audit,
    best_response,
    mistakes,
    odds,
    play_game,
    simulate,
    uniform,
)
from ttt.agents import Minimax, ValueIteration
from ttt.table import percent


def test_random_against_random(game):
    chances = odds(game, uniform(game), uniform(game))
    assert (chances.x, chances.draw, chances.o) == approx((737 / 1260, 8 / 63, 121 / 420))
    report = audit(game, uniform(game))
    assert (report.as_x.worst_loss, report.as_o.worst_loss) == approx((887 / 945, 191 / 192))


@pytest.mark.parametrize(
    ("build", "as_x", "as_o", "worst_as_o"),
    [
        (Minimax, 75257 / 77760, (2645 / 3402, 0), 0),
        (lambda g: ValueIteration(MDP(g)).train(), 191 / 192, (3523 / 3780, 1 / 140), 1),
        (lambda g: ValueIteration(MDP(g, gamma=0.9)).train(), 191 / 192, (878 / 945, 4 / 945), 1),
        (
            lambda g: ValueIteration(MDP(g, rewards=Rewards(100, 75, -100, -2))).train(),
            191 / 192,
            (866 / 945, 0),
            0,
        ),
    ],
)
def test_known_audits(game, build, as_x, as_o, worst_as_o):
    report = audit(game, build(game))
    assert (report.as_x.win, report.as_x.loss, report.as_x.worst_loss) == approx((as_x, 0, 0))
    assert (report.as_o.win, report.as_o.loss) == approx(as_o)
    assert report.as_o.worst_loss == approx(worst_as_o)
    assert report.unbeatable == (report.as_o.losing_line is None) == (worst_as_o == 0)


@pytest.mark.parametrize("seed", range(6))
def test_flawed_players_against_the_oracle(game, seed):
    rng = random.Random(seed)
    table = {
        board: oracle.sound_moves(board) | {c for c in oracle.free(board) if rng.random() < 0.02}
        for board in oracle.UNFINISHED
    }
    policy = oracle.as_policy(table.get)
    report, enemy = audit(game, policy), best_response(game, policy)
    for seat, found in (("X", report.as_x), ("O", report.as_o)):
        assert found.win + found.draw + found.loss == approx(1)
        assert found.worst_loss == approx(float(oracle.worst_loss(table.get, seat)))
        lost = list(oracle.lost_games(table.get, seat))
        assert found.losing_line in lost
        assert len(found.losing_line) == min(map(len, lost))
    assert odds(game, policy, enemy).o == approx(report.as_x.worst_loss)
    assert odds(game, enemy, policy).x == approx(report.as_o.worst_loss)
    wrong = {oracle.state(b) for b in oracle.UNFINISHED if table[b] - oracle.sound_moves(b)}
    assert set(mistakes(game, policy)) == wrong


def test_the_best_response_to_perfect_play_draws_and_takes_a_win_at_once(game):
    perfect = Minimax(game)
    enemy = best_response(game, perfect)
    assert odds(game, enemy, perfect).draw == approx(1) == odds(game, perfect, enemy).draw
    assert enemy(game.parse("XOX.O.X..")) == {7: 1.0}


def test_a_tiny_hole_is_still_found(game):
    perfect = Minimax(game)

    def nearly(state):
        return {4: 1.0, 1: 1e-20} if state == game.parse("X........") else perfect(state)

    report = audit(game, nearly)
    assert report.as_o.worst_loss == approx(1e-20, abs=0)
    assert report.as_o.losing_line[:2] == (0, 1)
    assert "<0.01%" in str(report)


def test_a_policy_is_asked_twice_or_in_the_opening_more_and_only_where_it_can_get(game):
    asked = Counter()

    def first_cell(state):
        asked[state] += 1
        return {game.moves(state)[0]: 1}

    audit(game, first_cell)
    assert all(n == (20 if (s.x | s.o).bit_count() < 2 else 2) for s, n in asked.items())
    assert game.parse("....X...O") not in asked


@pytest.mark.parametrize(
    ("answer", "error", "cause"),
    [
        ({0: 1.0}, ValueError, "illegal cell 0"),
        ({"4": 1.0}, ValueError, "illegal cell '4'"),
        ({4: 0.5}, ValueError, "add up to 0.5"),
        ({}, ValueError, "add up to 0"),
        ({4: math.nan}, ValueError, "nan"),
        ({4: math.inf}, ValueError, "add up to inf"),
        ({4: 1.5, 5: -0.5}, ValueError, "-0.5"),
        ({4: "1"}, TypeError, "not a number"),
        (4, TypeError, r"\{4: 1.0\}"),
        (None, TypeError, "returned None"),
    ],
)
def test_a_bad_answer_shows_the_board(game, answer, error, cause):
    with pytest.raises(error, match=rf"X\.\./\.\.\./\.\.\..*{cause}"):
        odds(game, lambda _: {0: 1}, lambda _: answer)


def test_zeros_fractions_and_numpy_numbers_are_fine(game):
    def dense(state):
        moves = game.moves(state)
        return {np.int64(c): np.float32((c in moves) / len(moves)) for c in range(9)}

    def exact(state):
        return dict.fromkeys(game.moves(state), Fraction(1, len(game.moves(state))))

    assert odds(game, dense, exact).x == approx(737 / 1260)


def test_wrong_players_and_games_are_refused(game):
    with pytest.raises(TypeError, match="must be a policy"):
        audit(game, "minimax")
    with pytest.raises(ValueError, match="was built for"):
        audit(Game(first="O"), Minimax(game))
    with pytest.raises(ValueError, match="up to 12 cells"):
        audit(Game(4, 4, 4), uniform(Game(4, 4, 4)))


def test_o_first_swaps_the_seats():
    game = Game(first="O")
    assert audit(game, uniform(game)).as_o.win == approx(737 / 1260)


def test_play_game_records_a_legal_repeatable_game(game):
    player = uniform(game)
    for seed in range(50):
        record = play_game(game, player, player, seed)
        boards = [oracle.EMPTY]
        for cell in record.moves:
            assert cell in oracle.free(boards[-1])
            boards.append(oracle.put(boards[-1], cell))
        assert record.states == tuple(map(oracle.state, boards))
        assert (record.winner, oracle.free(boards[-1])) == (oracle.winner(boards[-1]), [])
        assert record == play_game(game, player, player, seed)


def test_sampling_matches_the_odds_in_mean_and_spread(game):
    player, p = uniform(game), 737 / 1260
    counts = simulate(game, player, player, 10**9)
    assert counts.x + counts.draw + counts.o == 10**9
    assert counts.x / 10**9 == approx(p, abs=1e-4)
    wins = [simulate(game, player, player, 25, seed).x for seed in range(400)]
    assert np.var(wins) == approx(25 * p * (1 - p), rel=0.3)
    played = [play_game(game, player, player, seed).winner for seed in range(3000)]
    assert played.count("X") / 3000 == approx(p, abs=0.04)


def test_percent_never_rounds_to_a_certainty():
    shown = [percent(p) for p in (0, 1e-9, 0.5, 1 - 1e-9, 1)]
    assert shown == ["0", "<0.01%", "50.00%", ">99.99%", "100%"]
