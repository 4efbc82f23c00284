"""In any game, a saved agent comes back the same, or is refused before anything is lost."""

import enum
import os
import random
import subprocess
import sys
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pytest
from odd_games import Add, Heaps, Mul, Side, SortedHeaps, Sums
from stored import SAVED

from ttt import MDP, Game, Rewards, Rules, as_policy, load, save
from ttt.agents import TD, Minimax, OutcomeCounts, PolicyIteration, QLearning, TwoTableQ, ready_made
from ttt.spelling import words

Left, Right = enum.Enum("Left", "A B"), enum.Enum("Right", "A B")
PASS = object()


class Pair(NamedTuple):
    first: object
    second: object


@dataclass(frozen=True)
class Noted:
    value: object
    note: float = field(default_factory=random.random, compare=False)

    @cached_property
    def twice(self):
        return self.value, self.value


class Slotted:
    __slots__ = ("_hash", "value")

    def __init__(self, value):
        self.value, self._hash = value, hash(value)

    def __eq__(self, other):
        return isinstance(other, Slotted) and self.value == other.value

    def __hash__(self):
        return self._hash


NUMBERS = [0, 1, -1, 2**70, 0.5, 1e-300, float("inf"), Fraction(1, 3)]
TEXTS = ["", "0", "1/3", "A", "null", "[0]", '"', "é\n\ud800", b"0"]
ATOMS = [*NUMBERS, *TEXTS, None, PASS, *Left, *Right, (), max]
EQUAL_TO = {0: [False, 0.0, -0.0, np.int64(0)], 1: [True, 1.0, Fraction(1)], 0.5: [Fraction(1, 2)]}


def odd_value(rng, depth=2):
    if depth == 0 or rng.random() < 0.3:
        return rng.choice(ATOMS)
    one, other = odd_value(rng, depth - 1), odd_value(rng, depth - 1)
    return rng.choice(
        [(one,), Pair(one, other), frozenset([one, other]), Add(one), Mul(one), Noted(one)]
    )


def odd_values(rng, count):
    values = {}
    while len(values) < count:
        values[odd_value(rng)] = None
    return list(values)


class RandomGame(Rules):
    """A random graph. A state is (a number, an odd value), and the number has many spellings."""

    def __init__(self, seed):
        rng, size = random.Random(seed), 14
        labels = odd_values(rng, size)
        states = [(rng.choice(list(EQUAL_TO)), label) for label in labels]
        self.start = states[0]
        self.turns = {state: rng.choice("XO") for state in states}
        self.winners = {state: rng.choice(["X", "O", None]) for state in states[-4:]}
        self.exits = {state: {} for state in states}
        for i, state in enumerate(states[:-4]):
            for move in odd_values(rng, rng.randint(1, 5)):
                number, label = rng.choice(states[i + 1 : i + 5])
                self.exits[state][move] = rng.choice(EQUAL_TO[number]), label

    def turn(self, state):
        return self.turns[state]

    def moves(self, state):
        return list(self.exits[state])

    def play(self, state, move):
        return self.exits[state][move]

    def winner(self, state):
        return self.winners.get(state)

    def __repr__(self):
        return "RandomGame()"


def scores(agent):
    game = agent.game
    return {state: agent.scores(state) for state in game.states() if game.moves(state)}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "agent.json"


@pytest.mark.parametrize("seed", range(40))
def test_agents_of_a_random_game_come_back_the_same(path, seed):
    game, rng = RandomGame(seed), random.Random(seed)
    rewards = Rewards(*(rng.uniform(-1, 1) * 10 ** rng.randint(-12, 12) for _ in range(3)))
    picks = {state: rng.choice(list(exits)) for state, exits in game.exits.items() if exits}
    player = as_policy(game, lambda state: {picks[state]: 1.0})
    learners = [
        QLearning(game, alpha=0.3, symmetry=rng.random() < 0.5),
        TwoTableQ(game, rewards=rewards),
        TD(game, opponent=player),
        OutcomeCounts(game, rewards=rewards),
    ]
    for agent in learners:
        save(agent.train(15), path)
        loaded = load(path, RandomGame(seed))
        assert scores(loaded) == scores(agent)
        assert scores(loaded.train(15)) == scores(agent.train(15))
    planner = PolicyIteration(MDP(game, player, rewards)).train()
    save(planner, path)
    loaded = load(path, RandomGame(seed))
    assert (scores(loaded), loaded.choices) == (scores(planner), planner.choices)
    save(player, path)
    loaded = load(path, RandomGame(seed))
    assert all(loaded(state) == {picks[state]: 1} for state in scores(planner))


