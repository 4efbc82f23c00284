"""The MDP and its two solvers."""

import math
import random
from fractions import Fraction

import oracle
import pytest
from pytest import approx  # noqa: PT013

from ttt import MDP, Arrays, FiniteMDP, Game, Rewards, evaluate, uniform
from ttt.agents import PolicyIteration, ValueIteration
from ttt.games import Misere

SOLVERS = {
    "synchronous": ValueIteration,
    "in place": lambda mdp: ValueIteration(
        mdp, in_place=True, order=random.Random(0).sample(mdp.states(), 4520)
    ),
    "policy iteration": PolicyIteration,
}


def assert_solves(agent, q):
    for board in oracle.UNFINISHED:
        state = oracle.state(board)
        assert abs(agent.values[state] - max(q(board).values())) < 1e-9
        assert all(abs(score - q(board)[c]) < 1e-9 for c, score in agent.scores(state).items())
        assert set(agent(state)) == oracle.best(q(board))


@pytest.mark.parametrize("gamma", [0, Fraction(9, 10), 1])
@pytest.mark.parametrize("solver", SOLVERS)
def test_solvers_agree_with_the_oracle_everywhere(game, solver, gamma):
    assert_solves(SOLVERS[solver](MDP(game, gamma=gamma)).train(), oracle.expectimax(gamma))


@pytest.mark.parametrize("solver", SOLVERS)
def test_another_opponent_and_other_rewards(game, solver):
    def replies(board):
        return oracle.winning_moves(board) or oracle.free(board)

    mdp = MDP(game, oracle.as_policy(replies), Rewards(100, 75, -100, -2), 0.5)
    q = oracle.expectimax(Fraction(1, 2), 100, 75, -100, -2, replies)
    assert_solves(SOLVERS[solver](mdp).train(), q)


def test_transitions_are_whole_rounds(game):
    mdp = MDP(game, rewards=Rewards(5, 2, -7, -1))
    assert len(mdp.states()) == 4520
    for state in mdp.states():
        for cell in mdp.actions(state):
            outcomes = mdp.transitions(state, cell)
            assert math.isclose(sum(p for p, _, _ in outcomes), 1)
            for _, end, reward in outcomes:
                if not game.is_over(end):
                    assert (end.turn, reward) == (state.turn, -1)
                else:
                    assert reward == {state.turn: 5, None: 2}.get(game.winner(end), -7)


@pytest.mark.parametrize(("first", "second"), ["XO", "OX"])
def test_values_of_the_seats(first, second):
    mdp = MDP(Game(first=first))
    agent = ValueIteration(mdp).train()
    for seat, value in ((first, 191 / 192), (second, 874 / 945)):
        assert sum(p * agent.values[s] for s, p in mdp.starts(seat).items()) == approx(value)
    opening = agent.scores(mdp.game.start)
    assert (opening[0], opening[4], opening[1]) == approx((191 / 192, 95 / 96, 379 / 384))


@pytest.mark.slow
def test_three_by_four_is_a_sure_win():
    mdp = MDP(Game(3, 4, 3))
    agent = ValueIteration(mdp, in_place=True, order=reversed(mdp.states()))
    agent.sweep()
    assert agent.values[mdp.game.start] == approx(1)


def test_each_improvement_helps_everywhere(game):
    agent = PolicyIteration(MDP(game))
    agent.evaluate()
    while True:
        values, choices = dict(agent.values), dict(agent.choices)
        changed = agent.improve()
        assert set(changed) == {s for s in choices if choices[s] != agent.choices[s]}
        if not changed:
            break
        agent.evaluate()
        assert all(agent.values[s] >= values[s] - 1e-12 for s in values)
        assert all(agent.values[s] > values[s] for s in changed)


def test_an_mdp_refuses_a_change():
    game = Game(2, 3, 2)
    mdp, table = MDP(game), FiniteMDP({0: {0: [(1, 1, 1)]}}, {0: 1})
    for owner, name, value in [
        (table, "gamma", 0.5),
        (mdp, "gamma", 0.5),
        (mdp, "rewards", Rewards(win=10)),
        (mdp, "opponent", ValueIteration(mdp)),
        (mdp, "game", Game()),
        (ValueIteration(mdp), "mdp", MDP(game, gamma=0.5)),
    ]:
        with pytest.raises(AttributeError, match=f"{name} cannot be changed"):
            setattr(owner, name, value)


def test_a_planners_settings_take_effect_when_they_are_changed():
    mdp = FiniteMDP({0: {0: [(1, 0, 1)]}}, {0: 1}, 0.5)
    agent = ValueIteration(mdp, theta=0.1).train()
    assert agent.values[0] == 1 + 1 / 2 + 1 / 4 + 1 / 8
    agent.theta = 1e-9
    assert agent.train().values[0] == approx(2, abs=1e-8)


@pytest.mark.parametrize("solve", [Arrays, ValueIteration, lambda m: evaluate(m, uniform(m.game))])
def test_the_mdp_of_a_game_that_has_changed_is_refused(solve):
    winners = {"X": "X", "O": "O"}

    class Changeable(Game):
        def winner(self, state):
            return winners.get(super().winner(state))

    mdp = MDP(game := Changeable(2, 3, 2))
    solve(mdp)
    winners.update(X="O", O="X")
    with pytest.raises(ValueError, match="has changed since this MDP was made"):
        solve(mdp)
    assert approx(Arrays(MDP(Misere(2, 3, 2))).optimum().V) == Arrays(MDP(game)).optimum().V


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda g: MDP(g, gamma=1.1), ValueError, "gamma must be between 0 and 1"),
        (lambda g: MDP(g, gamma=math.nan), ValueError, "finite"),
        (lambda g: MDP(g, gamma="0.9"), TypeError, "gamma must be a number"),
        (lambda g: MDP(g, 0.9), TypeError, "opponent must be a policy"),
        (lambda g: MDP(Game), TypeError, r"Game\(...\)"),
        (lambda g: MDP(g, rewards=(1, 0, -1)), TypeError, "Rewards"),
        (lambda g: Rewards(win=math.inf), ValueError, "win reward"),
        (lambda g: MDP(g).starts("both"), ValueError, "seat"),
        (lambda g: ValueIteration(g), TypeError, "MDP"),
        (lambda g: ValueIteration(MDP(g), theta=0), ValueError, "theta"),
        (lambda g: ValueIteration(MDP(g), order=g.states()), ValueError, "exactly once"),
        (lambda g: ValueIteration(MDP(g), in_place="no"), TypeError, "True or False"),
    ],
)
def test_bad_input_names_its_cause(game, call, error, cause):
    with pytest.raises(error, match=cause):
        call(game)
