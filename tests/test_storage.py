"""What is saved comes back whole. tests/saved holds files of each version of the format."""

import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
import stored

from ttt import MDP, Game, Rewards, load, save, uniform
from ttt.agents import (
    MCTS,
    READY_MADE,
    TD,
    Agent,
    AlphaZero,
    DenseAutoencoder,
    Minimax,
    OutcomeCounts,
    PolicyIteration,
    QLearning,
    SparseAutoencoder,
    TwoTableQ,
    ValueIteration,
    ValueNetwork,
)
from ttt.agents.more.catalogue import RECIPES
from ttt.storage._kinds import KINDS

SAVED = stored.SAVED
ANSWERS = json.loads((SAVED / "answers.json").read_text())
SCORES = json.loads((SAVED / "scores.json").read_text())  # as each agent gave them when saved


def unfinished(game):
    return [state for state in game.states() if not game.is_over(state)]


def assert_same_scores(one, other):
    assert one.game == other.game
    for state in unfinished(one.game):
        assert one.scores(state) == other.scores(state), one.game.format(state)


def leaning(game):
    """A plain function with uneven probabilities."""

    def policy(state):
        weights = {cell: cell + 0.1 for cell in game.moves(state)}
        return {cell: weight / sum(weights.values()) for cell, weight in weights.items()}

    return policy


@pytest.fixture
def copy(tmp_path):
    def through_a_file(agent):
        save(agent, tmp_path / "agent.json")
        return load(tmp_path / "agent.json")

    return through_a_file


