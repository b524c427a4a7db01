import numpy as np
import pytest
import torch

from belote_rl.configs import load_recipe
from belote_rl.env import ACTIONS, PRESETS, InputError, VectorEnv
from belote_rl.env.deal_array import DealArray
from belote_rl.env.engine import LEVELS, NO_TRUMP
from belote_rl.evaluation.suite.sources import flags_of
from belote_rl.evaluation.suite.sure_hands import wins_every_trick
from belote_rl.training.learning.minibatches import draw_by_size, ending_misses
from belote_rl.training.learning.optimiser import orthogonalise
from belote_rl.training.learning.schedule import plan_iteration
from belote_rl.training.metrics import Metrics
from belote_rl.training.rollout.capot_hints import capot_hints
from belote_rl.training.rollout.sampling import sample_moves
from belote_rl.training.rollout.seating import LEARNER, company_of, draw_seating
from belote_rl.training.rollout.starts import open_oddly, starting_deals
from belote_rl.training.rollout.threads import Threads
from belote_rl.training.run.folder import worth_keeping


def test_drawing_by_size_favours_large_rows_without_bias():
    sizes = torch.from_numpy(np.random.default_rng(0).exponential(size=200_000) + 0.2).float()
    rows, weights = draw_by_size(sizes, 0.4, 0.3)
    assert len(rows) == 80_000 and len(rows.unique()) > 79_900
    assert sizes[rows].mean() > 1.3 * sizes.mean()
    assert float((sizes[rows] * weights).mean()) == pytest.approx(float(sizes.mean()), rel=0.01)


def test_sampling_follows_the_softmax_over_legal_moves():
    logits = np.tile(np.log(np.array([1, 50, 3], np.float32)), (1000, 1))
    legal = np.tile([False, True, False, True], (1000, 1))
    actions, log_probabilities = np.empty(1000, np.int64), np.empty(1000, np.float32)
    sample_moves(logits, np.arange(1, 4), legal, (np.arange(1000) + 0.5) / 1000, actions, log_probabilities)
    assert np.bincount(actions).tolist() == [0, 250, 0, 750]
    assert np.exp(log_probabilities[[0, -1]]) == pytest.approx([0.25, 0.75])


@pytest.mark.parametrize("shape", [(3, 16, 48), (3, 48, 16)])
def test_orthogonalising_evens_out_singular_values(shape):
    torch.manual_seed(0)
    values = torch.linalg.svdvals(orthogonalise(100 * torch.randn(shape)))
    assert values.min() > 0.6 and values.max() < 1.3


def test_a_larger_budget_continues_from_the_same_deal_on_the_longer_plan():
    short, long = (load_recipe("quick", {"deals": deals}) for deals in (100_000, 1_000_000))
    assert plan_iteration(short, 99, 99_900, 0).learning_rate < 0.03 * short.ppo.learning_rate
    assert plan_iteration(short, 99, 99_900, 0).deals == 100
    assert plan_iteration(long, 99, 99_900, 0).learning_rate == long.ppo.learning_rate


def test_the_auction_is_guarded_only_while_a_new_player_learns_to_play():
    new, tuned = load_recipe("quick"), load_recipe("quick", {"init_from": "neural"})
    plans = [plan_iteration(new, 0, 0, 0), plan_iteration(new, 99, 99_000, 0), plan_iteration(tuned, 0, 0, 0)]
    assert [(plan.forced_bid_share, plan.coinche_allowed) for plan in plans] == [
        (1, False),
        (0, True),
        (0, True),
    ]


def test_the_guards_last_as_many_iterations_in_a_large_batch():
    large = load_recipe("gpu", {"deals": 10**8})
    assert not plan_iteration(large, 20, 20 * large.ppo.batch_deals, 0).coinche_allowed
    assert plan_iteration(large, 25, 25 * large.ppo.batch_deals, 0).coinche_allowed


