import _thread
import math
import signal
import statistics
import threading

import numpy as np
import oracle
import pytest

from ttt import Game, audit, load, play_game, save
from ttt.agents import MCTS, AlphaZero, ready_made
from ttt.agents.more.puct import PUCT, Prediction


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(5))
def test_the_ready_made_agent_is_unbeatable_with_fifty_simulations(game, trained, seed):
    agent = trained("alphazero", seed)
    assert sum(agent.scores(game.start).values()) == 50
    assert audit(game, agent).unbeatable


@pytest.mark.slow
def test_on_five_by_five_it_beats_mcts():
    game = Game(5, 5, 4)
    agent, scores = ready_made("alphazero", game, seed=1), []
    agent.simulations = 100
    for i in range(200):
        pair = agent, MCTS(game, simulations=100, seed=i)
        winner = play_game(game, *pair[:: (-1) ** i], seed=i).winner
        scores.append(0.5 if winner is None else winner == "XO"[i % 2])
    assert statistics.mean(scores) >= 0.85


def test_a_search_with_a_true_judge_and_a_flat_prior_makes_no_mistake(game):
    def judge(state):
        values = oracle.move_values(game.format(state).replace("/", ""))
        return Prediction(dict.fromkeys(values, 1 / len(values)), oracle.sign(max(values.values())))

    for board in oracle.UNFINISHED:
        state = oracle.state(board)
        first = judge(state)
        root = PUCT(game, state, first, judge, c=0.5, gamma=1).grow(100)
        assert root.visits == 101 == 1 + sum(child.visits for child in root.children.values())
        assert max(root.children, key=lambda a: root.children[a].visits) in oracle.sound_moves(
            board
        )


def test_with_nothing_to_find_the_visits_follow_the_prior():
    game = Game(19, 19, 19)

    def judge(position):
        free = [cell for cell in game.cells if not (position[0] | position[1]) >> cell & 1]
        return Prediction(
            dict.fromkeys(free, 0) | dict(zip(free, (0.6, 0.3, 0.1), strict=False)), 0.0
        )

    root = PUCT(game, game.start, judge(game.start), judge, c=1.5, gamma=1).grow(200)
    assert [root.children[cell].visits for cell in range(3)] == pytest.approx([120, 60, 20], abs=1)


def test_each_example_holds_the_discounted_result_for_its_mover(game):
    agent, results = AlphaZero(game, gamma=0.5, training_simulations=3, temperature=0), set()
    for _ in range(100):
        last, *_ = examples = agent._self_play()
        board = game.format(last.state).replace("/", "")
        most = [a for a, n in last.visits.items() if n == max(last.visits.values())]
        assert last.result in {0.5 * bool(oracle.winner(oracle.put(board, a))) for a in most}
        assert [e.result for e in examples] == [
            last.result * (-0.5) ** i for i in range(len(examples))
        ]
        results.add(last.result)
    assert results == {0, 0.5}


@pytest.mark.parametrize(("size", "images"), [((3, 3, 3), 8), ((3, 4, 3), 4)])
def test_symmetry_turns_a_board_and_its_visits_together(size, images):
    game = Game(*size)
    agent, state = AlphaZero(game), game.play(game.play(game.start, 0), 1)
    agent.examples = [agent._self_play()[0]._replace(state=state, visits={2: 5})]
    boards, legal, visits, _ = agent._batch()
    found = {
        (*np.argmax(board.reshape(3, -1)[1:], axis=1).tolist(), int(row.argmax()))
        for board, row in zip(boards, visits, strict=True)
    }
    assert found == {symmetry[:3] for symmetry in game.symmetries}
    assert len(found) == images
    assert (legal.sum(axis=1) == len(game.cells) - 2).all()


def test_asking_changes_nothing_and_the_buffer_and_the_memo_are_bounded(game, monkeypatch):
    plain = AlphaZero(game, buffer=40).train(30)
    monkeypatch.setattr("ttt.agents.more.alphazero.MEMO_SIZE", 90)
    asked = AlphaZero(game, buffer=40)
    for _ in range(6):
        asked.train(5).predict(game.start).prior.clear()
        asked.move(game.start)
    assert asked.predict(game.start) == plain.predict(game.start)
    assert len(asked.examples) == 40
    assert len(asked._judged) <= 10


def test_an_interrupted_agent_plays_saves_and_trains_on(game, tmp_path):
    agent = AlphaZero(game)

    def interrupt_once_it_has_learned():
        while agent.episodes < 15 and not finished.wait(0.01):
            pass
        _thread.interrupt_main()

    finished, watcher = threading.Event(), threading.Thread(target=interrupt_once_it_has_learned)
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job's is off
    watcher.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            agent.train(10**9)
    finally:
        finished.set()
        watcher.join()
        signal.signal(signal.SIGINT, usual)
    assert math.isclose(sum(agent.predict(game.start).prior.values()), 1, abs_tol=1e-5)
    save(agent, tmp_path / "a.json")
    assert load(tmp_path / "a.json").train(10).scores(game.start) == agent.train(10).scores(
        game.start
    )


@pytest.mark.parametrize(
    "setting", [{"noise": 2}, {"temperature": -1}, {"simulations": 0}, {"buffer": 0}], ids=str
)
def test_a_bad_setting_is_named(game, setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        AlphaZero(game, **setting)
