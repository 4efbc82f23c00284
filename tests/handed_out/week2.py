"""Release 55a19a1 made the notebook in week2.json from this file. Neither is ever edited."""

from ttt import MDP, Game, odds, uniform
from ttt.exercises import Exercise

game = Game()
mdp = MDP(game)


def expected_reward(transitions):
    return sum(one.probability * one.reward for one in transitions)


def edge(chances):
    return chances.x - chances.o


def random_odds(rules):
    return odds(rules, uniform(rules), uniform(rules))


EXERCISES = [
    Exercise(
        "Return the expected reward.",
        "def expected_reward(transitions):\n    return ...",
        expected_reward,
        [(mdp.transitions(game.parse("XX./OO./..."), cell),) for cell in (6, 2, 5, 8)],
    ),
    Exercise(
        "By how much is X the likelier to win?",
        "def edge(chances):\n    return ...",
        edge,
        [random_odds(rules) for rules in (game, Game(2, 2, 2), Game(2, 3, 3), Game(1, 3, 2))],
    ),
]
