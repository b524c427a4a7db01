"""The two networks and their update."""

import math
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ..configs.schema import Ppo
from ..env.kernels.actions import PASS
from ..env.kernels.state import OVER
from ..models.architecture import Architecture
from ..models.networks import POINTS_SCALE, Critic, Policy, Reading
from ..models.weights import Arrays, arrays_of, group, load_arrays
from .errors import TrainingError
from .experience import Decisions, Experience, draw_by_size, lambda_returns
from .losses import chosen, log_policy, ppo_terms, prior_loss
from .meter import Meter
from .optimiser import Optimiser
from .peers import ALONE, Peers
from .schedule import Plan

ADVANTAGE_FLOOR = 0.3  # the least that advantages are divided by, lest a dead auction magnify noise
DRAW_FLOOR = 0.2  # added to an advantage's size when drawing, so that quiet decisions still get entropy
CPU_CHUNK, GPU_CHUNK = 1024, 65536  # rows at a time: on a CPU, activations must stay in the cache


class Targets(NamedTuple):
    """For each decision of an experience, from the mover's side, in units of `POINTS_SCALE`."""

    value: np.ndarray  # (n,) the λ-return
    advantage: np.ndarray  # (n,) normalised
    marks: np.ndarray  # (n, 2) for the mover's team and the other
    finished: np.ndarray  # bool (n,): a record may stop midway, and then teaches no value


class Phase(NamedTuple):
    """The rows of a minibatch that are calls, or those that are cards."""

    name: str
    part: slice
    log_probabilities: Tensor
    legal: Tensor
    action: Tensor  # as a column of the two above


