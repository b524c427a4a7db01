"""Plain blunders that a checkpoint of the shipped brain made in self-play. They are model-labelled."""

import pytest

from belote_rl.env import Deal
from belote_rl.players import load_player

# The rule set, the deal's seed, the moves so far, and the right moves.
BLUNDERS = {
    "throws a king on a lost trick": (
        "contree",
        9012,
        "80H 90S pass pass 100D pass pass pass"
        " AH 7H TH 8H JH KH QD 9H KD TD JD 9D JC KC AC 7C QC TC 8D 8C QH JS QS",
        "8S 9C",
    ),
    "bids 130 on two trumps with a silent partner": (
        "coinche-sa-ta",
        9019,
        "pass pass 90H 120S pass pass",
        "pass 130H",
    ),
    "bares a ten while holding an idle card": (
        "contree",
        9028,
        "90D pass 100H pass pass pass AH 9H JH 8H KH 7H JS JC 8S AS 9D QS TS 9C 9S KS TD JD AD QH TH",
        "8D",
    ),
    "gives the dearer of two equal cards": (
        "klaverjas-rotterdam",
        9031,
        "takeC JC QC 8C AC AH 9C 7H QH 7D 7C 9D 8D 8H TH",
        "JH",
    ),
}
# A new brain may get these right: the test then passes unexpectedly, and does not fail.
STILL_MADE = (
    "bids 130 on two trumps with a silent partner",
    "gives the dearer of two equal cards",
)


@pytest.mark.parametrize("name", BLUNDERS)
def test_the_brain_avoids_the_blunder(request, name):
    if name in STILL_MADE:
        request.applymarker(pytest.mark.xfail(raises=AssertionError, reason="a known weakness", strict=False))
    rules, seed, moves, right = BLUNDERS[name]
    deal = Deal(rules, dealer=3, seed=seed)
    for move in moves.split():
        deal.play(move)
    assert load_player("neural").choose(deal.view(deal.seat)) in right.split()
