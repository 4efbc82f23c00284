"""Sharing out the games that stand in one position among the moves of a policy."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping

from ttt.asking import agree, ask, is_fixed
from ttt.game import Game
from ttt.positions import MAX_LISTED_CELLS
from ttt.rules import Move, Position, Rules

BATCH = 10_000  # games played together, where nearly each may have a position of its own
# A player of somebody's own is asked once for each game, until it has given the same answer so
# many times. One that names a single move is the likelier to be hiding its luck.
TRIALS_OF_ONE_MOVE, TRIALS_OF_SEVERAL = 1000, 10


class Dealer:
    """One multinomial draw serves all the games that get the same answer."""

    def __init__(
        self, game: Rules, players: Mapping[str, Callable[[Position], object]], seed: int
    ) -> None:
        import numpy as np  # here, so that `import ttt` stays quick

        self._game, self._players, self._rng = game, players, np.random.default_rng(seed)
        self._fixed = {mark for mark, policy in players.items() if is_fixed(policy)}
        self._changeable: set[str] = set()  # those who have been seen to change an answer

    def batches(self, games: int) -> Iterator[int]:
        small = isinstance(self._game, Game) and len(self._game.cells) <= MAX_LISTED_CELLS
        size = max(games, 1) if small else BATCH
        return (min(size, games - done) for done in range(0, games, size))

    def deal(self, state: Position, games: int) -> Mapping[Move, int]:
        """How many of the `games` in `state` go on with each move."""
        mark = self._game.turn(state)
        first = ask(self._game, self._players[mark], state)
        if mark in self._fixed:
            return self._draw(first, games)
        trials = TRIALS_OF_ONE_MOVE if len(first) == 1 else TRIALS_OF_SEVERAL
        shares: Counter[Move] = Counter()
        others = 0  # games that got another answer than the first
        for asked in range(1, games):
            if asked >= trials and mark not in self._changeable:
                break
            if not agree(first, answer := ask(self._game, self._players[mark], state)):
                self._changeable.add(mark)
                shares.update(self._draw(answer, 1))
                others += 1
        shares.update(self._draw(first, games - others))
        return shares

    def _draw(self, chances: dict[Move, float], games: int) -> dict[Move, int]:
        shares = self._rng.multinomial(games, list(chances.values())).tolist()
        return {move: share for move, share in zip(chances, shares, strict=True) if share}
