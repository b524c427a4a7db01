"""What a seat works out before playing a card: its masters, who is void, and where the rest may lie.

Other seats are counted in steps from the mover: `LEFT` plays next, then `PARTNER`, then `RIGHT`.
"""

from typing import Any, TypeAlias

import numpy as np

from ...env.kernels.actions import BID, bid_denomination
from ...env.kernels.cards import (
    CARDS,
    JACK,
    NINE,
    PACK,
    POINTS,
    RANKS,
    SEATS,
    STRONGER,
    SUITS,
    TRICKS,
    count,
    first_card,
    suit_cards,
    suit_of,
)
from ...env.kernels.jit import kernel
from ...env.kernels.state import Table, first_seat, gone, seat_after, team_of
from ...env.kernels.tricks import legal_cards, may_hold, trump_cards

Sight: TypeAlias = Any  # one SIGHT record

LEFT, PARTNER, RIGHT = 1, 2, 3
ROUNDS = 3  # of one suit that are worth counting; somebody is void by the next

# How many times likelier than usual a seat is to hold a card, given what it has done.
NAMED_JACK = 4.2  # of a suit that it bid or took
NAMED_NINE = 1.5
NAMED_OTHER = 1.02
UNUSED_WINNER = 0.23  # a card that would have won a trick that it left to the opponents
UNUSED_LOW_CARD = 0.1  # a card cheaper than the one that it gave them
SHARING_PASSES = 2

SIGHT = np.dtype(
    [
        ("hand", "i8"),
        ("legal", "i8"),
        ("unseen", "i8"),
        ("trumps", "i8"),  # all the cards that can ruff
        ("masters", "i8"),  # cards in hand that no unseen card of their suit beats
        ("attacking", "i8"),  # whether the seat's team took
        ("named", "i8", (SEATS,)),  # by step: all cards of the suits that the seat bid or took
        ("odds", "f8", (SEATS, CARDS)),  # by step: the chance that the seat holds each card
        ("short", "f8", (SEATS, SUITS, ROUNDS)),  # by step: of holding at most 0, 1, 2 cards of a suit
        ("has_trump", "f8", (SEATS,)),  # by step
        ("ours", "f8", (CARDS,)),  # for each legal card: the chance that the team then wins the trick
        ("balance", "f8", (CARDS,)),  # for each legal card: what playing it is worth, in points of lead
    ]
)


@kernel
def _step_to(table: Table, seat: int) -> int:
    return (seat - table.seat) % SEATS


@kernel
def _recall_calls(table: Table, sight: Sight) -> None:
    for step in range(SEATS):
        sight.named[step] = 0
    sight.named[_step_to(table, table.taker)] = sight.trumps
    for index in range(table.call_count):
        call = table.calls[index]
        if call >= BID:
            sight.named[_step_to(table, first_seat(table) + index)] |= trump_cards(bid_denomination(call))


@kernel
def _weigh_calls(table: Table, sight: Sight) -> None:
    """Start each seat's odds from the cards that it can hold, favouring the suits that it named."""
    for step in range(LEFT, SEATS):
        possible = may_hold(table, sight.hand, seat_after(table.seat, step))
        for card in range(CARDS):
            sight.odds[step, card] = possible >> card & 1
        named = sight.named[step] & possible
        while named:
            card = first_card(named)
            named &= named - 1
            rank = card % RANKS
            sight.odds[step, card] *= (
                NAMED_JACK if rank == JACK else NAMED_NINE if rank == NINE else NAMED_OTHER
            )


