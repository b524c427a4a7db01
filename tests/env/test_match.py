import copy
import pickle

import pytest

from belote_rl.env import PRESETS, Deal, InputError, Match, Rules


def standing(match):
    return match.scores, match.pot, match.dealer, match.deals_played, match.over, match.winner


def void(match):
    deal = match.next_deal()
    while not deal.over:
        deal.play("pass")
    match.add(deal)


def finish(match, play_out):
    deals = []
    while not match.over:
        deals.append(play_out(match.next_deal(), match.deals_played))
        match.add(deals[-1])
    return deals


@pytest.mark.parametrize("preset", PRESETS)
def test_a_whole_match(preset, play_out):
    match = Match(preset, seed=1, dealer=2)
    deals = finish(match, play_out)
    scores, pot = (0, 0), 0
    for number, deal in enumerate(deals):
        assert (deal.dealer, deal.scores, deal.pot) == ((2 + number) % 4, scores, pot)
        scores, pot = (scores[0] + deal.marks[0], scores[1] + deal.marks[1]), deal.next_pot
    assert match.scores == scores
    assert scores[match.winner] > scores[1 - match.winner]
    assert len({deal.deck for deal in deals}) == len(deals)
    if preset.startswith("klaverjas"):
        assert len(deals) == 16
    else:
        assert max(deals[-1].scores) < match.rules.match_points <= max(scores)


def test_the_pot_waits_through_a_void_deal_and_grows_with_a_second_litige(marked):
    match = Match("classique", seed=0)
    match.add_table(marked("classique", None, (81, 81), taker=0))
    assert (match.scores, match.pot) == ((0, 81), 81)
    void(match)
    assert (match.scores, match.pot) == ((0, 81), 81)
    match.add_table(marked("classique", None, (81, 81), taker=1, pot=match.pot))
    assert (match.scores, match.pot) == ((81, 81), 162)
    match.add_table(marked("classique", None, (60, 102), taker=0, pot=match.pot))
    assert (match.scores, match.pot) == ((81, 405), 0)


def test_the_pot_lapses_with_the_match(marked):
    match = Match("classique", scores=(0, 919))
    match.add_table(marked("classique", None, (81, 81)))
    assert (match.winner, match.scores, match.pot) == (1, (0, 1000), 0)


def test_level_teams_at_the_target_play_on(marked):
    match = Match("classique", scores=(910, 948))
    match.add_table(marked("classique", None, (100, 62)))
    assert (match.scores, match.over, match.winner) == ((1010, 1010), False, None)
    match.add_table(marked("classique", None, (80, 82)))
    assert match.winner == 1


def test_equal_totals_after_the_last_deal_are_a_draw(marked):
    match = Match("klaverjas-amsterdam")
    for number in range(16):
        assert not match.over
        match.add_table(marked(match.rules, None, (100, 62), taker=number % 4))
    assert (match.over, match.winner, match.scores) == (True, None, (1296, 1296))


def test_a_team_that_goes_down_cannot_finish_on_its_belote(marked):
    match = Match("coinche", scores=(1980, 1500))
    made = match.copy()
    match.add_table(marked("coinche", "100", (60, 102), (20, 0)))
    assert (match.scores, match.over) == ((2000, 1760), False)
    made.add_table(marked("coinche", "90", (102, 60)))
    assert (made.scores, made.winner) == ((2170, 1560), 0)


def test_a_team_without_a_trick_waits_until_it_wins_one(marked):
    match = Match("coinche", scores=(1000, 1980))
    match.add_table(marked("coinche", "100", (252, 0), (0, 20), capot="takers"))
    assert (match.scores, match.over) == ((1350, 2000), False)
    void(match)
    match.add_table(marked("coinche", "80", (252, 0), capot="takers"))
    assert (match.scores, match.over) == ((1680, 2000), False)
    match.add_table(marked("coinche", "80", (162, 0)))
    assert (match.scores, match.winner) == ((1920, 2000), 1)


def test_a_waiting_team_can_be_overtaken(marked):
    match = Match("coinche", scores=(1600, 1980))
    for _ in range(2):
        match.add_table(marked("coinche", "100", (252, 0), (0, 20), capot="takers"))
    assert (match.scores, match.winner) == ((2300, 2020), 0)


def test_a_doubled_belote_cannot_finish_either(marked):
    match = Match("coinche", scores=(0, 1970))
    match.add_table(marked("coinche", "100 coinche", (252, 0), (0, 20), capot="takers"))
    assert (match.scores, match.over) == ((700, 2010), False)


def test_a_belote_finishes_with_a_trick_or_without_the_option(marked):
    match = Match("coinche", scores=(1000, 1980))
    match.add_table(marked("coinche", "100", (162, 0), (0, 20)))
    assert match.winner == 1
    match = Match(Rules("coinche", belote_cannot_finish=False), scores=(1000, 1980))
    match.add_table(marked(match.rules, "100", (252, 0), (0, 20), capot="takers"))
    assert match.winner == 1


def test_a_seed_fixes_the_dealer_and_the_decks_whatever_is_played(play_out):
    one, other = Match("coinche", seed=7), Match("coinche", seed=7)
    assert (one.dealer, " ".join(one.next_deal().deck[:6])) == (2, "AD 7H KH 8D JD 9H")
    void(one)
    other.add(play_out(other.next_deal(), 1))
    assert one.scores != other.scores
    assert one.next_deal().deck == other.next_deal().deck != Match("coinche", seed=8).next_deal().deck
    assert {Match("coinche", seed).dealer for seed in range(30)} == {0, 1, 2, 3}


@pytest.mark.parametrize("twin_of", [Match.copy, copy.deepcopy, lambda m: pickle.loads(pickle.dumps(m))])
def test_a_copy_goes_on_alone_and_alike(twin_of, play_out):
    match = Match("classique")
    match.add(play_out(match.next_deal()))
    twin, before = twin_of(match), standing(match)
    finish(twin, play_out)
    assert standing(match) == before
    finish(match, play_out)
    assert standing(match) == standing(twin)


def test_a_deal_that_is_not_the_next_changes_nothing(play_out):
    match = Match("classique", seed=0, dealer=0)
    first = play_out(match.next_deal())
    match.add(first)
    before = standing(match)
    for deal, fault in [
        (first, "it has dealer 0, not 1"),
        (match.next_deal(), "not over"),
        (play_out(Deal("coinche", 1, seed=0)), "it has rules coinche, not classique"),
        (play_out(Deal("classique", 1, seed=0, scores=(1, 1))), r"it has scores \(1, 1\)"),
        (first.to_record(), "takes a finished Deal"),
    ]:
        with pytest.raises(InputError, match=fault):
            match.add(deal)
    assert standing(match) == before


def test_a_match_that_is_over_has_no_next_deal():
    match = Match(Rules("classique", match="1 deal"))
    void(match)
    with pytest.raises(InputError, match="the match is over"):
        match.next_deal()
