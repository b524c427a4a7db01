"""Cards, sets of cards, and what they are worth.

A card is `8 * suit + rank`, with ranks in natural order. A set of cards is an int64 with one bit a card.
"""

from typing import Any

import numpy as np

from .jit import kernel

NONE = -1
SEATS, SUITS, RANKS, CARDS, TRICKS = 4, 4, 8, 32, 8
SEVEN, EIGHT, NINE, TEN, JACK, QUEEN, KING, ACE = range(RANKS)
# A denomination is one of the four suits or one of these.
NO_TRUMP, ALL_TRUMP = 4, 5
DENOMINATIONS = 6

PACK = (1 << CARDS) - 1
ONE_SUIT = (1 << RANKS) - 1
ONE_RANK = 0x01010101
KING_AND_QUEEN = 1 << KING | 1 << QUEEN

# Ranks from weakest to strongest.
PLAIN_ORDER = np.array([SEVEN, EIGHT, NINE, JACK, QUEEN, KING, TEN, ACE])
TRUMP_ORDER = np.array([SEVEN, EIGHT, QUEEN, KING, TEN, ACE, NINE, JACK])

_PLAIN_POINTS = [0, 0, 0, 10, 2, 3, 4, 11]
_TRUMP_POINTS = [0, 0, 14, 10, 20, 3, 4, 11]
_NO_TRUMP_POINTS = [0, 0, 0, 10, 2, 3, 4, 19]
_ALL_TRUMP_POINTS = [0, 0, 9, 5, 13, 2, 3, 6]


def _by_card(plain: list[int], trump: list[int], no_trump: list[int], all_trump: list[int]) -> np.ndarray:
    suited = [[trump if suit == named else plain for suit in range(SUITS)] for named in range(SUITS)]
    return np.array([*suited, [no_trump] * SUITS, [all_trump] * SUITS]).reshape(DENOMINATIONS, CARDS)


def _stronger_cards(strength: np.ndarray) -> np.ndarray:
    cards = np.arange(CARDS)
    same_suit = cards[:, None] // RANKS == cards // RANKS
    return ((strength[:, None, :] > strength[:, :, None]) & same_suit) @ (1 << cards)


_plain, _trump = np.argsort(PLAIN_ORDER).tolist(), np.argsort(TRUMP_ORDER).tolist()
# Each is indexed [denomination, card].
POINTS = _by_card(_PLAIN_POINTS, _TRUMP_POINTS, _NO_TRUMP_POINTS, _ALL_TRUMP_POINTS)
STRENGTH = _by_card(_plain, _trump, _plain, _trump)  # 0 to 7 within the card's suit
STRONGER: Any = _stronger_cards(STRENGTH)  # the set of cards of the same suit that beat it

# [holding, rank]: whether each of the 256 holdings in one suit has that rank.
HOLDINGS = np.arange(1 << RANKS)[:, None] >> np.arange(RANKS) & 1
# [denomination, suit, holding]
HOLDING_POINTS = POINTS.reshape(DENOMINATIONS, SUITS, RANKS) @ HOLDINGS.T


@kernel
def suit_of(card: int) -> int:
    return card >> 3


@kernel
def rank_of(card: int) -> int:
    return card & 7


@kernel
def suit_cards(suit: int) -> int:
    """All eight cards of a suit."""
    return ONE_SUIT << RANKS * suit


@kernel
def holding(cards: int, suit: int) -> int:
    """The ranks that `cards` has in one suit, as 8 bits."""
    return cards >> RANKS * suit & ONE_SUIT


@kernel
def count(cards: int) -> int:
    """How many cards a set holds."""
    total = 0
    while cards:  # LLVM turns this loop into one population-count instruction.
        cards &= cards - 1
        total += 1
    return total


@kernel
def first_card(cards: int) -> int:
    """The lowest-numbered card of a set that is not empty."""
    return count((cards & -cards) - 1)


@kernel
def ranks_as_trump(suit: int, trump: int) -> bool:
    """Whether a suit follows the trump order under this denomination."""
    return suit == trump if trump < SUITS else trump == ALL_TRUMP


@kernel
def points_of(cards: int, trump: int) -> int:
    total = 0
    for suit in range(SUITS):
        total += HOLDING_POINTS[trump, suit, holding(cards, suit)]
    return total
