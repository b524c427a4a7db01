"""Turning the engine's rows of bytes into a network's inputs: floats, scaled to lie near 1."""

import dataclasses
import functools
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from ..env.engine import SUITS, Feature, kernel, layout
from .spec import NetworkSpec

SUIT_SIZE = layout.size_of(layout.SUIT_FEATURES)
HIDDEN_SUIT_SIZE = layout.size_of(layout.HIDDEN_SUIT_FEATURES)
COMPANY = Feature("company", 2 * layout.OTHERS, "whether each other seat is a fixed player, a weakened one")
RULE_CONTEXT = ("counting", "triple_surcoinche", "must_outscore", "belote_ignored")  # the rest is the match


def offset_of(features: tuple[Feature, ...], name: str) -> int:
    return layout.size_of(features[: [feature.name for feature in features].index(name)])


@dataclasses.dataclass(frozen=True)
class Span:
    """Features that lie side by side in one of the source arrays. A suit's are there four times in a row."""

    source: int
    start: int
    features: tuple[Feature, ...]

    @functools.cached_property
    def size(self) -> int:
        return layout.size_of(self.features)


@kernel
def _widen(rows: np.ndarray, start: int, factors: np.ndarray, out: np.ndarray, at: int) -> None:
    size = len(factors)
    for row in range(len(rows)):
        for group in range(len(out)):
            source, target = rows[row, start + group * size :], out[group, row, at:]
            for index in range(size):
                target[index] = source[index] * factors[index]


@kernel
def _widen_to_bfloat16(rows: np.ndarray, start: int, factors: np.ndarray, out: np.ndarray, at: int) -> None:
    """The same into int16. A bfloat16 is the upper half of a float32, rounded to the nearest even."""
    size = len(factors)
    for row in range(len(rows)):
        for group in range(len(out)):
            source, target = rows[row, start + group * size :], out[group, row, at:]
            for index in range(size):
                bits = np.float32(source[index] * factors[index]).view(np.int32)
                target[index] = (bits + 0x7FFF + (bits >> 16 & 1)) >> 16


def _scale_groups(rows: Tensor, start: int, factors: Tensor, out: Tensor, at: int) -> None:
    """Scale `len(out)` groups of bytes from column `start` of each row into `out[group, row, at:]`."""
    if rows.is_cpu:  # torch converts bytes one at a time on a CPU, which costs a tenth of training
        widen, target = (_widen, out) if out.itemsize == 4 else (_widen_to_bfloat16, out.view(torch.int16))
        widen(rows.contiguous().numpy(), start, factors.numpy(), target.numpy(), at)
    else:
        groups = rows[:, start : start + len(out) * len(factors)].unflatten(1, (len(out), len(factors)))
        torch.mul(groups.transpose(0, 1), factors, out=out[:, :, at : at + len(factors)])


class Inputs(nn.Module):
    """What a policy reads of an observation, or a critic of that, the hidden hands and the company.

    The context comes last, so the inputs of observation version 1 are the start of those of version 2.

    Attributes:
        suit_factors, general_factors: what each input is multiplied by; 0 for one that is withheld.
    """

    suit_factors: Tensor
    general_factors: Tensor

    def __init__(self, spec: NetworkSpec, *, critic: bool = False) -> None:
        super().__init__()
        self._suits = [Span(0, 0, layout.SUIT_FEATURES)]
        self._general = [Span(0, SUITS * SUIT_SIZE, layout.GENERAL_FEATURES)]
        if critic:
            self._suits.append(Span(1, 0, layout.HIDDEN_SUIT_FEATURES))
            self._general.append(Span(1, SUITS * HIDDEN_SUIT_SIZE, layout.HIDDEN_GENERAL_FEATURES))
            self._general.append(Span(2, 0, (COMPANY,)))
        if spec.observation > 1:
            self._general.append(Span(0, layout.OBSERVATION_SIZES[1], layout.CONTEXT_FEATURES))
        withheld = (
            [] if spec.sees_match else [f for f in layout.CONTEXT_FEATURES if f.name not in RULE_CONTEXT]
        )
        for name, spans in (("suit_factors", self._suits), ("general_factors", self._general)):
            features = [feature for span in spans for feature in span.features]
            factors = [(each not in withheld) / each.scale for each in features for _ in range(each.size)]
            self.register_buffer(name, torch.tensor(factors), persistent=False)

    def forward(self, sources: Sequence[Tensor], rows: int, dtype: torch.dtype) -> tuple[Tensor, Tensor]:
        """Suits (4, rows, features) and general (rows, features), with zeros after the sources' own rows."""
        suits = self._gather(sources, self._suits, self.suit_factors, (SUITS, rows), dtype)
        return suits, self._gather(sources, self._general, self.general_factors, (1, rows), dtype)[0]

    @staticmethod
    def _gather(
        sources: Sequence[Tensor],
        spans: list[Span],
        factors: Tensor,
        shape: tuple[int, int],
        dtype: torch.dtype,
    ) -> Tensor:
        count, at = len(sources[0]), 0
        out = factors.new_empty((*shape, len(factors)), dtype=dtype)
        if count < shape[1]:
            out[:, count:] = 0
        filled = out if factors.is_cpu else out[:, :count]  # the kernel is quickest on a whole array
        for span in spans:
            _scale_groups(sources[span.source], span.start, factors[at : at + span.size], filled, at)
            at += span.size
        return out
