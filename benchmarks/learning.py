"""Q-learning, beside OpenSpiel's."""

from collections.abc import Callable, Iterator
from functools import partial
from statistics import median
from typing import Any

import numpy as np
import pyspiel
from open_spiel.python import rl_environment, rl_tools
from open_spiel.python.algorithms.tabular_qlearner import QLearner

from benchmarks.timing import Rows, compared, cpu_time, race, seconds
from ttt import Game, State, audit
from ttt.agents import Agent, QLearning

GIVE_UP = 1_000_000  # episodes; a run that is stopped here gives only a lower bound


class Theirs(Agent):
    """Two of OpenSpiel's learners, trained as its own example trains them, for `audit` to read."""

    def __init__(self, seed: int, alpha: float = 0.1, epsilon: float = 0.2) -> None:
        super().__init__(Game())
        np.random.seed(seed)  # they draw from NumPy's global generator
        self.episodes, self._world = 0, rl_environment.Environment("tic_tac_toe")
        self._learners = [QLearner(i, 9, alpha, rl_tools.ConstantSchedule(epsilon)) for i in (0, 1)]
        self._keys: dict[State, str] = {}

    def train(self, episodes: int) -> None:
        for _ in range(episodes):
            step = self._world.reset()
            while not step.last():
                mover = self._learners[step.observations["current_player"]]
                step = self._world.step([mover.step(step).action])
            for learner in self._learners:
                learner.step(step)
        self.episodes += episodes

    def scores(self, state: State) -> dict[int, float]:
        if not self._keys:
            self._keys = dict(
                self._walk(self.game.start, self._world.game.new_initial_state(), set())
            )
        row = self._learners["XO".index(state.turn)]._q_values.get(self._keys[state], {})
        return {cell: row.get(cell, 0.0) for cell in self.game.moves(state)}

    def _walk(self, ours: State, theirs: pyspiel.State, seen: set[State]) -> Iterator[Any]:
        """Each position, with the text that their tables know it by."""
        if ours not in seen and not theirs.is_terminal():
            seen.add(ours)
            yield ours, str(theirs.observation_tensor())
            for cell in theirs.legal_actions():
                yield from self._walk(self.game.play(ours, cell), theirs.child(cell), seen)


def episodes(rounds: int) -> Rows:
    """50,000 episodes from a new game and an empty table (theirs: 2,000, scaled)."""
    variants: dict[str, dict[str, Any]] = {
        "ours at its defaults": {},
        "both at α = 0.1, ε = 0.2": {"alpha": 0.1, "epsilon": 0.2},
    }
    for name, settings in variants.items():
        yield race(
            f"Q-learning, {name}",
            lambda seed: QLearning(Game(), seed=seed, **settings).train(50_000),  # noqa: B023
            lambda seed: Theirs(seed).train(2000),
            rounds,
            scale=25,
        )


def unbeatable(rounds: int) -> Rows:
    """Training time until the first audit that finds no loss in either seat, on three seeds."""
    makers: dict[str, Callable[[int], Agent]] = {
        "no symmetry": lambda seed: QLearning(Game(), seed=seed),
        "its defaults": Theirs,
        "symmetry": lambda seed: QLearning(Game(), symmetry=True, seed=seed),
        "α = 0.5, ε = 0.5": partial(Theirs, alpha=0.5, epsilon=0.5),
    }
    runs: dict[str, list[tuple[float, int]]] = {name: [] for name in makers}
    for seed in range(min(rounds, 3)):
        for name, make in makers.items():
            spent, played = _until_unbeatable(partial(make, seed))
            runs[name].append((spent, played))
            stopped = ", and still beatable" if played >= GIVE_UP else ""
            yield f"Seed {seed}, {name}", seconds(spent), f"{played:,} episodes{stopped}"
    for peer in ("its defaults", "α = 0.5, ε = 0.5"):
        for own in ("no symmetry", "symmetry"):
            (a, our_games), (b, their_games) = (zip(*runs[n], strict=True) for n in (own, peer))
            games = f"{median(our_games):,} episodes v {median(their_games):,}"
            yield *compared(f"Ours with {own}, theirs at {peer}", a, b), games


def _until_unbeatable(make: Any) -> tuple[float, int]:
    """Audits are not timed, and come each time that the episodes have grown by 5%."""
    agent, spent = make(), 0.0
    while agent.episodes < GIVE_UP and not audit(agent.game, agent).unbeatable:
        spent += cpu_time(partial(agent.train, max(100, agent.episodes // 20)))
    if isinstance(agent, QLearning):  # the audits filled the game's caches for free: go again
        spent = cpu_time(lambda: make().train(agent.episodes))
    return spent, agent.episodes
