"""Calls that training takes away from the learner. Each function edits `legal`, bool (n, actions)."""

import numpy as np

from ...env.engine import CAPOT_LEVEL, COINCHE, NONE, PASS, SEATS, TURNED_CARD
from ..learning.schedule import Plan

# A seat's chance of an odd coinche, as a multiple of `odd_auctions`. A deal has about three such turns.
ODD_COINCHE, ODD_COINCHE_OF_CAPOT = 1 / 3, 3


def guard_auction(tables: np.ndarray, legal: np.ndarray, must_bid: np.ndarray, plan: Plan) -> None:
    """Take away the calls that would let an untrained auction collapse."""
    if not plan.coinche_allowed:
        legal[:, COINCHE] = False
    if plan.forced_bid_share:
        rounds = np.where(tables["rules"]["trump_choice"] == TURNED_CARD, 2, 1)
        passes_out = (tables["taker"] == NONE) & (tables["passes"] == rounds * SEATS - 1)
        legal[passes_out & must_bid, PASS] = False


def force_odd_coinches(tables: np.ndarray, legal: np.ndarray, draws: np.ndarray, plan: Plan) -> None:
    """Leave a few seats no call but coinche, so that the takers learn to answer one that makes no sense.

    `draws` are uniform in [0, 1). A call without a choice has no gradient, so the seat learns nothing.
    """
    chance = plan.odd_auctions * np.where(tables["level"] == CAPOT_LEVEL, ODD_COINCHE_OF_CAPOT, ODD_COINCHE)
    legal[legal[:, COINCHE] & (draws < chance)] = np.arange(legal.shape[1]) == COINCHE
