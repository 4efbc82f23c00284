"""Every pair in both seats, and then each player's exact audit."""

import random
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import combinations
from typing import NamedTuple

from tqdm import tqdm

from ttt.asking import ChangingAnswerError
from ttt.evaluation import audit
from ttt.exercises.arena import wilson
from ttt.match import Match
from ttt.policy import sample
from ttt.reports import Audit
from ttt.rules import OTHER, Move, Position, Rules
from ttt_course.classroom.contest.games import in_order
from ttt_course.classroom.contest.players import Entrant, ForfeitError, Ours

Player = Entrant | Ours

GROUP = 16  # entrants meet a group at a time, so that at most two groups have a process
ASKS = 50  # in each position, for an estimate of a player that has luck of its own
AUDITING = 60  # seconds for each player


class Played(NamedTuple):
    """The two players are given by number. The side to move at the end made any `forfeit`."""

    x: int
    o: int
    moves: tuple[Move, ...]
    winner: str | None
    forfeit: str = ""

    def score(self, player: int) -> float:
        return 0.5 if self.winner is None else float((self.winner == "X") == (self.x == player))


@dataclass
class Standing:
    """A win scores 1 and a draw ½. The `forfeits` are among the losses."""

    player: int
    wins: int = 0
    draws: int = 0
    losses: int = 0
    forfeits: int = 0

    @property
    def score(self) -> float:
        return (self.wins + self.draws / 2) / (self.wins + self.draws + self.losses)

    @property
    def interval(self) -> tuple[float, float]:
        return wilson(self.score, self.wins + self.draws + self.losses)


def round_robin(game: Rules, players: Sequence[Player], games: int, seed: int) -> list[Played]:
    """A game's luck depends on the seed and the two names, and not on who else has entered."""
    pairs = sorted(combinations(range(len(players)), 2), key=_groups)
    played, present = [], (0, 0)
    for pair in tqdm(pairs, "Playing", unit=" matches", leave=False, disable=None):
        if present != (present := _groups(pair)):
            for i, player in enumerate(players):
                if i // GROUP not in present:
                    player.close()
        for number in range(games):
            x, o = pair[::-1] if number % 2 else pair
            rng = random.Random(ascii([seed, players[x].name, players[o].name, number]))
            played.append(Played(x, o, *_play(game, players[x], players[o], rng)))
    return played


def standings(count: int, played: Sequence[Played]) -> list[Standing]:
    rows = [Standing(player) for player in range(count)]
    for one in played:
        for row in (rows[one.x], rows[one.o]):
            score = one.score(row.player)
            row.wins += score == 1
            row.draws += score == 0.5
            row.losses += score == 0
            row.forfeits += score == 0 and bool(one.forfeit)
    return sorted(rows, key=lambda row: -row.score)


def audits(game: Rules, players: Sequence[Player], seed: int) -> Iterator[Audit | str]:
    """Or else why there is none. The audit is worked out here; an entrant only gives its moves."""
    for player in tqdm(players, "Auditing", unit=" players", leave=False, disable=None):
        try:
            yield _audit(game, player, random.Random(seed))
        except ForfeitError as error:
            yield str(error)
        player.close()


def _groups(pair: tuple[int, int]) -> tuple[int, int]:
    return pair[0] // GROUP, pair[1] // GROUP


def _play(
    game: Rules, x: Player, o: Player, rng: random.Random
) -> tuple[tuple[Move, ...], str | None, str]:
    match, line = Match(game), list[int]()
    while not match.is_over:
        turn = game.turn(match.state)
        try:
            chances = (x if turn == "X" else o).chances(match.state, line, rng.getrandbits(31))
        except ForfeitError as error:
            return tuple(match.moves), OTHER[turn], str(error)
        move = sample(chances, rng)
        line.append(in_order(game, match.state).index(move))
        match.play(move)
    return tuple(match.moves), game.winner(match.state), ""


def _audit(game: Rules, player: Player, rng: random.Random) -> Audit:
    lines, deadline = _lines(game), time.monotonic() + AUDITING

    def policy(state: Position, asks: int = 1) -> dict[Move, float]:
        if time.monotonic() > deadline:
            raise ForfeitError(f"asking it about every position takes more than {AUDITING} s")
        try:
            return player.chances(state, lines[state], rng.getrandbits(31), asks)
        except ForfeitError as error:
            board = game.format(state)
            raise ForfeitError(
                str(error) if board in str(error) else f"in {board} {error}"
            ) from None

    try:
        return audit(game, policy)
    except ChangingAnswerError:
        estimate = cache(partial(policy, asks=ASKS))
        vars(estimate)["is_estimate"] = True
        return audit(game, estimate)


@cache
def _lines(game: Rules) -> dict[Position, tuple[int, ...]]:
    """One way to reach each position."""
    lines: dict[Position, tuple[int, ...]] = {game.start: ()}
    for state in game.states():
        for place, move in enumerate(in_order(game, state)):
            lines.setdefault(game.play(state, move), (*lines[state], place))
    return lines
