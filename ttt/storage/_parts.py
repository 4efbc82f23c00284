"""The parts of what an agent has learned. Each is written out, or restored into a new agent."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ttt import checks
from ttt.agents.more.alphazero import Example
from ttt.asking import ask
from ttt.match import legal_move
from ttt.rules import OTHER, Move, Position, choices
from ttt.spelling import as_data, spell
from ttt.storage import _values as values
from ttt.storage._games import Notation


class Part(NamedTuple):
    """An `optional` part came with version 2, and is left out when it is empty."""

    write: Callable[[Any, Notation], Any]  # (agent, notation) -> JSON
    restore: Callable[[Any, Notation, Any], object]  # (agent, notation, JSON)
    optional: bool = False


def held(agent: Any, name: str) -> Any:
    """What `agent` keeps under `name`. "Q.X" is `agent.Q["X"]`."""
    name, _, key = name.partition(".")
    return getattr(agent, name)[key] if key else getattr(agent, name)


def attribute(name: str, read: Callable[[Any], Any] = values.count, of: str = "") -> Part:
    """A single value, which belongs to the agent, or to its part called `of`."""

    def owner(agent: Any) -> Any:
        return held(agent, of) if of else agent

    return Part(
        lambda agent, _: getattr(owner(agent), name),
        lambda agent, _, data: setattr(owner(agent), name, read(data)),
    )


def twister(name: str) -> Part:
    """The state of a `random.Random`."""
    return Part(
        lambda agent, _: values.write_random(held(agent, name)),
        lambda agent, _, data: values.restore_random(held(agent, name), data),
    )


def by_position(
    name: str,
    read: Callable[[Notation, Position, Any], Any],
    write: Callable[[Any], Any] = lambda entry: entry,
    complete: bool = False,
) -> Part:
    """A dict with positions for keys. A `complete` one has the keys that a new agent's has."""

    def restore(agent: Any, notation: Notation, data: Any) -> None:
        table = held(agent, name)
        found = notation.read_table(data, lambda state, entry: read(notation, state, entry))
        if complete and (odd := found.keys() ^ table.keys()):
            state = min(odd, key=notation.write)
            fault = "does not belong" if state in found else "is missing"
            raise ValueError(f"the position {notation.write(state)} {fault}")
        table.update(found)

    def written(agent: Any, notation: Notation) -> Any:
        return notation.write_table({s: write(entry) for s, entry in held(agent, name).items()})

    return Part(written, restore)


def action_table(name: str, visits: bool = False) -> Part:
    """The values, or the `visits`, of an `ActionTable`, each row with its proper entries."""
    read = values.count if visits else values.number

    def write(agent: Any, notation: Notation) -> Any:
        rows = held(agent, name).items()
        return notation.write_table({s: _by_move(row) for s, row in rows if row})

    def restore(agent: Any, notation: Notation, data: Any) -> None:
        def fill(state: Position, entries: Any) -> None:
            if agent.symmetry and agent.game.canonical(state) != state:
                raise ValueError("the position is not canonical, though symmetry is on")
            row = held(agent, name)[state]
            found = values.fields(entries, [spell(move) for move in row])
            row.update({move: read(found[spell(move)]) for move in row})

        notation.read_table(data, fill)

    return Part(write, restore)


def afterstates(again: bool) -> Part:
    """TD's values: of the positions where the mover is to move `again`, or of all the others."""

    def mover(notation: Notation, state: Position) -> str:
        return notation.game.turn(state) if again else OTHER[notation.game.turn(state)]

    def write(agent: Any, notation: Notation) -> Any:
        table = held(agent, "V").items()
        return notation.write_table({s: v for (s, mark), v in table if mark == mover(notation, s)})

    def restore(agent: Any, notation: Notation, data: Any) -> None:
        found = notation.read_table(data, lambda _, value: values.number(value))
        held(agent, "V").update({(s, mover(notation, s)): v for s, v in found.items()})

    return Part(write, restore, optional=again)


def arrays(name: str, signed: bool = True) -> Part:
    """One of the optimiser's lists, with an array for each of the network's parameters."""

    def own(agent: Any) -> Any:
        return getattr(held(agent, "adam"), name)

    def restore(agent: Any, _: Notation, data: Any) -> None:
        for array, text in zip(own(agent), values.items(data, len(own(agent))), strict=True):
            values.restore_array(array, text)
            if not signed and (array < 0).any():
                raise ValueError("an array has a negative number")

    return Part(lambda agent, _: list(map(values.write_array, own(agent))), restore)


def _by_move(row: dict[Move, Any]) -> dict[str, Any]:
    return {spell(move): entry for move, entry in row.items()}


def _choice(notation: Notation, state: Position, data: Any) -> Move:
    moves = notation.moves(state)
    if spell(data) not in moves:
        legal_move(notation.game, state, data)  # which says why not, if it can
        raise ValueError(f"{data!r:.40} is not a move")
    return moves[spell(data)]


def _probabilities(notation: Notation, state: Position, data: Any) -> dict[Move, float]:
    moves = notation.moves(state)
    row = {moves.get(text, text): values.number(p) for text, p in values.mapping(data).items()}
    return ask(notation.game, lambda _: row, state)


def _write_examples(agent: Any, notation: Notation) -> Any:
    return [
        {"position": notation.checked(state), "visits": _by_move(visits), "result": result}
        for state, visits, result in held(agent, "examples")
    ]


def _restore_examples(agent: Any, notation: Notation, data: Any) -> None:
    if not isinstance(data, list):
        raise ValueError(f"there should be a list, not {data!r:.40}")
    for entry in data:
        found = values.fields(entry, ("position", "visits", "result"))
        state, visits = notation.read(found["position"]), found["visits"]
        legal = {spell(cell): cell for cell in choices(agent.game, state)}
        if not values.mapping(visits) or not visits.keys() <= legal.keys():
            raise ValueError(f"the visits of {found['position']} should be to its empty cells")
        counts = {legal[c]: checks.whole("a visit count", n, 1, 2**53) for c, n in visits.items()}
        result = checks.number("a result", found["result"], -1, 1)
        held(agent, "examples").append(Example(state, counts, result))


STATE_VALUES = by_position("values", lambda n, s, data: values.number(data), complete=True)
CHOICES = by_position("choices", _choice, as_data, complete=True)
COUNTS = by_position("tallies", lambda n, s, data: list(map(values.count, values.items(data, 3))))
PROBABILITIES = by_position("rows", _probabilities, _by_move)
ESTIMATE = attribute("is_estimate", lambda data: checks.flag("it", data))._replace(optional=True)
EXAMPLES = Part(_write_examples, _restore_examples)
WEIGHTS = {
    "steps": attribute("steps", of="adam"),
    "generator": Part(
        lambda agent, _: values.write_generator(held(agent, "generator")),
        lambda agent, _, data: values.restore_generator(held(agent, "generator"), data),
    ),
    "parameters": arrays("parameters"),
    "means": arrays("means"),
    "squares": arrays("squares", signed=False),
}
NETWORK = WEIGHTS | {"data_seed": attribute("data_seed", lambda data: checks.whole("a seed", data))}
