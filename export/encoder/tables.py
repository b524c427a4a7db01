"""Lookup tables for cards, suits and seats. One that -1 may index ends with a blank row for it."""

from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from ...env.kernels.cards import CARDS, DENOMINATIONS, POINTS, RANKS, SEATS, STRENGTH, SUITS, TRUMP_ORDER
from ...env.kernels.state import TEAMS


class Features(NamedTuple):
    """Features by their names in `env.kernels.layout`, all float32.

    Attributes:
        suits: (n, [count,] 4) with a value for each suit, or (n, [count,] 32) with one for each card.
        general: (n, count).
    """

    suits: dict[str, Tensor]
    general: dict[str, Tensor]


def floats(values: Any) -> Tensor:
    return torch.tensor(np.asarray(values), dtype=torch.float32)


def integers(values: Any) -> Tensor:
    return torch.tensor(np.asarray(values), dtype=torch.int32)


def with_blank(rows: Any, axis: int = 0) -> np.ndarray:
    """Add the entry of zeros that the index -1 picks."""
    return np.insert(rows, np.shape(rows)[axis], 0, axis=axis)


def lookup(table: Tensor, *indices: Tensor) -> Tensor:
    """`table[indices]`, as one ONNX Gather.

    Only the last index may be -1. It then picks the blank that ends the row before, which is as good.
    """
    flat = indices[0]
    for size, index in zip(table.shape[1:], indices[1:], strict=False):
        flat = flat * size + index
    return table.flatten(0, len(indices) - 1)[flat]


def total(values: Tensor) -> Tensor:
    """The sum over the last axis, which is kept."""
    return values.sum(-1, keepdim=True)


card_suits, card_ranks = np.divmod(np.arange(CARDS), RANKS)
# [denomination, card]
in_trump_order = (np.argsort(TRUMP_ORDER) == STRENGTH.reshape(DENOMINATIONS, SUITS, RANKS)).all(axis=-1)[
    :, card_suits
]
_seats = np.arange(SEATS)

AS_SET = floats(with_blank(np.eye(CARDS)))  # [card, card]
SUIT_OF = integers(with_blank(card_suits))  # [card]
SUIT_FLAGS = floats(with_blank(np.eye(SUITS)[card_suits]))  # [card, suit]
BY_SUIT = floats(np.eye(SUITS)[card_suits])  # [card, suit]: counts a set's cards in each suit
SUIT_CARDS = floats(np.eye(SUITS)[:, card_suits])  # [suit, card]
CARD_POINTS = floats(POINTS)  # [denomination, card]
TRUMP_CARDS = floats(in_trump_order)  # [denomination, card]
TRUMP_SUITS = floats(in_trump_order[:, ::RANKS])  # [denomination, suit]

BY_TEAM = floats(np.eye(TEAMS)[_seats % TEAMS])  # [seat, team]
# [mover, absolute seat, seat counted from the mover]
_SEAT_FLAGS = floats(with_blank(np.eye(SEATS)[(_seats - _seats[:, None]) % SEATS], axis=1))


def seat_flags(mover: Tensor, seats: Tensor) -> Tensor:
    """(n, k, 4): absolute `seats` (n, k) as one flag each, counted from `mover` (n, 1); none for -1."""
    return lookup(_SEAT_FLAGS, mover, seats)
