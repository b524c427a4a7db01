"""Tree's rules."""

import numpy as np

from ...env.kernels.actions import PASS, TAKE, bid_action, level_of
from ...env.kernels.auction import is_legal_call, may_pass
from ...env.kernels.cards import (
    ACE,
    CARDS,
    JACK,
    NINE,
    PACK,
    POINTS,
    RANKS,
    STRENGTH,
    STRONGER,
    SUITS,
    TEN,
    count,
    holding,
    suit_cards,
)
from ...env.kernels.jit import kernel
from ...env.kernels.state import AUCTION, BIDDING, TURNED_CARD, Table, Tables, gone
from ...env.kernels.tricks import legal_cards, may_hold, trump_cards, winning_cards

WEAK, STRONG, DRAW, CASH, LOW, LOAD, WIN = range(7)
SENTENCES = (
    "The hand is too weak to bid.",
    "The hand is strong enough in this suit.",
    "The takers draw the defence's trumps.",
    "No higher card of this suit is left.",
    "This card costs least.",
    "Partner is winning, so it loads points on the trick.",
    "This card should win the trick.",
)


@kernel
def _value(hand: int, trump: int) -> int:
    trumps = holding(hand, trump)
    value = 30 + 10 * count(trumps) + 18 * (trumps >> JACK & 1) + 9 * (trumps >> NINE & 1)
    for suit in range(SUITS):
        if suit != trump:
            value += 10 * (hand >> RANKS * suit + ACE & 1) + 4 * (hand >> RANKS * suit + TEN & 1)
    return value


@kernel
def _call(table: Table, hand: int) -> tuple[int, int]:
    action, best = PASS, 90 if may_pass(table) else 0
    for suit in range(SUITS):
        if table.rules.trump_choice == TURNED_CARD:
            value, call = _value(hand | 1 << table.turned, suit) + 10, TAKE + suit
        elif table.rules.trump_choice == AUCTION:
            value = _value(hand, suit)
            call = bid_action(max(level_of(value - 10), 0), suit)
        else:
            value, call = _value(hand, suit), TAKE + suit
        if value >= best and is_legal_call(table, call):
            action, best = call, value
    return action, WEAK if action == PASS else STRONG


@kernel
def _pick(cards: int, trump: int, sign: int) -> int:
    chosen, best = 0, -999
    for card in range(CARDS):
        score = sign * (8 * POINTS[trump, card] + STRENGTH[trump, card]) - 100 * (card >> 3 == trump)
        if cards >> card & 1 and score > best:
            chosen, best = card, score
    return chosen


@kernel
def _card(table: Table, hand: int) -> tuple[int, int]:
    legal, trump, place = legal_cards(table, hand), table.trump, table.card_count & 3
    unseen, trumps, masters = PACK & ~hand & ~gone(table), trump_cards(trump), 0
    for card in range(CARDS):
        if not unseen & STRONGER[trump, card]:
            masters |= 1 << card
    theirs = may_hold(table, hand, table.seat + 1 & 3) | may_hold(table, hand, table.seat + 3 & 3)
    cards, sign, rule = legal, -1, LOW
    if place == 0:
        if (table.taker ^ table.seat) & 1 == 0 and theirs & trumps and hand & trumps:
            cards, rule = hand & trumps & masters or hand & trumps, DRAW
        elif hand & masters & ~trumps:
            cards, sign, rule = hand & masters & ~trumps, 1, CASH
    elif (table.winner ^ table.seat) & 1 == 0 and (place == 3 or masters >> table.best & 1):
        cards, sign, rule = legal & ~masters & ~trumps or legal, 1 if legal & ~trumps else -1, LOAD
    else:
        wins = legal & winning_cards(table)
        if place < 3 and legal & suit_cards(table.cards[table.card_count & ~3] >> 3):
            wins &= masters
        if wins:
            cards, sign, rule = wins, -1 if wins & trumps else 1, WIN
    return _pick(cards, trump, sign), rule


@kernel
def decide_rows(tables: Tables, hands: np.ndarray, actions: np.ndarray, rules: np.ndarray) -> None:
    for row in range(len(tables)):
        if tables[row].phase == BIDDING:
            actions[row], rules[row] = _call(tables[row], hands[row])
        else:
            actions[row], rules[row] = _card(tables[row], hands[row])
