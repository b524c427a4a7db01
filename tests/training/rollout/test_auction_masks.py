import numpy as np
import pytest

from belote_rl.configs import load_recipe
from belote_rl.env import Rules
from belote_rl.env.deal_array import DealArray
from belote_rl.env.engine import CAPOT_LEVEL, COINCHE, PASS, bid_action
from belote_rl.training.learning.schedule import plan_iteration
from belote_rl.training.rollout.auction_masks import force_odd_coinches

ROWS = np.arange(1000)


@pytest.mark.parametrize(
    ("calls", "odd_auctions", "forced"),
    [
        ([bid_action(0, 0)], 0.06, 20),
        ([bid_action(CAPOT_LEVEL, 0)], 0.06, 180),
        ([bid_action(CAPOT_LEVEL, 0)], 0, 0),
        ([bid_action(0, 0), PASS], 0.06, 0),  # the bidder's partner may not coinche
        ([], 0.06, 0),
    ],
)
def test_odd_coinches_come_at_their_share_and_only_where_legal(calls, odd_auctions, forced):
    deals = DealArray.shuffled((Rules("contree"),), 0, ROWS)
    for call in calls:
        deals.play(ROWS, np.full(len(ROWS), call))
    views, plan = (
        deals.views(ROWS),
        plan_iteration(load_recipe("quick", {"odd_auctions": odd_auctions}), 0, 0, 0),
    )
    before, legal = views.legal().copy(), views.legal().copy()
    force_odd_coinches(views.tables, legal, (ROWS + 0.5) / len(ROWS), plan)
    assert np.nonzero(legal[:forced])[1].tolist() == [COINCHE] * forced
    assert np.array_equal(legal[forced:], before[forced:])
