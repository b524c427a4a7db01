"""Whatever picks a move: random, Tree, an ONNX brain or a checkpoint, each at three levels."""

from .base import LEVELS, Player
from .loading import load_player

__all__ = ["LEVELS", "Player", "load_player"]
