"""The agents: one algorithm a file, and `ready_made` for each with the course's settings."""

from ttt.agents.mcts import MCTS
from ttt.agents.minimax import Minimax
from ttt.agents.more.alphazero import AlphaZero
from ttt.agents.more.catalogue import READY_MADE, ready_made
from ttt.agents.more.dense_autoencoder import DenseAutoencoder
from ttt.agents.more.open_lines import OpenLines
from ttt.agents.more.outcome_counts import OutcomeCounts
from ttt.agents.more.sparse_autoencoder import SparseAutoencoder
from ttt.agents.more.td import TD
from ttt.agents.more.two_table_q import TwoTableQ
from ttt.agents.more.value_network import ValueNetwork
from ttt.agents.policy_iteration import PolicyIteration
from ttt.agents.q_learning import QLearning
from ttt.agents.shared.agent import Agent
from ttt.agents.value_iteration import ValueIteration

__all__ = [
    "MCTS",
    "READY_MADE",
    "TD",
    "Agent",
    "AlphaZero",
    "DenseAutoencoder",
    "Minimax",
    "OpenLines",
    "OutcomeCounts",
    "PolicyIteration",
    "QLearning",
    "SparseAutoencoder",
    "TwoTableQ",
    "ValueIteration",
    "ValueNetwork",
    "ready_made",
]
