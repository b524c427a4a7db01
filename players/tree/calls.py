"""Tree's rules for choosing trumps. In the auction, the first rule with a legal call makes it."""

from ...env.kernels.actions import (
    BID,
    CAPOT_LEVEL,
    COINCHE,
    LOWEST_BID,
    PASS,
    SURCOINCHE,
    TAKE,
    bid_action,
    bid_denomination,
    bid_level,
    level_of,
    level_value,
)
from ...env.kernels.auction import can_only_pass, is_legal_call, may_pass, may_take
from ...env.kernels.cards import (
    DENOMINATIONS,
    NONE,
    PACK,
    RANKS,
    SEATS,
    STRONGER,
    SUITS,
    count,
    holding,
    suit_cards,
)
from ...env.kernels.jit import kernel
from ...env.kernels.state import AUCTION, Table, first_seat, seat_after, team_of
from .hands import bonus_points, hand_points, side_masters
from .reasons import Rule
from .sight import PARTNER, cannot_lose

# All in trick points.
FIRST_LEAD = 0.36
FIRST_LEAD_WITHOUT_TRUMPS = -6.3
TAKE_TURNED_SUIT = 91.9  # on six cards, with two to come
TAKE_OTHER_SUIT = 88.3
TAKE_PROPOSED_SUIT = 98.1
TO_OPEN = 91.4
TO_COMPETE = -1.33  # expected points over the lowest bid left
MARGIN = 25.1  # expected points over a bid that is not forced on it
MARGIN_WITHOUT_TRUMPS = 3.5  # more, since one long suit can swing such a deal
SURCOINCHE_MARGIN = 26.8
COINCHE_MARGIN = 0.48
COINCHE_MARGIN_WITH_DECLARATIONS = -5.0
BOTH_HAVE_BID = 5.2

# Reading the bids of others.
LOWEST_BID_SHOWS = 104.9
HIGHER_BID_SHOWS = 0.93  # for each point bid above the lowest
RAISE_SHOWS = 11.6
USUAL_HAND = 78.8  # what a hand counts in a denomination that another seat has bid
SUPPORTING_MASTER = 2.1  # a side ace is worth more opposite partner's trumps, and less against theirs
DEFENDING_MASTER = -5.3
SUPPORT_SHARE = 0.99
DEFENCE_SHARE = 1.0
OPPONENTS_BID_COSTS = -3.2
# Where declarations count, a bid above the first figure is taken to rest on up to the second's worth.
HIGHEST_BID_ON_TRICKS, MOST_DECLARED = 130, 200


@kernel
def _preference(hand: int, trump: int, points: float) -> tuple[float, int]:
    """Orders denominations by their points, then by the cards held, so that no suit is favoured."""
    return points, holding(hand, trump) if trump < SUITS else -trump


@kernel
def _take_or_decline(table: Table, hand: int) -> tuple[int, Rule]:
    if table.turned != NONE:
        hand |= 1 << table.turned
    chosen, best = NONE, (0.0, 0)
    for suit in range(SUITS):
        # Only the larger total counts here, so a bonus is worth half as many trick points.
        preference = _preference(hand, suit, hand_points(hand, suit) + bonus_points(table, hand, suit) / 2)
        if may_take(table, suit) and (chosen == NONE or preference > best):
            chosen, best = suit, preference
    if not may_pass(table):
        return TAKE + chosen, Rule.NAME_BEST_SUIT
    if table.turned == NONE:
        needed = TAKE_PROPOSED_SUIT
    else:
        needed = TAKE_TURNED_SUIT if table.call_count < SEATS else TAKE_OTHER_SUIT
    lead = FIRST_LEAD if table.seat == first_seat(table) else 0.0
    return (TAKE + chosen, Rule.TAKE) if best[0] + lead >= needed else (PASS, Rule.DECLINE)


@kernel
def _first_bid(table: Table, seat: int, trump: int) -> int:
    """The level of a seat's first bid in a denomination, or NONE."""
    for index in range((seat - first_seat(table)) % SEATS, table.call_count, SEATS):
        call = table.calls[index]
        if call >= BID and bid_denomination(call) == trump:
            return bid_level(call)
    return NONE


@kernel
def _read_bid(table: Table, level: int) -> float:
    """The points that a team should expect, going by its bid."""
    bid = level_value(level)
    declared = min(max(bid - HIGHEST_BID_ON_TRICKS, 0), MOST_DECLARED) if table.rules.declarations else 0
    return LOWEST_BID_SHOWS + HIGHER_BID_SHOWS * (bid - declared - LOWEST_BID) + declared


@kernel
def _expected_points(table: Table, hand: int, trump: int) -> tuple[float, bool]:
    """What the team should total in a denomination, and whether partner was the first to bid it."""
    mine, partners = (
        _first_bid(table, table.seat, trump),
        _first_bid(table, seat_after(table.seat, PARTNER), trump),
    )
    points = float(bonus_points(table, hand, trump))
    if table.taker != NONE and team_of(table.taker) != team_of(table.seat):
        points -= OPPONENTS_BID_COSTS
    if partners != NONE and (mine == NONE or partners < mine):
        support = SUPPORT_SHARE * (hand_points(hand, trump) - USUAL_HAND)
        support += SUPPORTING_MASTER * (side_masters(hand, trump) - 1)
        return points + _read_bid(table, partners) + support, True
    if table.seat == first_seat(table):
        points += FIRST_LEAD if trump < SUITS else FIRST_LEAD_WITHOUT_TRUMPS
    if trump >= SUITS:
        points -= MARGIN_WITHOUT_TRUMPS
    return points + hand_points(hand, trump) + (0.0 if partners == NONE else RAISE_SHOWS), False


