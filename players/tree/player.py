"""Tree as a `Player`."""

import numpy as np

from ...env import InputError, View
from ...env.view import Views
from ..base import Player
from .decide import SENTENCES, decide_rows

TREE_VERSION = 1
RANDOM_SHARE = {"pro": 0.0, "beginner": 0.25, "monkey": 0.7}


class TreePlayer(Player):
    """Plays the move of the first rule that applies."""

    def explain(self, view: View) -> str:
        return SENTENCES[_decide(Views.of([view]))[1][0]]

    def _policy(self, views: Views) -> np.ndarray:
        actions, _ = _decide(views)
        policy = views.legal().astype(np.float32)
        policy[:, 32:] = 0
        share = np.where(actions < 32, RANDOM_SHARE[self.level], 0)
        policy *= (share / np.maximum(policy.sum(axis=1), 1))[:, None]
        policy[np.arange(len(views)), actions] += 1 - share
        return policy

    def _act(self, views: Views) -> np.ndarray:
        return _decide(views)[0] if self.level == "pro" else super()._act(views)


def _decide(views: Views) -> tuple[np.ndarray, np.ndarray]:
    actions, rules = np.empty(len(views), np.int64), np.empty(len(views), np.int64)
    decide_rows(views.tables, views.hands, actions, rules)
    return actions, rules


def load_tree(name: str, *, level: str, seed: int) -> Player:
    """Load `tree`, the newest version, or `tree@VERSION`."""
    newest = f"tree@{TREE_VERSION}"
    if name not in ("tree", newest):
        raise InputError(f"no Tree version {name!r}: this release has {newest}")
    return TreePlayer(newest, level=level, seed=seed)
