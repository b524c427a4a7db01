import pytest

from belote_rl.env import Rules
from belote_rl.env.match import Match
from belote_rl.env.seeds import derive_seed
from belote_rl.evaluation import evaluate
from belote_rl.players import load_player


@pytest.mark.parametrize(
    "rules", [Rules("classique", match=300), Rules("klaverjas-amsterdam", match="2 deals")]
)
def test_results_agree_with_matches_played_one_by_one(rules):
    players, results = (load_player("random", seed=1), load_player("random", seed=2)), []
    for number in range(5):
        for team in (0, 1):
            match = Match(rules, derive_seed("matches", 7, number))
            while not match.over:
                deal = match.next_deal()
                while not deal.over:
                    deal.play(players[(deal.seat + team) % 2].choose(deal.view(deal.seat)))
                match.add(deal)
            results.append(None if match.winner is None else match.winner == team)
    found = evaluate(*players, rules, pairs=1, seed=7, matches=10).matches
    assert [found.won, found.drawn, found.lost] == [results.count(each) for each in (True, None, False)]
    assert found.win_rate == (found.won + found.drawn / 2) / 10


def test_tree_wins_most_matches_against_random_and_an_odd_count_is_rounded_up():
    matches = evaluate("tree", "random", ["classique", "coinche"], pairs=1, matches=119).matches
    assert matches.played == 120
    assert 0.8 < matches.low < matches.win_rate <= matches.high <= 1


def test_players_who_never_take_draw(first_choice):
    matches = evaluate(first_choice("one"), first_choice("other"), "contree", pairs=1, matches=2).matches
    assert (matches.drawn, matches.win_rate) == (2, 0.5)
    assert matches.low < 0.1
