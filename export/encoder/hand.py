"""The features of the mover's own cards."""

from collections.abc import Mapping

import numpy as np
from torch import Tensor

from ...env.kernels.bonuses import BEST_RUN_POINTS, CARRE_POINTS, NO_TRUMP_CARRE_POINTS
from ...env.kernels.cards import CARDS, KING_AND_QUEEN, RANKS, STRONGER, SUITS
from .auction import Auction
from .tables import BY_SUIT, CARD_POINTS, TRUMP_SUITS, Features, card_ranks, card_suits, floats, total

# [denomination, card, card]: whether the first beats the second in their suit
BEATS = floats(STRONGER[:, None] >> np.arange(CARDS)[:, None] & 1)
BY_RANK = floats(np.eye(RANKS)[card_ranks])  # [card, rank]
AS_HOLDINGS = floats(np.eye(SUITS)[card_suits] * 2 ** card_ranks[:, None])  # [card, suit]
RUN_TENS = floats(BEST_RUN_POINTS // 10)  # [holding]
HAS_PAIR = floats(np.arange(1 << RANKS) & KING_AND_QUEEN == KING_AND_QUEEN)  # [holding]
CARRE_TENS = floats(np.stack([CARRE_POINTS, NO_TRUMP_CARRE_POINTS]) // 10)  # [in Sans Atout, rank]


def hand_features(
    hand: Tensor, dealt: Tensor, unseen: Tensor, turned: Tensor, auction: Auction, rules: Mapping[str, Tensor]
) -> Features:
    """The four sets of cards are (n, 32). `dealt` is the hand with the cards played from it."""
    beaten = (unseen[:, None] @ BEATS[auction.trump]).flatten(1)
    holdings = (dealt @ AS_HOLDINGS).int()
    suits = {
        "mine": hand,
        "unseen": unseen,
        "masters": (hand - beaten).relu(),
        "as_trump": hand.maximum(turned) * auction.bidding,
        "is_trump": TRUMP_SUITS[auction.trump],
        "length": hand @ BY_SUIT,
        "unseen_count": unseen @ BY_SUIT,
        "points": (hand * CARD_POINTS[auction.trump]) @ BY_SUIT,
        "run": RUN_TENS[holdings] * rules["declarations"],
        "pair": HAS_PAIR[holdings] * rules["belote"],
    }
    carres = total((dealt @ BY_RANK == SUITS) * CARRE_TENS[auction.in_sans_atout])
    return Features(suits, {"carres": carres * rules["declarations"]})
