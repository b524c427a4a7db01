"""Spotting hands on which capot is worth trying.

Capot is right so rarely that a policy stops trying it long before it has met the hands that suit it.
Training nudges it toward capot on these hands, and the reward then decides whether it stays.
"""

import numpy as np

from ...env.engine import (
    CAPOT_LEVEL,
    DENOMINATIONS,
    NONE,
    RANKS,
    STRONGER,
    SUITS,
    TRICKS,
    bid_action,
    count,
    holding,
    kernel,
)

ENOUGH_TRICKS, ENOUGH_TRUMPS = 7, 4
ROUNDS_TO_CLEAR = 3  # after this many rounds of a suit, the other seats seldom have any left


@kernel
def likely_tricks(hand: int, trump: int) -> int:
    """The hand's masters, and the rest of each suit whose masters should draw the others' cards."""
    tricks = 0
    for suit in range(SUITS):
        length, masters = count(holding(hand, suit)), 0
        for card in range(RANKS * suit, RANKS * (suit + 1)):
            masters += hand >> card & 1 and not STRONGER[trump, card] & ~hand
        tricks += length if masters >= min(RANKS - length, ROUNDS_TO_CLEAR) else masters
    return tricks


@kernel
def runs_without_a_suit(hands: np.ndarray) -> np.ndarray:
    """Bool (n,): whether each hand is likely to win every trick in Sans Atout or Tout Atout."""
    found = np.zeros(len(hands), np.bool_)
    for row, hand in enumerate(hands):
        for trump in range(SUITS, DENOMINATIONS):
            found[row] |= likely_tricks(hand, trump) == TRICKS
    return found


@kernel
def capot_hints(hands: np.ndarray, legal: np.ndarray) -> np.ndarray:
    """Int64 (n,): the legal capot bid that each hand comes closest to making, or NONE if none is close."""
    bids = np.full(len(hands), NONE)
    for row, hand in enumerate(hands):
        most = ENOUGH_TRICKS - 1
        for trump in range(DENOMINATIONS):
            bid = bid_action(CAPOT_LEVEL, trump)
            if legal[row, bid] and (trump >= SUITS or count(holding(hand, trump)) >= ENOUGH_TRUMPS):
                tricks = likely_tricks(hand, trump)
                if tricks > most:
                    most, bids[row] = tricks, bid
    return bids
