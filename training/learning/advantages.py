"""What each decision turned out to be worth: advantages for the policy, and targets for the critic."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ...configs.schema import Ppo
from ...env.engine import CAPOT_LEVEL, OVER, PASS, bid_action
from ...models.critic import CARD_POINTS, REWARD
from ...models.wrapper import POINTS_SCALE
from ..rollout.experience import Experience
from ..transfer import upload
from .rewards import Reward, lead_in_marks

CARD_POINTS_WEIGHT = 8.0  # in the critic's loss: card points vary far less than marks, and teach it faster
# The least that advantages and errors are divided by, lest a dead auction or a settled deal magnify noise.
CALL_FLOOR, CARD_FLOOR = 0.3, 0.1
STAKES = 4  # kinds of decision under one scoring: calls, then cards undoubled, coinched and surcoinched
SCORINGS, COUNTINGS = 6, 3
KINDS = SCORINGS * COUNTINGS * 2 * STAKES  # the 2 is for a bid so high that only an odd auction has it
HIGH_LEVEL = 18  # a bid of 260
PRIOR_COUNT = 50  # a rare kind's spread leans on the whole batch's as if by this many decisions
UNIT = 1 << 20  # sums are taken in whole numbers of 1 / UNIT, since a GPU adds floats in any order


class Targets(NamedTuple):
    """For each of n decisions, from the mover's side. Points are in units of `POINTS_SCALE`."""

    advantage: Tensor  # (n,), normalised
    value: Tensor  # (n, 2): what the critic should have said
    value_weight: Tensor  # (n, 2): how much each of its errors counts
    marks: Tensor  # (n, 2): for the mover's team and the other
    marks_weight: Tensor  # (n,): 0 where a record stops midway, and so has no result


def lambda_returns(values: Tensor, deal: Tensor, rounds: list[int], rewards: Tensor, decay: Tensor) -> Tensor:
    """The λ-return of each decision, undiscounted. Less `values`, it is the GAE advantage.

    Args:
        values: (n, outputs) the critic's values of each decision, for team 0.
        deal, rounds: as in `Experience`.
        rewards: (deals, outputs) each deal's results for team 0.
        decay: (k, 1) several values of λ.

    Returns:
        (n, k, outputs) for team 0.
    """
    ahead = rewards[:, None].repeat(1, len(decay), 1)  # the return of the next decision back in each deal
    returns = []
    for rows, value in zip(deal.split(rounds)[::-1], values[:, None].split(rounds)[::-1], strict=True):
        returns.append(ahead.index_select(0, rows))
        ahead.index_copy_(0, rows, torch.lerp(value, returns[-1], decay))
    return torch.cat(returns[::-1])


def spread_by_kind(numbers: Tensor, kind: Tensor) -> Tensor:
    """(n,): for each number, the root mean square of those of its kind."""
    squares = numbers.square()
    totals = kind.new_zeros(KINDS).index_add_(0, kind, (squares * UNIT).long()) / UNIT
    counts = kind.new_zeros(KINDS).index_add_(0, kind, torch.ones_like(kind))
    return ((totals + PRIOR_COUNT * squares.mean()) / (counts + PRIOR_COUNT)).sqrt().index_select(0, kind)


def _kinds(tables: np.ndarray) -> np.ndarray:
    """Int64 (deals, 2): the kind of a deal's calls, and of its cards."""
    rules, level = tables["rules"], tables["level"]
    calls = 2 * STAKES * (COUNTINGS * rules["scoring"].astype(np.int64) + rules["counting"])
    high = (level >= HIGH_LEVEL) & (level != CAPOT_LEVEL)
    return np.stack([calls, calls + STAKES * high + 1 + tables["doubled"]], axis=1)


def _answers_a_capot(experience: Experience) -> Tensor:
    """Bool (n,): the calls made while a capot bid stands."""
    decisions = experience.decisions
    in_capot = upload(experience.tables["level"] == CAPOT_LEVEL, decisions.deal.device).take(decisions.deal)
    return in_capot & (decisions.action >= PASS) & ~decisions.legal[:, bid_action(CAPOT_LEVEL, 0)]


def targets_of(
    experience: Experience, values: Tensor, reward: Reward, ppo: Ppo, shaping: float, capot_answers: float = 1
) -> Targets:
    """`values` is (n, 2), the critic's outputs. The last two weigh card points, and calls after a capot."""
    decisions, rounds, _, tables = experience
    marks, points = tables["marks"], tables["trick_points"]
    by_deal = [reward(tables), points[:, 0] - points[:, 1], lead_in_marks(tables), marks[:, 0] + marks[:, 1]]
    results = upload((np.stack(by_deal, axis=1) / POINTS_SCALE).astype(np.float32), values.device)
    decay = upload(np.array([[ppo.gae_lambda], [ppo.critic_lambda]], np.float32), values.device)
    sign = (1 - 2 * decisions.team[:, None]).float()
    returns = lambda_returns(sign * values, decisions.deal, rounds, results[:, :2], decay)
    near, far = sign * returns[:, 0], sign * returns[:, 1]
    is_card, gains = decisions.action < PASS, near - values
    advantage = gains[:, REWARD] + shaping * is_card * gains[:, CARD_POINTS]

    # Scaling by what every seat knows leaves the best move alone, and stops high stakes drowning the rest.
    kind = upload(_kinds(tables), values.device).take(2 * decisions.deal + is_card)
    floor = CALL_FLOOR + (CARD_FLOOR - CALL_FLOOR) * is_card
    error = spread_by_kind((far - values)[:, REWARD], kind).clamp(min=CARD_FLOOR)
    finished = upload(tables["phase"] == OVER, values.device).take(decisions.deal).float()
    weight = (error.mean() / error).square() * finished

    lead, total = results[:, 2:].index_select(0, decisions.deal).unbind(1)
    # Where the reward is the lead in marks, its return is a far steadier target than the lead itself.
    lead = near[:, REWARD] if reward is lead_in_marks else sign[:, 0] * lead
    spread = torch.maximum(spread_by_kind(advantage, kind), floor)
    return Targets(
        advantage=advantage / spread * (1 + (capot_answers - 1) * _answers_a_capot(experience)),
        value=far,
        value_weight=torch.stack([weight, CARD_POINTS_WEIGHT * finished], dim=1),
        marks=torch.stack([total + lead, total - lead], dim=1) / 2,
        marks_weight=finished if reward is lead_in_marks else weight.clamp(max=1),
    )
