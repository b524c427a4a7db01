"""Training by self-play: rollouts, PPO, Ray workers and checkpoints."""

from .errors import TrainingError
from .pipeline import train

__all__ = ["TrainingError", "train"]
