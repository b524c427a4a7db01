"""Which cards are worse than another in the last tricks, found by trying every way to finish the true deal.

Unlike a sampled advantage, this has no noise from the critic, and covers cards that the policy never plays.
"""

import numpy as np

from ...env.deal_array import DealArray
from ...env.engine import CARDS, NONE, PASS, SEATS, TEAMS
from ..learning.rewards import Reward

TRICKS = 2  # a third would cost fifty times as much


def worse_cards(deals: DealArray, rows: np.ndarray, reward: Reward, shaping: float) -> np.ndarray:
    """Bool (rows, 32): the legal cards that end worse than the mover's best. None before the last tricks.

    Args:
        shaping: the weight of card points beside the reward.
    """

    def worth(tables: np.ndarray) -> np.ndarray:
        return reward(tables) + shaping * (tables["trick_points"][:, 0] - tables["trick_points"][:, 1])

    worse = np.zeros((len(rows), CARDS), bool)
    if len(late := np.flatnonzero(deals.tables["card_count"][rows] >= CARDS - TRICKS * SEATS)):
        parents, cards, values = _card_values(deals, rows[late], worth)
        worse[late[parents], cards] = values < _highest(values, parents)[parents]
    return worse


def _card_values(
    deals: DealArray, rows: np.ndarray, worth: Reward
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For every legal card: its index in `rows`, the card, and the mover's result after best play by all."""
    parents, cards = np.nonzero(deals.views(rows).legal()[:, :PASS])
    after = deals.take(rows[parents])
    signs = _signs(after.tables)
    after.play(np.arange(len(after)), cards)
    values, over = np.empty(len(after)), after.tables["seat"] == NONE
    if over.any():
        values[over] = worth(after.take(over).tables)
    if len(going := after.open_rows()):
        origins, _, replies = _card_values(after, going, worth)
        values[going] = _signs(after.tables)[going] * _highest(replies, origins)
    return parents, cards, signs * values


def _signs(tables: np.ndarray) -> np.ndarray:
    """1 where team 0 is to move, else -1."""
    return 1 - 2 * (tables["seat"] % TEAMS)


def _highest(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """The highest value of each group. `groups` counts up from 0."""
    return np.maximum.reduceat(values, np.flatnonzero(np.diff(groups, prepend=-1)))
