"""Duplicate evaluation: every deal is played twice, with the sides swapped, so that luck mostly cancels."""

import functools
from collections.abc import Iterable

from ..env import Rules
from ..env.rules import RulesLike, rules_list
from .lineup import Lineup, Parcel, PlayerLike, find_player
from .report import Report, Side, few_pairs_warnings
from .tally import Tally


def _tally(lineup: Lineup, rules: tuple[Rules, ...], seed: int, numbers: range) -> Tally:
    return Tally.of(*lineup.play_pairs(rules, seed, numbers))


def evaluate(
    a: PlayerLike, b: PlayerLike, rules: RulesLike | Iterable[RulesLike], *, pairs: int = 2000, seed: int = 0
) -> Report:
    """Measure how many points a deal `a` marks more than `b`."""
    rules = rules_list(rules)
    a, b = (find_player(each, rules, seed=seed, any_rules=False) for each in (a, b))
    play = functools.partial(_tally, Lineup(Parcel(a), Parcel(b)), rules, seed)
    chunks = (range(start, min(start + 250, pairs)) for start in range(0, pairs, 250))
    tally = functools.reduce(Tally.__add__, map(play, chunks))
    lead = tally.lead.estimate(160)
    sides = Side.of(tally, 0, a, None), Side.of(tally, 1, b, None)
    void = (2 * pairs - sides[0].taken - sides[1].taken) / (2 * pairs)
    return Report(
        lead.mean,
        lead.stderr,
        lead.low,
        lead.high,
        pairs,
        seed,
        list(rules),
        *sides,
        None,
        void,
        [],
        None,
        None,
        few_pairs_warnings(pairs),
    )
