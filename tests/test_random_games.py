"""On games drawn at random, the library agrees with plain solvers that use exact fractions."""

from itertools import product

import pytest
from random_games import Drawn, drawn_policy, perfect_results, reachable, solved

from ttt import (
    MDP,
    Rewards,
    audit,
    best_response,
    check_rules,
    evaluate,
    mistakes,
    odds,
    play_game,
    simulate,
    uniform,
)
from ttt.agents import MCTS, Minimax, PolicyIteration, QLearning, ValueIteration

OTHER = {"X": "O", "O": "X"}


@pytest.fixture(scope="module")
def games():
    return [Drawn(seed) for seed in range(120)]


def close(fraction):
    return pytest.approx(float(fraction), rel=1e-9, abs=0)


def function(table):
    return lambda state: {move: float(p) for move, p in table[state].items()}


def mean(table, state, after):
    return sum(p * after[move] for move, p in table[state].items())


def chance(game, winner, x, o):
    seats = {"X": x, "O": o}
    return solved(game, {winner: 1}, lambda s, after: mean(seats[game.turn(s)], s, after))(
        game.start
    )


def worst_loss(game, table, seat):
    def combine(state, after):
        return mean(table, state, after) if game.turn(state) == seat else max(after.values())

    return solved(game, {OTHER[seat]: 1}, combine)(game.start)


def test_each_position_is_listed_once_and_before_those_that_it_leads_to(games):
    for game in games:
        states = game.states()
        assert set(states) == reachable(game, game.start), game
        assert len(set(states)) == len(states) == check_rules(game).positions
        for place, state in enumerate(states):
            assert all(states.index(after) > place for after in game.exits[state].values())


def test_a_game_equals_only_its_like(games):
    for game in games[:20]:
        assert [other for other in games if other == Drawn(game.seed)] == [game]


def test_odds(games):
    for game in games:
        x, o = drawn_policy(game, 1), drawn_policy(game, 2)
        found = odds(game, function(x), function(o))
        truth = [close(chance(game, winner, x, o)) for winner in ("X", None, "O")]
        assert [found.x, found.draw, found.o] == truth, game


def test_the_audit_its_losing_line_and_the_best_response(games):
    for game, seat in product(games, "XO"):
        table = drawn_policy(game, 3)
        policy, worst = function(table), worst_loss(game, table, seat)
        report = getattr(audit(game, policy), f"as_{seat.lower()}")
        assert report.worst_loss == close(worst), game
        seats = {seat.lower(): policy, OTHER[seat].lower(): best_response(game, policy)}
        assert getattr(odds(game, **seats), OTHER[seat].lower()) == close(worst), game
        assert (report.losing_line is None) == (worst == 0)
        state = game.start
        for move in report.losing_line or ():
            assert game.turn(state) != seat or table[state][move] > 0
            state = game.play(state, move)
        assert game.winner(state) == (OTHER[seat] if worst else None)


def test_mistakes(games):
    for game in games:
        table, results = drawn_policy(game, 4), perfect_results(game)
        wrong = {s for s, r in results.items() if min(map(r.get, table[s])) < max(r.values())}
        assert set(mistakes(game, function(table))) == wrong, game


@pytest.mark.parametrize(("alpha_beta", "table"), list(product([False, True], repeat=2)))
def test_minimax(games, alpha_beta, table):
    for game in games:
        agent = Minimax(game, alpha_beta=alpha_beta, table=table)
        for state, results in perfect_results(game).items():
            assert agent.value(state) == max(results.values()), game
            assert agent.scores(state) == results, game


def test_pruning_and_the_table_change_no_value_at_any_depth(games):
    for game, depth in product(games, (1, 2, 3, 5)):
        guesses = {state: (i % 7 - 3) / 4 for i, state in enumerate(game.exits)}
        plain = Minimax(game, depth=depth, evaluate=guesses.get, alpha_beta=False, table=False)
        refined = Minimax(game, depth=depth, evaluate=guesses.get)
        for state in perfect_results(game):
            assert refined.scores(state) == plain.scores(state), game


def test_q_learning_reaches_the_truth(games):
    for game in games[:40]:
        agent = QLearning(game, epsilon_floor=1).train(4000)
        for state, results in perfect_results(game).items():
            assert agent.scores(state) == results, game


def test_mcts_wins_where_one_move_wins_at_once_and_the_others_lose_at_once(games):
    tried = 0
    for game in games:
        for state, results in perfect_results(game).items():
            if not any(game.exits[after] for after in game.exits[state].values()):
                tried += len(set(results.values())) > 1
                chosen = MCTS(game, simulations=100)(state)
                assert {results[move] for move in chosen} == {max(results.values())}, game
    assert tried > 10


@pytest.mark.parametrize("scale", [1e-12, 1, 1e12])
@pytest.mark.parametrize("planner", [ValueIteration, PolicyIteration])
def test_the_planners_at_any_scale_of_reward(games, planner, scale):
    for game in games[:60]:
        opponent, value = drawn_policy(game, 5), {}
        for seat in "XO":

            def combine(state, after, game=game, seat=seat, opponent=opponent):
                own = game.turn(state) == seat
                return max(after.values()) if own else mean(opponent, state, after)

            value[seat] = solved(game, {seat: 3, None: 2, OTHER[seat]: 1}, combine)
        mdp = MDP(game, function(opponent), Rewards(3 * scale, 2 * scale, scale))
        agent = planner(mdp).train()
        earned = evaluate(mdp, agent).V
        for state in perfect_results(game):
            truth = pytest.approx(scale * value[game.turn(state)](state), rel=1e-8, abs=0)
            assert agent.values[state] == truth, game
            assert earned[state] == truth, game


def test_sampled_games_follow_the_odds(games):
    n = 1500
    for game in games[:25]:
        own, ours = function(drawn_policy(game, 6)), uniform(game)
        for x in (own, ours):
            p, wins = odds(game, x, ours).x, simulate(game, x, ours, n, seed=game.seed).x
            assert abs(wins - n * p) <= 5 * (n * p * (1 - p)) ** 0.5 + 1, game
        record = play_game(game, own, ours, seed=game.seed)
        assert list(map(game.play, record.states, record.moves)) == list(record.states[1:])
        assert (game.exits[record.states[-1]], record.winner) == (
            {},
            game.winner(record.states[-1]),
        )
