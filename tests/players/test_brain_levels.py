"""The levels of a network player, against the table in docs/brain-format.md."""

import itertools
from collections import Counter
from pathlib import Path

import pytest

from belote_rl.env import Deal
from belote_rl.evaluation import evaluate
from belote_rl.players import LEVELS, load_player

FIXTURE = Path(__file__).parent / "fixtures" / "brain-v1.onnx"


@pytest.fixture(scope="module")
def pro():
    return load_player(FIXTURE)


@pytest.fixture(scope="module")
def views():
    tree, seen = load_player("tree"), []
    for seed, preset in enumerate(["classique", "coinche", "klaverjas-amsterdam"] * 2):
        deal = Deal(preset, dealer=0, seed=seed)
        while not deal.over:
            seen.append(deal.view(deal.seat))
            deal.play(tree.choose(seen[-1]))
    return seen


def as_an_app_would(view, ranking, decay, timidity):
    if view.bidding:
        passing = timidity if "pass" in ranking else 0
        weights = Counter({ranking[0]: 1 - passing}) + Counter({"pass": passing})
    else:
        weights = Counter({card: decay**place for place, card in enumerate(ranking)})
    return {move: weights[move] / weights.total() for move in ranking}


@pytest.mark.parametrize(("level", "decay", "timidity"), [("beginner", 0.5, 0.1), ("monkey", 1, 0.3)])
def test_a_level_follows_from_the_ranking_alone(pro, views, level, decay, timidity):
    for view in views:
        expected = as_an_app_would(view, list(pro.probabilities(view)), decay, timidity)
        assert pro.at_level(level).probabilities(view) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("level", ["beginner", "monkey"])
def test_mistakes_are_legal_and_fixed_by_the_seed(pro, views, level):
    moves = pro.at_level(level, seed=1).choose_batch(views)
    assert all(move in view.legal() for move, view in zip(moves, views, strict=True))
    assert moves == list(map(load_player(FIXTURE, level, seed=1).choose, views))
    assert moves != pro.at_level(level, seed=2).choose_batch(views)


@pytest.mark.slow
@pytest.mark.parametrize(("lower", "higher"), list(itertools.pairwise(LEVELS)))
def test_each_level_of_the_shipped_brain_beats_the_one_below_by_ten_points(lower, higher):
    # Marks, and so leads, are smallest in classique.
    report = evaluate(f"neural:{higher}", f"neural:{lower}", "classique", pairs=600, seed=5)
    assert report.low > 10
