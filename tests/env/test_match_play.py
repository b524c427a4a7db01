import numpy as np
import pytest

from belote_rl.env import PRESETS, InputError, Rules, VectorEnv
from belote_rl.env.deal_array import DealArray
from belote_rl.env.engine import MADE, OVER, VOID, match_play
from belote_rl.env.rules import blank_tables


def gain(rules, scores, marks, deals_left=0):
    tables = blank_tables([rules]).copy()
    tables["phase"], tables["outcome"] = OVER, MADE if any(marks) else VOID
    tables["scores"], tables["marks"], tables["deals_left"] = scores, marks, deals_left
    chance, reward = np.empty(1), np.empty(1)
    match_play.chances_gained(tables, chance)
    match_play.rewards_in_marks(tables, reward)
    return chance[0], reward[0]


def test_a_lost_match_is_lost_by_any_margin():
    contree = Rules("contree")
    assert gain(contree, (1900, 1900), (0, 200))[0] == gain(contree, (1900, 1900), (0, 800))[0] == -0.5
    assert gain(contree, (1900, 1900), (250, 150))[0] == 0.5


def test_marks_past_the_target_earn_no_reward():
    contree = Rules("contree")
    assert gain(contree, (500, 1900), (0, 200))[1] == gain(contree, (500, 1900), (0, 800))[1] < 0
    assert gain(contree, (1900, 500), (200, 0))[1] == gain(contree, (1900, 500), (800, 0))[1] > 0


def test_the_last_deal_of_sixteen_decides():
    rules = Rules("klaverjas-amsterdam")
    won, lost = gain(rules, (1500, 1400), (32, 130), 1)[0], gain(rules, (1500, 1400), (30, 132), 1)[0]
    assert won - lost == pytest.approx(1)


@pytest.mark.parametrize("preset", PRESETS)
def test_the_reward_is_the_marks_at_nil_all_and_near_them_early_on(preset):
    assert gain(Rules(preset), (0, 0), (120, 40))[1] == 80
    assert gain(Rules(preset), (100, 100), (120, 40), 15 * ("klav" in preset))[1] == pytest.approx(
        80, rel=0.1
    )


def test_starts_are_scores_of_unfinished_matches_with_the_same_cards():
    plain, midway = (DealArray.shuffled(PRESETS, 3, np.arange(4000), match_starts=each) for each in (0, 0.5))
    assert plain.secrets.tobytes() == midway.secrets.tobytes()
    tables = midway.tables[midway.tables["scores"].any(axis=1)]
    target, best = tables["rules"]["match_points"], tables["scores"].max(axis=1)
    assert len(tables) == pytest.approx(2000, abs=150) and tables["scores"].min() >= 0
    assert (best < target)[target > 0].all() and (best > 0.85 * target)[target > 0].mean() > 0.2
    assert set(tables["deals_left"][target == 0]) == set(range(1, 16))


def test_a_vector_env_rewards_the_match_where_a_deal_ends():
    env, ended = VectorEnv("classique", 64, match_starts=1, observation_version=2), 0
    batch = env.reset()
    for _ in range(60):
        batch = env.step(batch.legal.shape[1] - 1 - batch.legal[:, ::-1].argmax(axis=1))
        rewards, one_sided = env.match_rewards(), batch.done & (batch.marks.min(axis=1) == 0)
        assert not rewards[~batch.done].any() and np.abs(rewards).max() < 1
        assert (rewards * (batch.marks[:, 0] - batch.marks[:, 1]) >= 0)[one_sided].all()
        ended += np.count_nonzero(rewards)
        assert env._deals.tables["scores"].any(axis=1).all()
    assert ended > 64
    with pytest.raises(InputError, match="give match_starts"):
        VectorEnv("classique", 1).match_rewards()
