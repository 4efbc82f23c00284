"""Minimax when the end is out of reach: a guess at the horizon, and a budget (lesson 13)."""

from __future__ import annotations

import random
import time
from collections.abc import Callable, Iterator
from itertools import count
from math import inf, prod
from numbers import Real
from typing import TYPE_CHECKING, Any

from ttt.asking import require_function, where
from ttt.game import Game
from ttt.match import at_random, plies
from ttt.rules import Move, Position, Rules, choices, too_big
from ttt.settings import Setting
from ttt.speed import is_plain, shortcuts

if TYPE_CHECKING:
    from ttt.agents.minimax import Minimax

MAX_EMPTY = (10, 12, 16)  # cells searched to the end with none, one or both of pruning and a table
MAX_LEAVES = 10**6  # beyond that, a search is refused if at its luckiest it has more leaves


class _OutOfBudgetError(Exception):
    """Abandons a search from however deep it has got."""


def deepen(agent: Minimax, state: Position) -> Iterator[dict[Move, float]]:
    """Search one ply deeper each time. Depth 1 is always finished, so that there is a move."""
    choices(agent.game, state)
    limit = (agent.depth or inf) if agent.seconds or agent.max_nodes else reach(agent, state)
    deadline = time.perf_counter() + (agent.seconds or inf)
    last_node = agent.nodes + (agent.max_nodes or inf)
    rules, guessed = shortcuts(agent.game), False

    def search(state: Position, plies: float, alpha: float, beta: float) -> float:
        nonlocal guessed
        if depth > 1 and (time.perf_counter() > deadline or twin.nodes >= last_node):
            raise _OutOfBudgetError
        guessed = guessed or (plies == 0 and bool(rules.moves(state)))
        return type(agent).search(twin, state, plies, alpha, beta)

    for depth in count(1):
        twin, guessed = agent.afresh(), False  # how far it gets owes nothing to earlier questions
        vars(twin)["search"] = search  # the search calls itself through this, so it can be stopped
        try:
            scores = twin.look_ahead(state, depth)
        except _OutOfBudgetError:
            return
        finally:
            agent.nodes = twin.nodes
            del vars(twin)["search"]
        yield scores
        if depth >= limit or not guessed or abs(max(scores.values())) >= 1:
            return


def guess(agent: Minimax, state: Position) -> float:
    """What an unfinished position at the depth limit is taken to be worth."""
    value = 0 if agent.evaluate is None else agent.evaluate(state)
    if isinstance(value, float | int | Real) and -1 < float(value) < 1:
        return float(value) if agent.evaluate else 0
    raise ValueError(
        f"{where(agent.game, state).removesuffix(' ')}, evaluate gave {value!r:.40}; a guess must "
        "lie strictly between -1 and 1, so that it cannot outrank a real result"
    )


def guess_setting(about: str) -> Setting[Callable[[Position], float] | None]:
    def check(name: str, function: Any, agent: Minimax) -> Any:
        return require_function(name, function, agent.game, "a number, such as OpenLines(game)")

    return Setting(None, about, "a function from a state to a number inside ±1", check)


def reach(agent: Minimax, state: Position) -> float:
    """How far to search from `state`, or a refusal if that would not finish."""
    game, depth = agent.game, agent.depth or inf
    exact = MAX_EMPTY[agent.alpha_beta + agent.table]
    if not game.moves(state):
        return depth
    if isinstance(game, Game) and shortcuts(game).cells_left(state) <= exact:
        return depth
    widths = _widths(game, state)

    def feasible(plies: int) -> bool:
        return prod(widths[: plies // 2 + 1 if agent.alpha_beta else plies]) <= MAX_LEAVES

    wanted = int(min(depth, len(widths)))
    if feasible(wanted) or (agent.table and not too_big(game)):
        return depth
    among, limit = "", ""
    if isinstance(game, Game):
        among, limit = (
            f" among {shortcuts(game).cells_left(state)} empty cells",
            f"{exact} cells, or ",
        )
    raise ValueError(
        f"a search {wanted} plies deep{among} would not finish. "
        f"The limit is {limit}a depth of {max(filter(feasible, range(wanted)), default=1)}; "
        "give Minimax that depth or a budget in seconds, or use MCTS"
    )


def _widths(game: Rules, state: Position) -> list[int]:
    """How many moves there are at each ply of a long game from `state`, the widest first."""
    if is_plain(game):
        return list(range(len(game.moves(state)), 0, -1))
    choose = at_random(game, random.Random(0))
    games = [[len(game.moves(s)) for s, _, _ in plies(game, state, choose)] for _ in range(10)]
    widths = max(games, key=prod)
    # A well-played game can fill a board, though a random one seldom does.
    widths += widths[-1:] * (shortcuts(game).cells_left(state) - len(widths))
    return sorted(widths, reverse=True)
