"""The two networks and their update."""

import functools
import math
from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ...configs.schema import Recipe
from ...env.seeds import derive_seed
from ...models.checkpoint import Arrays, group, load_arrays, tensors_of
from ...models.critic import REWARD, Critic
from ...models.policy import Policy
from ..distributed.collectives import ALONE, Collectives
from ..errors import NotFiniteError
from ..job import calls_of, specs_of
from ..metrics import Metrics
from ..rollout.experience import Decisions, Experience
from ..transfer import download, upload
from .advantages import Targets, targets_of
from .extra_losses import ExtraLosses, hands_of
from .losses import Minibatch, Sums, imitation_loss, ppo_loss, value_loss
from .minibatches import Chunk, Draw, ending_misses
from .optimiser import make_optimiser, trained_parameters
from .rewards import load_reward
from .schedule import Plan

CPU_CHUNK, GPU_CHUNK = 1280, 131072  # rows at a time: on a CPU, float32 activations must stay in the cache
BFLOAT16_PARAMETERS = 300_000  # of both networks. With fewer, a CPU loses more in setting up each product
DRAW_FLOOR = 0.2  # added to an advantage's size when drawing, so that quiet decisions are not forgotten


class Objective(NamedTuple):
    """A loss, and how the rows for it are drawn."""

    loss: Callable[[Chunk], tuple[Tensor, Sums]]
    experience: Experience
    sizes: Tensor
    share: float


def dtype_for(precision: str, device: torch.device, parameters: int) -> torch.dtype:
    """Where bfloat16 is only emulated, it is far slower than float32."""
    if precision != "auto":
        return getattr(torch, precision)
    if device.type == "cuda":
        faster = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cpu._is_amx_tile_supported() or torch.cpu._is_avx512_bf16_supported()
        faster = device.type == "cpu" and native and parameters >= BFLOAT16_PARAMETERS
    return torch.bfloat16 if faster else torch.float32


def fresh_networks(recipe: Recipe) -> tuple[Policy, Critic]:
    policy, critic = specs_of(recipe)
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(derive_seed("weights", recipe.seed))
        return Policy(policy), Critic(critic)


