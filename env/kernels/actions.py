"""Action numbers, the same for every rule set. Numbers below `CARDS` play that card."""

from .cards import CARDS, DENOMINATIONS, SUITS
from .jit import kernel

LOWEST_BID, HIGHEST_BID, BID_STEP, CAPOT_VALUE = 80, 650, 10, 250
CAPOT_LEVEL = (HIGHEST_BID - LOWEST_BID) // BID_STEP + 1
LEVELS = CAPOT_LEVEL + 1

PASS = CARDS
COINCHE = PASS + 1
SURCOINCHE = COINCHE + 1
TAKE = SURCOINCHE + 1  # plus the suit
BID = TAKE + SUITS  # plus DENOMINATIONS * level + denomination
ACTION_COUNT = BID + LEVELS * DENOMINATIONS

# Three passes, then every bid, a coinche and a surcoinche, with two passes between each pair.
MAX_CALLS = 3 + 3 * (LEVELS + 2) - 2


@kernel
def bid_action(level: int, denomination: int) -> int:
    return BID + DENOMINATIONS * level + denomination


@kernel
def bid_level(action: int) -> int:
    return (action - BID) // DENOMINATIONS


@kernel
def bid_denomination(action: int) -> int:
    return (action - BID) % DENOMINATIONS


@kernel
def level_of(number: int) -> int:
    return (number - LOWEST_BID) // BID_STEP


@kernel
def level_value(level: int) -> int:
    """The points that a contract at this level is worth."""
    return CAPOT_VALUE if level == CAPOT_LEVEL else LOWEST_BID + BID_STEP * level
