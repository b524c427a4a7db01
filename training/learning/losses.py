"""The losses: pure functions from a network's outputs and a minibatch to a loss and its metrics.

A loss is a weighted sum over rows, so the chunks of a minibatch add up.
"""

from typing import NamedTuple, TypeAlias

import torch
from torch import Tensor

from ...env.engine import BID, NONE, PASS
from ...models.policy import MASKED, Outputs
from .schedule import Plan

Sums: TypeAlias = dict[str, tuple[Tensor, Tensor]]  # each metric's weighted total, and the total weight
Terms: TypeAlias = dict[str, tuple[float, Tensor, Tensor]]  # a coefficient, a number for each row, weights


class Minibatch(NamedTuple):
    """n decisions, calls first. Points are the mover's, in units of `POINTS_SCALE`."""

    legal: Tensor  # bool (n, actions)
    action: Tensor  # int64 (n,)
    log_probability: Tensor  # (n,): of the action, when it was drawn
    capot_hint: Tensor  # int64 (n,): a capot bid worth trying, or NONE
    teacher: Tensor  # (n, actions): the teacher's probabilities, if there is one
    worse_cards: Tensor  # bool (n, 32): those of an ending that another beats on the true deal
    advantage: Tensor  # (n,), normalised
    marks: Tensor  # (n, 2): for the mover's team and the other
    marks_weight: Tensor  # (n,)
    weight: Tensor  # (n,): undoes the bias with which the rows were drawn


class LogPolicy(NamedTuple):
    """Log-probabilities over the legal moves, with only the columns of each phase."""

    calls: Tensor
    cards: Tensor
    moves: Tensor  # the action of each column of `calls`
    legal_calls: Tensor
    legal_cards: Tensor

    @staticmethod
    def of(outputs: Outputs, legal: Tensor) -> "LogPolicy":
        calls = len(outputs.calls)
        legal_calls, legal_cards = legal[:calls].index_select(1, outputs.moves), legal[calls:, :PASS]
        bidding = torch.where(legal_calls, outputs.calls, MASKED).log_softmax(dim=1)
        playing = torch.where(legal_cards, outputs.cards, MASKED).log_softmax(dim=1)
        return LogPolicy(bidding, playing, outputs.moves, legal_calls, legal_cards)

    def of_calls(self, action: Tensor) -> Tensor:
        return self.calls.gather(1, torch.searchsorted(self.moves, action)[:, None])[:, 0]

    def of_moves(self, action: Tensor) -> Tensor:
        calls = len(self.calls)
        return torch.cat([self.of_calls(action[:calls]), self.cards.gather(1, action[calls:, None])[:, 0]])


def ppo_loss(outputs: Outputs, batch: Minibatch, plan: Plan) -> tuple[Tensor, Sums]:
    """PPO's clipped objective and entropy bonus (Schulman et al. 2017), then the small terms of our own."""
    log_policy, weight, calls = LogPolicy.of(outputs, batch.legal), batch.weight, len(outputs.calls)

    log_ratio = log_policy.of_moves(batch.action) - batch.log_probability
    ratio = log_ratio.exp()
    clipped = ratio.clamp(1 - plan.clip, 1 + plan.clip)
    surrogate = -torch.minimum(ratio * batch.advantage, clipped * batch.advantage)

    terms: Terms = {
        "loss/policy": (1, surrogate, weight),
        "entropy/calls": (-plan.call_entropy, _entropy(log_policy.calls), weight[:calls]),
        "entropy/cards": (-plan.card_entropy, _entropy(log_policy.cards), weight[calls:]),
    } | _exploration(log_policy, outputs.prior, batch, plan)
    if plan.ending_weight:  # the chance of a miss, whatever it costs: the advantage neglects cheap ones
        misses = (batch.worse_cards[calls:] * log_policy.cards.exp()).sum(dim=1)
        terms["loss/endings"] = plan.ending_weight, misses, weight[calls:]
    terms = {name: (plan.ppo_weight * scale, each, by) for name, (scale, each, by) in terms.items()}
    terms["loss/estimate"] = _estimate(outputs, batch, plan.estimate_weight)
    if plan.teacher_weight:
        student = _bids_alone(log_policy) if plan.teacher_bids_only else log_policy
        terms["loss/teacher"] = plan.teacher_weight, _from_teacher(student, batch.teacher.float()), weight
    watched = {"ppo/kl": ratio - 1 - log_ratio, "ppo/clip_fraction": (ratio != clipped).float()}
    return add_up(terms | {name: (0.0, each.detach(), weight) for name, each in watched.items()})


