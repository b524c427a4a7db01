"""What each legal card is worth: what it does for this trick, less what the hand gives up with it.

All values are in points of lead over the other team, so a ten won in place of lost counts 20.
"""

from ...env.kernels.actions import CAPOT_LEVEL
from ...env.kernels.bonuses import roem_of
from ...env.kernels.cards import (
    PLAIN_ORDER,
    POINTS,
    RANKS,
    SEATS,
    STRONGER,
    TRICKS,
    TRUMP_ORDER,
    count,
    first_card,
    points_of,
    ranks_as_trump,
    suit_cards,
    suit_of,
)
from ...env.kernels.jit import kernel
from ...env.kernels.state import Table, led_suit, place_in_trick, team_of
from ...env.kernels.tricks import winning_cards
from .sight import LEFT, PARTNER, RIGHT, Sight, ruff_chance

# What is at stake in a trick, besides the points already on it.
THE_LEAD = 0.52
THE_LEAD_WITHOUT_TRUMPS = 11.2
POINTS_TO_COME = 0.1  # for each seat yet to play, as a share of the suit's average unseen card
CAPOT_IN_SIGHT = 0.13  # for each trick gone, while one team has won them all
CAPOT_BID = 200
ROEM_TO_COME = 1.09

# What a later trick is worth, besides the card that wins it.
PLAIN_TRICK = 14.3
TRUMP_TRICK = 26.1
TRICK_WITHOUT_TRUMPS = 6.0
LAST_TRICK = 6.7  # for keeping a master trump

# The chance that a card kept in hand wins later, and what each higher unseen card leaves of that chance.
PLAIN_MASTER = 0.87
MASTER_WITHOUT_TRUMPS = 0.86
UNDER_PARTNER = 0.67
GUARDED = 0.76
BARE = 0.36
SMALL_TRUMP = 0.56  # a trump that is outranked may still ruff
SAVED = 0.31  # a card that wins nothing may still fall on partner's trick
RUFFED_AS_TAKERS = 0.72  # takers expect to draw the trumps that threaten their masters
RUFFED_IN_DEFENCE = 0.97

# What a card does to the trumps of others.
TRUMP_DRAWN_BY_TAKERS = 28.9
TRUMP_DRAWN_BY_DEFENCE = -11.0
PARTNERS_TRUMP_DRAWN = 20.4
RUFF_FORCED = 13.3
PARTNERS_RUFF = 8.0
VOID = -1.23  # for emptying a suit while holding trumps
MASTER_FORCED = -12.4  # the price that the opponents pay to beat the card


@kernel
def _ranked(suit: int, trump: int, strength: int) -> int:
    """The card of a suit with this strength, from 0 for the weakest."""
    return RANKS * suit + (TRUMP_ORDER[strength] if ranks_as_trump(suit, trump) else PLAIN_ORDER[strength])


@kernel
def _chance_to_ruff(table: Table, sight: Sight, step: int, led: int, best: int) -> float:
    """The chance that a seat is yet to play, is out of the suit led, and holds a trump that beats `best`."""
    if led == table.trump or place_in_trick(table) + step >= SEATS:
        return 0.0
    if suit_of(best) != table.trump:
        return ruff_chance(sight, step, led, 0)
    higher, none = sight.unseen & STRONGER[table.trump, best], 1.0
    while higher:
        none *= 1 - sight.odds[step, first_card(higher)]
        higher &= higher - 1
    return sight.short[step, led, 0] * (1 - none)


@kernel
def _chances_in_suit(table: Table, sight: Sight, best: int) -> tuple[float, float]:
    """The chances that `best` stays the highest card of its suit, and that partner plays the highest."""
    place, stands, partner = place_in_trick(table), 1.0, 0.0
    for strength in range(RANKS - 1, -1, -1):
        card = _ranked(suit_of(best), table.trump, strength)
        if card == best:
            break
        to_come = 0.0
        for step in range(LEFT, SEATS - place):
            to_come += sight.odds[step, card]
        if place + PARTNER < SEATS:
            partner += stands * sight.odds[PARTNER, card]
        stands *= 1 - to_come
    return stands, partner


@kernel
def _points_at_stake(table: Table, sight: Sight, card: int, led: int) -> float:
    trick, to_play = table.trick | 1 << card, SEATS - 1 - place_in_trick(table)
    stake = points_of(trick, table.trump) + (THE_LEAD if sight.trumps else THE_LEAD_WITHOUT_TRUMPS)
    followers = sight.unseen & suit_cards(led)
    share = min(to_play / max(count(followers), 1), 1.0)
    stake += POINTS_TO_COME * share * points_of(followers, table.trump)
    if table.rules.roem:
        roem = roem_of(trick, table.trump)
        stake += roem
        while followers:
            stake += ROEM_TO_COME * share * (roem_of(trick | followers & -followers, table.trump) - roem)
            followers &= followers - 1
    if table.level == CAPOT_LEVEL:
        return stake + CAPOT_BID
    if table.tricks[0] == 0 or table.tricks[1] == 0:
        return stake + CAPOT_IN_SIGHT * (TRICKS - count(sight.hand))
    return stake


