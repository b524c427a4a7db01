"""The contract and the features of the bidding, from the list of calls."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ...env.kernels import actions
from ...env.kernels.actions import ACTION_COUNT, BID, CAPOT_LEVEL, COINCHE, PASS, SURCOINCHE, TAKE
from ...env.kernels.cards import ALL_TRUMP, DENOMINATIONS, NO_TRUMP, SEATS, SUITS
from ...env.kernels.layout import BID_CAP, LEVEL_STEPS, OTHERS
from .tables import Features, floats, integers, seat_flags, total

# Each array is indexed by a call's action number. The one past the last action is what -1 picks.
_calls = np.arange(ACTION_COUNT + 1)
_is_bid = (_calls >= BID) & (_calls < ACTION_COUNT)
_is_take = (_calls >= TAKE) & (_calls < BID)
_level, _bid_in = np.divmod(_calls - BID, DENOMINATIONS)
_is_capot = _is_bid & (_level == CAPOT_LEVEL)
_value = _is_bid * np.where(_is_capot, actions.CAPOT_VALUE, actions.LOWEST_BID + actions.BID_STEP * _level)
# Until there is a contract, cards rank and count as in Sans Atout.
_trump = np.select([_is_bid, _is_take], [_bid_in, _calls - TAKE], NO_TRUMP)
_named = (_is_bid | _is_take)[:, None] & (_trump[:, None] == np.arange(DENOMINATIONS))
_height = (_is_bid * np.minimum(_level + 1, BID_CAP))[:, None] * _named

# Bids only rise, so all that is kept of a seat's calls is the largest of each of these columns.
_TRAITS = {
    "named": _named[:, :SUITS],
    "height": _height[:, :SUITS],
    "lowness": np.where(_height, BID_CAP + 1 - _height, 0)[:, :SUITS],
    "no_trump": _height[:, [NO_TRUMP]],
    "all_trump": _height[:, [ALL_TRUMP]],
    "coinche": (_calls == COINCHE)[:, None],
    "surcoinche": (_calls == SURCOINCHE)[:, None],
    "contract": (_calls * (_is_bid | _is_take))[:, None],
}
TRAITS = floats(np.concatenate(list(_TRAITS.values()), axis=1))
FIRST_HEIGHT = floats(-np.arange(BID_CAP + 1) % (BID_CAP + 1))  # [lowness]

IS_PASS = floats(_calls == PASS)
IS_ACTIVE = floats((_calls > PASS) & (_calls < ACTION_COUNT))
TRUMP = integers(_trump)
IN_SANS_ATOUT = integers(_named[:, NO_TRUMP])
BID_FEATURES = {
    "level": floats(_value[:, None] >= LEVEL_STEPS),
    "bid": floats(_value[:, None] // 10),
    "capot_bid": floats(_is_capot[:, None]),
    "suitless": floats(_named[:, [NO_TRUMP, ALL_TRUMP]]),
}
POINTS_BID = floats(np.where(_is_capot, 0, _value)[:, None])
FIRST_SEAT = floats(np.eye(SEATS)[(1 - np.arange(SEATS)) % SEATS])  # [seats from the dealer on to the mover]
PASS_COUNTS = floats(np.arange(OTHERS))


class Auction(NamedTuple):
    bidding: Tensor  # (n, 1): 1 while trumps are being chosen
    playing: Tensor  # (n, 1): its opposite
    trump: Tensor  # int (n,): the denomination of the contract or standing bid
    in_sans_atout: Tensor  # int (n,): whether Sans Atout was really bid
    taker: Tensor  # (n, 4)
    points_bid: Tensor  # (n, 1): 0 for a capot and without an auction
    capot_bid: Tensor  # (n, 1)


def _largest_traits(calls: Tensor, callers: Tensor) -> dict[str, Tensor]:
    """Each of `_TRAITS` as (n, 4, columns): its largest value over the calls of each seat."""
    largest = (callers[..., None] * TRAITS[calls][:, :, None]).amax(1)
    return dict(zip(_TRAITS, largest.split([trait.shape[1] for trait in _TRAITS.values()], -1), strict=True))


def _passes(calls: Tensor, callers: Tensor, bidding: Tensor) -> dict[str, Tensor]:
    passed, active = IS_PASS[calls], IS_ACTIVE[calls]
    opening = passed * ((passed + active).cumsum(1) <= SEATS)
    in_a_row = total(passed * (active.cumsum(1) == total(active)))
    return {
        "opened_with_pass": opening[:, None] @ callers,
        "second_round": (total(opening) == SEATS).float(),
        "passes": (in_a_row * bidding > PASS_COUNTS).float(),
    }


def read_auction(facts: Mapping[str, Tensor], mover: Tensor, legal_cards: Tensor) -> tuple[Auction, Features]:
    calls, callers = facts["calls"], seat_flags(mover, facts["callers"])
    playing = legal_cards.amax(1, keepdim=True)
    bidding = 1 - playing
    highest = calls.amax(1)  # the contract, since takes and bids have the highest action numbers
    by_seat = _largest_traits(calls, callers)
    taker = (by_seat["contract"].flatten(1) == highest.float()[:, None]).float()
    suits = {
        "has_bid": by_seat["named"],
        "first_bid": FIRST_HEIGHT[by_seat["lowness"].int()],
        "last_bid": by_seat["height"],
    }
    general = {
        **{name: table[highest] for name, table in BID_FEATURES.items()},
        **_passes(calls, callers, bidding),
        "bidding": bidding,
        "first": FIRST_SEAT[facts["seat"] - facts["dealer"]],
        "taker": taker,
        "doubled": torch.cat([by_seat["coinche"], by_seat["surcoinche"]], -1).sum(1),
        "coincher": by_seat["coinche"],
        "no_trump_bid": by_seat["no_trump"],
        "all_trump_bid": by_seat["all_trump"],
    }
    auction = Auction(
        bidding,
        playing,
        TRUMP[highest],
        IN_SANS_ATOUT[highest],
        taker,
        POINTS_BID[highest],
        general["capot_bid"],
    )
    return auction, Features(suits, general)
