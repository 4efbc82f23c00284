"""The capstone's matches and endgames."""

import math
import random
from functools import cache

import pytest

from ttt import Game, Rules, play_game, uniform
from ttt.exercises import Arena, arena
from ttt.games import DotsAndBoxes, Gravity, Nim


def at_random(game, state, rng):
    return rng.choice(game.moves(state))


def solved(rules):
    @cache
    def worth(state, move):
        after, me = rules.play(state, move), rules.turn(state)
        if not rules.moves(after):
            return {None: 0, me: 1}.get(rules.winner(after), -1)
        best = max(worth(after, reply) for reply in rules.moves(after))
        return best if rules.turn(after) == me else -best

    return worth


@pytest.mark.slow
@pytest.mark.parametrize("rules", [Gravity(4, 4, 3), DotsAndBoxes(2, 2)], ids=repr)
def test_the_endgames_are_truly_solved_and_a_perfect_player_misses_none(rules):
    worth, field = solved(rules), Arena(rules)
    chance = field.endgames(at_random)
    assert 0 < len(chance.missed) == chance.total - chance.right
    for state, truth, move in chance.missed:
        assert truth == {a: worth(state, a) for a in rules.moves(state)}
        assert truth[move] < max(truth.values())
    best = field.endgames(lambda game, s, rng: max(game.moves(s), key=lambda a: worth(s, a)))
    assert (best.right, best.missed) == (chance.total, ())


def test_endgames_follow_a_change_to_a_game_of_ones_own():
    class Take(Rules):
        start, most = (12, "X"), 2

        def turn(self, state):
            return state[1]

        def moves(self, state):
            return range(1, min(self.most, state[0]) + 1)

        def play(self, state, move):
            return state[0] - move, "XO"[state[1] == "X"]

        def winner(self, state):
            return None if state[0] else "XO"[state[1] == "X"]

    field = Arena(rules := Take())
    for rules.most in (2, 3):
        report = field.endgames(lambda game, state, rng: state[0] % (rules.most + 1) or 1)
        assert report.right == report.total > 0


@pytest.mark.slow
def test_the_ladder_stops_where_the_agent_is_outscored():
    def knows_nim(game, state, rng):
        return state[0] % 4 or rng.choice(game.moves(state))

    assert len(Arena(Game()).ladder(lambda g, s, rng: g.moves(s)[0], games=40).rungs) <= 2
    ladder = Arena(Nim(21)).ladder(knows_nim, games=10)
    assert [rung.name for rung in ladder.rungs] == list(arena.RUNGS)
    assert all(rung.wins >= 5 and rung.wins + rung.losses == 10 for rung in ladder.rungs)
    assert ladder.climbed == 5  # none of our agents sees far enough into 21 stones
    doubtful = ladder.rungs[1]._replace(low=0.49)
    assert arena.Ladder((ladder.rungs[0], doubtful, *ladder.rungs[2:])).climbed == 1


@pytest.mark.parametrize("games", [20, 100])
def test_the_interval_holds_the_true_score_about_95_times_in_100(games):
    def covered(p):
        spans = {n: arena.wilson(n / games, games) for n in range(games + 1)}
        inside = [n for n, (low, high) in spans.items() if low <= p <= high]
        return sum(math.comb(games, n) * p**n * (1 - p) ** (games - n) for n in inside)

    coverage = [covered(p / 50) for p in range(5, 46)]
    assert min(coverage) > 0.92
    assert sum(coverage) / len(coverage) == pytest.approx(0.95, abs=0.01)


def test_the_budget_is_for_each_move_and_is_enforced():
    def spending(extra):
        def choose(game, state, rng):
            for _ in range(game.calls_left() + extra):
                game.play(state, game.moves(state)[0])
            return game.moves(state)[0]

        return Arena(Game(), budget=7).player(choose)

    assert play_game(Game(), spending(0), spending(0)).winner == "X"
    with pytest.raises(ValueError, match=r"in \.\.\./\.\.\./\.\.\. .*choose raised .*all 7 calls"):
        play_game(Game(), spending(1), uniform(Game()))


def test_mistakes_are_named():
    field = Arena(Game())
    for attempt, words in [
        (lambda: field.ladder(at_random, games=3), "must be even"),
        (lambda: field.ladder(lambda game, state, rng: 9), "chose 9, which is illegal"),
        (lambda: field.ladder(random.Random()), "choose must be a function"),
        (lambda: Arena(Game(), budget=0), "budget must be at least 1"),
        (lambda: Arena(Nim(3)).endgames(at_random), "no endgame"),
    ]:
        with pytest.raises((TypeError, ValueError), match=words):
            attempt()
