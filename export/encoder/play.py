"""The cards played so far: who played what, who won it, and how the open trick stands."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ...env.kernels.bonuses import ROEM_CARRE_POINTS, RUN_POINTS, SHORTEST_RUN, STUK_POINTS
from ...env.kernels.cards import CARDS, DENOMINATIONS, KING, QUEEN, RANKS, SEATS, STRENGTH, SUITS, TRICKS
from ...env.kernels.state import TEAMS
from .auction import Auction
from .tables import (
    AS_SET,
    BY_SUIT,
    CARD_POINTS,
    SUIT_FLAGS,
    SUIT_OF,
    Features,
    card_ranks,
    card_suits,
    floats,
    integers,
    seat_flags,
)

_turns = np.arange(CARDS)
_tricks, _places = np.divmod(_turns, SEATS)
_trick_numbers = np.arange(TRICKS)

# [denomination, suit led, card]: of two cards in a trick, the higher wins. 0 can never win.
power_of = np.select(
    [card_suits == np.arange(DENOMINATIONS)[:, None, None], card_suits == np.arange(SUITS)[:, None]],
    [RANKS + 1 + STRENGTH[:, None], 1 + STRENGTH[:, None]],
)
POWER = floats(power_of)
LEADS = floats(_places == 0)  # [turn]
LEAD_TURN = integers(_turns - _places)  # [turn]
BY_TRICK = floats(_tricks == _trick_numbers[:, None])  # [trick, turn]
NEXT_LEAD = floats(_turns[:, None] == SEATS * (_trick_numbers + 1))  # [turn, trick]
OPPONENTS = floats([np.arange(SEATS) % TEAMS])  # [1, seat]
# Each is indexed by the number of cards played.
PLACE = floats(np.eye(SEATS)[_places])
TRICK_NUMBER = floats(_tricks[:, None])
FINISHED = floats(_trick_numbers < _tricks[:, None, None])  # [.., 1, trick]
OPEN = floats(_trick_numbers == _tricks[:, None, None])  # [.., 1, trick]
OPEN_LEAD = floats(_turns == (_turns - _places)[:, None, None])  # [.., 1, turn]


def _roem_patterns() -> list[tuple[np.ndarray, np.ndarray]]:
    """Each set of cards that earns roem, with its worth under each denomination. Worths add up."""
    always, patterns = np.ones(DENOMINATIONS), []
    three, four = RUN_POINTS[SHORTEST_RUN], RUN_POINTS[SEATS]
    for suit in range(SUITS):
        in_suit = card_suits == suit
        stuk = in_suit & np.isin(card_ranks, (QUEEN, KING))
        patterns.append((stuk, STUK_POINTS * (np.arange(DENOMINATIONS) == suit)))
        # A run of four also holds two runs of three.
        for length, worth in ((SHORTEST_RUN, three), (SEATS, four - 2 * three)):
            for lowest in range(RANKS - length + 1):
                run = in_suit & (card_ranks >= lowest) & (card_ranks < lowest + length)
                patterns.append((run, worth * always))
    carres = [(card_ranks == rank, worth * always) for rank, worth in enumerate(ROEM_CARRE_POINTS) if worth]
    return patterns + carres


_patterns, _worths = map(np.array, zip(*_roem_patterns(), strict=True))
PATTERN_CARDS = floats(_patterns)  # [pattern, card]
BY_PATTERN = floats(_patterns.T)  # [card, pattern]
PATTERN_SIZE = floats(_patterns.sum(axis=1))
PATTERN_TENS = floats(_worths.T[:, None] // 10)  # [denomination, 1, pattern]


class Play(NamedTuple):
    cards: Tensor  # (n, turn, card): the card played at each turn
    players: Tensor  # (n, seat, turn): the seat that played it
    suits: Tensor  # int (n, turn): its suit
    led: Tensor  # int (n, turn): the suit led to its trick
    played: Tensor  # (n, seat, card)
    trick_points: Tensor  # (n, team)
    roem_tens: Tensor  # (n, team)


def _roem(tricks: Tensor, which: Tensor, legal_cards: Tensor, tens: Tensor) -> tuple[Tensor, Tensor]:
    """In tens: the roem (n, 3) of the three groups of tricks, and the open one's (n, 32) with each card."""
    missing = PATTERN_SIZE - tricks @ BY_PATTERN
    earned = ((which @ (missing == 0).float()) * tens).sum(-1)
    completed = ((which[:, TEAMS:] @ missing == 1) * tens) @ PATTERN_CARDS
    return earned, legal_cards * (earned[:, TEAMS:] + completed.flatten(1))


def _open_trick(
    on_table: Tensor, is_led: Tensor, others_played: Tensor, legal_cards: Tensor, trump: Tensor
) -> Features:
    """`on_table` is (n, 1, 32) and `is_led` (n, 1, 4). Both are all 0 when the mover leads."""
    power = is_led @ POWER[trump]
    to_beat = (power * on_table).amax(-1, keepdim=True)
    best = on_table * (power == to_beat)
    suits = {
        "on_table": on_table,
        "winning": legal_cards * (power > to_beat).flatten(1),
        "is_led": is_led,
        "is_winning": best @ BY_SUIT,
    }
    return Features(suits, {"winner": (others_played * best).sum(-1)})


def read_play(
    facts: Mapping[str, Tensor], mover: Tensor, legal_cards: Tensor, auction: Auction, with_roem: Tensor
) -> tuple[Play, Features]:
    cards, suit_flags, suits = AS_SET[facts["cards"]], SUIT_FLAGS[facts["cards"]], SUIT_OF[facts["cards"]]
    led = suits[:, LEAD_TURN]
    players = seat_flags(mover, facts["players"]).transpose(1, 2)
    played, tricks = players @ cards, BY_TRICK @ cards
    count = (facts["cards"] >= 0).float().sum(1).int()

    # A trick's winner leads the next. If nobody has yet, it is the mover.
    lost = OPPONENTS @ players @ NEXT_LEAD
    which = torch.cat([FINISHED[count] - lost, lost, OPEN[count]], 1)  # tricks: ours, theirs, the open one
    piles = which @ tricks
    points = (piles * CARD_POINTS[auction.trump][:, None]).sum(-1)
    trick_points, table_points = points.split(TEAMS, 1)
    roem, roem_with = _roem(tricks, which, legal_cards, PATTERN_TENS[auction.trump] * with_roem[:, None])
    roem_won, table_roem = roem.split(TEAMS, 1)

    others_played = played[:, 1:]
    features = _open_trick(
        piles[:, TEAMS:], OPEN_LEAD[count] @ suit_flags, others_played, legal_cards, auction.trump
    )
    features.suits.update(
        played=others_played,
        roem=roem_with,
        led=(players * LEADS) @ suit_flags,
        discarded=(players * (suits != led)[:, None]) @ suit_flags,
    )
    features.general.update(
        place=PLACE[count] * auction.playing,
        trick_number=TRICK_NUMBER[count],
        table_points=table_points,
        table_roem=table_roem,
        has_trick=which[:, :TEAMS].amax(-1),
        points=trick_points,
    )
    return Play(cards, players, suits, led, played, trick_points, roem_won), features
