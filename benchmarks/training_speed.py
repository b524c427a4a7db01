"""Training speed on one worker and on two, beside this machine's matrix-multiply rate.

python benchmarks/training_speed.py --seconds 30
"""

import dataclasses
import tempfile
import time
from pathlib import Path
from typing import Annotated

import numpy as np
import torch
import typer
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from torch.utils.flop_counter import FlopCounterMode

from belote_rl.configs import Recipe, load_recipe
from belote_rl.configs.loading import parse_override
from belote_rl.models.weights import group, read_checkpoint
from belote_rl.training.interrupts import Interrupts
from belote_rl.training.job import Job, State, load_guests
from belote_rl.training.pipeline import fit
from belote_rl.training.run_folder import TENSORBOARD, RunFolder
from belote_rl.training.schedule import plan_iteration
from belote_rl.training.worker import Worker, tune_process

PHASES = ("rollout", "advantages", "gradients", "averaging", "optimiser")
MATRIX = 1024
GIGA = 1e9


@dataclasses.dataclass(frozen=True)
class Timing:
    deals_per_second: float
    phases: dict[str, float]  # seconds in each iteration
    operations_per_deal: float  # floating-point operations in matrix products
    gradient_bytes: int


def matrix_rate() -> float:
    """The best floating-point operations a second of one core on a large float32 product."""
    square, best = torch.randn(MATRIX, MATRIX), np.inf
    for _ in range(40):
        start = time.perf_counter()
        square @ square
        best = min(best, time.perf_counter() - start)
    return 2 * MATRIX**3 / best


def operations_per_deal(recipe: Recipe, state: State) -> float:
    """Counted on one whole iteration of a single worker."""
    worker = Worker(Job(recipe, load_guests(recipe), None), state)
    plan = plan_iteration(recipe, state.iteration, state.deals, state.seconds)
    with FlopCounterMode(display=False) as counter:
        worker.step(plan)
    return counter.get_total_flops() / plan.deals


def timed_run(recipe: Recipe) -> Timing:
    with tempfile.TemporaryDirectory() as scratch:
        folder = RunFolder(Path(scratch))
        with folder.locked():
            summary = fit(recipe, folder, Interrupts())
        board = EventAccumulator(str(folder.path / TENSORBOARD)).Reload()
        phases = {
            name: float(np.mean([row.value for row in board.Scalars(f"time/{name}")])) for name in PHASES
        }
        state = State.of(read_checkpoint(folder.path))
    gradient = sum(
        array.nbytes for name in ("policy", "critic") for array in group(state.arrays, name).values()
    )
    return Timing(summary["deals"] / summary["seconds"], phases, operations_per_deal(recipe, state), gradient)


def main(
    recipe: str = "quick",
    seconds: float = 30,
    settings: Annotated[list[str] | None, typer.Option("--set", help="KEY=VALUE, as for train.")] = None,
) -> None:
    tune_process()
    peak = matrix_rate()
    print(f"One core multiplies matrices at {peak / GIGA:.0f} GFLOP/s")
    overrides = dict(map(parse_override, settings or ())) | {"minutes": seconds / 60}
    timings = [timed_run(load_recipe(recipe, overrides | {"workers": workers})) for workers in (1, 2)]
    for workers, timing in enumerate(timings, start=1):
        rate = timing.deals_per_second * timing.operations_per_deal
        print(
            f"{workers} worker(s): {timing.deals_per_second:,.0f} deals/s, {rate / GIGA:.0f} GFLOP/s, "
            f"{rate / (workers * peak):.0%} of the matrix-multiply rate; ms an iteration: "
            + ", ".join(f"{name} {1000 * spent:.0f}" for name, spent in timing.phases.items())
        )
    gain = timings[1].deals_per_second / timings[0].deals_per_second
    print(f"Two workers are {gain:.2f} times as fast as one")
    print(f"The gradient is {timings[0].gradient_bytes / 1e6:.2f} MB")


if __name__ == "__main__":
    typer.run(main)
