"""An autoencoder of games written in ten numbers (lesson 12).

The first is the result: 1 if X won, 0 for a draw, -1 if O won. The others say when each cell was
taken: 9/9 on the first turn down to 1/9 on the ninth, positive for X, and 0 for never.
"""

import numpy as np

from ttt import nn
from ttt.agents.more.autoencoder import Autoencoder

HIDDEN = 128


class DenseAutoencoder(Autoencoder):
    """Takes the cell that it expects to hold soonest in a won game. See `Autoencoder`."""

    def _layers(self) -> list[nn.Layer]:
        width = 1 + len(self.game.cells)
        return nn.stack([width, HIDDEN, self.bottleneck, HIDDEN, width], self.generator)

    def _encode(self, turns: nn.Array, results: nn.Array, over: nn.Array) -> nn.Array:
        size = len(self.game.cells)
        cells = np.sign(turns) * (size + 1 - abs(turns)) / size
        return np.column_stack([1 - results, cells + 0.0]).astype(nn.FLOAT)

    def _decode(self, output: nn.Array) -> nn.Array:
        return output

    def _compare(self, output: nn.Array, whole: nn.Array) -> nn.Array:
        return nn.squared_error(output, whole)[1]

    def _support(self, row: nn.Array, cell: int, mark: str) -> float:
        return float(row[1 + cell] if mark == "X" else -row[1 + cell])
