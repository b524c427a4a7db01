"""Loading and playing a brain file, good or bad."""

import json
import os
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper

from belote_rl.env import PRESETS, Deal, InputError, Rules
from belote_rl.players import brain, load_player
from belote_rl.players.brain import BrainPlayer
from belote_rl.players.brain_file import checked_metadata, sealed

# Interface version 1, with random weights. It has no manifest beside it.
FIXTURE = Path(__file__).parent / "fixtures" / "brain-v1.onnx"
CONTENT = FIXTURE.read_bytes()


@pytest.fixture(scope="module")
def player():
    return load_player(FIXTURE)


@pytest.fixture(scope="module")
def views(player):
    seen = []
    for seed, preset in enumerate(PRESETS):
        deal = Deal(preset, dealer=seed % 4, seed=seed)
        while not deal.over:
            seen.append(deal.view(deal.seat))
            deal.play(player.choose(seen[-1]))
    return seen


def opening(rules):
    deal = Deal(rules, dealer=0, seed=0)
    return deal.view(deal.seat)


def resealed(change=lambda model: None, **metadata):
    """The fixture as a faulty exporter might have written it: changed, but with true checksums."""
    model = onnx.load_model_from_string(CONTENT)
    change(model)
    return sealed(model, checked_metadata("fixture", CONTENT) | metadata)


def poison(model):
    tensor = next(tensor for tensor in model.graph.initializer if tensor.data_type == onnx.TensorProto.FLOAT)
    tensor.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(tensor) * np.float32("nan"), tensor.name))


def test_a_batch_gives_the_moves_of_single_views(player, views, monkeypatch):
    monkeypatch.setattr(brain, "CHUNK", 50)
    assert player.choose_batch(views) == [player.choose(view) for view in views]


def test_it_ranks_exactly_the_legal_moves_and_estimates_both_teams(player, views):
    for view in views[::10]:
        probabilities = player.probabilities(view)
        assert sorted(probabilities) == sorted(view.legal())
        assert sum(probabilities.values()) == pytest.approx(1, abs=1e-5)
        assert player.choose(view) == next(iter(probabilities))
        assert np.isfinite(player.estimate(view)).tolist() == [True, True]


def test_a_pickle_plays_the_same_without_the_file(views, tmp_path):
    (path := tmp_path / "copy.onnx").write_bytes(CONTENT)
    original = load_player(path, level="beginner", seed=4)
    path.unlink()
    twin = pickle.loads(pickle.dumps(original))
    assert twin.choose_batch(views) == original.choose_batch(views)
    assert twin.fingerprint == original.metadata["checksum"]


def test_another_level_shares_the_session(player):
    assert player.at_level("monkey")._runtime is player._runtime
    assert player.level == "pro"


def test_playing_imports_neither_torch_nor_ray_and_sends_no_telemetry():
    program = f"""
import os, sys
from belote_rl.env import Deal
from belote_rl.players import load_player
deal = Deal("coinche", dealer=0, seed=0)
deal.play(load_player({str(FIXTURE)!r}).choose(deal.view(deal.seat)))
print(sorted({{"torch", "ray"}} & set(sys.modules)), os.environ["ORT_DISABLE_TELEMETRY"])
"""
    environment = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, env=environment)
    assert (done.stdout, done.stderr) == ("[] 1\n", "")


def test_every_truncation_is_refused():
    for length in [*range(100), *range(100, len(CONTENT), 997), *range(len(CONTENT) - 1500, len(CONTENT))]:
        with pytest.raises(InputError, match=r"damaged|truncated"):
            BrainPlayer("cut.onnx", CONTENT[:length])


@pytest.mark.parametrize("bits", [0x01, 0xFF])
def test_a_flipped_byte_is_refused_wherever_it_is(bits):
    metadata = CONTENT.rindex(b"format") - 20
    for place in [*range(60), *range(60, metadata, 997), *range(metadata, len(CONTENT))]:
        damaged = bytearray(CONTENT)
        damaged[place] ^= bits
        with pytest.raises(InputError, match="damaged"):
            BrainPlayer("flipped.onnx", bytes(damaged))


