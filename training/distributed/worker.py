"""One worker: it rolls out its share of each iteration's deals and learns from them."""

import ctypes
import dataclasses
import math
import sys
from typing import NamedTuple

import numpy as np
import torch

from ...env.seeds import derive_seed
from ...env.view import ViewArray
from ...evaluation import evaluate
from ...models.checkpoint import Arrays, arrays_of, group, load_arrays
from ...models.policy import Policy
from ...players import Player, load_player
from ...players.checkpoint import PolicyPlayer
from ..errors import NotFiniteError
from ..job import Job, calls_of
from ..learning.learner import Learner
from ..learning.schedule import Plan, plan_iteration
from ..metrics import Metrics
from ..rollout.experience import Experience
from ..rollout.seating import fixed_players_of
from ..rollout.self_play import Cast, Rollout
from ..rollout.starts import starting_deals
from ..rollout.threads import Threads
from ..run.auction_watch import measure_deals
from ..state import State
from .collectives import ALONE, Collectives

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3  # glibc's names
WARM_UP_DEALS = 16
MEASURED_DEALS = 8192  # of a worker's batch, for the rates of void, coinched and made deals


class Step(NamedTuple):
    metrics: Metrics
    arrays: Arrays  # from the first worker alone: the arrays of `State` that the iteration changed


class Lead(NamedTuple):
    """Points a deal over Tree."""

    mean: float
    stderr: float
    by_rules: dict[str, float]

    @staticmethod
    def pooled(leads: list["Lead"]) -> "Lead":
        """The lead over several matches of equal length."""
        means, errors, parts = zip(*leads, strict=True)
        met = {name: [part[name] for part in parts if name in part] for part in parts for name in part}
        by_rules = {name: sum(each) / len(each) for name, each in met.items()}
        return Lead(sum(means) / len(leads), math.hypot(*errors) / len(leads), by_rules)


def tune_process() -> None:
    """Settings for a process that trains. Two processes of one thread beat one process of two."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        # Keep freed activations, or each one comes back from the kernel page by page.
        mallopt(M_MMAP_THRESHOLD, 32 << 20)
        mallopt(M_TRIM_THRESHOLD, 512 << 20)


class _LearningPlayer(PolicyPlayer):
    """Outputs that are not finite mean here that the run has diverged, not that a file is damaged."""

    def _infer(self, views: ViewArray) -> tuple[np.ndarray, np.ndarray]:
        outputs = super()._infer(views)
        if not all(np.isfinite(output).all() for output in outputs):
            raise NotFiniteError("the policy's outputs are not finite")
        return outputs


class Worker:
    """Plain Python: Ray wraps it, and `ray = false` runs it as it is.

    Args:
        threads: the cores that are this worker's: one on a CPU, and a share of its machine's beside a GPU.
    """

    def __init__(
        self, job: Job, state: State, device: str = "cpu", collectives: Collectives = ALONE, threads: int = 1
    ) -> None:
        self._job, self._recipe, self._collectives = job, job.recipe, collectives
        self.threads, self._threads = threads, Threads(threads)
        self._learner = Learner(job.recipe, device, collectives)
        self._learner.restore(state.arrays)
        self._pool = {name: array for name, array in state.arrays.items() if name.startswith("pool.")}
        # On the CPU, where it plays while a GPU runs the policy.
        self._snapshot = Policy(self._learner.policy.spec) if None in job.fixed_players else None
        self._tree = load_player("tree")

    def warm_up(self) -> None:
        """Compile or load every kernel now, so that the budget does not pay for it. Nothing is learnt."""
        plan, rng = plan_iteration(self._recipe, 0, 0, 0), np.random.default_rng(0)
        fixed_players = [player or self._tree for player in self._job.fixed_players]
        odd = dataclasses.replace(plan, odd_auctions=float(plan.odd_auctions > 0))
        self._self_play(np.arange(WARM_UP_DEALS), fixed_players, odd, rng)
        self.probe(2)

    def step(self, plan: Plan) -> Step:
        """Do this worker's part of an iteration. All workers must be given the same plan."""
        recipe, collectives, metrics = self._recipe, self._collectives, Metrics()
        rng = np.random.default_rng(derive_seed("iteration", recipe.seed, plan.iteration, collectives.rank))
        numbers = plan.first_deal + np.arange(collectives.rank, plan.deals, collectives.size)
        pooled = self._take_snapshot(plan)
        played = shown = None
        with metrics.timing("rollout"):
            if plan.self_play and len(numbers):
                played = self._self_play(numbers, self._fixed_players(rng), plan, rng)
            if played:
                measure_deals(played.tables[:MEASURED_DEALS], recipe.rules, metrics)
                metrics.add("deals/decisions", sum(played.rounds), len(numbers))
            if plan.imitation_weight and (records := self._job.records):
                picks = rng.integers(len(records), size=len(numbers))
                shown = records.experience(picks, recipe.observation, self._learner.device)
        self._learner.update(played, shown, plan, rng, metrics)
        return Step(metrics, self._learner.state() | pooled if collectives.rank == 0 else {})

    def probe(self, pairs: int) -> Lead:
        """A short match against Tree, on the same deals every time so that checkpoints can be compared."""
        player = _LearningPlayer("the policy", self._learner.policy, self._recipe.rules)
        seed = derive_seed("probe", self._recipe.seed, self._collectives.rank)
        report = evaluate(player, self._tree, self._recipe.rules, pairs=pairs, seed=seed)
        return Lead(report.lead, report.stderr, {str(each.rules): each.lead for each in report.by_rules})

    def _self_play(
        self, numbers: np.ndarray, fixed_players: list[Player], plan: Plan, rng: np.random.Generator
    ) -> Experience | None:
        recipe, teacher = self._recipe, self._job.teacher if plan.teacher_weight else None
        deals = starting_deals(recipe, numbers, plan, rng, self._threads)
        cast = Cast(self._learner.policy, calls_of(recipe), fixed_players, self._learner.reward, teacher)
        return Rollout(deals, cast, recipe, plan, rng, self._threads).play()

    def _take_snapshot(self, plan: Plan) -> Arrays:
        """Copy the policy into the pool if this iteration reaches a multiple of the interval."""
        every, keep = self._recipe.snapshots.every_deals, self._recipe.snapshots.keep
        if self._snapshot is None or -plan.first_deal % every >= plan.deals:
            return {}
        slot = min(plan.iteration, math.ceil(plan.first_deal / every)) % keep
        arrays = arrays_of(self._learner.policy, f"pool.{slot}")
        self._pool |= arrays
        return arrays

    def _fixed_players(self, rng: np.random.Generator) -> list[Player]:
        if self._snapshot is None:
            return [player for player in self._job.fixed_players if player]
        slots = sorted({name.split(".")[1] for name in self._pool})
        load_arrays(self._snapshot, group(self._pool, f"pool.{rng.choice(slots)}"))
        snapshot = PolicyPlayer("a snapshot", self._snapshot, self._recipe.rules, seed=self._recipe.seed)
        seats = zip(self._job.fixed_players, fixed_players_of(self._recipe), strict=True)
        return [player or snapshot.at_level(fixed.level) for player, fixed in seats]
