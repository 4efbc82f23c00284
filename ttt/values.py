"""The exact values of a policy in any finite MDP (lesson 17)."""

from typing import TypeAlias

from ttt import checks
from ttt.asking import answers_of, is_estimate
from ttt.mdp import FiniteMDP
from ttt.policy import Policy
from ttt.reports import Evaluation
from ttt.rules import Move, Position
from ttt.table import Estimate

ByState: TypeAlias = dict[Position, float]
ByAction: TypeAlias = dict[Position, dict[Move, float]]


def evaluate(mdp: FiniteMDP, policy: Policy) -> Evaluation[ByState, ByAction]:
    """The values of `policy` in any MDP, by solving the Bellman equations (lesson 17).

    At γ = 1, a policy that never ends and keeps paying is worth minus infinity.
    """
    from ttt.solvers.chain import policy_values  # here, so that `import ttt` stays quick

    checks.instance("mdp", mdp, FiniteMDP)
    mdp.require_unchanged()
    pi, starts = answers_of(mdp, policy), mdp.starts()
    figure = Estimate if is_estimate(policy) else float
    values, visits = policy_values(mdp.table(), pi, starts, mdp.gamma)
    V = {state: figure(values.get(state, 0)) for state in mdp.all_states()}
    Q = {s: {a: figure(mdp.q_value(s, a, V)) for a in mdp.actions(s)} for s in mdp.states()}
    value = figure(sum(p * V[state] for state, p in starts.items()))
    return Evaluation(value, V, Q, {state: figure(n) for state, n in visits.items()})