def test_odd_auctions_reach_the_highest_bids_and_leave_every_deal_open():
    deals = DealArray.shuffled(PRESETS, 0, np.arange(4000))
    open_oddly(deals, np.arange(4000), np.random.default_rng(0))
    assert len(deals.open_rows()) == 4000
    assert set(deals.tables["level"]) == {-1, *range(LEVELS)}


@pytest.mark.parametrize(("share", "least", "most"), [(1e-9, 0, 0), (0.1, 150, 230)])
def test_suitless_capots_come_at_their_share_and_under_rules_that_allow_them(share, least, most):
    recipe, rows = load_recipe("quick", {"rules": "all", "suitless_capots": share}), np.arange(2000)
    deals = starting_deals(recipe, rows, plan_iteration(recipe, 0, 0, 0), np.random.default_rng(0), Threads())
    held = flags_of(deals.views(rows).hands)
    sure = wins_every_trick(held)[:, NO_TRUMP:].any(axis=1) & (held.sum(axis=1) == 8)
    assert least <= sure.sum() <= most and deals.tables["rules"]["sa_ta"][sure].all()
    with pytest.raises(InputError, match="`suitless_capots` needs rules with `sa_ta`"):
        load_recipe("quick", {"suitless_capots": share})


def test_fixed_players_take_their_shares_of_the_seats():
    fixed_players = {
        "opponents": [{"player": "tree", "share": 0.2}, {"player": "snapshot", "share": 0.3}],
        "partners": [{"player": "tree", "level": "monkey", "share": 0.1}],
    }
    recipe = load_recipe("quick", fixed_players)
    seating = draw_seating(recipe, 50_000, np.random.default_rng(0))
    assert (seating[:, 0] == LEARNER).all() and (seating[:, 1] == seating[:, 3]).all()
    shares = [(seating[:, seat] == guest).mean() for seat, guest in ((1, 0), (1, 1), (2, 2))]
    assert shares == pytest.approx([0.2, 0.3, 0.1], abs=0.01)
    seen = company_of(recipe, np.array([[LEARNER, LEARNER, 2, LEARNER]]))
    assert seen[0, :2].tolist() == [[0, 1, 0, 0, 1, 0], [1, 0, 0, 1, 0, 0]]


def test_pruning_keeps_the_latest_the_best_and_each_doubling():
    deals = list(range(1000, 21_000, 1000))
    kept = {1000, 2000, 3000, 5000, 9000, 17_000} | {12_000} | {19_000, 20_000}
    assert worth_keeping(deals, best=12_000, latest=2) == kept


@pytest.mark.parametrize(
    ("rules", "hand", "bid"),
    [
        ("contree", "JH 9H AH TH KH QH AS AD", "capotH"),
        ("contree", "JS 9S AS 8S 7S AD TD 7C", "capotS"),
        ("contree", "JH 9H AH 7H AS 8S 7D 8C", None),
        ("contree", "AS TS AH TH AD TD AC TC", None),
        ("coinche-sa-ta", "AS TS AH TH AD TD AC TC", "capotNT"),
    ],
)
def test_capot_is_tried_only_on_hands_that_come_close(rules, hand, bid):
    cards = sum(1 << ACTIONS.index(card) for card in hand.split())
    (action,) = capot_hints(np.array([cards]), VectorEnv(rules, 1).reset().legal)
    assert action == (ACTIONS.index(bid) if bid else -1)


def test_meters_add_up_across_workers():
    one, other = Metrics(), Metrics()
    one.add("made", 1, 4)
    other.add("made", 5, 8)
    other.add("mean_bid", 0, 0)
    one.merge(other)
    assert one.means() == {"made": 0.5}


def test_an_ending_is_missed_only_by_playing_its_worse_card():
    action, worse = torch.tensor([3, 4, 3, 32]), torch.zeros(4, 32, dtype=torch.bool)
    worse[[0, 1, 3], 3] = True
    assert ending_misses(action, worse).tolist() == [True, False, False, False]
    assert not ending_misses(action, worse[:, :0]).any()
