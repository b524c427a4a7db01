import numpy as np
import pytest

from belote_rl.env import PRESETS, Deal, Rules
from belote_rl.evaluation.rating import PROVISIONAL_DEALS, START, Rating, margin, replay_with, spread
from belote_rl.players import load_player

CLASSIQUE = Rules("classique")


def rating_of(level, seeds, preset="contree"):
    tree = load_player("tree")
    rating = Rating()
    for seed in seeds:
        deal = Deal(preset, seed % 4, seed=seed)
        played = replay_with(deal, [tree.at_level(level), tree, tree, tree])
        rating = rating.after(margin(played, replay_with(deal, [tree] * 4), 0), deal.rules)
    return rating


def test_it_starts_provisional_at_5000():
    assert (Rating().value, Rating().provisional, Rating().expected_margin(CLASSIQUE)) == (5000, True, 0)


def test_a_first_deal_worked_by_hand():
    # Half a spread ahead performs at 6250, and is averaged with ten imagined deals at 5000.
    assert Rating().after(spread(CLASSIQUE) / 2, CLASSIQUE) == Rating(pytest.approx(5000 + 1250 / 11), 1)


@pytest.mark.parametrize("preset", PRESETS)
def test_losing_by_the_usual_margin_costs_nothing(preset):
    rating, rules = Rating(4300, 80), Rules(preset)
    usual = rating.expected_margin(rules)
    assert usual < 0
    assert rating.after(usual, rules).value == pytest.approx(4300)
    assert rating.after(usual - 10, rules).value < 4300 < rating.after(usual + 10, rules).value


def test_it_moves_quickly_while_provisional_and_gently_after():
    steps = [
        Rating(START, deals).after(60, CLASSIQUE).value - START for deals in range(2 * PROVISIONAL_DEALS)
    ]
    assert steps == sorted(steps, reverse=True)
    assert steps[0] > 8 * steps[-1] > 0
    assert steps[PROVISIONAL_DEALS] == steps[-1]


def test_a_point_is_worth_less_where_scores_are_larger():
    assert Rating().after(50, Rules("coinche")).value < Rating().after(50, CLASSIQUE).value


def test_no_result_costs_more_than_giving_up_and_the_scale_is_bounded():
    rating = Rating()
    for points in np.random.default_rng(0).integers(-3000, 3000, 300).tolist():
        assert rating.after_forfeit().value <= rating.after(points, CLASSIQUE).value
        rating = rating.after(points, CLASSIQUE)
        assert 0 < rating.value < 10_000


def test_the_replay_keeps_the_cards_and_the_match_state():
    deal = Deal({"preset": "klaverjas-amsterdam", "trump_choice": "proposed"}, 1, seed=5, scores=(40, 90))
    again = replay_with(deal, [load_player("tree")] * 4)
    assert again.over
    assert again.to_record() | {"moves": []} == deal.to_record()


def test_the_margin_is_from_the_seats_own_side():
    deal = Deal("klaverjas-amsterdam", seed=1)
    one, other = (replay_with(deal, [load_player(name)] * 4) for name in ("random", "tree"))
    lead = one.marks[0] - one.marks[1] - other.marks[0] + other.marks[1]
    assert lead != 0
    assert [margin(one, other, seat) for seat in range(4)] == [lead, -lead, lead, -lead]


def test_a_run_of_good_or_bad_cards_does_not_move_it():
    def honours(seed):
        return sum(card[0] in "AJ" for card in Deal("contree", seed % 4, seed=seed).view(0).hand)

    seeds = sorted(range(200), key=honours)
    assert rating_of("pro", seeds[:10]) == rating_of("pro", seeds[-10:]) == Rating(START, 10)


@pytest.mark.slow
def test_the_three_levels_settle_in_order():
    monkey, beginner, pro = (rating_of(level, range(300)).value for level in ("monkey", "beginner", "pro"))
    assert monkey < beginner < pro == START
