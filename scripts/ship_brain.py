"""Make a checkpoint the package's newest `neural`: its brains, their manifests, its belief and its weights.

python scripts/ship_brain.py runs/neural

The brain that was the newest moves, with every file beside it, to a folder named by its version.
"""

import dataclasses
import shutil
import tempfile
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from belote_rl.export import export_brain
from belote_rl.export.manifest import TRAINING_KEYS, without_paths
from belote_rl.export.size import needs_int8
from belote_rl.models.checkpoint import read_checkpoint, save_checkpoint
from belote_rl.players import load_player, loading
from belote_rl.training.belief import train_belief


def save_weights(run: Path, path: Path) -> None:
    """The run's two networks, for `init_from` and `export`. Half precision keeps them under 2 MB."""
    checkpoint = read_checkpoint(run)
    # Without its optimisers the run cannot be resumed, so it must lose the counters that say it can.
    training = without_paths({key: checkpoint.training[key] for key in TRAINING_KEYS})
    arrays = {
        name: array.astype(np.float16)
        for name, array in checkpoint.arrays.items()
        if name.startswith(("policy.", "critic."))
    }
    save_checkpoint(dataclasses.replace(checkpoint, arrays=arrays, training=training), path)


def stage(weights: Path, brain: Path, belief_minutes: float | None) -> None:
    """Write the other files from the stored weights, so that all of them agree."""
    exported = export_brain(weights, brain, int8=needs_int8(read_checkpoint(weights).policy_spec))
    print(f"Exported {exported.size:,} bytes")
    export_brain(weights, brain.with_suffix(".int8.onnx"), int8=True)
    belief = train_belief(brain, minutes=belief_minutes)
    print(f"Belief of {belief.deals:,} deals: {belief.loss:.3f} nats, against {belief.even_loss:.3f}")


def main(
    run: Annotated[Path, typer.Argument(help="A checkpoint, a run folder or RUN@best.")],
    replace: Annotated[bool, typer.Option(help="Drop the newest brain, which was never released.")] = False,
    belief_minutes: Annotated[float | None, typer.Option(help="As --minutes of `belote-rl belief`.")] = None,
) -> None:
    newest, shipped = loading.NEURAL_BRAIN, list(loading.neural_brains())
    if replace and len(shipped) == 1:
        raise typer.BadParameter(f"{shipped[0]} is released, and cannot be replaced")
    with tempfile.TemporaryDirectory() as scratch:
        brain = Path(scratch) / newest.name
        save_weights(run, weights := brain.with_suffix(loading.CHECKPOINT_SUFFIX))
        fingerprints = {load_player(each).fingerprint for each in (run, weights)}
        for name in shipped[:-1] if replace else shipped:
            if load_player(loading.find_checkpoint(name)).fingerprint in fingerprints:
                raise typer.BadParameter(f"{run} is already shipped, as {name}")
        stage(weights, brain, belief_minutes)
        staged = list(Path(scratch).iterdir())
        older = Path(scratch) / "dropped" if replace else newest.parent / str(len(shipped))
        older.mkdir()
        for file in list(newest.parent.glob(f"{newest.stem}*")):
            shutil.move(file, older)
        for file in staged:
            shutil.move(file, newest.parent)
    print(f"Shipped {run} as {list(loading.neural_brains())[-1]}")


if __name__ == "__main__":
    typer.run(main)
