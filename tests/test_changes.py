"""A change to a game or to an agent takes full effect, or is refused. Nothing goes stale."""

import copy

import numpy as np
import pytest

from ttt import Game, Rules, audit, mistakes, odds, uniform
from ttt.agents import (
    MCTS,
    READY_MADE,
    Agent,
    AlphaZero,
    Minimax,
    OpenLines,
    QLearning,
    ValueNetwork,
)
from ttt.agents.more.catalogue import RECIPES
from ttt.games import DotsAndBoxes, Gravity, Misere, Nim
from ttt.settings import accepted


class Take(Rules):
    start = (6, "X")

    def __init__(self, takes):
        self.takes = takes

    def turn(self, state):
        return state[1]

    def moves(self, state):
        return [int(n) for n in self.takes if n <= state[0]]

    def play(self, state, move):
        return state[0] - move, "O" if state[1] == "X" else "X"

    def winner(self, state):
        return None if state[0] else "O" if state[1] == "X" else "X"


@pytest.mark.parametrize("kind", [set, list, np.array, dict.fromkeys])
def test_games_whose_settings_differ_are_not_confused(kind):
    two, three = Take(kind([1, 2])), Take(kind([1, 2, 3]))
    assert two != three
    with pytest.raises(ValueError, match="was built for"):
        audit(three, Minimax(two))


def test_a_setting_that_is_changed_in_place_is_followed():
    game = Take({1, 2})
    assert mistakes(game, Minimax(game)) == ()
    game.takes.add(3)
    same = Take({1, 2, 3})
    assert game == same
    assert mistakes(game, Minimax(game)) == ()
    assert audit(game, uniform(game)) == audit(same, uniform(same))


def test_rules_that_change_from_outside_are_followed():
    swap = {}

    class Switched(Game):
        def winner(self, state):
            return swap.get(winner := super().winner(state), winner)

    game = Switched(2, 3, 2)
    assert odds(game, uniform(game), uniform(game)).x == pytest.approx(7 / 9)
    swap.update(X="O", O="X")
    assert odds(game, uniform(game), uniform(game)).x == pytest.approx(2 / 9)


def test_a_new_agent_does_not_inherit_symmetries_that_no_longer_hold():
    closed = set()

    class Holes(Game):
        def moves(self, state):
            return tuple(cell for cell in super().moves(state) if cell not in closed)

    game = Holes(2, 3, 2)
    QLearning(game, symmetry=True).train(10)
    assert len(game.symmetries) == 4
    closed.add(0)
    for make in (lambda g: ValueNetwork(g, games=200).train(20), lambda g: AlphaZero(g).train(10)):
        used, new = make(game).network.parameters, make(Holes(2, 3, 2)).network.parameters
        assert all(map(np.array_equal, used, new))
    assert mistakes(game, QLearning(game, symmetry=True, epsilon_floor=1).train(3000)) == ()


@pytest.mark.parametrize("game", [Game(), Misere(), Gravity(), Nim(), DotsAndBoxes()], ids=repr)
def test_the_librarys_games_refuse_every_change(game):
    for name in {"start", "winner", *vars(game)}:
        with pytest.raises(AttributeError, match=f"{name} cannot be changed"):
            setattr(game, name, None)


def test_a_variant_may_change_a_setting_until_something_rests_on_it():
    game = type("Mine", (Game,), {})()
    game.first, game.k = "O", 2
    assert (game.start, game.lines) == (Game(first="O").start, Game(k=2).lines)
    for name, value in {"first": "X", "k": 3, "rows": 4}.items():
        with pytest.raises(AttributeError, match=f"{name} cannot be changed"):
            setattr(game, name, value)


def test_a_game_may_restore_its_own_state_and_an_agent_keep_its_own_seed():
    class Restored(Take):
        def __setstate__(self, state):
            vars(self).update(state)

    class Unseeded(Agent):
        def __init__(self, game):
            super().__init__(game)
            self.seed = None

        def scores(self, state):
            return {move: move for move in self.game.moves(state)}

    game = Restored({1, 2})
    assert copy.copy(game) == game
    assert Unseeded(game).move(game.start) == 2


def test_a_new_guess_is_used_at_once(game):
    agent = Minimax(game, depth=2)
    assert len(agent(game.start)) == 9
    agent.evaluate = OpenLines(game)
    assert (
        agent(game.start) == Minimax(game, depth=2, evaluate=OpenLines(game))(game.start) == {4: 1}
    )


def another(value):
    if isinstance(value, bool):
        return not value
    if isinstance(value, int | float):
        return value + 1 if isinstance(value, int) else value / 2 + 0.01
    return (5,) if isinstance(value, tuple) else value


SETTINGS = [
    (name, setting)
    for name in READY_MADE
    for setting, declared in accepted(RECIPES[name].kind).items()
    if declared.kind and declared.default is not None
]


@pytest.mark.parametrize(("kind", "setting"), SETTINGS)
def test_each_setting_takes_full_effect_or_refuses_the_change(kind, setting):
    """An agent that is asked and then changed goes on just like one that was built so."""
    game, recipe = Game(2, 3, 2), RECIPES[kind]
    few = {name: 40 for name in ("games", "simulations") if name in accepted(recipe.kind)}
    changed = recipe.untrained(game, 0, **few)
    changed(game.start)
    value = another(getattr(changed, setting))
    before = copy.copy(getattr(changed, setting))
    try:
        setattr(changed, setting, value)
    except AttributeError as error:
        assert f"{setting} cannot be changed" in str(error)  # noqa: PT017
        assert getattr(changed, setting) == before
        return
    built = recipe.untrained(game, 0, **few | {setting: value})
    for agent in (changed, built):
        if hasattr(agent, "train"):
            agent.train(*[30] if recipe.budget else [])
    for state in game.states()[:20]:
        if game.moves(state):
            assert changed.scores(state) == built.scores(state)


def test_a_new_seed_is_a_new_search(game):
    agent = MCTS(game, simulations=50)
    first = agent.scores(game.start)
    agent.seed = 1
    assert (
        agent.scores(game.start) == MCTS(game, simulations=50, seed=1).scores(game.start) != first
    )
