"""Deals within a match: a likely score to start from, and what a result does to the chance of winning.

The chance is that of two equal teams whose marks are normal. It leaves out `belote_cannot_finish`.
"""

import math

import numpy as np

from .cards import CARDS
from .context import in_match
from .jit import kernel
from .randomness import draw, draw_below, draw_fraction
from .state import COUNT_BID, COUNT_POINTS, OVER, TEAMS, VOID, PublicState, PublicStates

MATCH_DRAW = CARDS + 8  # of a deal's stream, after those that shuffle it
# A team's mean marks in a deal and the deviation of its lead, by scoring, between two `neural@1` teams.
PACES = np.array([[86, 116], [185, 345], [189, 405], [175, 357], [161, 305], [97, 140]], np.float64)
BID_PACE, POINTS_PACE, DECLARATIONS_PACE = (60.0, 126.0), (106.0, 207.0), (10.0, 26.0)
LAST_DEALS = 2  # half of the starts are this near the end, where the score matters most
LONGEST_WALK = 64  # deals
POT, POT_SHARE = 81, 0.03
LEAST_DENSITY = 0.15  # a match that is all but over counts for less, not for as much as a close one
MARKS_SHARE = 0.1  # of the training reward, so that a decided match is still played well


@kernel
def pace(table: PublicState) -> tuple[float, float]:
    """A team's mean marks in a deal, and the standard deviation of its lead."""
    rules = table.rules
    mean, spread = PACES[rules.scoring, 0], PACES[rules.scoring, 1]
    if rules.counting == COUNT_BID:
        mean, spread = BID_PACE
    elif rules.counting == COUNT_POINTS:
        mean, spread = POINTS_PACE
    if rules.declarations:
        return mean + DECLARATIONS_PACE[0], spread + DECLARATIONS_PACE[1]
    return mean, spread


@kernel
def _standing(table: PublicState, first: int, second: int, deals_left: int) -> tuple[float, float]:
    """Team 0's lead in standard deviations of what is still to come, and about how many deals that is."""
    mean, spread = pace(table)
    target = table.rules.match_points
    over = max(first, second) >= target and first != second if target else deals_left == 0
    if over:
        return (0.0 if first == second else math.copysign(math.inf, first - second)), 0.0
    if not target:
        return (first - second) / (spread * math.sqrt(deals_left)), float(deals_left)
    ours, theirs = max(target - first, 0) / mean + 1, max(target - second, 0) / mean + 1
    return 2 * mean / spread * (math.sqrt(theirs) - math.sqrt(ours)), min(ours, theirs)


@kernel
def chance_gained(table: PublicState) -> float:
    """How much a finished deal has raised team 0's chance of winning the match."""
    first, second, rules = table.scores[0], table.scores[1], table.rules
    left = table.deals_left if table.deals_left else rules.match_deals
    counts = table.outcome != VOID or rules.void_deals_count != 0
    before, _ = _standing(table, first, second, left)
    after, _ = _standing(table, first + table.marks[0], second + table.marks[1], left - counts)
    return (math.erf(after / math.sqrt(2)) - math.erf(before / math.sqrt(2))) / 2


@kernel
def chances_gained(tables: PublicStates, out: np.ndarray) -> None:
    for row in range(len(tables)):
        out[row] = chance_gained(tables[row]) if tables[row].phase == OVER else 0.0


@kernel
def _useful(table: PublicState, team: int) -> int:
    """A team's marks up to the target. Counting the rest would put a price on a coinche at match point."""
    target = table.rules.match_points
    return min(table.marks[team], max(target - table.scores[team], 0)) if target else table.marks[team]


@kernel
def rewards_in_marks(tables: PublicStates, out: np.ndarray) -> None:
    """Team 0's `chance_gained`, scaled to be about its lead in marks while the match is long and open.

    The scale depends only on the score, which every seat knows, so it leaves the best move alone.
    """
    for row in range(len(tables)):
        table = tables[row]
        out[row] = table.marks[0] - table.marks[1]
        if in_match(table):
            standing, deals = _standing(table, table.scores[0], table.scores[1], table.deals_left)
            density = max(math.exp(-(standing**2) / 2) / math.sqrt(2 * math.pi), LEAST_DENSITY)
            scaled = chance_gained(table) * pace(table)[1] * math.sqrt(deals) / density
            out[row] = (1 - MARKS_SHARE) * scaled + MARKS_SHARE * (_useful(table, 0) - _useful(table, 1))


@kernel
def _walk(table: PublicState, stream: int, most: int) -> int:
    """Make up at most `most` deals, stopping short of one that would end the match. Returns how many."""
    mean, spread = pace(table)
    rules, table.scores[0], table.scores[1] = table.rules, 0, 0
    step = 10 if rules.rounding else 1
    for deal in range(most):
        key = draw(stream, deal)
        lead = spread * math.sqrt(6) * (draw_fraction(key, 0) - draw_fraction(key, 1))
        total = max(abs(lead), mean * (1 + draw_fraction(key, 2)))
        first = table.scores[0] + round((total + lead) / (2 * step)) * step
        second = table.scores[1] + round((total - lead) / (2 * step)) * step
        if rules.match_points and max(first, second) >= rules.match_points:
            return deal
        table.scores[0], table.scores[1] = first, second
    return most


@kernel
def score_rows(
    tables: PublicStates, rows: np.ndarray, stream: int, numbers: np.ndarray, share: float
) -> None:
    """Give a share of these new deals the score of a match under way. The deal's number fixes it."""
    for row in rows:
        table, key = tables[row], draw(draw(stream, int(numbers[row])), MATCH_DRAW)
        if draw_fraction(key, 0) >= share:
            continue
        deals = table.rules.match_deals
        longest = _walk(table, draw(key, 1), min(deals - 1, LONGEST_WALK) if deals else LONGEST_WALK)
        choices = min(longest, LAST_DEALS) if draw_below(key, 2, TEAMS) else longest
        to_come = draw_below(key, 3, max(choices, 1))
        _walk(table, draw(key, 1), longest - to_come)
        if deals:
            table.deals_left = to_come + 1
        if table.rules.litige and longest and draw_fraction(key, 4) < POT_SHARE:
            table.pot = POT