def _exploration(log_policy: LogPolicy, prior: Tensor, batch: Minibatch, plan: Plan) -> Terms:
    """Cross-entropies. Unlike entropy, they still pull on a move that has become very rare."""
    calls, terms = len(prior), {}
    if plan.call_prior:
        wanted = torch.where(log_policy.legal_calls, prior, MASKED).softmax(dim=1)
        terms["loss/prior"] = plan.call_prior, -(wanted * log_policy.calls).sum(dim=1), batch.weight[:calls]
    if plan.card_prior:
        even = _cross_entropy(log_policy.legal_cards.float(), log_policy.cards)
        terms["loss/card_prior"] = plan.card_prior, even, batch.weight[calls:]
    if plan.capot_nudge:
        hint = batch.capot_hint[:calls]
        nudge = torch.where(hint != NONE, -log_policy.of_calls(hint), 0)
        terms["loss/capot_nudge"] = plan.capot_nudge, nudge, batch.weight[:calls] * (hint != NONE)
    return terms


def imitation_loss(outputs: Outputs, batch: Minibatch, plan: Plan) -> tuple[Tensor, Sums]:
    """Cross-entropy toward recorded moves. In a warm start, the records also teach the estimate."""
    recorded = LogPolicy.of(outputs, batch.legal).of_moves(batch.action)
    terms = {"loss/imitation": (plan.imitation_weight, -recorded, batch.weight)}
    if not plan.self_play:
        terms["loss/estimate"] = _estimate(outputs, batch, plan.estimate_weight)
    return add_up(terms)


def value_loss(values: Tensor, returns: Tensor, by_output: Tensor, weight: Tensor) -> tuple[Tensor, Sums]:
    """Squared error toward the λ-returns. `weight` is (n,) and the others (n, 2)."""
    return add_up({"loss/value": (1, ((values - returns).square() * by_output).sum(dim=1), weight)})


def _estimate(outputs: Outputs, batch: Minibatch, coefficient: float) -> tuple[float, Tensor, Tensor]:
    error = (outputs.heads["marks"] - batch.marks).square().mean(dim=1)
    return coefficient, error, batch.weight * batch.marks_weight


def _bids_alone(log_policy: LogPolicy) -> LogPolicy:
    """Each call that is no bid gets the probability of them all, so a teacher cannot choose among them."""
    is_bid = log_policy.moves >= BID
    no_bid = torch.where(is_bid, MASKED, log_policy.calls).logsumexp(dim=1, keepdim=True)
    return log_policy._replace(calls=torch.where(is_bid, log_policy.calls, no_bid))


def _from_teacher(log_policy: LogPolicy, teacher: Tensor) -> Tensor:
    calls = len(log_policy.calls)
    bidding = teacher[:calls].index_select(1, log_policy.moves) * log_policy.legal_calls
    playing = teacher[calls:, :PASS] * log_policy.legal_cards
    return torch.cat([_cross_entropy(bidding, log_policy.calls), _cross_entropy(playing, log_policy.cards)])


def _cross_entropy(weights: Tensor, log_probabilities: Tensor) -> Tensor:
    return -(weights * log_probabilities).sum(dim=1) / weights.sum(dim=1).clamp(min=1e-3)


def _entropy(log_probabilities: Tensor) -> Tensor:
    return -(log_probabilities.softmax(dim=1) * log_probabilities).sum(dim=1)


def add_up(terms: Terms) -> tuple[Tensor, Sums]:
    """The loss, and each term's metric. A term whose coefficient is 0 is only logged."""
    totals = {name: each @ weight for name, (_, each, weight) in terms.items()}
    loss = torch.stack([term[0] * totals[name] for name, term in terms.items() if term[0]]).sum()
    return loss, {name: (totals[name].detach(), term[2].sum()) for name, term in terms.items()}
