"""The deals that an iteration starts from: their rules, hands and score, and any odd first calls."""

import numpy as np

from ...configs.schema import Recipe
from ...env import Rules
from ...env.deal_array import DealArray
from ...env.engine import BID, CAPOT_LEVEL, DENOMINATIONS, HIDDEN_STATE, OTHERS, PASS, PUBLIC_STATE, TAKE
from ...env.rules import random_rules
from ...env.seeds import derive_seed
from ..learning.schedule import Plan
from .capot_hints import runs_without_a_suit
from .threads import Threads

HOUSE_RULES = 48  # random rule sets in one iteration; the next has others
ODD_CAPOTS = 0.16  # the share of odd bids that are capot
DRAWS_A_CAPOT = 100  # of lopsided deals, of which about two give the first seat a suitless capot


def starting_deals(
    recipe: Recipe, numbers: np.ndarray, plan: Plan, rng: np.random.Generator, threads: Threads
) -> DealArray:
    """The deals with these numbers in the run's series, ready for the learner."""
    seed, count = derive_seed("deals", recipe.seed), len(numbers)
    deals = DealArray(np.empty(count, PUBLIC_STATE), np.empty(count, HIDDEN_STATE), recipe.rules)
    shares = {"lopsided": recipe.lopsided, "match_starts": recipe.match_starts}

    def shuffle(rules: tuple[Rules, ...], start: int, stop: int) -> None:
        def fill(part: slice) -> None:
            rows = slice(start + part.start, start + part.stop)
            deals.put(rows, DealArray.shuffled(rules, seed, numbers[rows], **shares))

        threads.map(fill, stop - start)

    plain = count - rng.binomial(count, recipe.house_rules)
    shuffle(recipe.rules, 0, plain)
    if plain < count:
        shuffle(random_rules(HOUSE_RULES, derive_seed("house", recipe.seed, plan.iteration)), plain, count)
    if recipe.suitless_capots:
        found = suitless_capots(recipe, rng.binomial(count, recipe.suitless_capots), rng)
        deals.put(rng.choice(count, len(found), replace=False), found)
    if len(odd := np.flatnonzero(rng.random(count) < plan.odd_auctions)):
        open_oddly(deals, odd, rng)
    return deals


def suitless_capots(recipe: Recipe, most: int, rng: np.random.Generator) -> DealArray:
    """Up to `most` deals whose first seat is likely to win every trick in Sans Atout or Tout Atout."""
    rules, numbers = [each for each in recipe.rules if each.sa_ta], np.arange(DRAWS_A_CAPOT * most)
    seed = int(rng.integers(1 << 62))
    drawn = DealArray.shuffled(rules, seed, numbers, lopsided=1, match_starts=recipe.match_starts)
    return drawn.take(np.flatnonzero(runs_without_a_suit(drawn.views(numbers).hands))[:most])


def open_oddly(deals: DealArray, rows: np.ndarray, rng: np.random.Generator) -> None:
    """Some passes, a bid or take that ignores the hand, and more passes: what self-play never meets."""
    _pass_a_while(deals, rows, rng)
    weights = deals.views(rows).legal().astype(np.float32)
    weights[:, :TAKE] = 0
    capots = slice(BID + DENOMINATIONS * CAPOT_LEVEL, None)
    weights[:, capots] *= ODD_CAPOTS * weights.sum(1, keepdims=True) / DENOMINATIONS
    totals = weights.cumsum(axis=1)
    actions, can_bid = (
        (totals > rng.random((len(rows), 1)) * totals[:, -1:]).argmax(axis=1),
        totals[:, -1] > 0,
    )
    deals.play(rows[can_bid], actions[can_bid])
    _pass_a_while(deals, rows[can_bid], rng)


def _pass_a_while(deals: DealArray, rows: np.ndarray, rng: np.random.Generator) -> None:
    passes = rng.integers(OTHERS + 1, size=len(rows))
    for made in range(OTHERS):
        passing = rows[(passes > made) & deals.views(rows).legal()[:, PASS]]
        deals.play(passing, np.full(len(passing), PASS))
