import copy
import json
import pickle

import numpy as np
import pytest

from belote_rl.env import ACTIONS, PRESETS, Deal, IllegalMoveError, InputError, Rules

DECK = list(ACTIONS[:32])
PINNED_DECKS = {
    0: "QS AH KD JC 7S JD 8S JH 9S 9C JS 8H AC AD 9H TD 7H QH TS 7D 8D 8C 7C KC QD KH TH AS 9D TC QC KS",
    7: "8D 7S KS 8H 8C TD TS QD AD JS AC QH 9D 7D QC 7H JD QS TC AH KH JC AS 9H KD 7C 9S TH 9C JH KC 8S",
    2**63: "TH TD JC QH AC KC AS 8H KS TS JH QD AD TC 9S 8C AH QC QS KH 8D 7D 9H 9C 7S JD 9D KD 7H JS 8S 7C",
}


@pytest.mark.parametrize(("seed", "deck"), PINNED_DECKS.items())
def test_a_seed_gives_the_same_deck_for_good(seed, deck):
    assert Deal("classique", seed=seed).deck == tuple(deck.split())
    assert Deal("coinche", 0, seed=np.uint64(seed)).deck == tuple(deck.split())


def test_without_a_seed_decks_differ():
    assert Deal("classique").deck != Deal("classique").deck


@pytest.mark.parametrize(
    ("arguments", "fault"),
    [
        ({"rules": "coinch"}, "unknown preset 'coinch': did you mean 'coinche'"),
        ({"deck": [*DECK[:31], "7S"]}, "duplicate card 7S, missing AC"),
        ({"deck": DECK[:31]}, "this has 31: missing AC"),
        ({"deck": [*DECK[:31], "pass"]}, "in the deck, 'pass' is a call"),
        ({"deck": " ".join(DECK)}, "a deck is a list of 32 cards"),
        ({"deck": set(DECK)}, "a deck is a list of 32 cards"),
        ({"deck": DECK, "seed": 1}, "not both"),
        ({"dealer": 4}, "dealer is a whole number from 0 to 3"),
        ({"dealer": True}, "dealer is a whole number"),
        ({"seed": -1}, "a seed is a whole number"),
        ({"seed": 1.5}, "a seed is a whole number"),
        ({"scores": (1, 2, 3)}, "scores are two numbers"),
        ({"scores": (0, -10)}, "a score is a whole number"),
        ({"pot": 10**30}, "pot is a whole number"),
        ({"proposed": "H"}, "needs trump_choice = proposed"),
    ],
)
def test_bad_arguments_are_named(arguments, fault):
    with pytest.raises(InputError, match=fault):
        Deal(**{"rules": "classique"} | arguments)


@pytest.mark.parametrize("preset", PRESETS)
def test_every_illegal_move_is_refused_and_changes_nothing(preset, play_out):
    for moves in (0, 1, 14, 1000):
        deal = play_out(Deal(preset, seed=3), 3, moves)
        before = deal._tables.tobytes(), deal._secrets.tobytes()
        for move in [*sorted(set(ACTIONS) - set(deal.legal())), "", "1000H", None, 3, ["TH"]]:
            with pytest.raises(IllegalMoveError, match="the deal is over" if deal.over else "legal: "):
                deal.play(move)
        assert (deal._tables.tobytes(), deal._secrets.tobytes()) == before


def test_an_illegal_move_says_what_was_legal():
    deal = Deal("contree", seed=0)
    deal.play("150 ♥")
    with pytest.raises(ValueError, match=r"^90S is not legal for seat 1; legal: pass coinche 160S 160H"):
        deal.play("90s")


TWINS = {
    "copy": copy.copy,
    "deepcopy": copy.deepcopy,
    "pickle": lambda deal: pickle.loads(pickle.dumps(deal)),
    "record": lambda deal: Deal.from_record(json.loads(json.dumps(deal.to_record()))),
}


@pytest.mark.parametrize("twin_of", TWINS.values(), ids=TWINS)
@pytest.mark.parametrize("rules", [*PRESETS, Rules("klaverjas-amsterdam", trump_choice="proposed")], ids=str)
def test_a_deal_is_restored_at_any_point(rules, twin_of, play_out):
    deal = Deal(rules, 1, seed=5, scores=(300, 410), pot=81)
    for move in play_out(deal.copy(), 5).moves:
        twin, before = twin_of(deal), deal.view(0)
        twin.play(move)
        assert deal.view(0) == before
        deal.play(move)
        assert [twin.view(seat) for seat in range(4)] == [deal.view(seat) for seat in range(4)]
    assert twin_of(deal).marks == deal.marks