@kernel
def _weigh_cards_played(table: Table, sight: Sight) -> None:
    """A seat that followed suit under an opponent's card probably could not win, nor pay less."""
    trump, best, winner = table.trump, 0, 0
    for index in range(table.card_count):
        card, seat = table.cards[index], table.players[index]
        ruffs = suit_of(card) == trump and suit_of(best) != trump
        if index % SEATS == 0 or ruffs or STRONGER[trump, best] >> card & 1:
            best, winner = card, seat
        elif team_of(winner) != team_of(seat) and seat != table.seat:
            others = sight.unseen & suit_cards(suit_of(card))
            while others:
                other = first_card(others)
                others &= others - 1
                if STRONGER[trump, best] >> other & 1:
                    sight.odds[_step_to(table, seat), other] *= UNUSED_WINNER
                elif POINTS[trump, other] < POINTS[trump, card]:
                    sight.odds[_step_to(table, seat), other] *= UNUSED_LOW_CARD


@kernel
def _share_out(table: Table, sight: Sight) -> None:
    """Scale the odds in turn to the size of each hand, and to one holder for each card."""
    tiny = 1e-12  # keeps a seat with no cards, or a card with no holder, at 0
    for _ in range(SHARING_PASSES):
        for step in range(LEFT, SEATS):
            total = tiny
            for card in range(CARDS):
                total += sight.odds[step, card]
            scale = (TRICKS - count(table.played[seat_after(table.seat, step)])) / total
            for card in range(CARDS):
                sight.odds[step, card] *= scale
        for card in range(CARDS):
            scale = 1 / (tiny + sight.odds[LEFT, card] + sight.odds[PARTNER, card] + sight.odds[RIGHT, card])
            for step in range(LEFT, SEATS):
                sight.odds[step, card] *= scale


@kernel
def _count_suits(table: Table, sight: Sight) -> None:
    for step in range(LEFT, SEATS):
        for suit in range(SUITS):
            none, one, two = 1.0, 0.0, 0.0
            for card in range(RANKS * suit, RANKS * (suit + 1)):
                odds = sight.odds[step, card]
                none, one, two = none - none * odds, one + (none - one) * odds, two + (one - two) * odds
            sight.short[step, suit, 0] = none
            sight.short[step, suit, 1] = none + one
            sight.short[step, suit, 2] = none + one + two
        sight.has_trump[step] = 1 - sight.short[step, table.trump, 0] if sight.trumps else 0.0


@kernel
def look(table: Table, hand: int, sight: Sight) -> None:
    """Fill `sight`, but for `ours` and `balance`, from the public table and the mover's hand."""
    sight.hand, sight.legal = hand, legal_cards(table, hand)
    sight.unseen, sight.trumps = PACK & ~hand & ~gone(table), trump_cards(table.trump)
    sight.attacking = team_of(table.taker) == team_of(table.seat)
    sight.masters = 0
    for card in range(CARDS):
        if not sight.unseen & STRONGER[table.trump, card]:
            sight.masters |= hand & 1 << card
    _recall_calls(table, sight)
    _weigh_calls(table, sight)
    _weigh_cards_played(table, sight)
    _share_out(table, sight)
    _count_suits(table, sight)


@kernel
def ruff_chance(sight: Sight, step: int, suit: int, rounds: int) -> float:
    """The chance that a seat can ruff a plain suit once that many more rounds of it have gone."""
    return sight.has_trump[step] * (sight.short[step, suit, rounds] if rounds < ROUNDS else 1.0)


@kernel
def is_solid(hand: int, unseen: int, suit: int, trump: int) -> bool:
    """Whether a suit, led from the top, wins every round unless it is ruffed."""
    mine, theirs = hand & suit_cards(suit), unseen & suit_cards(suit)
    masters = 0
    for card in range(RANKS * suit, RANKS * (suit + 1)):
        masters += mine >> card & 1 and not theirs & STRONGER[trump, card]
    # Trumps must also outlast the opponents', or the other suits would be ruffed.
    return masters >= count(theirs) or (suit != trump and masters == count(mine))


@kernel
def cannot_lose(hand: int, unseen: int, trump: int) -> bool:
    """Whether a hand that is on lead wins every trick, however the `unseen` cards lie."""
    solid = True
    for suit in range(SUITS):
        solid = solid and is_solid(hand, unseen, suit, trump)
    return solid