@pytest.mark.parametrize("seed", range(40))
def test_any_one_change_to_a_random_game_is_noticed(path, seed):
    save(Minimax(RandomGame(seed)), path)
    game, rng = RandomGame(seed), random.Random(seed)
    state = rng.choice(game.states())
    exits = game.exits[state]
    if not exits:
        game.winners[state] = rng.choice([w for w in ("X", "O", None) if w != game.winner(state)])
    elif seed % 3 == 0:
        game.turns[state] = "XO"[game.turn(state) == "X"]
    elif seed % 3 == 1:
        exits["another"] = next(iter(exits.values()))
    else:
        move = rng.choice(list(exits))
        exits[move] = rng.choice([end for end in game.winners if end != exits[move]])
    with pytest.raises(ValueError, match="are not the same"):
        load(path, game)


def test_random_games_open_in_another_run_of_python(tmp_path):
    for seed in range(10):
        save(QLearning(RandomGame(seed)).train(20), tmp_path / f"{seed}.json")
    save(QLearning(Wrapped(Slotted)).train(20), tmp_path / "slotted.json")
    code = f"""from {__name__} import *
for seed in range(10):
    assert load(f"{{seed}}.json", RandomGame(seed)).episodes == 20
assert load("slotted.json", Wrapped(Slotted)).episodes == 20"""
    env = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "PYTHONHASHSEED": "7"}
    subprocess.run([sys.executable, "-c", code], env=env, cwd=tmp_path, check=True)


class Wrapped(Sums):
    """The same game, with each state inside a `wrapper`."""

    def __init__(self, wrapper):
        self.wrapper, self.start = wrapper, wrapper(Sums.start)

    def turn(self, state):
        return super().turn(state.value)

    def moves(self, state):
        return super().moves(getattr(state, "twice", [state.value])[0])

    def play(self, state, move):
        return self.wrapper(super().play(state.value, move))

    def winner(self, state):
        return super().winner(state.value)


@pytest.mark.parametrize("game", [Sums(), Wrapped(Noted), Wrapped(Slotted)])
def test_moves_that_differ_only_in_class_are_not_swapped(path, game):
    agent = QLearning(game).train(200)
    assert any(len(set(row.values())) == 2 for row in scores(agent).values())
    save(agent, path)
    assert scores(load(path, game)) == scores(agent)
    for move in (Add(2), Mul(2)):
        save(as_policy(game, lambda state, move=move: move), path)
        assert load(path, game)(game.start) == {move: 1}


def test_a_version_2_file_that_confused_two_moves_is_refused():
    with pytest.raises(ValueError, match=r"Add\(n=2\) and Mul\(n=2\) are both .* train it again"):
        load(SAVED / "confused-moves.json", Sums())


def test_moves_that_cannot_be_told_apart_are_refused_and_the_old_file_stays(path):
    one, other = object(), object()

    class Nameless(Sums):
        def moves(self, state):
            return [one, other] if super().moves(state) else []

        def play(self, state, move):
            return super().play(state, Add(2) if move is one else Mul(2))

    save(Minimax(Nameless()), path)
    with pytest.raises(ValueError, match=r"cannot save .* are both written"):
        save(QLearning(Nameless()).train(5), path)
    assert isinstance(load(path, Nameless()), Minimax)