@kernel
def _this_trick(table: Table, sight: Sight, card: int, led: int) -> tuple[float, float]:
    """The chance that the team wins the trick after `card`, and the worth of what others spend on it."""
    takes_lead = place_in_trick(table) == 0 or winning_cards(table) >> card & 1 != 0
    best = card if takes_lead else table.best
    ahead = takes_lead or team_of(table.winner) == team_of(table.seat)
    stands, overtaken = _chances_in_suit(table, sight, best) if suit_of(best) == led else (1.0, 0.0)
    left, right = (
        _chance_to_ruff(table, sight, LEFT, led, best),
        _chance_to_ruff(table, sight, RIGHT, led, best),
    )
    unruffed, we_ruff = (1 - left) * (1 - right), _chance_to_ruff(table, sight, PARTNER, led, best)
    in_suit = stands * ahead + overtaken
    # When both teams ruff, either is as likely to hold the higher trump.
    ours = we_ruff * (1 + unruffed) / 2 + (1 - we_ruff) * unruffed * in_suit
    spent = RUFF_FORCED * (1 - unruffed) - PARTNERS_RUFF * we_ruff * (1 - stands * ahead)
    return ours, spent + MASTER_FORCED * ahead * (1 - stands - overtaken)


@kernel
def _chance_later(table: Table, sight: Sight, cards: int, card: int, rounds_gone: int) -> float:
    """The chance that `card`, kept with `cards` of its suit, wins a later trick."""
    suit, stronger = suit_of(card), STRONGER[table.trump, card]
    above, threats = count(cards & stronger), sight.unseen & stronger
    rounds, chance = rounds_gone + above + count(threats), 1.0
    if above < count(sight.unseen & suit_cards(suit)):
        survives = GUARDED if count(cards) - above > count(threats) else BARE
        while threats:
            with_partner = sight.odds[PARTNER, first_card(threats)]
            chance *= with_partner * UNDER_PARTNER + (1 - with_partner) * survives
            threats &= threats - 1
    if suit == table.trump:
        return chance + (1 - chance) * SMALL_TRUMP
    if not sight.trumps:
        return chance * MASTER_WITHOUT_TRUMPS
    unruffed = (1 - ruff_chance(sight, LEFT, suit, rounds)) * (1 - ruff_chance(sight, RIGHT, suit, rounds))
    feared = RUFFED_AS_TAKERS if sight.attacking else RUFFED_IN_DEFENCE
    return chance * PLAIN_MASTER * (1 - feared * (1 - unruffed))


@kernel
def _prospects(table: Table, sight: Sight, cards: int, rounds_gone: int) -> float:
    """What some cards of one suit should bring in later tricks."""
    trick = TRUMP_TRICK if cards & sight.trumps else PLAIN_TRICK if sight.trumps else TRICK_WITHOUT_TRUMPS
    total, rest = LAST_TRICK if cards & sight.masters & sight.trumps else 0.0, cards
    while rest:
        card = first_card(rest)
        rest &= rest - 1
        wins = _chance_later(table, sight, cards, card, rounds_gone)
        kept = wins + (1 - wins) * SAVED
        total += wins * trick + (2 * kept - 1) * POINTS[table.trump, card]
    return total


@kernel
def _given_up(table: Table, sight: Sight, card: int, led: int) -> float:
    """How much less the hand should bring in later, once `card` is gone."""
    suit = suit_of(card)
    held = sight.hand & suit_cards(suit)
    kept = held & ~(1 << card)
    round_goes = suit == led and place_in_trick(table) < SEATS - 1
    loss = _prospects(table, sight, held, 0) - _prospects(table, sight, kept, int(round_goes))
    return loss - VOID if suit != table.trump and not kept and sight.hand & sight.trumps else loss


@kernel
def _trumps_drawn(sight: Sight) -> float:
    each = TRUMP_DRAWN_BY_TAKERS if sight.attacking else TRUMP_DRAWN_BY_DEFENCE
    theirs = sight.has_trump[LEFT] + sight.has_trump[RIGHT]
    return each * theirs - PARTNERS_TRUMP_DRAWN * sight.has_trump[PARTNER]


@kernel
def weigh_cards(table: Table, sight: Sight) -> None:
    """Fill `sight.ours` and `sight.balance` for each legal card."""
    leading, rest = place_in_trick(table) == 0, sight.legal
    while rest:
        card = first_card(rest)
        rest &= rest - 1
        led = suit_of(card) if leading else led_suit(table)
        ours, spent = _this_trick(table, sight, card, led)
        balance = (2 * ours - 1) * _points_at_stake(table, sight, card, led) + spent
        balance -= _given_up(table, sight, card, led)
        if leading and led == table.trump:
            balance += _trumps_drawn(sight)
        sight.ours[card], sight.balance[card] = ours, balance
