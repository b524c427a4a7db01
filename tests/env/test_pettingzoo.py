import numpy as np
import pytest
from pettingzoo.test import api_test, render_test, seed_test

from belote_rl.env import ACTIONS, PRESETS, IllegalMoveError
from belote_rl.env.pettingzoo import env

# PettingZoo warns of an observation with an action mask unless the game is on its own list of names.
pytestmark = pytest.mark.filterwarnings(
    "ignore:Observation is not a NumPy array", "ignore:Observation space for each agent probably"
)


@pytest.mark.parametrize("rules", [*PRESETS, PRESETS], ids=[*PRESETS, "mixed"])
def test_pettingzoos_own_tests(rules):
    api_test(env(rules), num_cycles=30)
    seed_test(lambda: env(rules), num_cycles=30)


def test_rendering():
    render_test(env)


def test_each_seat_is_rewarded_with_its_teams_lead():
    game, rewards = env("klaverjas-amsterdam", render_mode="ansi"), {}
    game.reset(seed=0)
    for agent in game.agent_iter():
        observation, rewards[agent], over, _, info = game.last()
        legal = np.flatnonzero(observation["action_mask"])
        assert [ACTIONS[action] for action in legal] == game.view(agent).legal()
        game.step(None if over else legal[0])
    ours, theirs = info["marks"]
    assert ours != theirs
    assert [rewards[f"seat_{seat}"] for seat in range(4)] == [ours - theirs, theirs - ours] * 2
    assert f"{ours} to team 0, {theirs} to team 1" in game.render()


def test_a_waiting_seat_sees_nothing_of_the_mover():
    game = env("coinche")
    game.reset(seed=0)
    for agent in set(game.agents) - {game.agent_selection}:
        assert not any(array.any() for array in game.observe(agent).values())


@pytest.mark.parametrize("action", [0, -1, len(ACTIONS), 32.0, None, "pass"])
def test_an_illegal_action_changes_nothing(action):
    game = env("coinche")
    game.reset(seed=0)
    before = game.agent_selection, game.view("seat_0")
    with pytest.raises(IllegalMoveError):
        game.step(action)
    assert (game.agent_selection, game.view("seat_0")) == before


def test_resets_follow_the_last_seed():
    game, hands = env("coinche"), []
    for seed in (1, None, 1, None):
        game.reset(seed=seed)
        hands.append(game.view("seat_0").hand)
    assert hands[0] == hands[2] != hands[1] == hands[3]
