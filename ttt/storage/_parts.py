"""The parts of what an agent has learned. Each is written out, or restored into a new agent."""

import json
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from ttt import checks
from ttt.agents.more.alphazero import Example
from ttt.asking import ask
from ttt.rules import OTHER, Move, Position, is_built_in
from ttt.storage import _fingerprints as fingerprints
from ttt.storage import _values as values
from ttt.storage._notation import Notation


class Part(NamedTuple):
    """`table` is the agent's attribute that holds it, if it is a table.

    A file of a version before `required_from` may leave it out.
    """

    write: Callable[[Any, Notation], Any]  # (agent, notation) -> JSON
    restore: Callable[[Any, Notation, Any], object]  # (agent, notation, JSON)
    table: str | None = None
    required_from: int = 1


def attribute(name: str, read: Callable[[Any], Any] = values.count, of: str = "") -> Part:
    """A single value, which belongs to the agent, or to its attribute called `of`."""

    def owner(agent: Any) -> Any:
        return getattr(agent, of) if of else agent

    return Part(
        lambda agent, _: getattr(owner(agent), name),
        lambda agent, _, data: setattr(owner(agent), name, read(data)),
    )


def random_state(name: str) -> Part:
    """The state of a `random.Random`."""
    return Part(
        lambda agent, _: values.write_random(getattr(agent, name)),
        lambda agent, _, data: values.restore_random(getattr(agent, name), data),
    )


def by_position(
    name: str,
    read: Callable[[Notation, Position, Any], Any],
    write: Callable[[Notation, Position, Any], Any] = lambda notation, state, entry: entry,
    complete: bool = False,
) -> Part:
    """A dict with positions for keys. A `complete` one has the keys that a new agent's has."""

    def write_table(agent: Any, notation: Notation) -> Any:
        table = getattr(agent, name)
        return {notation.write(s): write(notation, s, entry) for s, entry in table.items()}

    def restore(agent: Any, notation: Notation, data: Any) -> None:
        table, found = getattr(agent, name), {}
        for text, state, entry in _entries(agent, notation, data):
            with values.inside(text):
                found[state] = read(notation, state, entry)
        if complete and (odd := found.keys() ^ table.keys()):
            state = min(odd, key=notation.write)
            fault = "does not belong" if state in found else "is missing"
            raise ValueError(f"the position {notation.write(state)} {fault}")
        table.update(found)

    return Part(write_table, restore, name)


def action_table(name: str, read: Callable[[Any], Any], mark: str | None = None) -> Part:
    """An `ActionTable`, or the one for `mark`. Zeros are left out: on a big board, most are."""

    def table_of(agent: Any) -> Any:
        return getattr(agent, name)[mark] if mark else getattr(agent, name)

    def write(agent: Any, notation: Notation) -> Any:
        return {
            notation.write(state): notation.write_row(state, {a: n for a, n in row.items() if n})
            for state, row in table_of(agent).items()
        }

    def restore(agent: Any, notation: Notation, data: Any) -> None:
        for text, state, entries in _entries(agent, notation, data):
            with values.inside(text):
                row, found = table_of(agent)[state], notation.read_row(state, entries)
                if not found.keys() <= row.keys():
                    raise ValueError("a move is listed for which, by symmetry, another stands")
                if notation.version < 3 and len(found) < len(row):
                    raise ValueError("a move is missing")
                row.update({move: read(entry) for move, entry in found.items()})

    return Part(write, restore, name)


def afterstates(again: bool) -> Part:
    """TD's values: of the positions where the mover is to move `again`, or of all the others."""

    def mover(notation: Notation, state: Position) -> str:
        return notation.game.turn(state) if again else OTHER[notation.game.turn(state)]

    def write(agent: Any, notation: Notation) -> Any:
        table = agent.V.items()
        return {
            notation.write(s): value for (s, mark), value in table if mark == mover(notation, s)
        }

    def restore(agent: Any, notation: Notation, data: Any) -> None:
        for text, state, value in _entries(agent, notation, data):
            with values.inside(text):
                agent.V[state, mover(notation, state)] = values.number(value)

    return Part(write, restore, "V", required_from=3 if again else 1)


