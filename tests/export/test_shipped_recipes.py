import pytest

from belote_rl.configs.loading import load_recipe, shipped_recipes
from belote_rl.export.brain import MAX_BYTES
from belote_rl.models.architecture import Architecture
from belote_rl.models.networks import Policy

ENCODER_BYTES = 180_000  # a little more than the graph and its tables take


@pytest.mark.parametrize("name", shipped_recipes())
def test_no_shipped_recipe_trains_a_policy_too_large_to_export(name):
    policy = Policy(Architecture(**load_recipe(name).policy.model_dump()))
    assert sum(parameter.nbytes for parameter in policy.parameters()) + ENCODER_BYTES <= MAX_BYTES
