"""The kernel that plays a whole record in one call."""

import numpy as np

from .kernels.game import is_legal, move
from .kernels.jit import kernel
from .kernels.state import Secrets, Tables


@kernel
def play_in_order(tables: Tables, secrets: Secrets, actions: np.ndarray) -> int:
    """Play `actions` in the deal of row 0 up to the first illegal one, and return how many were played."""
    table, secret = tables[0], secrets[0]
    for index, action in enumerate(actions):
        if not is_legal(table, secret.hands[table.seat], action):
            return index
        move(table, secret, action)
    return len(actions)