class Learner:
    """Holds the policy and the critic, and improves them from experience."""

    def __init__(self, recipe: Recipe, device: str = "cpu", collectives: Collectives = ALONE) -> None:
        self.device, self._ppo, self._collectives = torch.device(device), recipe.ppo, collectives
        policy, critic = fresh_networks(recipe)
        self.policy, self.critic = policy.to(device), critic.to(device)
        self._networks = {"policy": self.policy, "critic": self.critic}
        self.reward, self._extra_losses = load_reward(recipe.reward), ExtraLosses(recipe.losses)
        self._moves = upload(calls_of(recipe), self.device)
        sizes = [sum(map(torch.numel, trained_parameters(each).values())) for each in self._networks.values()]
        dtype = self.policy.dtype = self.critic.dtype = dtype_for(recipe.precision, self.device, sum(sizes))
        self._chunk = CPU_CHUNK * torch.float32.itemsize // dtype.itemsize if device == "cpu" else GPU_CHUNK
        self._gradient = torch.zeros(sum(sizes), device=device)
        self._optimisers = {
            name: make_optimiser(network, gradient, recipe.ppo)
            for (name, network), gradient in zip(
                self._networks.items(), self._gradient.split(sizes), strict=True
            )
        }
        self._sums: defaultdict[str, list[tuple[Tensor, Tensor]]] = defaultdict(list)

    def state(self) -> Arrays:
        """A copy of the networks and optimisers."""
        tensors: dict[str, Tensor] = {}
        for name, network in self._networks.items():
            tensors |= tensors_of(network, name) | self._optimisers[name].state(f"optimiser.{name}")
        return dict(zip(tensors, map(np.copy, download(list(tensors.values()))), strict=True))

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
        metrics: Metrics,
    ) -> None:
        """Learn from self-play (`played`) and records (`shown`). All workers take the same steps."""
        with metrics.timing("advantages"):
            objectives = self._objectives(played, shown, plan)
        for _ in range(self._ppo.epochs):
            with metrics.timing("advantages"):
                draws = [Draw(each.experience, each.sizes, each.share, rng) for each in objectives]
            for step in range(self._ppo.steps):
                with metrics.timing("gradients"):
                    for objective, draw in zip(objectives, draws, strict=True):
                        self._add_gradient(objective, draw, step)
                with metrics.timing("averaging"):
                    self._collectives.average(self._gradient)
                self._step(plan, metrics)
        with metrics.timing("gradients"):  # a GPU is still at work on them
            self._read_metrics(plan, metrics)

    @torch.no_grad()
    def _targets(self, experience: Experience, plan: Plan) -> Targets:
        """Value every decision with the critic as it stands, and derive what to learn from each."""
        columns = (each.split(self._chunk) for each in experience.decisions[:3])
        with self.critic.unchanging():
            values = torch.cat([self.critic(*chunk) for chunk in zip(*columns, strict=True)])
        targets = targets_of(experience, values, self.reward, self._ppo, plan.shaping, plan.capot_answers)
        returns = targets.value[:, REWARD]
        unexplained = (returns - values[:, REWARD]).var(correction=0) / returns.var(correction=0).clamp(
            min=1e-8
        )
        self._note("critic/explained_variance", 1 - unexplained)
        return targets

    def _objectives(self, played: Experience | None, shown: Experience | None, plan: Plan) -> list[Objective]:
        objectives = []
        for experience in filter(None, (played, shown)):
            decisions, targets = experience.decisions, self._targets(experience, plan)
            sizes = targets.advantage.abs() + DRAW_FLOOR
            share = self._ppo.policy_share if experience is played and plan.ppo_weight else 1
            loss = ppo_loss if experience is played else imitation_loss
            policy_loss = functools.partial(self._policy_loss, loss, decisions, targets, plan)
            misses = plan.ending_weight * ending_misses(decisions.action, decisions.worse_cards)
            objectives.append(Objective(policy_loss, experience, sizes + misses, share))
            # Records train the critic only while there is no self-play for it to value.
            if experience is played or not plan.self_play:
                critic_loss = functools.partial(self._critic_loss, decisions, targets)
                objectives.append(Objective(critic_loss, experience, sizes, self._ppo.critic_share))
        return objectives

    def _add_gradient(self, objective: Objective, draw: Draw, step: int) -> None:
        size, chunks = draw.minibatch(step, self._ppo.steps, self._chunk)
        for chunk in chunks:
            loss, sums = objective.loss(chunk)
            (loss / size).backward()
            for name, pair in sums.items():
                self._sums[name].append(pair)

    def _policy_loss(
        self, objective: Callable, decisions: Decisions, targets: Targets, plan: Plan, chunk: Chunk
    ) -> tuple[Tensor, Sums]:
        columns = decisions._asdict() | targets._asdict()
        batch = {
            name: columns[name].index_select(0, chunk.rows)
            for name in ("observation", *Minibatch._fields[:-1])
        }
        outputs = self.policy.split(batch["observation"], chunk.calls, self._moves)
        loss, sums = objective(outputs, Minibatch._make([*[*batch.values()][1:], chunk.weight]), plan)
        if not self._extra_losses:
            return loss, sums
        batch["hands"] = hands_of(decisions.hidden.index_select(0, chunk.rows))
        extra, extra_sums = self._extra_losses(outputs, batch, chunk.weight)
        return loss + extra, sums | extra_sums

    def _critic_loss(self, decisions: Decisions, targets: Targets, chunk: Chunk) -> tuple[Tensor, Sums]:
        values = self.critic(*(each.index_select(0, chunk.rows) for each in decisions[:3]))
        wanted = (each.index_select(0, chunk.rows) for each in (targets.value, targets.value_weight))
        return value_loss(values, *wanted, chunk.weight)  # pyright: ignore[reportCallIssue]

    def _step(self, plan: Plan, metrics: Metrics) -> None:
        """Each network is moved by one worker, and the others copy it.

        That shares the work, and stops the copies drifting apart on processors that round differently.
        """
        collectives = self._collectives
        leaders = {
            name: index % collectives.size if optimiser.any_worker_can_move else 0
            for index, (name, optimiser) in enumerate(self._optimisers.items())
        }
        with metrics.timing("optimiser"):
            for name, optimiser in self._optimisers.items():
                self._note(f"gradient_norm/{name}", optimiser.absorb())
                if collectives.rank == leaders[name]:
                    optimiser.move(plan.learning_rate)
            self._gradient.zero_()
        with metrics.timing("averaging"):
            for name, optimiser in self._optimisers.items():
                collectives.follow(optimiser.weights, leaders[name])

    def _note(self, name: str, value: Tensor) -> None:
        self._sums[name].append((value, torch.ones_like(value)))

    def _read_metrics(self, plan: Plan, metrics: Metrics) -> None:
        """The update's one read from the device."""
        sums, self._sums = self._sums, defaultdict(list)
        totals = [
            torch.stack([each for pair in pairs for each in pair]).view(-1, 2).sum(0)
            for pairs in sums.values()
        ]
        for name, (total, count) in zip(sums, download([torch.stack(totals)])[0].tolist(), strict=True):
            metrics.add(name, total, count)
        if broken := {name for name, mean in metrics.means().items() if not math.isfinite(mean)}:
            raise NotFiniteError(f"{self._first_cause(broken)} is not finite after {plan.first_deal:,} deals")

    def _first_cause(self, broken: set[str]) -> str:
        """A critic's fault spreads to the policy's loss, and a policy's to every extra loss."""
        extra = sorted(name.removeprefix("loss/") for name in broken if "py:" in name)
        if extra and not broken & {"loss/policy", "loss/imitation", "loss/value"}:
            return extra[0]
        name = "critic" if "gradient_norm/critic" in broken else "policy"
        spec = self._networks[name].spec
        return f"the {name}'s loss" if spec.is_ours else f"the loss of the {name} {spec.kind}"
