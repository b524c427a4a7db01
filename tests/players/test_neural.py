"""The shipped brain. Its strength is gated by `.ci/run`."""

import json

import pytest

from belote_rl.configs import load_recipe
from belote_rl.configs.stored import differing_keys
from belote_rl.env import ACTIONS, PRESETS, Deal
from belote_rl.export.manifest import without_paths
from belote_rl.models.checkpoint import read_checkpoint
from belote_rl.players import load_player
from belote_rl.players.loading import NEURAL_BRAIN, find_checkpoint, neural_brains

RECIPES = {"neural@1": "neural", "neural@2": "neural-2-finish"}
FIRST_HAND = (0, 1, 2, 12, 13, 20, 21, 22)  # the deck positions of the seat after the dealer


@pytest.fixture(scope="module")
def neural():
    return load_player("neural")


def positions(rules, player, seeds):
    for seed in seeds:
        deal = Deal(rules, seed=seed)
        while not deal.over:
            yield deal
            deal.play(player.choose(deal.view(deal.seat)))


@pytest.mark.parametrize("name", neural_brains())
def test_a_brain_its_weights_and_its_recipe_belong_together(name):
    neural = load_player(name)
    manifest = json.loads(neural.path.with_suffix(".json").read_text())
    assert (manifest["checksum"], manifest["rules"]) == (neural.fingerprint, list(PRESETS))
    recipe, stored = load_recipe(RECIPES[name]), read_checkpoint(find_checkpoint(name)).training["recipe"]
    assert "/" not in json.dumps(stored)
    written = without_paths(recipe.model_dump(mode="json"))
    assert differing_keys(*map(type(recipe).model_validate, (stored, written))) == []
    weights = load_player(find_checkpoint(name))
    for deal in positions("coinche", neural, [1]):
        view = deal.view(deal.seat)
        assert weights.probabilities(view) == pytest.approx(neural.probabilities(view), abs=1e-4)


@pytest.mark.parametrize("path", [NEURAL_BRAIN, find_checkpoint("neural")], ids=["brain", "weights"])
def test_each_file_is_at_most_two_megabytes(path):
    assert path.stat().st_size <= 2_000_000


@pytest.mark.parametrize("rules", PRESETS)
def test_renaming_the_suits_only_renames_its_probabilities(neural, rules):
    suits = dict(zip("SHDC", "DSCH", strict=True))

    def renamed(move):
        return move[:-1] + suits.get(move[-1], move[-1])

    for deal in positions(rules, neural, range(2)):
        record = deal.to_record()
        twin = Deal.from_record(record | {key: list(map(renamed, record[key])) for key in ("deck", "moves")})
        expected = {
            renamed(move): chance for move, chance in neural.probabilities(deal.view(deal.seat)).items()
        }
        assert neural.probabilities(twin.view(twin.seat)) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("rules", ["contree", "contree-colver", "coinche"])
@pytest.mark.parametrize(
    ("hand", "bid"),
    [("JH 9H AH TH KH QH AS AD", "capotH"), ("JS 9S AS TS 8S AD TD AC", "capotS")],
)
def test_it_bids_capot_on_a_hand_that_cannot_lose_a_trick(neural, rules, hand, bid):
    mine = hand.split()
    rest = [card for card in ACTIONS[:32] if card not in mine]
    deck = [mine.pop() if position in FIRST_HAND else rest.pop() for position in range(32)]
    assert neural.choose(Deal(rules, dealer=3, deck=deck).view(0)) == bid