@kernel
def _denominations(table: Table) -> int:
    return DENOMINATIONS if table.rules.sa_ta else SUITS


@kernel
def _best_denomination(table: Table, hand: int) -> tuple[int, float, bool]:
    """The denomination, the points expected in it, and whether it is partner's."""
    chosen, best, partners = NONE, (0.0, 0), False
    for trump in range(_denominations(table)):
        points, supports = _expected_points(table, hand, trump)
        preference = _preference(hand, trump, points)
        # Their own denomination is one to defend against, not to outbid them in.
        theirs = trump == table.trump and team_of(table.taker) != team_of(table.seat) and not supports
        if not theirs and (chosen == NONE or preference > best):
            chosen, best, partners = trump, preference, supports
    return chosen, best[0], partners


@kernel
def _bid_capot(table: Table, hand: int) -> int:
    on_lead, stops_all = table.seat == first_seat(table), True
    for suit in range(SUITS):
        stops_all = stops_all and holding(hand, suit) != 0
    chosen, best = NONE, (0.0, 0)
    for trump in range(_denominations(table)):
        gets_the_lead = on_lead or stops_all or trump < SUITS
        if gets_the_lead and cannot_lose(hand, PACK & ~hand, trump):
            # Without trumps nothing can be ruffed on the opening lead, so that is the safer capot.
            preference = _preference(hand, trump, 0.0 if trump < SUITS else 1.0)
            if chosen == NONE or preference > best:
                chosen, best = trump, preference
    return NONE if chosen == NONE else bid_action(CAPOT_LEVEL, chosen)


@kernel
def _has_sure_trick(table: Table, hand: int) -> bool:
    """Whether a trump outlasts all higher ones or, without trumps, the hand leads and has a master."""
    for card in range(RANKS * SUITS):
        higher = STRONGER[table.trump, card]
        if not hand >> card & 1:
            continue
        if table.trump >= SUITS:
            if not higher and table.seat == first_seat(table):
                return True
        elif card // RANKS == table.trump:
            guards = hand & suit_cards(table.trump) & ~higher
            if count(guards) > count(higher & ~hand):
                return True
    return False


@kernel
def _they_fall_short(table: Table, hand: int) -> bool:
    defence = DEFENCE_SHARE * (hand_points(hand, table.trump) - USUAL_HAND)
    defence += DEFENDING_MASTER * (side_masters(hand, table.trump) - 1)
    margin = COINCHE_MARGIN_WITH_DECLARATIONS if table.rules.declarations else COINCHE_MARGIN
    if _first_bid(table, seat_after(table.taker, PARTNER), table.trump) != NONE:
        margin += BOTH_HAVE_BID
    return _read_bid(table, table.level) - defence + margin < level_value(table.level)


@kernel
def _we_have_plenty(table: Table, hand: int) -> bool:
    return _expected_points(table, hand, table.trump)[0] - SURCOINCHE_MARGIN >= level_value(table.level)


@kernel
def _bid(table: Table, hand: int) -> tuple[int, Rule]:
    trump, points, supports = _best_denomination(table, hand)
    opened, capot = table.level != NONE, table.level == CAPOT_LEVEL
    ours = opened and team_of(table.taker) == team_of(table.seat)
    number, lowest = opened and not capot, table.level + 1
    safe = min(level_of(int(points - MARGIN)), level_of(table.rules.max_bid))
    safe_bid = bid_action(safe, trump) if safe >= lowest else NONE
    needed = level_value(lowest) + TO_COMPETE if opened else TO_OPEN
    stretch = not ours and lowest < CAPOT_LEVEL and points >= needed
    options = (
        (Rule.BID_CAPOT, _bid_capot(table, hand)),
        (Rule.SURCOINCHE, SURCOINCHE if number and _we_have_plenty(table, hand) else NONE),
        (Rule.COINCHE_CAPOT, COINCHE if capot and _has_sure_trick(table, hand) else NONE),
        (Rule.COINCHE, COINCHE if number and _they_fall_short(table, hand) else NONE),
        (Rule.SUPPORT, safe_bid if supports else NONE),
        (Rule.BID_THE_HAND, safe_bid),
        (Rule.COMPETE, bid_action(lowest, trump) if stretch else NONE),
        (Rule.LEAVE_IT_TO_PARTNER, PASS if ours else NONE),
    )
    for rule, call in options:
        if call != NONE and is_legal_call(table, call):
            return call, rule
    return PASS, Rule.PASS


@kernel
def choose_call(table: Table, hand: int) -> tuple[int, Rule]:
    """Tree's call and the rule that chose it."""
    if table.rules.trump_choice != AUCTION:
        return _take_or_decline(table, hand)
    return (PASS, Rule.ONLY_MOVE) if can_only_pass(table) else _bid(table, hand)
