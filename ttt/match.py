"""Playing games: one to its end, or a great many at once."""

import random
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import floor

from ttt import checks
from ttt.asking import ask, require_policy
from ttt.dealing import Dealer
from ttt.policy import Policy, sample
from ttt.promises import require_rules
from ttt.rules import LONGEST, EndlessError, Move, Position, Rules, choices
from ttt.table import Table, Tabular

Ply = tuple[Position, Move, Position]  # before, the move, and after


@dataclass(frozen=True)
class Record(Tabular):
    """A finished game. `states` begins with the start; `winner` is None for a draw."""

    moves: tuple[Move, ...]
    states: tuple[Position, ...]
    winner: str | None

    def _table(self) -> Table:
        result = f"{self.winner} wins" if self.winner else "Draw"
        return Table(["Result", "Moves"], [[result, " ".join(map(str, self.moves))]])


@dataclass(frozen=True)
class Counts(Tabular):
    """How many sampled games X won, were drawn and O won."""

    x: int
    draw: int
    o: int

    def _table(self) -> Table:
        return Table(["", "X wins", "Draws", "O wins"], [["Games", self.x, self.draw, self.o]])


def plies(game: Rules, state: Position, choose: Callable[[Position], Move]) -> Iterator[Ply]:
    """Play from `state` to the end of the game. Each move is chosen only when it is wanted."""
    for _ in range(LONGEST + 1):
        if not game.moves(state):
            return
        move = choose(state)
        after = game.play(state, move)
        yield state, move, after
        state = after
    raise EndlessError(game)


def at_random(game: Rules, rng: random.Random) -> Callable[[Position], Move]:
    """A way to choose that makes any legal move."""
    return lambda state: (moves := choices(game, state))[floor(rng.random() * len(moves))]


def play_game(game: Rules, x: Policy, o: Policy, seed: int | None = None) -> Record:
    """Play one game between two policies. The same `seed` gives the same game."""
    players = _seats(game, x, o)
    rng = random.Random(None if seed is None else checks.whole("seed", seed))

    def choose(state: Position) -> Move:
        return sample(ask(game, players[game.turn(state)], state), rng)

    _, moves, states = zip(*plies(game, game.start, choose), strict=True)
    return Record(moves, (game.start, *states), game.winner(states[-1]))


def simulate(game: Rules, x: Policy, o: Policy, games: int, seed: int = 0) -> Counts:
    """Sample the results of `games` independent games.

    All the games that stand in one position are moved on together, and the counts are distributed
    just as if each had been played alone.
    """
    dealer = Dealer(game, _seats(game, x, o), checks.whole("seed", seed))
    results: Counter[str | None] = Counter()
    for batch in dealer.batches(checks.whole("games", games, 0, 10**18)):
        standing = {game.start: batch}  # how many games stand in each position
        for _ in range(LONGEST + 1):
            following: Counter[Position] = Counter()
            for state, count in standing.items():
                if game.is_over(state):
                    results[game.winner(state)] += count
                    continue
                for move, share in dealer.deal(state, count).items():
                    following[game.play(state, move)] += share
            if not (standing := following):
                break
        else:
            raise EndlessError(game)
    return Counts(results["X"], results[None], results["O"])


def _seats(game: Rules, x: Policy, o: Policy) -> dict[str, Policy]:
    require_rules(game)
    return {"X": require_policy("x", x, game), "O": require_policy("o", o, game)}