@pytest.mark.parametrize("kind", [QLearning, TD, TwoTableQ, OutcomeCounts])
def test_a_change_of_canonical_is_noticed_if_the_agent_uses_it(path, kind):
    class Reversed(Heaps):
        def canonical(self, state):
            return tuple(sorted(state[0], reverse=True)), state[1]

    for before, after in [(Heaps, SortedHeaps), (SortedHeaps, Heaps), (SortedHeaps, Reversed)]:
        save(kind(before(), symmetry=True).train(30), path)
        with pytest.raises(ValueError, match=r"the `canonical` of .* is not the one that it used"):
            load(path, after())
        save(agent := kind(before(), symmetry=False).train(30), path)
        assert scores(load(path, after())) == scores(agent)


def test_canonical_is_noticed_in_a_version_2_file():
    with pytest.raises(ValueError, match="is not canonical"):
        load(SAVED / "2" / "heaps.json", SortedHeaps())


def test_an_agent_whose_game_has_changed_is_not_saved(path):
    class Take(Sums):
        def __init__(self, steps):
            self.steps = steps

        def moves(self, state):
            return [Add(n) for n in self.steps if state[0] < 12]

    agent = QLearning(Take({1, 2})).train(50)
    with pytest.raises(ValueError, match="was built for Take"):
        save(agent, path, game=Take({1, 2, 3}))
    agent.game.steps.add(3)
    with pytest.raises(ValueError, match="would not come back the same"):
        save(agent, path)
    assert not path.exists()


def test_a_setting_that_a_file_has_no_place_for_is_not_dropped(path):
    trapper = ready_made("trapper", Game(2, 2, 2))
    trapper.theta = 0.5
    with pytest.raises(ValueError, match="cannot hold its change of theta"):
        save(trapper, path)


def test_a_player_with_rare_luck_is_not_saved_as_one_with_none(path):
    game, rng = Sums(), random.Random(0)
    player = as_policy(game, lambda s: Mul(2) if s[0] == 9 and rng.random() < 0.05 else Add(2))
    for _ in range(20):
        with pytest.raises(ValueError, match="answers differently each time"):
            save(player, path)


@dataclass(frozen=True, kw_only=True)
class Trail:
    steps: tuple
    side: Side
    passed: bool

    @cached_property
    def length(self):
        return len(self.steps)


class Trails(Rules):
    """Too big to list, so its states are built again from their text."""

    start = Trail(steps=(), side=Side.X, passed=False)

    def __init__(self, step=str):
        self.step = step

    def turn(self, state):
        return state.side.name

    def moves(self, state):
        return range(9 if state.passed is True else 8) if state.length < 9 else ()

    def play(self, state, move):
        side = Side.O if state.side is Side.X else Side.X
        return Trail(steps=(*state.steps, self.step(move)), side=side, passed=move == 0)

    def winner(self, state):
        return "X" if state.length == 9 and state.passed else None


def test_the_states_of_a_big_game_are_built_again_or_refused(path, monkeypatch):
    monkeypatch.setattr("ttt.rules.MOST_STATES", 1000)
    agent = QLearning(Trails()).train(30)
    save(agent, path)
    assert load(path, Trails()).train(30).Q == agent.train(30).Q
    with pytest.raises(ValueError, match="cannot be written as text and read back"):
        save(QLearning(Trails(Add)).train(1), path)


def test_a_change_to_the_draws_of_a_big_game_is_noticed(path):
    class Usual(Game):
        pass

    class DrawsGoToO(Game):
        def winner(self, state):
            full = (state.x | state.o).bit_count() == len(self.cells)
            return super().winner(state) or ("O" if full else None)

    save(Minimax(Usual(6, 6, 4), depth=1), path)
    with pytest.raises(ValueError, match="are not the same"):
        load(path, DrawsGoToO(6, 6, 4))


def test_the_words_that_seed_a_search_never_change():
    assert words(Game().parse("X.O/.../...")) == "1 4 X"
    assert words((frozenset("ba"), Side.O, Add(2), None, True)) == "{set: a b} O 2 null true"
