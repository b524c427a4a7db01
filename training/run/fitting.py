"""One run: starting or resuming it, and spending its budget."""

import contextlib
import dataclasses
import logging
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from ...configs.schema import Recipe
from ...configs.stored import differing_keys, pinned
from ...env import InputError
from ...export.size import needs_int8
from ..distributed.devices import pick_device
from ..distributed.pool import WorkerPool, local_pool
from ..distributed.ray_pool import ray_pool
from ..distributed.ray_start import LOCAL
from ..job import Job, specs_of
from ..learning.schedule import share_done
from ..rollout.records import load_demonstrations
from ..stages import stage
from ..state import State
from .checks import Callback
from .dry_run import try_users_code
from .folder import RunFolder
from .interrupts import Interrupts
from .loop import Trainer
from .parent import child_of, first_weights, read_parent
from .progress import progress_bar
from .tracking import tracking

log = logging.getLogger(__name__)


class Run:
    """A run in a folder that the caller holds. Making one checks all that can be checked before training.

    Attributes:
        recipe: what it trains, with what comes from its parent or its last checkpoint.
        state: where it stands.
    """

    def __init__(self, given: Recipe, path: Path) -> None:
        self.folder, self._parent = RunFolder(path, given), None
        if given.ray_address in (None, LOCAL):
            pick_device(given.device)
        if stored := self.folder.stored():
            self.recipe, self.state = stored[1], State.of(stored[0])
            kept = [] if given.init_from else differing_keys(self.recipe, given)
            settings = f", with the run's own {', '.join(kept)}" if kept else ""
            log.info("Resuming %s from %s deals%s", path, f"{self.state.deals:,}", settings)
        elif given.init_from:
            self._parent = read_parent(given.init_from)
            self.recipe = child_of(self._parent, given)
            self.state = State(first_weights(self._parent, self.recipe))
        else:
            self.recipe, self.state = given, State({})
        self.int8 = self.recipe.export and _needs_int8(self.recipe)
        self.demonstrations = load_demonstrations(self.recipe) if self.recipe.imitation.records else None
        self._job: Job | None = None
        self._resumed_from, self._warnings = self.state.deals, []
        if stored:
            self.folder.go_on_from(stored[0])

    @property
    def finished(self) -> bool:
        return share_done(self.recipe, self.state.deals, self.state.seconds) >= 1

    def load_job(self) -> Job:
        """Load the players and try the user's code, once. A finished run needs neither."""
        if not self._job:
            records = self.demonstrations and self.demonstrations.training
            loaded = Job.of(pinned(self.recipe, self.folder.neural), records)
            self._job = dataclasses.replace(loaded, recipe=self.recipe)
            try_users_code(self._job, self.state)
        return self._job

    def summary(self) -> dict[str, Any]:
        """The report's lines on training."""
        return {
            "deals": self.state.deals,
            "seconds": self.state.seconds,
            "resumed_from_deals": self._resumed_from,
            "stopped_early": not self.finished,
            "exported": self.recipe.export,
            "training_warnings": self._warnings,
        }

    def fit(
        self,
        interrupts: Interrupts,
        callbacks: Sequence[Callback] = (),
        open_pool: Callable[[Job], AbstractContextManager[WorkerPool]] | None = None,
    ) -> None:
        """Spend what is left of the budget, leaving checkpoints.

        Args:
            open_pool: gives the workers of one run among many, which then shows no progress of its own.
        """
        if self.finished:
            return
        recipe, job, alone = self.recipe, self.load_job(), open_pool is None
        with contextlib.ExitStack() as stack:
            with stage("Starting the workers") if alone else contextlib.nullcontext():
                pool = stack.enter_context((open_pool or (ray_pool if recipe.ray else local_pool))(job))
                self.folder.describe(recipe, pool.size)
                if self._parent:
                    self.folder.keep_parent(self._parent)
                tracker = stack.enter_context(tracking(recipe, self.state, self.folder.path))
                trainer = Trainer(job, self.state, pool, self.folder, tracker, interrupts)
                trainer.start_workers()
            if alone:
                log.info("Training %s on %d worker(s)", _rules_named(recipe), pool.size)
                callbacks = [stack.enter_context(progress_bar(recipe, self.state)), *callbacks]
            trainer.run(callbacks)
        self.state, self._warnings = trainer.state, tracker.warnings


def _rules_named(recipe: Recipe) -> str:
    return ", ".join(map(str, dict.fromkeys(recipe.rules)))


def _needs_int8(recipe: Recipe) -> bool:
    policy, _ = specs_of(recipe)
    try:
        needed = needs_int8(policy)
        if not policy.is_ours:
            from ...export.brain import check_traceable

            check_traceable(policy)
    except InputError as error:
        raise InputError(f"{error}; to train it without a brain, set `export=false`") from None
    if needed:
        log.warning("`policy` is too large for a float32 brain, so brain.onnx will have int8 weights")
    return needed
