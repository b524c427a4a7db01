import copy

import numpy as np
import pytest

from belote_rl.env import ACTIONS, PRESETS, Deal
from belote_rl.env.deal_array import DealArray
from belote_rl.players import load_player
from belote_rl.training.learning.rewards import lead_in_marks
from belote_rl.training.rollout.endings import worse_cards

SHAPING = 0.25


def value_of(deal, card):
    """The mover's result, by plain minimax on single deals."""
    team, after = deal.seat % 2, copy.deepcopy(deal)
    after.play(card)
    if after.over:
        table = DealArray.of([after]).tables[0]
        results = table["marks"] + SHAPING * table["trick_points"]
        return results[team] - results[1 - team]
    best = max(value_of(after, reply) for reply in after.view(after.seat).legal())
    return best if after.seat % 2 == team else -best


@pytest.mark.parametrize("preset", PRESETS)
def test_worse_cards_are_those_of_minimax_in_the_last_two_tricks_alone(preset):
    tree, seen = load_player("tree"), []
    for seed in range(8):
        deal = Deal(preset, seed % 4, seed=seed)
        while not deal.over:
            seen.append(copy.deepcopy(deal))
            deal.play(tree.choose(deal.view(deal.seat)))
    deals = DealArray.of(seen)
    before, expected = deals.tables.tobytes(), np.zeros((len(seen), 32))
    for row in np.flatnonzero(deals.tables["card_count"] >= 24):
        values = {card: value_of(seen[row], card) for card in seen[row].view(seen[row].seat).legal()}
        for card, value in values.items():
            expected[row, ACTIONS.index(card)] = value < max(values.values())
    assert expected.any()
    assert np.array_equal(worse_cards(deals, np.arange(len(seen)), lead_in_marks, SHAPING), expected)
    assert deals.tables.tobytes() == before
