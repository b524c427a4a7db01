"""The encoder inside a brain against the engine's observation kernel."""

import numpy as np
import pytest
import torch

from belote_rl.env import PRESETS, Rules
from belote_rl.env.kernels.layout import GENERAL_FEATURES, SUIT_FEATURES, size_of
from belote_rl.env.rules import CHOICES
from belote_rl.export.encoder import Encoder
from belote_rl.export.positions import real_positions
from belote_rl.players.brain_interface import input_tensors

OVERRIDES = [
    *(Rules("coinche-sa-ta", obligations=obligations) for obligations in CHOICES["obligations"]),
    *(Rules("klaverjas-amsterdam", trump_choice=choice) for choice in ("turned-card", "proposed")),
    *(Rules("classique-annonces", trump_choice=choice) for choice in ("forced", "proposed")),
    Rules("classique", belote=False, obligations="amsterdam"),
    Rules("coinche", scoring="coinche-ffb", max_bid=80),
    Rules("contree", sa_ta=True, declarations=True, max_bid=650),
    Rules("klaverjas-rotterdam", roem=False, obligations="discard"),
]


@pytest.fixture(scope="module")
def encoder():
    return Encoder()


def by_name(layout, values):
    ends = np.cumsum([feature.size for feature in layout])
    return dict(zip([feature.name for feature in layout], np.split(values, ends[:-1], axis=-1), strict=True))


def compare(encoder, views):
    """Assert that the two agree, and give the names of the features that were 0 throughout."""
    suits, general = encoder({name: torch.tensor(fact) for name, fact in input_tensors(views).items()})
    ends = np.cumsum([4 * size_of(SUIT_FEATURES), size_of(GENERAL_FEATURES)])
    kernel_suits, kernel_general, _ = np.split(views.observation(), ends, axis=1)
    unused = []
    for layout, found, expected in (
        (SUIT_FEATURES, suits, kernel_suits.reshape(len(views), 4, -1)),
        (GENERAL_FEATURES, general, kernel_general),
    ):
        found = by_name(layout, found.numpy())
        for name, values in by_name(layout, expected).items():
            assert np.array_equal(found[name], values), name
            unused += [] if values.any() else [name]
    return unused


@pytest.mark.parametrize("randomness", [0.05, 0.8])
@pytest.mark.parametrize("rules", [[*map(Rules, PRESETS)], OVERRIDES], ids=["presets", "overrides"])
def test_every_feature_equals_the_kernels(encoder, rules, randomness):
    assert compare(encoder, real_positions(rules, 6000, randomness=randomness)) == []


def test_a_row_alone_needs_no_padding(encoder, positions):
    lengths, rows = np.unique(positions.tables["call_count"], return_index=True)
    assert {0, 1, 2, 3, 4, 5} <= set(lengths.tolist())
    for row in rows:
        compare(encoder, positions.take(np.array([row])))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(1, 6))
def test_many_more_positions(encoder, seed):
    compare(encoder, real_positions([*map(Rules, PRESETS), *OVERRIDES], 20_000, seed=seed, randomness=0.3))
