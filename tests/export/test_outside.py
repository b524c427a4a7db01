"""Brains from a user's network, from a module trained outside and from another exporter's file."""

import importlib
import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
import onnx.parser
import pytest
import torch
from torch import nn

from belote_rl.cli import main
from belote_rl.env import ACTIONS, InputError, Rules, VectorEnv
from belote_rl.env.view import ViewArray
from belote_rl.evaluation import score_suite
from belote_rl.export import brain, export_brain
from belote_rl.export.brain import check_traceable
from belote_rl.models.checkpoint import save_policy
from belote_rl.models.policy import Policy
from belote_rl.models.spec import NetworkSpec
from belote_rl.players import load_player
from belote_rl.players.asking import single_views
from belote_rl.players.base import policy_of

EXAMPLES = Path(__file__).parents[2] / "examples"
NETWORKS = """
import torch

class Flat(torch.nn.Module):
    def __init__(self, suit_features, general_features, actions):
        super().__init__()
        self.layer = torch.nn.Linear(4 * suit_features + general_features, actions)

    def forward(self, suits, general):
        return self.last(self.layer(torch.cat([suits.flatten(1), general], 1)))

    def last(self, logits):
        return logits

class Exotic(Flat):
    def last(self, logits):
        return torch.special.bessel_j0(logits)

class Branching(Flat):
    def last(self, logits):
        return logits if len(logits) == 5 else -logits
"""
# The first legal move, nearly always.
FIRST_LEGAL = """
<ir_version: 10, opset_import: ["" : 18]>
first (int32[n, 393] legal, int32[n, 2] scores) => (float[n, 393] probabilities, float[n, 2] points)
<int64 axis = {1}, float fall = {-0.1}, int64[1] axes = {1}> {
    mask = Cast <to = 1> (legal)
    places = CumSum (mask, axis)
    logits = Mul (places, fall)
    odds = Exp (logits)
    weights = Mul (odds, mask)
    total = ReduceSum (weights, axes)
    probabilities = Div (weights, total)
    points = Cast <to = 1> (scores)
}
"""


@pytest.fixture(autouse=True)
def few_positions(monkeypatch):
    whole = brain.real_positions
    monkeypatch.setattr(brain, "real_positions", lambda rules, count: whole(rules, min(count, 300)))


@pytest.fixture
def networks(tmp_path, monkeypatch):
    (tmp_path / "my_networks.py").write_text(NETWORKS)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.chdir(tmp_path)
    importlib.invalidate_caches()
    yield
    sys.modules.pop("my_networks", None)


@pytest.mark.slow
def test_even_an_untrained_brain_knows_settled_marks(exported):
    families = ["settled-marks", "no-negative-marks"]
    score = score_suite(exported.path, families, positions=50, deals=0, any_rules=True)
    assert [family.share for family in score.families] == [1, 1]


@pytest.mark.slow
@pytest.mark.usefixtures("networks")
def test_every_command_loads_a_users_checkpoint_only_when_told_to(tmp_path, capsys):
    spec = NetworkSpec(kind="py:my_networks.Flat")
    check_traceable(spec)
    save_policy(Policy(spec), (Rules("contree"),), path := tmp_path / "deals-1.safetensors")
    (position := tmp_path / "position.txt").write_text(
        "rules: contree\ndealer: 3\nhand: JH 9H AH 7H AS TS 8D KC"
    )
    for command in (
        ["evaluate", path, "tree", "--pairs", "2"],
        ["ladder", path, "tree", "--pairs", "2"],
        ["suite", path, "--family", "coinche-capot", "--positions", "2", "--deals", "0"],
        ["conventions", path, "--deals", "10"],
        ["advise", position, "--player", path],
        ["export", path, "--out", tmp_path / "brain.onnx"],
    ):
        sys.modules.pop("my_networks", None)
        assert main([*map(str, command)]) == 2
        assert "--import my_networks" in capsys.readouterr().err
        assert "my_networks" not in sys.modules
        assert main([*map(str, command), "--import", "my_networks"]) == 0
    del sys.modules["my_networks"]
    assert main(["evaluate", str(tmp_path / "brain.onnx"), "tree", "--pairs", "2"]) == 0
    assert "my_networks" not in sys.modules


@pytest.mark.slow
@pytest.mark.usefixtures("networks")
@pytest.mark.parametrize(
    ("kind", "cause"), [("Exotic", "uses aten::special_bessel_j0"), ("Branching", "as it does in torch")]
)
def test_a_network_that_cannot_be_a_brain_is_named_before_training(tmp_path, capfd, kind, cause):
    out = tmp_path / "run"
    assert main(["train", "quick", "--out", str(out), "--set", f"policy.kind=py:my_networks.{kind}"]) == 2
    *progress, line = capfd.readouterr().err.splitlines()
    assert all(each.startswith("Loading PyTorch") for each in progress)
    assert re.search(rf"py:my_networks\.{kind} .*{cause}.*export=false", line)
    assert not list(out.rglob("*.safetensors"))


def outside(version=1, outputs=393):
    torch.manual_seed(0)
    features = VectorEnv("contree", 1, observation_version=version).reset().observation.shape[1]
    return nn.Sequential(nn.Linear(features, 8), nn.Dropout(), nn.Tanh(), nn.Linear(8, outputs))


