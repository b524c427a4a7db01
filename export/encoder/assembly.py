"""Joins the encoder's parts, and lays their features out as `env.kernels.layout` says."""

from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor, nn

from ...env.kernels.cards import ALL_TRUMP, CARDS, DENOMINATIONS, RANKS, STRENGTH, SUITS
from ...env.kernels.layout import GENERAL_FEATURES, SUIT_FEATURES, Feature, size_of
from ...env.rules import CHOICES
from ...players.brain_interface import RULE_COLUMNS
from .auction import read_auction
from .deductions import Deductions
from .hand import hand_features
from .play import read_play
from .race import race_features
from .tables import AS_SET, SUIT_FLAGS, Features, floats, integers, with_blank

OPTION_FLAGS = ("round2_allows_turned_suit", "sa_ta", "belote", "declarations", "roem", "litige")
OPTION_COLUMNS = integers([RULE_COLUMNS.index(name) for name in OPTION_FLAGS])
CHOICE_FLAGS = {name: floats(np.eye(len(choices))) for name, choices in CHOICES.items()}
PROPOSED_FLAGS = floats(with_blank(np.eye(SUITS)))  # [suit, suit]


def _places(feature: Feature) -> np.ndarray:
    """[denomination, suit, value]: where each of a suit feature's values is in its flattened tensor."""
    if not (feature.plane or feature.name == "roem"):
        by_suit = np.arange(SUITS)[:, None] + SUITS * np.arange(feature.count)
        return np.tile(by_suit, (DENOMINATIONS, 1, 1))
    strengths = STRENGTH[[ALL_TRUMP] * DENOMINATIONS] if feature.name == "as_trump" else STRENGTH
    weakest_first = (
        strengths.reshape(DENOMINATIONS, SUITS, RANKS).argsort() + RANKS * np.arange(SUITS)[:, None]
    )
    return np.concatenate([weakest_first + CARDS * plane for plane in range(feature.size // RANKS)], axis=-1)


def _suit_layout() -> np.ndarray:
    """[denomination, 4 * values]: one permutation groups all values by suit and sorts cards by strength."""
    starts = SUITS * np.cumsum([0, *(feature.size for feature in SUIT_FEATURES[:-1])])
    places = [start + _places(feature) for start, feature in zip(starts, SUIT_FEATURES, strict=True)]
    return np.concatenate(places, axis=-1).reshape(DENOMINATIONS, -1)


SUIT_LAYOUT = torch.tensor(_suit_layout())


def _join(layout: tuple[Feature, ...], parts: list[dict[str, Tensor]]) -> Tensor:
    named = {name: values for part in parts for name, values in part.items()}
    return torch.cat([named[feature.name].flatten(1) for feature in layout], 1)


class Encoder(nn.Module):
    """Computes the observation, less its match features, from a brain's inputs."""

    def __init__(self) -> None:
        super().__init__()
        self.deductions = Deductions()

    def forward(self, facts: Mapping[str, Tensor]) -> tuple[Tensor, Tensor]:
        """From the int32 `brain_interface.INPUTS` to unscaled float32 suits (n, 4, S) and general (n, G)."""
        codes = {name: facts["rules"][:, RULE_COLUMNS.index(name)] for name in (*CHOICES, "max_bid")}
        options = facts["rules"][:, OPTION_COLUMNS].float()
        rules = dict(zip(OPTION_FLAGS, options.split(1, 1), strict=True))
        mover = facts["seat"][:, None]
        hand, turned = facts["hand"].float(), AS_SET[facts["turned"]]
        legal_cards = facts["legal"][:, :CARDS].float()

        auction, of_auction = read_auction(facts, mover, legal_cards)
        play, of_play = read_play(facts, mover, legal_cards, auction, rules["roem"])
        unseen = 1 - hand - play.played.sum(1)
        of_hand = hand_features(hand, hand + play.played[:, 0], unseen, turned, auction, rules)
        my_belotes = of_hand.suits["pair"] * of_hand.suits["is_trump"]
        parts = [
            of_auction,
            of_play,
            of_hand,
            self.deductions(
                facts,
                mover,
                auction,
                play,
                (unseen, turned),
                (codes["obligations"][:, None], rules["belote"]),
            ),
            race_features(facts, mover, auction, play, my_belotes, codes["scoring"]),
            Features(
                {"is_offered": SUIT_FLAGS[facts["turned"]] + PROPOSED_FLAGS[facts["proposed"]]},
                {name: flags[codes[name]] for name, flags in CHOICE_FLAGS.items()}
                | {"options": options, "max_bid": codes["max_bid"][:, None].float() / 10},
            ),
        ]
        suits = _join(SUIT_FEATURES, [part.suits for part in parts]).gather(1, SUIT_LAYOUT[auction.trump])
        general = _join(GENERAL_FEATURES, [part.general for part in parts])
        return suits.reshape(-1, SUITS, size_of(SUIT_FEATURES)), general
