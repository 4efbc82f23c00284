"""Release 55a19a1 made the notebook in week1.json from this file. Neither is ever edited."""

from ttt import MDP, Game
from ttt.exercises import Exercise
from ttt.games import DotsAndBoxes, Nim

game, boxes = Game(), DotsAndBoxes(1, 1)
mdp = MDP(game, gamma=0.5)
LINES = [(0, 3, 1, 4), (0, 1, 4, 2, 3, 5), (4,), (0, 4, 8, 2), (0, 3, 1, 4, 8), (2, 0, 4, 1, 5, 8)]


def after(line):
    state = game.start
    for cell in line:
        state = game.play(state, cell)
    return state


def winning_moves(game, state):
    return {cell for cell in game.moves(state) if game.winner(game.play(state, cell))}


def discounted(mdp, rewards):
    return sum(reward * mdp.gamma**step for step, reward in enumerate(rewards))


def choices(game, state):
    return len(game.moves(state))


EXERCISES = [
    Exercise(
        "Return every cell that wins at once.",
        "def winning_moves(game, state):\n    return ...",
        winning_moves,
        [(game, after(line)) for line in LINES],
        {"It stops at the first one.": lambda game, s: sorted(winning_moves(game, s))[:1]},
    ),
    Exercise(
        "Return the discounted sum of the rewards.",
        "def discounted(mdp, rewards):\n    return ...",
        discounted,
        [(mdp, [0] * steps + [1]) for steps in (1, 0, 2, 13)],
    ),
    Exercise(
        "How many moves are there?",
        "def choices(game, state):\n    return ...",
        choices,
        [(rules, rules.start) for rules in (boxes, Game(3, 4, 3), Nim(), game)],
    ),
]
