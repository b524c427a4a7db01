"""The objective, the advantages and an optimiser step, against numbers worked out on paper."""

import dataclasses
from math import log, sqrt

import numpy as np
import pytest
import torch

from belote_rl.configs import load_recipe
from belote_rl.env.engine import ACTION_COUNT, CAPOT_LEVEL, COINCHE, OVER, PASS, PUBLIC_STATE, bid_action
from belote_rl.models.policy import Outputs
from belote_rl.training.learning.advantages import lambda_returns, targets_of
from belote_rl.training.learning.losses import Minibatch, ppo_loss
from belote_rl.training.learning.optimiser import Muon
from belote_rl.training.learning.rewards import lead_in_marks
from belote_rl.training.learning.schedule import plan_iteration
from belote_rl.training.rollout.experience import Decisions, Experience

COEFFICIENTS = {"call_entropy": 0.1, "card_entropy": 0.2, "call_prior": 0.3, "card_prior": 0.05}
PLAN = dataclasses.replace(plan_iteration(load_recipe("quick"), 0, 0, 0), capot_nudge=0.4, **COEFFICIENTS)


def two_decisions():
    """A call that went from 1/2 to 3/4, past the clip, and a card that went from 1/4 to 1/2 but was bad."""
    legal, teacher = torch.zeros(2, ACTION_COUNT, dtype=torch.bool), torch.zeros(2, ACTION_COUNT)
    legal[0, [PASS, PASS + 2]] = legal[1, [3, 4]] = True
    teacher[0, PASS] = teacher[1, 4] = teacher[1, 5] = 1  # card 5 is not legal, so it must not count
    outputs = Outputs(
        calls=torch.tensor([[log(3), 99, 0]], requires_grad=True),
        moves=PASS + torch.arange(3),
        cards=torch.zeros(1, PASS, requires_grad=True),
        prior=torch.zeros(1, 3),
        heads={"marks": torch.tensor([[1.0, 0], [0, 0]])},
    )
    return outputs, Minibatch(
        legal=legal,
        action=torch.tensor([PASS, 3]),
        log_probability=torch.tensor([log(1 / 2), log(1 / 4)]),
        capot_hint=torch.tensor([PASS + 2, -1]),
        teacher=teacher,
        advantage=torch.tensor([2.0, -1]),
        worse_cards=(torch.arange(PASS) == 3).repeat(2, 1),
        marks=torch.tensor([[0.0, 1], [2, 0]]),
        marks_weight=torch.ones(2),
        weight=torch.tensor([1.0, 3]),
    )


def test_the_whole_objective():
    loss, sums = ppo_loss(*two_decisions(), PLAN)
    surrogate = -1.2 * 2 + 3 * 2  # only the change that helps is clipped
    entropy = 0.1 * -(0.75 * log(0.75) + 0.25 * log(0.25)) + 0.2 * 3 * log(2)
    exploration = 0.3 * -(log(0.75) + log(0.25)) / 2 + 0.05 * 3 * log(2) + 0.4 * log(4)
    estimate = 0.1 * (1 + 3 * 2)
    assert loss.item() == pytest.approx(surrogate - entropy + exploration + estimate)
    means = {name: float(total / weight) for name, (total, weight) in sums.items()}
    assert means["ppo/clip_fraction"] == 1
    assert means["ppo/kl"] == pytest.approx((0.5 - log(1.5) + 3 * (1 - log(2))) / 4)


def test_a_clipped_move_gets_no_gradient():
    outputs, batch = two_decisions()
    plain = dataclasses.replace(PLAN, capot_nudge=0, **dict.fromkeys(COEFFICIENTS, 0))
    ppo_loss(outputs, batch, plain)[0].backward()
    assert not outputs.calls.grad.any()
    assert outputs.cards.grad[0, 3:5].tolist() == pytest.approx([3 * 2 * 0.5, -3 * 2 * 0.5])


def test_an_ending_lowers_the_chance_of_the_worse_card():
    gradients = []
    for weight in (0, 0.1):
        outputs, batch = two_decisions()
        ppo_loss(outputs, batch, dataclasses.replace(PLAN, ending_weight=weight))[0].backward()
        gradients.append(outputs.cards.grad[0, 3:5])
    assert (gradients[1] - gradients[0]).tolist() == pytest.approx([0.1 * 3 * 0.25, -0.075], rel=1e-4)


def test_a_teacher_alone_gives_cross_entropy_over_the_legal_moves():
    loss, _ = ppo_loss(*two_decisions(), dataclasses.replace(PLAN, ppo_weight=0, teacher_weight=1))
    assert loss.item() == pytest.approx(-log(0.75) + 3 * log(2) + 0.7)


