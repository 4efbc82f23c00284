"""What works on any board, what is refused, and what stays bounded."""

import gc
import random
import weakref

import pytest
from controls import click, find, labels, part, text

from ttt import (
    MDP,
    Game,
    audit,
    match,
    mistakes,
    odds,
    play_game,
    plots,
    simulate,
    uniform,
)
from ttt.agents import MCTS, READY_MADE, AlphaZero, Minimax, OpenLines, mcts, ready_made
from ttt.game import CACHE
from ttt.widgets import Board, BoardChooser

SIZES = [(4, 4, 4), (3, 19, 4), (19, 1, 3), (19, 19, 5)]


@pytest.mark.parametrize("size", SIZES, ids=str)
def test_a_game_is_played_typed_drawn_and_sampled(size):
    game = Game(*size)
    players = MCTS(game, simulations=5), Minimax(game, depth=1, evaluate=OpenLines(game))
    record = play_game(game, *players, seed=0)
    assert all(game.parse(game.format(state)) == state for state in record.states)
    assert plots.board(game, record.states[-1])._repr_mimebundle_()[0]["image/png"]
    counts = simulate(game, uniform(game), uniform(game), 20)
    assert counts.x + counts.draw + counts.o == 20
    board = Board(game, o=players[1], show_scores=True)
    click(board, 0)
    assert len(board.moves) == 2
    assert part(board, "truth").disabled
    assert f"{game.rows}×{game.cols} has {len(game.cells)}" in text(board, "small")


def test_sampling_in_batches_loses_no_game(monkeypatch):
    monkeypatch.setattr(match, "BATCH", 300)
    monkeypatch.setattr(match, "MAX_LISTED_CELLS", 0)
    game = Game()
    counts = simulate(game, uniform(game), uniform(game), 4000)
    assert counts.x + counts.draw + counts.o == 4000
    assert counts.x / 4000 == pytest.approx(737 / 1260, abs=0.03)


@pytest.mark.parametrize(
    "task",
    [
        Game.states,
        MDP,
        lambda g: audit(g, uniform(g)),
        lambda g: mistakes(g, uniform(g)),
        lambda g: odds(g, uniform(g), uniform(g)),
    ],
)
def test_what_visits_every_position_is_refused(task):
    with pytest.raises(ValueError, match=r"up to 12 cells, and 4×4 has 16; .*MCTS.*simulate"):
        task(Game(4, 4, 4))


@pytest.mark.parametrize(
    ("size", "settings", "limit"),
    [
        ((7, 7, 4), {}, "16 cells, or a depth of 5"),
        ((19, 19, 5), {"depth": 8}, "16 cells, or a depth of 3"),
        ((4, 4, 4), {"table": False}, "12 cells, or a depth of 9"),
        ((3, 4, 4), {"table": False, "alpha_beta": False}, "10 cells, or a depth of 6"),
    ],
)
def test_a_hopeless_search_is_refused_before_it_begins(size, settings, limit):
    agent = Minimax(Game(*size), **settings)
    for ask in (agent.value, agent.scores, agent.trace, lambda s: list(agent.deepen(s))):
        with pytest.raises(ValueError, match=f"{limit}; .*seconds, or use MCTS"):
            ask(agent.game.start)
    assert agent.nodes == 0


@pytest.mark.parametrize("name", sorted(set(READY_MADE) - {"random", "mcts"}))
def test_a_ready_made_agent_refuses_a_board_beyond_it(name):
    with pytest.raises(ValueError, match=r"boards of up to \d+ cells, and 7×7 has 49; use mcts"):
        ready_made(name, Game(7, 7, 4))


def test_caches_stay_bounded_through_long_play():
    game, rng = Game(19, 19, 5), random.Random(0)
    agent, asked = MCTS(game, simulations=1), 0
    for _ in range(15):
        state = game.start
        while moves := game.moves(state):
            agent.scores(state)
            state, asked = game.play(state, rng.choice(moves)), asked + 1
    assert game._first_line.cache_info().currsize <= CACHE
    assert game._free.cache_info().currsize <= CACHE
    assert len(agent._searched) <= 1 + mcts.MEMO_SIZE // 361 < asked


def test_the_chooser_changes_the_game_and_keeps_the_seats():
    chooser = BoardChooser(Game(5, 5, 4), {"Random": uniform, "Search": MCTS})
    part(chooser, "seat-o").value = "Search"
    part(chooser, "rows").value = 3
    assert len(find(chooser, "square")) == 15
    part(chooser, "cols").value = 3  # four in a row no longer fits
    assert (chooser.board.session.game, part(chooser, "k").value) == (Game(), 3)
    part(chooser, "k").value = 7
    assert part(chooser, "k").value == 3
    click(chooser, 0)
    assert repr(chooser.board) == "<Board: Human (X) against Search (O)>"
    assert len(chooser.board.moves) == 2
    with pytest.raises(TypeError, match="function of a game"):
        BoardChooser(Game(), ["mcts"])


def test_the_chooser_lets_go_of_its_old_boards():
    chooser = BoardChooser(Game(5, 5, 4), {"Random": uniform})
    old = weakref.ref(chooser.board)
    part(chooser, "rows").value = 6
    gc.collect()
    assert old() is None


def test_the_board_shows_alphazeros_prior_visits_and_value(game):
    agent = AlphaZero(game)
    board = Board(game, o=agent, show_scores=True)
    prior, value = agent.predict(game.start)
    for cell, visits in agent.scores(game.start).items():
        assert f"score {visits}, prior {prior[cell]:.0%}" in labels(board)[cell]
    assert f"{value:.2f} by the network".replace("-", "−") in text(board, "advice")
    part(board, "scores").value = False
    assert "prior" not in labels(board)[0] + text(board, "advice")
