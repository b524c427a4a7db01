"""Tree as a `Player`."""

import numpy as np

from ...env import InputError, View
from ...env.view import Views
from ..base import Player
from .decide import decide
from .levels import CARELESS_SENTENCE, HASTY_SENTENCE, hasty_moves, policy_at
from .reasons import SENTENCES, Rule

# Gates and published figures rest on this version's moves. Any change to them needs a new version.
TREE_VERSION = 1


class TreePlayer(Player):
    """Makes the move of the first rule that applies, or at a lower level sometimes a mistake."""

    def explain(self, view: View) -> str:
        views = Views.of([view])
        own, rules = decide(views)
        action = self._act(views)[0]
        if action == own[0]:
            return SENTENCES[Rule(rules[0])]
        return HASTY_SENTENCE if action == hasty_moves(views, own)[0] else CARELESS_SENTENCE

    def _policy(self, views: Views) -> np.ndarray:
        return policy_at(self.level, views, decide(views)[0])

    def _act(self, views: Views) -> np.ndarray:
        return decide(views)[0] if self.level == "pro" else super()._act(views)


def load_tree(name: str, *, level: str, seed: int) -> Player:
    """Load `tree`, which is the newest version, or `tree@VERSION`."""
    newest = f"tree@{TREE_VERSION}"
    if name not in ("tree", newest):
        raise InputError(f"unknown Tree version {name!r}: this release has {newest}")
    return TreePlayer(newest, level=level, seed=seed)
