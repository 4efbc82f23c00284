"""The process that one entrant's code runs in. It reads and writes JSON, a line at a time."""

import ast
import inspect
import json
import os
import random
import sys
from collections import defaultdict
from functools import wraps
from pathlib import Path
from typing import Any, NamedTuple

from ttt.agents import Agent
from ttt.asking import ask, require_policy
from ttt.policy import Policy, as_policy
from ttt.rules import Move, Position, Rules
from ttt.storage import load
from ttt_course import own_code
from ttt_course.classroom.contest.games import Size, game_called, move_name, moves_by_name
from ttt_course.classroom.excerpt import needed, program_of

FORMS = "choose(game, state, rng), choose(game, state) or choose(board)"
LONGEST = 600  # characters of an error's message


class Terms(NamedTuple):
    """What is the same for every entrant, as the command's options give it."""

    game: str
    size: Size | None
    function: str
    board: str | None
    budget: int | None
    seconds: float
    megabytes: int


def main() -> None:
    """The first request has the entry's file and the terms. Each later one has the moves so far."""
    requests, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w", buffering=1)
    for stream in (0, 1):  # what the entrant prints or reads must not get into the conversation
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    file, fields = json.loads(next(requests))
    path, terms, rng = Path(file), Terms(*fields), random.Random()
    game = game_called(terms.game, terms.size)
    os.chdir(path.parent)
    random.seed(0)
    try:
        policy = _entry(Path(path.name), game, terms, rng)
    except Exception as error:
        print(json.dumps({"error": _described(error)}), file=replies)
        return
    print("{}", file=replies)
    for line, seed, asks in map(json.loads, requests):
        state = game.start
        for move in line:
            state = game.play(state, moves_by_name(game, state)[move])
        rng.seed(seed)
        random.seed(seed + 1)
        if numpy := sys.modules.get("numpy"):
            numpy.random.seed(seed)
        try:
            chances = mean_of_asks(game, policy, state, asks)
            reply: Any = {"chances": [[move_name(move), p] for move, p in chances.items()]}
        except Exception as error:
            reply = {"error": _described(error)}
        print(json.dumps(reply), file=replies)


def mean_of_asks(game: Rules, policy: Policy, state: Position, asks: int) -> dict[Move, float]:
    total: dict[Move, float] = defaultdict(float)
    for _ in range(asks):
        for move, p in ask(game, policy, state).items():
            total[move] += p / asks
    return dict(total)


def _described(error: Exception) -> str:
    message, cause = str(error)[:LONGEST], error.__cause__
    if isinstance(cause, AttributeError) and cause.name == "calls_left":
        return f"{message}. It was written for a budget of calls: add --budget 2000"
    return message


def _entry(path: Path, game: Rules, terms: Terms, rng: random.Random) -> Policy:
    function = terms.function
    if path.suffix.lower() == ".json":
        return load(path, game=game)
    names = own_code.run(path) if path.suffix.lower() == ".py" else _notebook(path, function)
    own = [f for f in names.values() if getattr(f, "__module__", "") == names["__name__"]]
    choose = names.get(function, own[0] if len(own) == 1 else None)
    if not callable(choose) or isinstance(choose, type):
        raise ValueError(f"{path.name} has no function called {function}")
    if isinstance(choose, Agent):
        return require_policy(function, choose, game)  # type: ignore[no-any-return]
    parameters = inspect.signature(choose).parameters.values()
    count = sum(p.default is p.empty or p.name == "rng" for p in parameters)
    if count not in (1, 2, 3):
        raise ValueError(f"its function must be {FORMS}")
    if count == 1:
        return own_code.adapted(game, choose, terms.board)
    if not terms.budget:
        return as_policy(game, wraps(choose)(lambda state: choose(*(game, state, rng)[:count])))
    from ttt.exercises import Arena  # here, since it is slow to import

    within_budget = wraps(choose)(lambda rules, state, _: choose(*(rules, state, rng)[:count]))
    return Arena(game, budget=terms.budget).player(within_budget)


def _notebook(path: Path, function: str) -> dict[str, Any]:
    """Only what the function depends on is run, and none of the notebook's experiments."""
    names: dict[str, Any] = {"__name__": __name__}
    sys.path.insert(0, os.getcwd())
    for statement in needed(program_of(path), [function]):
        try:
            exec(compile(ast.parse(statement.text), path.name, "exec"), names)
        except Exception as error:
            fault = f"{type(error).__name__}: {error}"
            raise ValueError(f"`{statement.text.splitlines()[0]}` raised {fault}") from None
    return names


if __name__ == "__main__":
    main()