class Learner:
    """Holds the policy and the critic, and improves them from experience."""

    def __init__(
        self,
        policy: Architecture,
        critic: Architecture,
        ppo: Ppo,
        seed: int,
        device: str = "cpu",
        peers: Peers = ALONE,
    ) -> None:
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(seed)
            self.policy, self.critic = Policy(policy).to(device), Critic(critic).to(device)
        self._networks = {"policy": self.policy, "critic": self.critic}
        self._ppo, self._device, self._peers = ppo, device, peers
        self._chunk = CPU_CHUNK if device == "cpu" else GPU_CHUNK
        sizes = [sum(each.numel() for each in network.parameters()) for network in self._networks.values()]
        self.gradient = torch.zeros(sum(sizes), device=device)
        self._optimisers = {
            name: Optimiser(network, gradient, ppo.weight_decay)
            for (name, network), gradient in zip(
                self._networks.items(), self.gradient.split(sizes), strict=True
            )
        }

    def state(self) -> Arrays:
        arrays: Arrays = {}
        for name, network in self._networks.items():
            arrays |= arrays_of(network, name) | self._optimisers[name].state(f"optimiser.{name}")
        return arrays

    def restore(self, arrays: Mapping[str, np.ndarray]) -> None:
        """Take whichever of the networks and optimisers `arrays` holds."""
        for name, network in self._networks.items():
            if weights := group(arrays, name):
                load_arrays(network, weights)
            if moments := group(arrays, f"optimiser.{name}"):
                self._optimisers[name].restore(moments)

    def update(
        self,
        played: Experience | None,
        shown: Experience | None,
        plan: Plan,
        rng: np.random.Generator,
        meter: Meter,
    ) -> None:
        """One pass over self-play (`played`) and records (`shown`). It always takes `ppo.steps` steps."""
        with meter.timing("advantages"):
            lessons = []
            if played:
                targets = self.targets(played, meter)
                lessons += [
                    self._reinforce(played.decisions, targets, plan, rng, meter),
                    self._fit_critic(played.decisions, targets, rng, meter),
                ]
            if shown:
                targets = self.targets(shown, Meter())
                lessons.append(self._imitate(shown.decisions, targets, plan, rng, meter))
                if not plan.self_play:
                    lessons.append(self._fit_critic(shown.decisions, targets, rng, meter))
        for _ in range(self._ppo.steps):
            with meter.timing("gradients"):
                for lesson in lessons:
                    next(lesson)
            with meter.timing("averaging"):
                self._peers.average(self.gradient)
            with meter.timing("optimiser"):
                self._step(plan, meter)
        with meter.timing("averaging"):
            # Unlike processors round differently, which would let the workers' copies drift apart.
            for optimiser in self._optimisers.values():
                self._peers.follow_first(optimiser.weights)

    def _step(self, plan: Plan, meter: Meter) -> None:
        for name, optimiser in self._optimisers.items():
            norm = optimiser.step(plan.learning_rate)
            if not math.isfinite(norm):
                raise TrainingError(
                    f"the {name}'s loss is not finite after {plan.first_deal:,} deals; "
                    "try a lower ppo.learning_rate"
                )
            meter.add(f"gradient_norm/{name}", norm)

    def _tensors(self, rows: np.ndarray | slice, *arrays: np.ndarray) -> list[Tensor]:
        return [torch.from_numpy(array[rows]).to(self._device) for array in arrays]

    def _values(self, decisions: Decisions, rows: np.ndarray | slice) -> Tensor:
        return self.critic(*self._tensors(rows, decisions.observation, decisions.hidden, decisions.guests))

    @torch.inference_mode()
    def targets(self, experience: Experience, meter: Meter) -> Targets:
        decisions, tables = experience
        starts = range(0, len(decisions.action), self._chunk)
        values = (
            torch.cat([self._values(decisions, slice(at, at + self._chunk)) for at in starts]).cpu().numpy()
        )
        marks = (tables["marks"] / POINTS_SCALE).astype(np.float32)
        lead = marks[:, 0] - marks[:, 1]
        returns = lambda_returns(values, decisions.deal, decisions.team, lead, self._ppo.gae_lambda)
        advantages = returns - values
        meter.add("critic/explained_variance", 1 - advantages.var() / max(returns.var(), 1e-8))
        # The return is a far steadier target for the difference of the marks than the marks themselves.
        total = marks.sum(axis=1)[decisions.deal]
        return Targets(
            value=returns,
            advantage=advantages / max(advantages.std(), np.float32(ADVANTAGE_FLOOR)),
            marks=np.stack([total + returns, total - returns], axis=1) / 2,
            finished=(tables["phase"] == OVER)[decisions.deal],
        )

    def _minibatches(self, count: int) -> Iterator[list[tuple[slice, float]]]:
        """For each step, its chunks of `count` rows, each with the factor that makes their sum a mean."""
        bounds = np.linspace(0, count, self._ppo.steps + 1).astype(int).tolist()
        for start, stop in pairwise(bounds):
            cuts = np.linspace(start, stop, math.ceil((stop - start) / self._chunk) + 1).astype(int).tolist()
            yield [(slice(low, high), 1 / (stop - start)) for low, high in pairwise(cuts)]

    def _phases(self, decisions: Decisions, rows: np.ndarray) -> tuple[Reading, list[Phase]]:
        """Run the policy on rows that have their calls first, giving each phase only its own head."""
        observation, legal, action = self._tensors(
            rows, decisions.observation, decisions.legal, decisions.action
        )
        reading = self.policy.read(observation)
        count = int((decisions.action[rows] >= PASS).sum())
        calls, cards = slice(0, count), slice(count, len(rows))
        call_legal, card_legal = legal[calls, PASS:], legal[cards, :PASS]
        call_policy = log_policy(self.policy.call_logits(reading.rows(calls)), call_legal)
        card_policy = log_policy(self.policy.card_logits(reading.rows(cards)), card_legal)
        return reading, [
            Phase("calls", calls, call_policy, call_legal, action[calls] - PASS),
            Phase("cards", cards, card_policy, card_legal, action[cards]),
        ]

    def _estimate_loss(self, reading: Reading, marks: Tensor, weight: Tensor, meter: Meter) -> Tensor:
        loss = (self.policy.estimate(reading.suits, reading.general) - marks).square().mean(dim=1) @ weight
        meter.add("loss/estimate", loss.item(), weight.sum().item())
        return self._ppo.estimate_weight * loss

    def _reinforce(
        self, decisions: Decisions, targets: Targets, plan: Plan, rng: np.random.Generator, meter: Meter
    ) -> Iterator[None]:
        """Each `next` adds one minibatch's PPO gradient."""
        drawn, weights = draw_by_size(np.abs(targets.advantage) + DRAW_FLOOR, self._ppo.policy_share, rng)
        for chunks in self._minibatches(len(drawn)):
            for chunk, to_mean in chunks:
                order = np.argsort(decisions.action[drawn[chunk]] < PASS, kind="stable")
                rows, (weight,) = drawn[chunk][order], self._tensors(order, weights[chunk])
                played_with, advantage, marks = self._tensors(
                    rows, decisions.log_probability, targets.advantage, targets.marks
                )
                reading, phases = self._phases(decisions, rows)
                loss = self._estimate_loss(reading, marks, weight, meter)
                for (name, part, policy, legal, action), bonus in zip(
                    phases, (plan.call_entropy, plan.card_entropy), strict=True
                ):
                    terms = ppo_terms(policy, action, played_with[part], advantage[part], self._ppo.clip)
                    each = terms.surrogate - bonus * terms.entropy
                    if name == "calls":
                        prior = self.policy.call_prior(reading.rows(part))
                        each = each + plan.call_prior * prior_loss(policy, prior, legal)
                    loss = loss + each @ weight[part]
                    sums = (torch.stack(terms).detach() @ weight[part]).tolist()
                    for label, total in zip(
                        ("loss/policy", f"entropy/{name}", "ppo/kl", "ppo/clip_fraction"), sums, strict=True
                    ):
                        meter.add(label, total, weight[part].sum().item())
                (loss * to_mean).backward()
            yield

    def _imitate(
        self, decisions: Decisions, targets: Targets, plan: Plan, rng: np.random.Generator, meter: Meter
    ) -> Iterator[None]:
        """Each `next` adds one minibatch's gradient toward the recorded moves."""
        drawn = rng.permutation(len(decisions.action))
        for chunks in self._minibatches(len(drawn)):
            for chunk, to_mean in chunks:
                rows = drawn[chunk][np.argsort(decisions.action[drawn[chunk]] < PASS, kind="stable")]
                reading, phases = self._phases(decisions, rows)
                loss = -torch.cat([chosen(phase.log_probabilities, phase.action) for phase in phases]).sum()
                meter.add("loss/imitation", loss.item(), len(rows))
                if not plan.self_play:
                    marks, finished = self._tensors(rows, targets.marks, targets.finished)
                    loss = loss + self._estimate_loss(reading, marks, finished.float(), meter)
                (loss * plan.imitation_weight * to_mean).backward()
            yield

    def _fit_critic(
        self, decisions: Decisions, targets: Targets, rng: np.random.Generator, meter: Meter
    ) -> Iterator[None]:
        """Each `next` adds one minibatch's gradient of the critic's squared error."""
        drawn, weights = draw_by_size(np.abs(targets.advantage) + DRAW_FLOOR, self._ppo.critic_share, rng)
        weights *= targets.finished[drawn]
        for chunks in self._minibatches(len(drawn)):
            for chunk, to_mean in chunks:
                (value,), (weight,) = (
                    self._tensors(drawn[chunk], targets.value),
                    self._tensors(chunk, weights),
                )
                loss = (self._values(decisions, drawn[chunk]) - value).square() @ weight
                meter.add("loss/value", loss.item(), len(value))
                (loss * to_mean).backward()
            yield
