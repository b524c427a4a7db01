import numpy as np
import pytest

from belote_rl.env import ACTIONS
from belote_rl.players import Player


class FirstChoice(Player):
    """Makes the first of its favourite moves that is legal, or else the legal move with the lowest number."""

    def __init__(self, name, favourites=()):
        super().__init__(name)
        self.favourites = [ACTIONS.index(move) for move in favourites]

    def _policy(self, views):
        preference = -np.arange(len(ACTIONS), dtype=float)
        preference[self.favourites] = np.arange(len(self.favourites), 0, -1)
        best = np.where(views.legal(), preference, -np.inf).argmax(axis=1)
        return np.eye(len(ACTIONS), dtype=np.float32)[best]


@pytest.fixture
def first_choice():
    """A player whose moves a test can foresee. With no favourites it passes whenever it may."""
    return FirstChoice


@pytest.fixture
def hostile_name():
    return (
        "<script>alert(1)</script>|*a*_b_ [x](y) `c` @someone #1 &amp; $\\frac$ ]]> \"'\n# \x00\x1b\udcff 王"
    )
