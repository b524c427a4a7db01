"""What the play so far proves about the other hands."""

import itertools
from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor, nn

from ...env.kernels.cards import CARDS, DENOMINATIONS, KING, QUEEN, RANKS, SEATS, SUITS
from ...env.kernels.state import TABLE
from ...env.kernels.tricks import duties
from ...env.rules import CHOICES
from .auction import Auction
from .play import Play, power_of
from .tables import (
    BY_SUIT,
    TRUMP_CARDS,
    Features,
    card_ranks,
    card_suits,
    floats,
    integers,
    lookup,
    seat_flags,
    with_blank,
)

_turns = np.arange(CARDS)
_is_honour = np.isin(card_ranks, (QUEEN, KING))
_mates = np.outer(_is_honour, _is_honour) & (card_suits[:, None] == card_suits) & ~np.eye(CARDS, dtype=bool)

PLAYED_POWER = floats(with_blank(power_of, axis=2))  # [denomination, suit led, card]
# [turn, 3 * turn]: moves each turn's value on by one, two and three places within its trick.
LATER = floats(np.hstack([np.eye(CARDS, k=step) * (_turns % SEATS >= step) for step in range(1, SEATS)]))
EARLINESS = floats([CARDS - _turns])  # [1, turn]
MATES = floats(_mates)  # [card, card]: the king and queen of one suit
MATE_MINUS_SELF = floats(_mates - np.diag(_is_honour * 1))
CARD_SUITS = integers(card_suits)
BUT_FOR = floats(1 - np.eye(SEATS)[1:])  # [other seat, seat]: every seat except that one


def _denied_by(duties: tuple[int, ...], card: int) -> int:
    denied = 0
    for duty in itertools.takewhile(lambda duty: not duty >> card & 1, duties):
        denied |= duty
    return denied


def _tabulate_denials() -> np.ndarray:
    """Ask the engine for the set of cards that each kind of play denies, so that the two cannot disagree.

    The axes are: obligations, denomination, suit led, the power to beat (0 for the leader), whether the
    partner is winning, the suit played, and whether the card takes the lead.
    """
    shape = (len(CHOICES["obligations"]), DENOMINATIONS, SUITS, power_of.max() + 1, 2, SUITS, 2)
    denied = np.zeros(shape, np.int64)
    table = np.zeros(1, TABLE)[0]
    table["card_count"] = 1
    for trump, led, best in np.argwhere(power_of).tolist():
        powers = power_of[trump, led].tolist()
        kinds = {(card // RANKS, int(power > powers[best])): card for card, power in enumerate(powers)}
        table["trump"], table["cards"][0], table["best"] = trump, RANKS * led, best
        for obligations, partner_wins in np.ndindex(shape[0], 2):
            table["rules"]["obligations"], table["winner"] = obligations, 1 + partner_wins
            owed = duties(table)
            for kind, card in kinds.items():
                denied[obligations, trump, led, powers[best], partner_wins, *kind] = _denied_by(owed, card)
    return denied


class Deductions(nn.Module):
    """Which cards each other seat may still hold, and which are known to all."""

    def __init__(self) -> None:
        super().__init__()
        denied = _tabulate_denials()
        sets, numbers = np.unique(denied, return_inverse=True)
        self.denied_sets = nn.Buffer(floats(sets[:, None] >> np.arange(CARDS) & 1))
        self.denied_set_numbers = nn.Buffer(integers(numbers.reshape(denied.shape)))

    def _denied(self, cards: Tensor, play: Play, trump: Tensor, obligations: Tensor) -> Tensor:
        """(n, turn, card): what the player of each turn would have had to play instead, had it held any."""
        power = lookup(PLAYED_POWER, trump, play.led, cards)
        previous, partner, third = (power @ LATER).split(CARDS, 1)
        to_beat = previous.maximum(partner).maximum(third)
        kind = to_beat.int(), (partner == to_beat).int(), play.suits, (power > to_beat).int()
        return self.denied_sets[lookup(self.denied_set_numbers, obligations, trump, play.led, *kind)]

    def forward(
        self,
        facts: Mapping[str, Tensor],
        mover: Tensor,
        auction: Auction,
        play: Play,
        cards: tuple[Tensor, Tensor],
        rules: tuple[Tensor, Tensor],
    ) -> Features:
        """`cards` is the unseen set and the turned one; `rules` is `obligations` (int) and `belote`."""
        (unseen, turned), (obligations, with_belote) = cards, rules

        # A belote is announced with its first card, which tells where the second is.
        is_second = (EARLINESS @ play.cards @ MATE_MINUS_SELF).flatten(1) > 0
        announcer = facts["belotes"][:, CARD_SUITS]
        holder = facts["shown"].maximum(torch.where(is_second, announcer, -1))
        holds = seat_flags(mover, holder).transpose(1, 2) + auction.taker[..., None] * turned[:, None]

        unannounced = TRUMP_CARDS[auction.trump] * with_belote * (announcer < 0)
        denied = self._denied(facts["cards"], play, auction.trump[:, None], obligations)
        lacks = play.players[:, 1:] @ denied + (play.played[:, 1:] @ MATES) * unannounced[:, None]
        may_hold = (unseen * auction.playing)[:, None] * (lacks + BUT_FOR @ holds == 0)
        suits = {
            "may_hold": may_hold,
            "void": (auction.playing[:, None] - may_hold @ BY_SUIT).relu(),
            "exposed": turned.maximum((holder >= 0).float()),
        }
        return Features(suits, {})
