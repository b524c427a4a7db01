"""Ways to set up a position, shared by the tests of this folder."""

import random

import numpy as np
import pytest

from belote_rl.env import ACTIONS, Deal, Rules
from belote_rl.env.kernels.actions import CAPOT_LEVEL, level_of
from belote_rl.env.kernels.scoring import score
from belote_rl.env.rules import blank_tables

PACK = ACTIONS[:32]
PACKETS = [seat for size in (3, 2, 3) for seat in range(4) for _ in range(size)]


def _stacked(rules, hands, *, taker=0, **options):
    hands = [hand.split() for hand in hands] + [[] for _ in range(4 - len(hands))]
    named = {card for hand in hands for card in hand}
    # Stepping through the pack by 11 spreads ranks and suits, so the filling makes few declarations.
    spare = [PACK[11 * index % 32] for index in range(32) if PACK[11 * index % 32] not in named]
    for hand in hands:
        while len(hand) < 8:
            hand.insert(0, spare.pop())
    if Rules.of(rules).trump_choice != "turned-card":
        return Deal(rules, 3, [hands[seat].pop(0) for seat in PACKETS], **options)
    deck = [hands[seat].pop(0) for seat in PACKETS[:20]] + [hands[taker].pop()]
    return Deal(rules, 3, deck + [card for hand in hands for card in hand], **options)


@pytest.fixture(scope="session")
def stacked():
    """A deal by seat 3 that gives each seat the named cards. A turned card is the last of the taker's."""
    return _stacked


@pytest.fixture(scope="session")
def scripted():
    """A whole deal: the calls, then each seat plays the first legal card of its list."""

    def scripted(rules, calls, hands, **options):
        deal = _stacked(rules, hands, **options)
        for call in calls.split():
            deal.play(call)
        while not deal.over:
            deal.play(next(card for card in hands[deal.seat].split() if card in deal.legal()))
        return deal

    return scripted


@pytest.fixture(scope="session")
def mid_trick():
    """A deal in which `trick` has been played from `leader`, and the next seat holds only `hand`."""

    def mid_trick(obligations, trick, hand="", *, trump="H", leader=0):
        deal = Deal(Rules("coinche-sa-ta", obligations=obligations), (leader - 1) % 4, seed=0)
        for call in (f"80{trump}", "pass", "pass", "pass"):
            deal.play(call)
        for step, cards in enumerate([*trick.split(), hand][:4]):
            deal._secrets["hands"][0, (leader + step) % 4] = sum(1 << PACK.index(c) for c in cards.split())
        for card in trick.split():
            deal.play(card)
        return deal

    return mid_trick


@pytest.fixture(scope="session")
def marked():
    """The scored table of a deal with these tallies, each given as (takers, defence)."""

    def marked(rules, bid, points, belote=(0, 0), extras=(0, 0), *, capot=None, taker=0, pot=0):
        rules, teams = Rules.of(rules), [taker % 2, 1 - taker % 2]
        tables = blank_tables([rules])
        table = tables[0]
        level, _, doubling = str(bid or "").partition(" ")
        if level:
            table["level"] = CAPOT_LEVEL if level == "capot" else level_of(int(level))
        table["doubled"] = ("", "coinche", "surcoinche").index(doubling)
        table["taker"], table["trump"], table["pot"] = taker, 1, pot
        last = int(np.argmax(points))
        table["last_winner"] = teams[last]
        table["tricks"][teams] = {None: (4, 4), "takers": (8, 0), "defence": (0, 8)}[capot]
        table["trick_points"][teams] = points
        table["trick_points"][teams[last]] = 152 - points[1 - last]
        table["roem" if rules.roem else "declaration_points"][teams] = extras
        holders = [team for team, amount in zip(teams, belote, strict=True) for _ in range(amount // 20)]
        table["belotes"][: len(holders)] = holders
        score(table)
        return table

    return marked


def _plausible_move(legal, chance):
    if "pass" in legal and chance.random() < 0.55:
        return "pass"
    if len(legal) > 16 and chance.random() < 0.9:
        return chance.choice(legal[:16])
    return chance.choice(legal)


@pytest.fixture(scope="session")
def play_out():
    """Play a deal at random, to its end or for some moves. Auctions are mostly low, but anything happens."""

    def play_out(deal, seed=0, moves=1000):
        chance = random.Random(seed)
        for _ in range(moves):
            if deal.over:
                break
            deal.play(_plausible_move(deal.legal(), chance))
        return deal

    return play_out