@pytest.mark.slow
@pytest.mark.parametrize(("version", "sees_match"), [(1, False), (2, False), (2, True)])
def test_a_module_trained_outside_plays_as_its_brain(tmp_path, positions, version, sees_match):
    module, options = outside(version), {"observation_version": version, "sees_match": sees_match}
    made = export_brain(module, tmp_path / "brain.onnx", rules=["classique", "contree"], **options)
    assert module.training
    player = load_player(made.path, any_rules=True)
    assert player.trained_on == (Rules("classique"), Rules("contree"))
    shown = ViewArray(positions.tables.copy(), positions.hands, positions.rules)
    if not sees_match:
        shown.tables["scores"] = shown.tables["pot"] = 0
    logits = module.eval()(torch.from_numpy(shown.observation(version=version)).float())
    expected = logits.masked_fill(~torch.from_numpy(shown.legal()), -1e9).softmax(1).detach()
    assert np.allclose(policy_of(player, positions), expected, atol=1e-4)
    estimates = np.array([player.estimate(view) for view in single_views(positions)[:50]])
    assert estimates.min() >= 0
    assert estimates.std() > 10


@pytest.mark.parametrize(
    ("options", "outputs", "complaint"),
    [
        ({"rules": None}, 393, "give --rules"),
        ({}, 32, r"Sequential must give its logits as a tensor of shape \(3, 393\)"),
        ({"observation_version": 2}, 393, "Sequential failed on float32 rows of observation version 2"),
    ],
)
def test_a_module_that_does_not_fit_is_named(tmp_path, options, outputs, complaint):
    with pytest.raises(InputError, match=complaint):
        export_brain(outside(1, outputs), tmp_path / "brain.onnx", **{"rules": "contree"} | options)
    assert not list(tmp_path.iterdir())


def seal(tmp_path, text, *options):
    onnx.save(onnx.parser.parse_model(text), tmp_path / "model.onnx")
    return main(["export", str(tmp_path / "model.onnx"), "--out", str(tmp_path / "brain.onnx"), *options])


def test_another_exporters_file_is_sealed_and_plays(tmp_path, positions):
    assert seal(tmp_path, FIRST_LEGAL, "--rules", "contree,coinche") == 0
    assert json.loads((tmp_path / "brain.json").read_text())["rules"] == ["contree", "coinche"]
    views = single_views(positions)[:100]
    moves = load_player(tmp_path / "brain.onnx", any_rules=True).choose_batch(views)
    assert moves == [min(view.legal(), key=ACTIONS.index) for view in views]


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("scores", "marks", "has an input 'marks'"),
        ("int32[n, 2]", "int64[n, 2]", "`scores` of .* must be int32"),
        ("points", "value", "exactly the float32 outputs"),
        ("ir_version: 10", "ir_version: 11", "older apps cannot load"),
        ("Exp (", "com.microsoft.Gelu (", "uses com.microsoft::Gelu"),
        ("scores) =>", "scores, int32[n, 19] rules) =>", "13 columns, or any number"),
        ("Mul (odds, mask)", "Identity (odds)", "weight to an illegal move"),
        ("Div (weights, total)", "Identity (weights)", "do not add up to 1"),
        ("Div (weights, total)", "Div (weights, weights)", "NaN"),
        ("(scores)", "(legal)", "`points` of .* shape|failed in ONNX Runtime"),
        ("Exp (", "Nothing (", "failed in ONNX Runtime"),
    ],
)
def test_a_file_that_breaks_the_interface_is_not_sealed(tmp_path, capsys, old, new, complaint):
    assert seal(tmp_path, FIRST_LEGAL.replace(old, new), "--rules", "contree") == 2
    assert re.search(complaint, capsys.readouterr().err)
    assert [path.name for path in tmp_path.iterdir()] == ["model.onnx"]


def test_a_file_of_13_columns_cannot_claim_house_rules(tmp_path, capsys):
    narrow = FIRST_LEGAL.replace("scores) =>", "scores, int32[n, 13] rules) =>")
    assert seal(tmp_path, narrow, "--rules", '{"preset": "contree", "counting": "bid"}') == 2
    assert "cannot read house rules" in capsys.readouterr().err
    assert seal(tmp_path, narrow, "--rules", "contree") == 0
    assert "house_rules" not in load_player(tmp_path / "brain.onnx").metadata


def test_an_option_that_would_be_ignored_is_refused(tmp_path, capsys):
    assert seal(tmp_path, FIRST_LEGAL, "--rules", "contree", "--int8") == 2
    assert main(["export", "neural", "--out", str(tmp_path / "brain.onnx"), "--rules", "contree"]) == 2
    assert re.findall(r"`(\w+)` does not apply", capsys.readouterr().err) == ["int8", "rules"]


def run_example(name, *arguments):
    """The lower and upper end of the lead that it prints."""
    printed = subprocess.check_output([sys.executable, EXAMPLES / name, *arguments], text=True)
    return tuple(map(float, re.search(r"\((\S+) to (\S+)\)", printed).groups()))


@pytest.mark.slow
def test_the_example_player_loses_to_tree():
    assert run_example("my_player.py")[1] < 0


@pytest.mark.slow
def test_the_example_loop_learns_to_beat_random_play(tmp_path):
    assert run_example("outside_loop.py", tmp_path / "brain.onnx", "20")[0] > 10
