"""`ttt play`."""

import random

import click

from ttt.agents import Agent
from ttt.asking import ask
from ttt.game import Game
from ttt.match import Match
from ttt.policy import sample
from ttt.positions import mark_at
from ttt.rules import Move, Position, Rules
from ttt.wording import in_words
from ttt_course.cli._own import board_option
from ttt_course.cli._size import with_size
from ttt_course.cli._terminal import draw, printable, say
from ttt_course.cli._who import Who, find, players

HUMAN = Who("human")


@click.command()
@click.option("--x", metavar="WHO", help="Who plays X.")
@click.option("--o", metavar="WHO", help="Who plays O.")
@click.option("--seed", type=click.IntRange(0), metavar="N", help="Repeats the agents' luck.")
@board_option
@with_size
def play(
    x: str | None, o: str | None, seed: int | None, board: str | None, game: Rules | None
) -> None:
    """Play a game in the terminal.

    WHO is human, easy, medium, hard, a ready-made agent (`ttt train --help` lists them), a saved
    file, or FILE.py:FUNCTION for a function of your own that returns a move. You are asked about
    a side that you leave out. An agent in policies/ is loaded, and any other is trained first.

    \b
    ttt play --x human --o q-learning
    ttt play --x human --o mine.py:pick --board list
    ttt play --x young.json --o minimax
    ttt play --x human --o hard --size 7x7 --k 4
    """
    seats = {mark: _seat(typed, game) for mark, typed in (("X", x), ("O", o)) if typed is not None}
    for mark in "XO":
        while mark not in seats:
            usual = "hard" if HUMAN in seats.values() else HUMAN.name
            try:
                typed = click.prompt(f"Who plays {mark}?", usual, prompt_suffix=" ")
                seats[mark] = _seat(typed, game)
            except ValueError as error:
                say(f"{str(error)[0].upper()}{str(error)[1:]}.")
    game, agents = players([who for who in seats.values() if who != HUMAN], game, board)
    if in_words(game) != in_words(Game()):
        say(f"Playing {in_words(game)}.", aside=True)
    luck = random.Random(seed)
    movers = {mark: agents[seats[mark]] for mark in "XO" if seats[mark] != HUMAN}
    for mark, mover in movers.items():
        movers[mark] = mover.reseeded(luck.getrandbits(32)) if isinstance(mover, Agent) else mover

    match, verb = Match(game), "takes" if isinstance(game, Game) else "plays"
    while not match.is_over:
        mark = game.turn(match.state)
        if isinstance(player := movers.get(mark), Agent):
            match.play(player.move(match.state))
        elif player:
            match.play(sample(ask(game, player, match.state), luck))
        else:
            say(f"\n{draw(game, match.state)}\n")
            match.play(_ask_for_move(game, match.state))
            continue
        say(f"{mark} ({printable(seats[mark].name)}) {verb} {match.moves[-1]}.")
    say(f"\n{draw(game, match.state)}\n")
    winner = game.winner(match.state)
    say(f"{winner} wins" if winner else "Draw")


def _seat(typed: str, game: Rules | None) -> Who:
    return HUMAN if typed.strip().lower() == HUMAN.name else find(typed, game)


def _ask_for_move(game: Rules, state: Position) -> Move:
    free = game.moves(state)
    while True:
        typed = click.prompt(f"{game.turn(state)} to move").strip("\ufeff \t\r")
        if typed.lower() in ("q", "quit", "exit"):
            raise click.exceptions.Exit
        cell = int(typed) if typed.isdecimal() and len(typed) < 10 else None
        if cell is not None and cell in free:
            return cell
        fault = f"{typed!r:.40} is not a {'cell' if isinstance(game, Game) else 'legal move'}"
        if isinstance(game, Game) and cell is not None and cell in game.cells:
            fault = f"Cell {cell} {'is occupied' if mark_at(state, cell) else 'cannot be taken'}"
        listed = ", ".join(map(str, free)) if len(free) <= 25 else "the numbers on the board"
        say(f"{fault}. Choose from {listed}, or q to quit.")
