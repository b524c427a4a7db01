"""The game: rules, deals, views, matches, records and the vectorised environment."""

from .deal import Deal
from .errors import IllegalMoveError, InputError
from .kernels.layout import OBSERVATION_VERSION
from .notation import ACTIONS
from .rules import PRESETS, Rules
from .vector import Batch, VectorEnv
from .view import Contract, Trick, View

__all__ = [
    "ACTIONS",
    "OBSERVATION_VERSION",
    "PRESETS",
    "Batch",
    "Contract",
    "Deal",
    "IllegalMoveError",
    "InputError",
    "Rules",
    "Trick",
    "VectorEnv",
    "View",
]