def arrays(name: str, signed: bool = True) -> Part:
    """One of the optimiser's lists, with an array for each of the network's parameters."""

    def restore(agent: Any, _: Notation, data: Any) -> None:
        own = getattr(agent.adam, name)
        for array, text in zip(own, values.items(data, len(own)), strict=True):
            values.restore_array(array, text)
            if not signed and (array < 0).any():
                raise ValueError("an array has a negative number")

    return Part(lambda agent, _: list(map(values.write_array, getattr(agent.adam, name))), restore)


def _entries(agent: Any, notation: Notation, data: object) -> Iterator[tuple[str, Position, Any]]:
    """Each key of a table, the position that it names, and its entry."""
    for text, entry in values.mapping(data).items():
        state = notation.read(text)
        if getattr(agent, "symmetry", False) and agent.game.canonical(state) != state:
            raise ValueError(
                f"the position {text:.80} is not canonical, though symmetry is on; if the game's "
                "`canonical` has changed, load the agent with the one that it learned"
            )
        yield text, state, entry


def _write_canonical(agent: Any, notation: Notation) -> str | None:
    """A table that is learned with symmetry depends on `canonical`, which a person may change."""
    if agent.symmetry and not is_built_in(agent.game):
        return fingerprints.of_canonical(agent.game, notation.graph)
    return None


def _require_canonical(agent: Any, notation: Notation, data: object) -> None:
    if data != _write_canonical(agent, notation):
        raise ValueError(
            f"it learned with symmetry, and the `canonical` of {agent.game!r} is not the one that "
            "it used; load it with the game as it was, or train it again"
        )


def _write_choice(notation: Notation, state: Position, move: Move) -> Any:
    (name,) = notation.write_row(state, {move: None})
    return json.loads(name)


def _read_choice(notation: Notation, state: Position, data: Any) -> Move:
    (move,) = notation.read_row(state, {json.dumps(data): None})
    return move


def _read_probabilities(notation: Notation, state: Position, data: Any) -> dict[Move, float]:
    row = {move: values.number(p) for move, p in notation.read_row(state, data).items()}
    return ask(notation.game, lambda _: row, state)


def _write_examples(agent: Any, notation: Notation) -> Any:
    return [
        {"position": notation.write(s), "visits": notation.write_row(s, visits), "result": result}
        for s, visits, result in agent.examples
    ]


def _restore_examples(agent: Any, notation: Notation, data: Any) -> None:
    if not isinstance(data, list):
        raise ValueError(f"there should be a list, not {data!r:.40}")
    for entry in data:
        found = values.fields(entry, ("position", "visits", "result"))
        state = notation.read(found["position"])
        with values.inside(found["position"]):
            if not (visits := notation.read_row(state, found["visits"])):
                raise ValueError("there are no visits")
            counts = {a: checks.whole("a visit count", n, 1, 2**53) for a, n in visits.items()}
            result = checks.number("a result", found["result"], -1, 1)
        agent.examples.append(Example(state, counts, result))


CANONICAL = Part(_write_canonical, _require_canonical, required_from=3)
STATE_VALUES = by_position("values", lambda n, s, data: values.number(data), complete=True)
CHOICES = by_position("choices", _read_choice, _write_choice, complete=True)
COUNTS = by_position("tallies", lambda n, s, data: list(map(values.count, values.items(data, 3))))
PROBABILITIES = by_position("rows", _read_probabilities, Notation.write_row)
ESTIMATE = attribute("is_estimate", lambda data: checks.flag("it", data))._replace(required_from=3)
EXAMPLES = Part(_write_examples, _restore_examples, "examples")
WEIGHTS = {
    "steps": attribute("steps", of="adam"),
    "generator": Part(
        lambda agent, _: values.write_generator(agent.generator),
        lambda agent, _, data: values.restore_generator(agent.generator, data),
    ),
    "parameters": arrays("parameters"),
    "means": arrays("means"),
    "squares": arrays("squares", signed=False),
}
NETWORK = WEIGHTS | {"data_seed": attribute("data_seed", lambda data: checks.whole("a seed", data))}
