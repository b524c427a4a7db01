"""Adding up the four suits' vectors, and adding one vector to all four. Each is the other's gradient.

In bfloat16 on a CPU, torch's `sum` over so short an axis takes three times as long as adding the slices.
"""

from typing import Any

import torch
from torch import Tensor


def sum_suits(suits: Tensor) -> Tensor:
    """(4, n, width) to (n, width). Suits that are already summed, (1, n, width), give a view."""
    if len(suits) == 1:
        return suits[0]
    return _Sum.apply(suits) if _sums_slowly(suits) else suits.sum(0)


def add_to_suits(suits: Tensor, shared: Tensor) -> Tensor:
    """Add (n, width) to each of (4, n, width), in place."""
    return suits.add_(_Spread.apply(shared, len(suits)) if _sums_slowly(suits) else shared)


def _sums_slowly(suits: Tensor) -> bool:
    return suits.dtype == torch.bfloat16 and suits.is_cpu


def _add_slices(suits: Tensor) -> Tensor:
    first, second, third, fourth = suits.unbind()
    return (first + second).add_(third).add_(fourth)


class _Sum(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, suits: Tensor) -> Tensor:
        ctx.shape = suits.shape
        return _add_slices(suits)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> Tensor:
        return gradients[0].expand(ctx.shape)


class _Spread(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, shared: Tensor, suits: int) -> Tensor:
        return shared.expand(suits, -1, -1)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        return _add_slices(gradients[0]), None
