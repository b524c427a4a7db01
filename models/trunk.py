"""The body that policy and critic share in design, though not in weights.

The same layers work on each suit's row, and the suits meet only through pooling. Renaming the suits
therefore reorders the outputs and changes nothing else, and what is learnt in one suit holds in all.

There is no layer norm: at these widths it costs a fifth of the time on a CPU, and Muon trains well without.
"""

import contextlib
from collections.abc import Callable, Iterable
from typing import Any, cast

import torch
from torch import Tensor, nn

from .pooling import add_to_suits, sum_suits
from .spec import NetworkSpec

POOL_SCALE = 0.5


def _pool(suits: Tensor) -> Tensor:
    return sum_suits(suits) * POOL_SCALE


def _add_product(base: Tensor, inputs: Tensor, layer: nn.Linear) -> Tensor:
    """`base + layer(inputs)` in one pass over memory."""
    if torch.jit.is_tracing():  # pyright: ignore[reportPrivateImportUsage] (it is documented)
        return base + layer(inputs)  # in a brain, each reshape would be one more node to pay for
    return torch.addmm(base.flatten(0, -2), inputs.flatten(0, -2), layer.weight.T).view_as(base)


class Exchange(nn.Module):
    """One residual round: the general vector reads the suits, then each suit reads the general vector."""

    def __init__(self, suit_width: int, general_width: int) -> None:
        super().__init__()
        self.gather = nn.Linear(general_width + suit_width, general_width)
        self.spread = nn.Linear(general_width, suit_width)
        self.suit_in = nn.Linear(suit_width, suit_width, bias=False)
        self.general_out = nn.Linear(general_width, general_width, bias=False)
        self.suit_out = nn.Linear(suit_width, suit_width, bias=False)

    def forward(self, suits: Tensor, general: Tensor) -> tuple[Tensor, Tensor]:
        each, shared = self._hidden(suits, _pool(suits), general)
        return _add_product(suits, each, self.suit_out), _add_product(general, shared, self.general_out)

    def summed(self, suits: Tensor, general: Tensor) -> tuple[Tensor, Tensor]:
        """The same with the suits added up, before their last layer, which then has a quarter of the rows."""
        total = sum_suits(suits)
        each, shared = self._hidden(suits, total * POOL_SCALE, general)
        total = _add_product(total, sum_suits(each), self.suit_out)
        return total[None], _add_product(general, shared, self.general_out)

    def _hidden(self, suits: Tensor, pooled: Tensor, general: Tensor) -> tuple[Tensor, Tensor]:
        shared = self.gather(torch.cat([general, pooled], dim=1)).relu_()
        return add_to_suits(self.suit_in(suits), self.spread(shared)).relu_(), shared


class Trunk(nn.Module):
    """Maps features to one vector for each suit and a general one."""

    def __init__(self, size: NetworkSpec, suit_features: int, general_features: int) -> None:
        super().__init__()
        self.suit_input = nn.Linear(suit_features, size.suit_width, bias=False)
        self.general_input = nn.Linear(general_features, size.general_width)
        self.brief = nn.Linear(size.general_width, size.suit_width)
        self.blocks = nn.ModuleList(Exchange(size.suit_width, size.general_width) for _ in range(size.blocks))

    def forward(self, suits: Tensor, general: Tensor) -> tuple[Tensor, Tensor]:
        """Suits come first, (4, n, features), so that pooling adds whole blocks; general is (n, features)."""
        return self._through(self.blocks, suits, general)

    def summed(self, suits: Tensor, general: Tensor) -> tuple[Tensor, Tensor]:
        """For a reader that only pools the suits: they come out as their sum, (1, n, width)."""
        *first, last = self.blocks
        return self._through([*first, cast(Exchange, last).summed], suits, general)

    def _through(self, blocks: Iterable[Callable], suits: Tensor, general: Tensor) -> tuple[Tensor, Tensor]:
        general = self.general_input(general).relu_()
        suits = add_to_suits(self.suit_input(suits), self.brief(general)).relu_()
        for block in blocks:
            suits, general = block(suits, general)
        return suits, general


class Readout(nn.Module):
    """A few numbers about the whole position, from a trunk's outputs."""

    def __init__(self, size: NetworkSpec, outputs: int) -> None:
        super().__init__()
        self.hidden = nn.Linear(size.general_width + size.suit_width, size.suit_width)
        self.head = zero_linear(size.suit_width, outputs)

    def forward(self, suits: Tensor, general: Tensor) -> Tensor:
        hidden = self.hidden(torch.cat([general, _pool(suits)], dim=1)).relu_()
        with in_float32(hidden):
            return self.head(hidden.float())


def in_float32(like: Tensor) -> Any:
    """Heads are small, their rows vary in number and their rounding shows, so they stay out of bfloat16."""
    reduced = like.dtype != torch.float32 and not like.is_meta
    return torch.autocast(like.device.type, enabled=False) if reduced else contextlib.nullcontext()


def zero_linear(inputs: int, outputs: int) -> nn.Linear:
    """An output layer that starts at zero, so that an untrained policy is exactly its prior."""
    layer = nn.Linear(inputs, outputs)
    nn.init.zeros_(layer.weight)
    nn.init.zeros_(layer.bias)
    return layer
