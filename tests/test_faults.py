"""The faults that people really make when they write these algorithms: one test for each."""

import oracle
import pytest

from ttt import MDP, Game, Rewards, audit, mistakes, odds, play_game, simulate, uniform
from ttt.agents import READY_MADE, Minimax, PolicyIteration, QLearning, ValueIteration, ready_made

SKILLED = ["value-iteration", "policy-iteration", "minimax", "q-learning", "mcts", "trapper"]


def test_optimal_for_the_mdp_is_not_perfect_play(game):
    state, agent = game.parse(".X......."), ValueIteration(MDP(game)).train()
    assert set(agent(state)) == {6, 8}
    assert set(Minimax(game)(state)) == {0, 2, 4, 7}
    assert state in mistakes(game, agent)


def test_a_sooner_win_is_preferred(game, trained):
    undiscounted = ValueIteration(MDP(game)).train()
    can_win = [board for board in oracle.UNFINISHED if oracle.winning_moves(board)]
    dawdles = [b for b in can_win if set(undiscounted(oracle.state(b))) - oracle.winning_moves(b)]
    assert (len(can_win), len(dawdles)) == (2358, 720)
    assert all(trained(name)(game.parse("XOX.O.X..")) == {7: 1} for name in SKILLED)


@pytest.mark.parametrize("name", SKILLED)
def test_a_lost_game_is_not_given_up(game, trained, name):
    assert trained(name)(game.parse(".....O.XX")) == {6: 1}


def test_pruned_root_moves_are_not_read_as_ties(game):
    state = game.parse("........X")
    pruned = Minimax(game, ordering=False, table=False).trace(state)
    assert len(oracle.best({cell: -child.value for cell, child in pruned.children.items()})) > 1
    assert Minimax(game, ordering=False, table=False)(state) == Minimax(game)(state) == {4: 1}


@pytest.mark.parametrize("ordering", [False, True])
def test_bounds_in_a_warm_table_are_not_taken_as_values(game, ordering):
    agent = Minimax(game, ordering=ordering)
    agent.value(game.start)
    assert agent(game.parse("..OXX....")) == {5: 1}
    for board in oracle.UNFINISHED:
        assert agent.scores(oracle.state(board)) == oracle.move_values(board)


def test_a_draw_is_not_scored_like_a_loss(game, trained):
    state = game.parse("XOOOXX.X.")
    assert all(trained(name)(state) == {8: 1} for name in SKILLED)
    assert set(ValueIteration(MDP(game, rewards=Rewards(draw=-1))).train()(state)) == {6, 8}


@pytest.mark.parametrize("name", READY_MADE)
def test_a_win_on_the_ninth_move_is_a_win_and_ends_the_game(game, trained, name):
    state = game.parse("XOOXOXXXO")
    assert game.winner(state) == "X"
    with pytest.raises(ValueError, match="X has won"):
        trained(name).move(state)


@pytest.mark.parametrize("name", ["minimax", "q-learning"])
def test_x_is_not_assumed_to_begin(name):
    game = Game(first="O")
    assert set(ready_made(name, game)(game.parse("O...X..O."))) == {3, 5, 6, 8}


def test_policy_iteration_keeps_any_tied_move(game):
    agent = PolicyIteration(MDP(game)).train()
    tied = [state for state in agent.choices if len(agent(state)) > 1]
    assert len(tied) == 1922
    for state in tied:
        agent.choices[state] = max(agent(state))
    agent.evaluate()
    assert agent.improve() == ()


@pytest.mark.parametrize("gamma", [0, 1])
def test_solvers_keep_values_apart_from_moves_and_leave_finished_games_alone(game, gamma):
    mdp = MDP(game, gamma=gamma)
    stepped = PolicyIteration(mdp)
    stepped.evaluate()
    before = dict(stepped.values)
    assert stepped.improve()
    assert stepped.values == before
    for agent in (stepped.train(), ValueIteration(mdp).train()):
        assert {agent.values[s] for s in game.states() if game.is_over(s)} == {0}


def test_synchronous_sweeps_are_synchronous_and_in_place_ones_are_not(game):
    mdp = MDP(game)
    forward = ValueIteration(mdp)
    backward = ValueIteration(mdp, order=reversed(mdp.states()))
    in_place = ValueIteration(mdp, order=reversed(mdp.states()), in_place=True)
    for agent in (forward, backward, in_place):
        agent.sweep()
    assert forward.values == backward.values
    assert backward.values[game.start] == 0
    assert in_place.values == forward.train().values


def test_self_play_flips_the_sign_over_legal_moves_and_stops_at_the_end(game, trained):
    agent = trained("q-learning")
    for board in oracle.UNFINISHED:
        signs = {cell: oracle.sign(q) for cell, q in agent.scores(oracle.state(board)).items()}
        assert signs == {cell: oracle.sign(v) for cell, v in oracle.move_values(board).items()}
    assert agent.scores(game.parse("XX.OO...."))[2] == 1
    assert agent.scores(game.parse("XX.O....."))[4] == -0.9  # the loser's last move


def test_too_little_exploration_is_caught_by_the_audit(game):
    agent = QLearning(game, epsilon=0).train(2000)
    line = audit(game, agent).as_o.losing_line
    state, untried = game.start, 0
    for cell in line:
        if state.turn == "O":
            assert cell in agent(state)
            untried += agent.visits(state)[cell] == 0
        state = game.play(state, cell)
    assert game.winner(state) == "X"
    assert untried


def test_a_clean_record_is_not_proof(game):
    perfect, chance = Minimax(game), uniform(game)
    hole = game.parse("X........")

    def holed(state):
        return {4: 0.95, 1: 0.05} if state == hole else perfect(state)

    loss = odds(game, chance, holed).x
    clean = [simulate(game, chance, holed, 1000, seed).x == 0 for seed in range(60)]
    assert sum(clean) / 60 == pytest.approx((1 - loss) ** 1000, abs=0.2)
    assert any(clean)
    assert audit(game, holed).as_o.worst_loss == pytest.approx(0.05)


def test_evaluation_leaves_nothing_behind_in_a_learner(game):
    watched, left_alone = QLearning(game).train(500), QLearning(game).train(500)
    play_game(game, watched, watched)
    simulate(game, watched, uniform(game), 100)
    mistakes(game, watched)
    watched.train(500), left_alone.train(500)
    assert watched.Q.keys() == left_alone.Q.keys()
    for state in map(oracle.state, oracle.UNFINISHED):
        assert watched.scores(state) == left_alone.scores(state)
        assert watched.visits(state) == left_alone.visits(state)
