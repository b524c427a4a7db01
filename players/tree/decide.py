"""Tree's move in many views at once."""

import numpy as np

from ...env.kernels.jit import kernel
from ...env.kernels.state import BIDDING, Tables
from ...env.view import Views
from .calls import choose_call
from .play import choose_card
from .sight import SIGHT


@kernel
def _decide_rows(
    tables: Tables, hands: np.ndarray, scratch: np.ndarray, actions: np.ndarray, rules: np.ndarray
) -> None:
    for row in range(len(tables)):
        if tables[row].phase == BIDDING:
            action, rule = choose_call(tables[row], hands[row])
        else:
            action, rule = choose_card(tables[row], hands[row], scratch[0])
        actions[row], rules[row] = action, rule.value


def decide(views: Views) -> tuple[np.ndarray, np.ndarray]:
    """Two int64 arrays of shape (n,): Tree's action in each view, and the `Rule` that chose it."""
    actions, rules = np.empty(len(views), np.int64), np.empty(len(views), np.int64)
    _decide_rows(views.tables, views.hands, np.zeros(1, SIGHT), actions, rules)
    return actions, rules
