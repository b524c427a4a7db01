import json
import pickle

import numpy as np
import pytest

from belote_rl.env import PRESETS, Deal, InputError, Rules


def test_an_override_changes_one_option():
    rules = Rules("classique", rounding=True)
    assert (rules.rounding, rules.litige, rules.overrides) == (True, True, {"rounding": True})
    assert rules.to_json() == {"preset": "classique", "rounding": True}
    assert str(rules) == "classique (rounding=true)"
    assert Rules("classique", litige=True).to_json() == "classique"


def test_rules_are_equal_when_their_options_are():
    assert {Rules("coinche", sa_ta=True), Rules("coinche-sa-ta")} == {Rules.of(" Coinche-SA-TA ")}
    assert Rules.of("Contrée") == Rules("contree") != Rules("contree-colver")
    assert Rules("coinche", max_bid=np.int64(200), sa_ta=np.True_) == Rules("coinche-sa-ta", max_bid=200.0)


@pytest.mark.parametrize(
    "rules",
    [
        *map(Rules, PRESETS),
        Rules("classique", trump_choice="auction", scoring="coinche-ffb"),
        Rules("coinche", trump_choice="forced", scoring="classique", litige=True),
        Rules("coinche", match="8 deals", belote=False, max_bid=80),
        Rules("classique", match=501, obligations="rotterdam", declarations=True),
        Rules("klaverjas-amsterdam", trump_choice="turned-card", roem=False),
        Rules("contree", declarations=True, sa_ta=True),
    ],
    ids=str,
)
def test_any_rule_set_is_stored_and_played(rules, play_out):
    assert Rules.of(json.loads(json.dumps(rules.to_json()))) == pickle.loads(pickle.dumps(rules)) == rules
    assert any(play_out(Deal(rules, seed=seed), seed).outcome in ("made", "down") for seed in range(5))


def test_an_inherited_option_that_no_longer_applies_goes_off():
    rules = Rules("classique", trump_choice="auction", scoring="coinche")
    assert (rules.litige, rules.round2_allows_turned_suit, rules.max_bid) == (False, False, 650)
    assert not Rules("coinche", match="16 deals").belote_cannot_finish


def test_max_bid_limits_the_auction():
    legal = Deal({"preset": "coinche", "max_bid": 90}, seed=0).legal()
    assert [call for call in legal if call.endswith("H")] == ["80H", "90H", "capotH"]


@pytest.mark.parametrize(
    ("preset", "overrides", "fault"),
    [
        ("classique", {"scoring": "coinche"}, "scoring = coinche contradicts trump_choice = turned-card"),
        ("coinche", {"trump_choice": "forced"}, "scoring = coinche contradicts trump_choice = forced"),
        ("coinche", {"scoring": "classique"}, "scoring = classique contradicts trump_choice = auction"),
        ("classique", {"sa_ta": True}, "sa_ta contradicts .* needs trump_choice = auction"),
        ("classique", {"max_bid": 160}, "max_bid contradicts"),
        ("classique", {"roem": True}, "roem = true contradicts scoring = classique"),
        ("coinche", {"litige": True}, "litige contradicts .* needs scoring = classique"),
        ("coinche", {"round2_allows_turned_suit": True}, "round2_allows_turned_suit contradicts"),
        ("klaverjas-amsterdam", {"belote": True}, "belote = true contradicts scoring = klaverjas"),
        ("klaverjas-amsterdam", {"declarations": True}, "declarations = true contradicts"),
        ("contree", {"belote": False, "belote_cannot_finish": True}, "needs belote = true"),
        ("contree", {"match": "4 deals", "belote_cannot_finish": True}, "needs a match played to"),
        ("coinche", {"max_bid": 165}, "max_bid is a multiple of 10"),
        ("coinche", {"max_bid": 660}, "max_bid is a multiple of 10"),
        ("coinche", {"max_bid": "160"}, "max_bid is a multiple of 10"),
        ("coinche", {"match": "0 points"}, "match is a target"),
        ("coinche", {"rounding": "no"}, "rounding is true or false"),
        ("coinche", {"roundng": True}, "unknown rule option 'roundng': did you mean 'rounding'"),
        ("coinche", {"rounding": True, "Rounding": False}, "rounding is given twice"),
        ("coinche", {"obligations": "utrecht"}, "unknown obligations 'utrecht'"),
        ("klaverjas", {}, "unknown preset 'klaverjas'"),
    ],
)
def test_a_bad_or_contradictory_option_is_named(preset, overrides, fault):
    with pytest.raises(InputError, match=fault):
        Rules.of({"preset": preset, **overrides})


@pytest.mark.parametrize("rules", [{"rounding": True}, 3, None, "x" * 10**6, ["coinche"] * 10**4], ids=type)
def test_what_is_not_a_rule_set_gets_a_short_message(rules):
    with pytest.raises(InputError, match="preset") as caught:
        Rules.of(rules)
    assert len(str(caught.value)) < 300
