"""Plot an unbroken run's lead over Tree against its minutes of training, from its TensorBoard log.

python benchmarks/strength_curve.py runs/neural docs/images/strength.png
"""

from pathlib import Path

import typer
from matplotlib.figure import Figure
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from belote_rl.training.run_folder import TENSORBOARD


def main(run: Path, out: Path) -> None:
    board = EventAccumulator(str(run / TENSORBOARD)).Reload()
    start = board.Scalars("speed/deals_per_second")[0].wall_time
    points = board.Scalars("strength/lead_over_tree")
    figure = Figure(figsize=(6.4, 3.2), layout="constrained")
    axes = figure.subplots()
    axes.plot([(point.wall_time - start) / 60 for point in points], [point.value for point in points], "o-")
    axes.axhline(0, color="grey", linewidth=1)
    axes.set(xlabel="Minutes of training", ylabel="Lead over Tree, points a deal", xlim=(0, None))
    axes.grid(alpha=0.3)
    figure.savefig(out, dpi=110)


if __name__ == "__main__":
    typer.run(main)
