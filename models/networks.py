"""Our own policy and critic networks. They are built and called as a user's are."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ..env.engine import (
    ALL_TRUMP,
    BID,
    CARDS,
    DENOMINATIONS,
    LEVELS,
    NO_TRUMP,
    PASS,
    RANKS,
    STRENGTH,
    SUITS,
    TAKE,
    TEAMS,
    layout,
)
from .inputs import offset_of
from .spec import TRANSFORMER_KIND, NetworkSpec
from .transformer import TransformerTrunk
from .trunk import Readout, Trunk, in_float32, zero_linear

PLAIN_CALLS = TAKE - PASS  # pass, coinche, surcoinche
SUITLESS = DENOMINATIONS - SUITS
IS_TRUMP = offset_of(layout.SUIT_FEATURES, "is_trump")


def _trunk(spec: NetworkSpec, suit_features: int, general_features: int) -> nn.Module:
    kind = TransformerTrunk if spec.kind == TRANSFORMER_KIND else Trunk
    trunk = kind(spec, suit_features, general_features, **spec.options)
    if spec.observation > 1:  # so that a rule or a score that training never met changes nothing
        trunk.general_input.weight.data[:, -layout.CONTEXT.itemsize :] = 0
    return trunk


def _level_basis() -> Tensor:
    """[output, take and each level]: one output for each, and two that all share.

    The shared ones, eagerness and height, carry what is learnt on common bids over to rare ones.
    """
    height = np.minimum(np.arange(LEVELS), 12) / 4
    shared = np.stack([np.ones(1 + LEVELS), np.concatenate([[0], height])])
    return torch.tensor(np.concatenate([np.eye(1 + LEVELS), shared]), dtype=torch.float32)


class PolicyNetwork(nn.Module):
    """A trunk with a head for cards, three for calls, an estimate of the marks, and any extra heads."""

    level_basis: Tensor
    plain_slots: Tensor
    trump_slots: Tensor

    def __init__(self, suit_features: int, general_features: int, _actions: int, spec: NetworkSpec) -> None:
        super().__init__()
        self.trunk = _trunk(spec, suit_features, general_features)
        self.register_buffer("level_basis", _level_basis(), persistent=False)
        for name, denomination in (("plain_slots", NO_TRUMP), ("trump_slots", ALL_TRUMP)):
            slots = torch.eye(RANKS)[:, STRENGTH[denomination, :RANKS]]
            self.register_buffer(name, slots, persistent=False)
        self.card_head = zero_linear(spec.suit_width, RANKS)
        self.suit_call_head = zero_linear(spec.suit_width, len(self.level_basis))
        self.suitless_call_head = zero_linear(spec.general_width, SUITLESS * len(self.level_basis))
        self.plain_call_head = zero_linear(spec.general_width, PLAIN_CALLS)
        self.estimate = Readout(spec, TEAMS)
        self.extras = nn.ModuleDict({name: Readout(spec, size) for name, size in sorted(spec.heads.items())})

    def forward(self, suits: Tensor, general: Tensor) -> dict[str, Tensor]:
        by_suit = suits.transpose(0, 1)
        is_trump = by_suit[:, :, IS_TRUMP : IS_TRUMP + 1] > 0
        by_suit, general = self.trunk(by_suit, general)
        logits = [self._cards(by_suit, is_trump), self._calls(by_suit, general, self.level_basis)]
        return {"logits": torch.cat(logits, dim=1), "marks": self.estimate(by_suit, general)}

    def split(self, suits: Tensor, general: Tensor, calls: int, moves: Tensor) -> dict[str, Tensor]:
        """Give the first `calls` rows only the logits of the calls `moves`, and the rest only the cards'.

        The other heads serve only the losses, so a rollout, which takes no gradient, goes without them.
        """
        by_suit = suits.transpose(0, 1)
        is_trump = by_suit[:, calls:, IS_TRUMP : IS_TRUMP + 1] > 0
        by_suit, general = self.trunk(by_suit, general)
        readouts = {"marks": self.estimate, **self.extras} if torch.is_grad_enabled() else {}
        heads = {name: readout(by_suit, general) for name, readout in readouts.items()}
        with in_float32(suits):
            bidding, playing = by_suit.split([calls, len(general) - calls], dim=1)
            heads["calls"] = self._calls_among(moves, bidding.float(), general[:calls].float())
            heads["cards"] = self._cards(playing.float(), is_trump)
        return heads

    def _calls_among(self, moves: Tensor, suits: Tensor, general: Tensor) -> Tensor:
        if not len(general):
            return general.new_zeros(0, len(moves))
        levels = (moves[BID - PASS :: DENOMINATIONS] - BID) // DENOMINATIONS
        return self._calls(suits, general, self.level_basis[:, functional.pad(levels + 1, (1, 0))])

    def _cards(self, suits: Tensor, is_trump: Tensor) -> Tensor:
        """(n, 32). The head speaks in order of strength; actions are in natural order."""
        by_strength = self.card_head(suits)
        by_rank = torch.where(is_trump, by_strength @ self.trump_slots, by_strength @ self.plain_slots)
        return by_rank.transpose(0, 1).reshape(-1, CARDS)

    def _calls(self, suits: Tensor, general: Tensor, basis: Tensor) -> Tensor:
        """The plain calls, the takes, then the bids of each level that `basis` has a column for."""
        suited = self.suit_call_head(suits).transpose(0, 1)
        suitless = self.suitless_call_head(general).unflatten(1, (SUITLESS, len(basis)))
        by_level = (torch.cat([suited, suitless], dim=1) @ basis).transpose(1, 2)
        return torch.cat(
            [self.plain_call_head(general), by_level[:, 0, :SUITS], by_level[:, 1:].flatten(1)], 1
        )


class CriticNetwork(nn.Module):
    def __init__(self, suit_features: int, general_features: int, outputs: int, spec: NetworkSpec) -> None:
        super().__init__()
        self.trunk = _trunk(spec, suit_features, general_features)
        self.value = Readout(spec, outputs)

    def forward(self, suits: Tensor, general: Tensor) -> Tensor:
        trunk = self.trunk.summed if isinstance(self.trunk, Trunk) else self.trunk
        return self.value(*trunk(suits.transpose(0, 1), general))