@pytest.mark.parametrize("name", READY_MADE)
def test_a_loaded_agent_plays_identically_in_all_positions(game, copy, name):
    recipe = RECIPES[name]
    quick = {"simulations": 20} if name == "mcts" else {}
    quick |= {"games": 500} if hasattr(recipe.kind, "steps") else {}
    agent = recipe.untrained(game, 7, **quick)
    if hasattr(agent, "train"):
        agent.train(*[recipe.budget // 50] if recipe.budget else [])
    agent.move(game.start)
    loaded = copy(agent)
    assert type(loaded) is type(agent)
    assert_same_scores(loaded, agent)
    states = unfinished(game)[:200]
    assert list(map(loaded.move, states)) == list(map(agent.move, states))


LEARNERS = {
    "q": lambda g: QLearning(g, alpha=0.5, epsilon_decay=0.99, seed=1),
    "q with symmetry": lambda g: QLearning(g, gamma=0.9, symmetry=True),
    "td": lambda g: TD(g, symmetry=True, loss=-1, greedy_only=False),
    "td against random": lambda g: TD(g, opponent=uniform(g)),
    "td against a function": lambda g: TD(g, opponent=leaning(g)),
    "td against an agent": lambda g: TD(g, opponent=MCTS(g, simulations=10, seed=3)),
    "two tables": lambda g: TwoTableQ(g, rewards=Rewards(3, 1, -2, -0.5), symmetry=True),
    "counts": lambda g: OutcomeCounts(g, policy=OutcomeCounts(g, symmetry=False).train(50)),
    "network": lambda g: ValueNetwork(g, games=200, hidden=[8], seed=2).reseeded(9),
    "dense": lambda g: DenseAutoencoder(g, games=200, bottleneck=4),
    "sparse": lambda g: SparseAutoencoder(g, games=200, bottleneck=4),
    "alphazero": lambda g: AlphaZero(
        g, simulations=5, training_simulations=9, hidden=[8], buffer=99
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("rules", [Game(), Game(2, 4, 3, first="O")], ids=["3x3", "2x4"])
@pytest.mark.parametrize("name", LEARNERS)
def test_training_resumes_as_if_never_stopped(copy, tmp_path, rules, name):
    never_stopped = LEARNERS[name](rules).train(102)
    resumed = copy(copy(LEARNERS[name](rules)).train(51)).train(51)
    assert_same_scores(resumed, never_stopped)
    save(resumed, tmp_path / "a.json")
    save(never_stopped, tmp_path / "b.json")
    first, second = (json.loads((tmp_path / name).read_text()) for name in ("a.json", "b.json"))
    assert first == second


def test_the_solvers_resume_with_their_own_mdp(game, copy):
    mdp = MDP(game, leaning(game), Rewards(2, 0.5, -3, -0.1), gamma=0.8)
    sweeper = ValueIteration(mdp, in_place=True, order=sorted(mdp.states()))
    improver = PolicyIteration(mdp)
    sweeper.sweep()
    improver.evaluate()
    improver.improve()
    for agent in (sweeper, improver):
        loaded = copy(agent).train()
        agent.train()
        assert loaded.values == agent.values
        assert (loaded.sweeps, loaded.lookaheads) == (agent.sweeps, agent.lookaheads)


def test_a_solver_keeps_the_opponent_that_it_met(game, copy):
    opponent = QLearning(game)
    agent = ValueIteration(MDP(game, opponent)).train()
    opponent.train(500)
    assert_same_scores(copy(agent), agent)


def test_a_big_board_is_saved_without_listing_it(copy):
    game = Game(7, 7, 4)
    agent = TD(game, opponent=uniform(game)).train(3)
    assert copy(agent).train(3).scores(game.start) == agent.train(3).scores(game.start)
    with pytest.raises(ValueError, match="policy of your own works on boards of up to 12 cells"):
        copy(TD(game, opponent=leaning(game)))


def test_an_agent_of_your_own_is_saved_as_its_policy(game, copy):
    class Central(Agent):
        def scores(self, state):
            return {cell: -abs(cell - 4) for cell in game.moves(state)}

    class Hopeful(QLearning):
        def scores(self, state):
            return {cell: abs(q) for cell, q in super().scores(state).items()}

    with pytest.warns(UserWarning, match="cannot train"):
        pairs = [(agent, copy(agent)) for agent in (Central(game), Hopeful(game).train(50))]
    for agent, loaded in pairs:
        assert all(agent(state) == loaded(state) for state in unfinished(game))


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_plays_as_it_did_in_version_1(kind):
    agent = load(SAVED / "1" / f"{kind}.json")
    for board, scores in SCORES[kind].items():
        given = agent.scores(agent.game.parse(board))
        assert list(given.values()) == pytest.approx(scores, abs=1e-4)


def facts(data, place=()):
    """Each value in a document that is not zero, with its place."""
    if isinstance(data, dict):
        return [fact for name, part in data.items() for fact in facts(part, (*place, name))]
    return [(place, data)] if data else []


@pytest.mark.parametrize("name", stored.FILES)
def test_a_stored_file_opens_whole_and_resumes(tmp_path, name):
    agent = stored.opened(name)
    assert stored.answers(agent) == pytest.approx(ANSWERS[name]["loaded"], abs=1e-4)
    save(agent, tmp_path / "again.json")
    old, new = (
        json.loads(p.read_text()) for p in (SAVED / f"{name}.json", tmp_path / "again.json")
    )
    assert (old["version"], new["version"]) == (int(name[0]), 3)
    kept = dict(facts(new))
    changed = {place[-1] for place, value in facts(old) if kept.get(place) != value}
    assert changed <= ({"version", "fingerprint"} if old["version"] < 3 else set())
    resumed = stored.answers(stored.trained_on(agent))
    assert resumed == pytest.approx(ANSWERS[name]["trained on"], abs=1e-3)


def whole_floats_as_integers(text):
    number = lambda word: int(float(word)) if float(word).is_integer() else float(word)  # noqa: E731
    return json.dumps(json.loads(text, parse_float=number)).encode()


EDITORS = {
    "byte-order mark and CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16, big end first": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "tabs, sorted": lambda text: json.dumps(json.loads(text), indent="\t", sort_keys=True).encode(),
    "JavaScript": whole_floats_as_integers,
}


@pytest.mark.parametrize("editor", EDITORS)
@pytest.mark.parametrize("kind", ["q-learning", "policy-iteration", "dense-autoencoder"])
def test_a_file_saved_again_by_an_editor_loads(tmp_path, kind, editor):
    path = SAVED / "1" / f"{kind}.json"
    (tmp_path / "edited.json").write_bytes(EDITORS[editor](path.read_text()))
    assert_same_scores(load(tmp_path / "edited.json"), load(path))


@pytest.mark.parametrize("failure", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_a_failed_write_leaves_the_old_file_whole(game, tmp_path, monkeypatch, failure):
    path = Path(shutil.copy(SAVED / "1" / "td.json", tmp_path))

    def fail(_):
        raise failure

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(type(failure)):
        save(Minimax(game), path)
    assert path.read_bytes() == (SAVED / "1" / "td.json").read_bytes()
    assert list(tmp_path.iterdir()) == [path]


def test_what_could_not_be_loaded_is_not_saved(game, tmp_path):
    path, agent, circular = tmp_path / "agent.json", QLearning(game), OutcomeCounts(game)
    agent.episodes, circular.policy = -1, circular
    with pytest.raises(ValueError, match="a count must be between 0"):
        save(agent, path)
    with pytest.raises(ValueError, match="in a circle"):
        save(circular, path)
    with pytest.raises(TypeError, match=r"subclass ttt\.agents\.Agent"):
        save(uniform(game), path)
    with pytest.raises(TypeError, match=r"save\(agent, path\)"):
        save(path, agent)
    assert not path.exists()


def test_numpy_numbers_are_numbers(copy):
    game, big = Game(*np.array([3, 3, 3])), Game(9, 9, 5)
    agent = TwoTableQ(game, rewards=Rewards(np.int64(3), np.float32(0.5)), seed=np.int64(1))
    assert_same_scores(copy(agent.train(np.int64(20))), agent)
    assert copy(QLearning(game).learn(np.array([0, 3, 1, 4, 2]))).visits(game.start)[0] == 1
    state = (np.int64(1), np.int64(2), "X")
    assert big.transform(state, np.array(big.symmetries[2])) == (1 << 80, 1 << 79, "X")
    assert big.play(state, np.int64(80)) == (1 + (1 << 80), 2, "O")


def test_a_folders_name_and_a_read_only_file_are_refused(game, tmp_path):
    with pytest.raises(ValueError, match="names a folder"):
        save(Minimax(game), f"{tmp_path}/new/")
    (path := tmp_path / "a.json").write_text("precious")
    path.chmod(0o444)
    with pytest.raises(PermissionError, match="read-only"):
        save(Minimax(game), path)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "precious")


@pytest.mark.slow
def test_a_file_may_be_big(copy, tmp_path):
    agent = AlphaZero(Game(), hidden=(2048, 2048))
    assert copy(agent).predict(Game().start) == agent.predict(Game().start)
    assert (tmp_path / "agent.json").stat().st_size > 50 * 10**6