def test_nan_weights_are_refused_with_or_without_a_true_checksum():
    model = onnx.load_model_from_string(CONTENT)
    poison(model)
    with pytest.raises(InputError, match="checksum"):
        BrainPlayer("edited.onnx", model.SerializeToString())
    with pytest.raises(InputError, match="NaN"):
        BrainPlayer("diverged.onnx", resealed(poison))


@pytest.mark.parametrize(("last_step", "complaint"), [("Sqrt", "NaN"), ("Sigmoid", "illegal move")])
def test_outputs_that_break_the_interface_never_become_a_move(last_step, complaint):
    def change(model):
        next(node for node in model.graph.node if "probabilities" in node.output).output[0] = "true"
        steps = [("Neg", "true", "negated"), (last_step, "negated", "probabilities")]
        model.graph.node.extend(helper.make_node(kind, [source], [result]) for kind, source, result in steps)

    with pytest.raises(InputError, match=complaint):
        BrainPlayer("odd.onnx", resealed(change)).choose(opening("classique"))


def foreign_model():
    x, y = (helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [1]) for name in "xy")
    return helper.make_model(helper.make_graph([helper.make_node("Relu", ["x"], ["y"])], "other", [x], [y]))


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (foreign_model().SerializeToString(), "an ONNX model but not a Belote brain"),
        (sealed(foreign_model(), checked_metadata("fixture", CONTENT)), "lacks the inputs and outputs"),
        (json.dumps({"format": "belote-rl-brain"}).encode(), "manifest: give the .onnx"),
        (b"some notes\n", "not an ONNX file"),
        (b"", "empty"),
        (resealed(interface_version=2), "interface version 2, newer than version 1.*upgrade"),
        (resealed(rules=["tarot"]), "unknown preset 'tarot'"),
        (resealed(rules=[]), "metadata"),
        (resealed(lambda model: setattr(model.graph.node[-1], "op_type", "Novel")), "cannot load"),
    ],
    ids=[
        "foreign",
        "disguised",
        "manifest",
        "text",
        "empty",
        "newer",
        "unknown rules",
        "no rules",
        "unknown operator",
    ],
)
def test_a_file_that_is_not_a_playable_brain_is_named(tmp_path, content, complaint):
    (path := tmp_path / "file.onnx").write_bytes(content)
    with pytest.raises(InputError, match=complaint) as raised:
        load_player(path)
    assert "file.onnx" in str(raised.value)


def test_a_newer_interface_is_named_however_it_is_sealed():
    model = onnx.load_model_from_string(CONTENT)
    next(entry for entry in model.metadata_props if entry.key == "interface_version").value = "12"
    with pytest.raises(InputError, match="interface version 12"):
        BrainPlayer("future.onnx", model.SerializeToString())


class TestRules:
    content = resealed(rules=["classique", "contree"])

    @pytest.mark.parametrize("rules", ["coinche", "contree-colver", Rules("classique", litige=False)])
    def test_others_are_refused_unless_asked_for(self, rules):
        view, player = opening(rules), BrainPlayer("two.onnx", self.content)
        batch = [opening("classique"), view]
        for ask in (
            player.choose,
            player.probabilities,
            player.estimate,
            lambda _: player.choose_batch(batch),
        ):
            with pytest.raises(InputError, match=r"trained on classique, contree, not on .*--any-rules"):
                ask(view)
        assert BrainPlayer("two.onnx", self.content, any_rules=True).choose(view) in view.legal()

    def test_the_error_names_the_options_that_differ(self):
        with pytest.raises(InputError, match="differs from contree in max_bid, sa_ta;"):
            BrainPlayer("two.onnx", self.content).check_rules(Rules("contree", max_bid=180, sa_ta=True))

    def test_rounding_and_match_options_never_count(self):
        player = BrainPlayer("two.onnx", self.content)
        expected = player.probabilities(opening("classique"))
        for change in ({"rounding": True}, {"match": "4 deals"}, {"belote_cannot_finish": True}):
            assert player.probabilities(opening(Rules("classique", **change))) == expected
