"""The tree search of both MCTS and AlphaZero: select, expand, evaluate, back up (lesson 07).

The two differ only in how they `choose` a move in the tree, and how they `evaluate` a new node.
A node's value belongs to the side to move there, so it changes sign when the turn changes.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from math import sqrt

from ttt.rules import Move, Position, Rules
from ttt.speed import shortcuts


class Node:
    """A position in the tree. `value` is the mean result of its `visits`, for the side to move.

    `q` is the same mean for the side that made `move` to get there. It is `sign * value`.
    """

    __slots__ = (
        *("children", "move", "prior", "q", "sign", "sqrt_visits"),
        *("state", "turn", "untried", "visits"),
    )
    sqrt_visits: float  # kept, since selection reads it far more often than it changes
    prior: Mapping[Move, float]  # in AlphaZero's search

    def __init__(
        self, move: Move, state: Position, turn: str, moves: Collection[Move], sign: float
    ) -> None:
        self.move, self.state, self.turn = move, state, turn
        self.sign, self.visits, self.q = sign, 0, 0.0
        self.untried = [*moves]
        self.children: dict[Move, Node] = {}

    @property
    def value(self) -> float:
        return self.sign * self.q + 0.0

    def __repr__(self) -> str:
        return f"<Node: {self.visits} visits, value {self.value:+.2f}>"


class Tree:
    """A search from `state`. `gamma` discounts each ply."""

    def __init__(
        self,
        game: Rules,
        state: Position,
        choose: Callable[[Node], Move],
        evaluate: Callable[[Node], float],
        gamma: float,
    ) -> None:
        self.game, self._rules = game, shortcuts(game)
        self.choose, self.evaluate, self.gamma = choose, evaluate, gamma
        self.root = Node(None, state, game.turn(state), game.moves(state), sign=1.0)

    def grow(self, simulations: int) -> Node:
        """Run the simulations, and return the root."""
        for _ in range(simulations):
            path, move = self.select()
            self.expand(path, move)
            self.back_up(path, self.evaluate(path[-1]))
        return self.root

    def select(self) -> tuple[list[Node], Move]:
        """Go down until the move that is chosen is a new one, or the game is over."""
        node, path, choose = self.root, [self.root], self.choose
        while node.children or node.untried:
            move = choose(node)
            if move not in node.children:
                return path, move
            node = node.children[move]
            path.append(node)
        return path, None

    def expand(self, path: list[Node], move: Move) -> None:
        """Add the new move to the tree, and to the end of `path`. A finished game has none."""
        leaf = path[-1]
        if leaf.untried:
            leaf.untried.remove(move)
            state = self._rules.play(leaf.state, move)
            turn = self.game.turn(state)
            sign = 1.0 if turn == leaf.turn else -1.0
            child = leaf.children[move] = Node(move, state, turn, self._rules.moves(state), sign)
            path.append(child)

    def back_up(self, path: Sequence[Node], result: float) -> None:
        """Fold the last node's result into each mean on the path."""
        gamma = self.gamma
        for node in reversed(path):
            result *= node.sign
            node.visits = visits = node.visits + 1
            node.sqrt_visits = sqrt(visits)
            node.q += (result - node.q) / visits
            result *= gamma


def visit_counts(root: Node, moves: Collection[Move]) -> dict[Move, int]:
    """How many simulations went through each of `moves`."""
    return {move: root.children[move].visits if move in root.children else 0 for move in moves}