def test_a_teacher_of_bids_takes_a_coinche_for_its_pass():
    outputs, batch = two_decisions()
    calls = torch.tensor([[log(3), log(3), log(2)]], requires_grad=True)
    outputs = outputs._replace(calls=calls, moves=torch.tensor([PASS, COINCHE, bid_action(0, 0)]))
    batch.legal[0, outputs.moves] = True
    plan = dataclasses.replace(PLAN, ppo_weight=0, teacher_weight=1, teacher_bids_only=True, capot_nudge=0)
    loss, _ = ppo_loss(outputs, batch, plan)
    assert loss.item() == pytest.approx(-log(6 / 8) + 3 * log(2) + 0.7)
    loss.backward()
    assert calls.grad[0].tolist() == pytest.approx([-1 / 8, -1 / 8, 1 / 4])


def test_returns_keep_deals_apart():
    values, deal = torch.tensor([[0.2], [-0.5], [0.4], [0.6]]), torch.tensor([0, 1, 0, 0])
    returns = lambda_returns(values, deal, [2, 1, 1], torch.tensor([[1.0], [-2]]), torch.tensor([[0.5], [1]]))
    assert returns[:, 0, 0].tolist() == pytest.approx([(0.8 + 0.4) / 2, -2, (1 + 0.6) / 2, 1])
    assert returns[:, 1, 0].tolist() == [1, -2, 1, 1]


def decisions_of(**lists):
    columns = {name: torch.tensor(each) for name, each in lists.items()}
    columns["legal"] = torch.nn.functional.one_hot(columns["action"], ACTION_COUNT).bool()
    return Decisions(**dict.fromkeys(Decisions._fields) | columns)


def test_advantages_are_shaped_for_cards_and_scaled_by_kind():
    """Team 0 calls, team 1 plays a card, and team 0 wins 200 to 0 with 40 more card points."""
    tables = np.zeros(1, PUBLIC_STATE)
    tables["phase"], tables["marks"], tables["trick_points"] = OVER, (200, 0), (96, 56)
    experience = Experience(decisions_of(deal=[0, 0], team=[0, 1], action=[PASS, 0]), [1, 1], 1, tables)
    ppo = load_recipe("quick", {"ppo.gae_lambda": 0.5, "ppo.critic_lambda": 1.0}).ppo
    targets = targets_of(experience, torch.tensor([[0.1, 0], [-0.4, -0.1]]), lead_in_marks, ppo, shaping=2)

    call, card = (0.4 + 1) / 2 - 0.1, (-1 + 0.4) + 2 * (-0.2 + 0.1)
    spreads = [sqrt((each**2 + 50 * (call**2 + card**2) / 2) / 51) for each in (call, card)]
    assert targets.advantage.tolist() == pytest.approx([call / spreads[0], card / spreads[1]], rel=1e-5)
    assert targets.value.flatten().tolist() == pytest.approx([1, 0.2, -1, -0.2])
    assert targets.marks.flatten().tolist() == pytest.approx([0.85, 0.15, 0, 1])


@pytest.mark.parametrize(("odd_auctions", "weight"), [(0, 1), (0.1, 4)])
def test_odd_auctions_weigh_the_answers_to_a_capot_alone(odd_auctions, weight):
    """A capot, its coinche and a card; then a coinche in another deal."""
    tables = np.zeros(2, PUBLIC_STATE)
    tables["phase"], tables["marks"], tables["level"] = OVER, (200, 0), (CAPOT_LEVEL, 3)
    actions = [bid_action(CAPOT_LEVEL, 0), COINCHE, 0, COINCHE]
    decisions = decisions_of(deal=[0, 0, 0, 1], team=[0, 1, 0, 1], action=actions)
    recipe = load_recipe("quick", {"odd_auctions": odd_auctions})
    given = Experience(decisions, [1, 1, 2], 3, tables), torch.zeros(4, 2), lead_in_marks, recipe.ppo, 0
    weighed = targets_of(*given, plan_iteration(recipe, 0, 0, 0).capot_answers)
    assert (weighed.advantage / targets_of(*given).advantage).tolist() == [1, weight, 1, 1]


def test_an_optimiser_step():
    layer, gradient = torch.nn.Linear(2, 2), torch.zeros(6)
    optimiser = Muon(layer, gradient, weight_decay=0.5)
    optimiser.weights[:] = 1
    gradient[:] = torch.tensor([3.0, 0, 0, 4, 12, 0])
    assert optimiser.absorb().item() == 13
    assert gradient[4].item() == pytest.approx(12 / 13)
    optimiser.move(0.1)

    def evened(value):
        for _ in range(4):
            value = 3.4445 * value - 4.7750 * value**3 + 2.0315 * value**5
        return value

    step = 0.1 * 0.2 * sqrt(2)
    expected = [0.95 - step * evened(0.6), 0.95, 0.95, 0.95 - step * evened(0.8)]
    assert layer.weight.flatten().tolist() == pytest.approx(expected, abs=1e-5)
    assert layer.bias.tolist() == pytest.approx([1 - 0.05, 1])  # Adam's first step is its rate, here half
