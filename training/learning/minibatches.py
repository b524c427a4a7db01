"""Choosing the decisions to learn from, and cutting them up. No size depends on a number on the device."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ...env.engine import PASS
from ..rollout.experience import Experience
from .advantages import UNIT

RESCALINGS = 4  # capping chances at 1 loses some of their total, so they are scaled up again


class Chunk(NamedTuple):
    """Rows that go through a network together, calls first."""

    rows: Tensor  # int64
    weight: Tensor  # undoes the bias of the draw
    calls: int


def ending_misses(action: Tensor, worse_cards: Tensor) -> Tensor:
    """Bool (n,): whether the move was the worse card of an ending. Its advantage may be too small to show."""
    cards = torch.arange(worse_cards.shape[1], device=action.device)
    return (worse_cards & (action[:, None] == cards)).any(dim=1)


def draw_by_size(sizes: Tensor, share: float, start: float) -> tuple[Tensor, Tensor]:
    """Draw a share of the rows, the large ones more often, by systematic sampling from `start` in [0, 1).

    Returns the rows in order, and a weight for each: a weighted mean over them estimates the plain mean.
    """
    count = math.ceil(share * len(sizes))
    if count == len(sizes):
        return torch.arange(count, device=sizes.device), torch.ones_like(sizes)
    chances = sizes.nan_to_num(1, 1)  # the loss will report those
    for _ in range(RESCALINGS):
        chances = (chances * (share / chances.mean())).clamp(max=1)
    widths = (chances * UNIT).long() + 1
    ends = widths.cumsum(0)
    points = (torch.arange(count, device=sizes.device, dtype=torch.float64) + start) * ends[-1] / count
    rows = torch.searchsorted(ends, points.long(), right=True).clamp(max=len(sizes) - 1)
    return rows, ends[-1] / len(sizes) / widths.index_select(0, rows)


class Draw:
    """One epoch's rows. Calls and cards are drawn apart, so that each minibatch has its share of both."""

    def __init__(self, experience: Experience, sizes: Tensor, share: float, rng: np.random.Generator) -> None:
        order = (experience.decisions.action < PASS).to(torch.uint8).argsort(stable=True)
        self._phases = []
        for rows in (order[: experience.calls], order[experience.calls :]):
            drawn, weight = draw_by_size(sizes.index_select(0, rows), share, rng.random())
            self._phases.append((rows.index_select(0, drawn), weight))

    def minibatch(self, step: int, steps: int, most: int) -> tuple[int, Iterator[Chunk]]:
        """The size of a minibatch, and its chunks of at most about `most` rows.

        It takes one row in every `steps`. Rows lie in order of round and deal, so that mixes them well.
        """
        size = sum(len(range(step, len(rows), steps)) for rows, _ in self._phases)
        chunks = math.ceil(size / most)
        return size, (self._chunk(slice(step + steps * each, None, steps * chunks)) for each in range(chunks))

    def _chunk(self, part: slice) -> Chunk:
        (calls, call_weights), (cards, card_weights) = self._phases
        weight = torch.cat([call_weights[part], card_weights[part]])
        return Chunk(torch.cat([calls[part], cards[part]]), weight, len(calls[part]))
