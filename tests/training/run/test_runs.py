"""Whole runs in one process."""

import errno
import importlib.metadata
import json
import os
import shutil
import signal
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from tensorboard.plugins.hparams.plugin_data_pb2 import HParamsPluginData

from belote_rl.configs import Recipe, load_recipe
from belote_rl.configs.loading import shipped_recipes
from belote_rl.env import PRESETS, InputError, Rules
from belote_rl.env.deal_array import DealArray
from belote_rl.env.kernels.actions import PASS
from belote_rl.evaluation import evaluate
from belote_rl.export.size import expected_bytes
from belote_rl.models.checkpoint import checkpoint_path, checkpoints_of, group, read_checkpoint
from belote_rl.models.spec import NetworkSpec
from belote_rl.players import load_player
from belote_rl.players.loading import find_checkpoint
from belote_rl.training import TrainingError, train
from belote_rl.training.distributed.pool import LocalPool
from belote_rl.training.distributed.worker import Lead
from belote_rl.training.errors import Interrupted, NotFiniteError, WorkerLostError
from belote_rl.training.learning import losses
from belote_rl.training.metrics import Metrics
from belote_rl.training.run import folder
from belote_rl.training.run.auction_watch import CollapseWatch, measure_deals
from belote_rl.training.run.benchmark import BENCHMARK_SEED
from belote_rl.training.run.files import held
from belote_rl.training.run.fitting import Run

FORMAT_1 = Path(__file__).parents[2] / "models" / "fixtures" / "checkpoint-format-1.safetensors"
EVERY_ITERATION = {"checkpoints__every_seconds": 1e-9}
COMPANY = {
    "rules": list(PRESETS),
    "opponents": [{"player": "snapshot", "share": 0.4}, {"player": "tree", "share": 0.2}],
    "partners": [{"player": "snapshot", "level": "beginner", "share": 0.3}],
    "snapshots": {"every_deals": 100, "keep": 2},
    "lopsided": 0.1,
}


def at_iteration(monkeypatch, iteration, action, times=1):
    """Call `action` in the middle of that iteration, once the worker has already changed its weights."""
    step, left = LocalPool.step, [times]

    def troubled(pool, plan):
        steps = step(pool, plan)
        if plan.iteration == iteration and left[0]:
            left[0] -= 1
            action()
        return steps

    monkeypatch.setattr(LocalPool, "step", troubled)


def lines_of(path):
    return [json.loads(line) for line in (path / "metrics.jsonl").read_text().splitlines()]


def lose_worker():
    raise WorkerLostError("a worker died")


@pytest.fixture(scope="module")
def unbroken(tiny, run, tmp_path_factory):
    path = tmp_path_factory.mktemp("unbroken")
    assert run(tiny(**COMPANY, **EVERY_ITERATION), path)["resumed_from_deals"] == 0
    return path


@pytest.fixture
def finished(unbroken, tmp_path):
    return Path(shutil.copytree(unbroken, tmp_path / "run"))


@pytest.mark.slow
def test_a_small_seeded_run_learns(tiny, run, tmp_path):
    sizes = {"rules": "klaverjas-amsterdam", "ppo__batch_deals": 256, "ppo__steps": 4}
    run(tiny(**sizes, deals=1), tmp_path / "new")
    run(tiny(**sizes, deals=12_000), tmp_path / "trained")
    assert evaluate(tmp_path / "trained", tmp_path / "new", "klaverjas-amsterdam", pairs=500).low > 30


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_a_signal_saves_and_the_resumed_run_is_bit_identical(
    tiny, run, weights_of, unbroken, tmp_path, monkeypatch, number, status
):
    at_iteration(monkeypatch, 2, lambda: signal.raise_signal(number))
    with pytest.raises(Interrupted) as stop:
        run(tiny(**COMPANY), tmp_path)
    assert stop.value.exit_status == status
    assert run(tiny(**COMPANY), tmp_path)["resumed_from_deals"] == 128
    assert [row["deals"] for row in lines_of(tmp_path)] == [64, 128, 192, 256]
    assert weights_of(tmp_path) == weights_of(unbroken)


def test_another_seed_gives_other_weights(tiny, run, weights_of, unbroken, tmp_path):
    run(tiny(**COMPANY, seed=1), tmp_path)
    assert weights_of(tmp_path) != weights_of(unbroken)


def test_a_lost_worker_changes_nothing(tiny, run, weights_of, unbroken, tmp_path, monkeypatch, caplog):
    at_iteration(monkeypatch, 2, lose_worker)
    run(tiny(**COMPANY), tmp_path)
    assert "replacing the workers" in caplog.text
    assert weights_of(tmp_path) == weights_of(unbroken)


def test_workers_that_keep_dying_end_the_run_saved(tiny, run, tmp_path, monkeypatch):
    at_iteration(monkeypatch, 1, lose_worker, times=99)
    with pytest.raises(TrainingError, match="5 times in a row"):
        run(tiny(), tmp_path)
    assert read_checkpoint(tmp_path).training["deals"] == 64


def test_a_damaged_newest_checkpoint_falls_back(tiny, run, weights_of, unbroken, finished, caplog):
    newest = checkpoints_of(finished)[-1][1]
    newest.write_bytes(newest.read_bytes()[:-9])
    with pytest.raises(InputError, match="is damaged"):  # a gate must never judge an older one unasked
        evaluate(finished, "tree")
    assert run(tiny(**COMPANY, **EVERY_ITERATION), finished)["resumed_from_deals"] == 192
    assert f"{newest} is damaged" in caplog.text
    assert (finished / "damaged" / newest.name).exists()
    assert [row["iteration"] for row in lines_of(finished)] == [1, 2, 3, 4]
    assert weights_of(finished) == weights_of(unbroken)


def test_a_run_never_starts_afresh_over_an_old_one(tiny, run, finished):
    recipe = tiny(**COMPANY, **EVERY_ITERATION)
    for _, path in checkpoints_of(finished):
        path.write_bytes(b"")
    for _ in range(2):
        with pytest.raises(InputError, match=r"every checkpoint .* is damaged"):
            run(recipe, finished)
    shutil.rmtree(finished / "checkpoints")
    (finished / "brain.onnx").write_bytes(b"precious")
    with pytest.raises(InputError, match="no checkpoint to go on from"):
        train(recipe, finished)


def test_a_changed_recipe_is_refused_with_its_keys(tiny, run, finished):
    before = (finished / "run.json").read_text()
    with pytest.raises(InputError, match=r"seed: 0 -> 1; deals: 256 -> 200; ppo.clip: 0.2 -> 0.3"):
        run(tiny(**COMPANY, **EVERY_ITERATION, seed=1, deals=200, ppo__clip=0.3), finished)
    assert (finished / "run.json").read_text() == before


def test_a_larger_budget_goes_on_and_a_spent_one_trains_no_more(tiny, run, finished):
    recipe = tiny(**COMPANY, **EVERY_ITERATION, deals=300, workers=2)
    for resumed_from in (256, 300):
        summary = run(recipe, finished)
        assert (summary["resumed_from_deals"], summary["deals"]) == (resumed_from, 300)


def test_a_format_1_checkpoint_resumes(run, tmp_path):
    stored = read_checkpoint(FORMAT_1).training
    (tmp_path / "checkpoints").mkdir()
    shutil.copy(FORMAT_1, checkpoint_path(tmp_path, stored["deals"]))
    summary = run(Recipe.model_validate(stored["recipe"] | {"deals": stored["deals"] + 10}), tmp_path)
    assert (summary["resumed_from_deals"], summary["deals"]) == (stored["deals"], stored["deals"] + 10)


def test_two_jobs_cannot_share_a_folder(tiny, tmp_path):
    with held(tmp_path), pytest.raises(InputError, match="in use by another training job"):
        train(tiny(), tmp_path)


def test_a_loss_that_is_not_finite_stops_the_run(tiny, run, tmp_path, monkeypatch):
    def spoil():
        monkeypatch.setattr(losses, "_entropy", lambda policy: policy.sum(dim=1) * torch.nan)

    at_iteration(monkeypatch, 1, spoil)
    with pytest.raises(TrainingError, match="the policy's loss is not finite after 128 deals"):
        run(tiny(**EVERY_ITERATION), tmp_path)
    assert read_checkpoint(tmp_path).training["deals"] == 128


def test_the_rate_may_be_lowered_once_the_run_has_diverged_and_only_then(tiny, run, tmp_path, monkeypatch):
    def diverge():
        raise NotFiniteError("the loss is not finite")

    at_iteration(monkeypatch, 1, diverge)
    with pytest.raises(TrainingError, match=r"--set ppo\.learning_rate="):
        run(tiny(**EVERY_ITERATION), tmp_path)
    with pytest.raises(InputError, match="another recipe"):
        run(tiny(ppo__learning_rate=0.5), tmp_path)
    assert run(tiny(ppo__learning_rate=0.001, deals=257), tmp_path)["resumed_from_deals"] == 64
    assert read_checkpoint(tmp_path).training["recipe"]["ppo"]["learning_rate"] == 0.001
    with pytest.raises(InputError, match=r"ppo\.learning_rate: 0.001 -> 0.0005"):
        run(tiny(ppo__learning_rate=0.0005, deals=257), tmp_path)


def test_a_full_disk_stops_the_run_and_leaves_the_last_checkpoint_whole(tiny, tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    at_iteration(monkeypatch, 2, lambda: monkeypatch.setattr(os, "fsync", full))
    with pytest.raises(TrainingError, match="No space left on device"):
        train(tiny(**EVERY_ITERATION), tmp_path)
    assert read_checkpoint(tmp_path).training["deals"] == 128
    assert not list(tmp_path.rglob("*.partial"))


def test_a_policy_too_large_to_export_is_refused_before_it_is_trained(tiny, tmp_path):
    with pytest.raises(InputError, match=r"`policy` is too large.*export=false"):
        train(tiny(policy={"suit_width": 512, "general_width": 512}), tmp_path / "run")
    assert not (tmp_path / "run").exists()


@pytest.mark.slow
def test_a_policy_too_large_for_float32_ends_as_an_int8_brain(tiny, tmp_path):
    size = {"suit_width": 192, "general_width": 256, "blocks": 2}
    train(tiny(policy=size, deals=64), tmp_path)
    assert json.loads((tmp_path / "brain.json").read_text())["weights"] == "int8"
    assert (
        0 < expected_bytes(NetworkSpec(**size), int8=True) - (tmp_path / "brain.onnx").stat().st_size < 50_000
    )


def test_a_collapse_is_reported_once_and_for_its_own_rules():
    rules = Rules("contree"), Rules("klaverjas-amsterdam")
    deals, metrics, watch = DealArray.shuffled(rules, 0, np.arange(2000)), Metrics(), CollapseWatch(rules)
    while len(rows := deals.open_rows()):
        legal = deals.views(rows).legal()
        deals.play(rows, np.where(legal[:, PASS], PASS, legal.argmax(axis=1)))
    measure_deals(deals.tables, rules, metrics)
    (warning,) = watch.warnings(metrics, len(deals))
    assert "100% of contree deals are passed out" in warning
    assert watch.warnings(metrics, len(deals)) == []


def test_init_from_takes_the_weights_and_their_size_to_house_rules(tiny, run, unbroken, tmp_path):
    house = {"preset": "classique", "obligations": "discard"}
    recipe = tiny(
        init_from=str(unbroken), rules=house, deals=8, ppo__learning_rate=1e-7, policy={"blocks": 3}
    )
    run(recipe, tmp_path)
    start, end = read_checkpoint(unbroken), read_checkpoint(tmp_path)
    assert (end.policy_spec, end.rules) == (start.policy_spec, (Rules.of(house),))
    for name, array in group(start.arrays, "policy").items():
        assert np.allclose(array, end.arrays[f"policy.{name}"], atol=1e-5)
    assert run(recipe, tmp_path)["resumed_from_deals"] == 8


def test_the_shipped_weights_start_a_run_with_both_networks(tiny, run, tmp_path):
    run(tiny(init_from="neural", deals=8, ppo__learning_rate=1e-7), tmp_path)
    end = read_checkpoint(tmp_path).arrays
    start = read_checkpoint(find_checkpoint("neural")).arrays
    assert {name.partition(".")[0] for name in start} == {"policy", "critic"}
    for name, array in start.items():
        assert end[name].dtype == np.float32
        assert np.allclose(array, end[name][..., : array.shape[-1]], atol=1e-5)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"workers": 4000, "ppo__batch_deals": 4000}, "`workers` is 4000, but this machine has"),
        ({"init_from": "nowhere"}, "`init_from`: no checkpoint or run folder at nowhere"),
        ({"partners": [{"player": "tre", "share": 0.1}]}, "`partners`: no player 'tre'"),
        ({"partners": [{"player": "snapshot", "level": "ace", "share": 1}]}, "`partners`: unknown level"),
        ({"rules": "coinche", "opponents": [{"player": str(FORMAT_1), "share": 1}]}, "not on coinche"),
        ({"imitation": {"records": ["nowhere.jsonl"]}}, "nowhere.jsonl: cannot be read"),
    ],
)
def test_what_cannot_work_is_refused_before_anything_starts(tiny, tmp_path, changes, message):
    with pytest.raises(InputError, match=message):
        train(tiny(**changes), tmp_path / "run")
    assert not checkpoints_of(tmp_path / "run")


def test_a_run_describes_itself(unbroken):
    described = json.loads((unbroken / "run.json").read_text())
    assert (described["recipe"]["workers"], described["versions"]["numpy"]) == (1, np.__version__)
    board = EventAccumulator(str(unbroken / "tensorboard")).Reload()
    start = board.PluginTagToContent("hparams")["_hparams_/session_start_info"]
    hparams = HParamsPluginData.FromString(start).session_start_info.hparams
    assert (hparams["ppo.batch_deals"].number_value, hparams["device"].string_value) == (64, "auto")
    tags = set(board.Tags()["scalars"])
    assert tags <= set(lines_of(unbroken)[-1])
    assert tags >= {
        *("loss/policy", "loss/value", "ppo/kl", "ppo/clip_fraction", "critic/explained_variance"),
        *("entropy/calls", "entropy/cards", "time/rollout", "time/gradients", "strength/lead_over_tree"),
        *("deals/void", "deals/made", "deals/coinched", "deals/capot", "deals/mean_bid"),
    }


def test_a_run_needs_neither_ray_nor_any_package_metadata(tiny, run, tmp_path, monkeypatch):
    def missing(name):
        raise importlib.metadata.PackageNotFoundError(name)

    monkeypatch.setattr(importlib.metadata, "version", missing)
    monkeypatch.setitem(sys.modules, "ray", None)
    assert run(tiny(deals=8), tmp_path)["deals"] == 8
    assert json.loads((tmp_path / "run.json").read_text())["versions"]["ray"] is None
    with pytest.raises(InputError, match=r"Ray is not installed.*ray=false"):
        train(tiny(ray=True), tmp_path)


def test_callbacks_get_each_line_and_can_stop_a_run_that_then_resumes(
    tiny, run, weights_of, unbroken, tmp_path
):
    seen = []
    summary = run(tiny(**COMPANY), tmp_path, [lambda row: row["deals"] == 128, seen.append, len])
    assert (summary["deals"], summary["stopped_early"], seen) == (128, True, lines_of(tmp_path))
    with (tmp_path / "metrics.jsonl").open("a") as lines:
        lines.write('{"iteration": 3, "dea')
    with pytest.raises(ZeroDivisionError):
        run(tiny(**COMPANY), tmp_path, [lambda _: 1 / 0])
    assert run(tiny(**COMPANY), tmp_path)["resumed_from_deals"] == 192
    assert [row["iteration"] for row in lines_of(tmp_path)] == [1, 2, 3, 4]
    assert weights_of(tmp_path) == weights_of(unbroken)


@pytest.mark.parametrize("callbacks", [print, [3]])
def test_callbacks_are_checked_first(tiny, tmp_path, callbacks):
    with pytest.raises(InputError, match="a list of functions"):
        train(tiny(), tmp_path, callbacks=callbacks)


@pytest.mark.parametrize(
    "name", ["run.json", "report.json", "brain.json", "metrics.jsonl", "parent.safetensors", "tensorboard"]
)
def test_a_file_of_the_users_is_never_replaced(tiny, tmp_path, name):
    (tmp_path / name).write_text('{"recipe": "soup", "versions": 2}')
    with pytest.raises(InputError, match=f"{name} was not written by this command"):
        train(tiny(), tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_a_read_only_folder_is_named(tiny, tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.EROFS, os.strerror(errno.EROFS))

    monkeypatch.setattr(Path, "mkdir", refuse)
    with pytest.raises(InputError, match=r"cannot write in .*run \(Read-only file system\)"):
        train(tiny(), tmp_path / "run")


def test_without_export_a_large_policy_trains_and_is_judged_on_the_common_deals(tiny, tmp_path):
    large = {"suit_width": 8, "general_width": 1100, "blocks": 1}
    recipe = tiny(policy=large, export=False, deals=2, seed=5, ppo__steps=1, benchmark_pairs=2)
    report = train(recipe, tmp_path)
    assert not (tmp_path / "brain.onnx").exists()
    assert (report["seed"], report["exported"]) == (BENCHMARK_SEED, False)
    with pytest.raises(InputError, match="`policy` is too large"):
        train(recipe.model_copy(update={"export": True}), tmp_path)


def test_finetune_inherits_and_reports_its_lead_over_a_parent_that_has_since_gone(finished, tmp_path):
    settings = {"init_from": str(finished), "rules.rounding": True, "opponents": [], "export": False}
    small = {"deals": 64, "ray": False, "checkpoints.pairs": 2, "ppo.learning_rate": 0.05, "ppo.steps": 2}
    child = tmp_path / "child"
    first = train(load_recipe("finetune", settings | small | {"benchmark_pairs": 8}), child)
    parent, recipe = (read_checkpoint(each).training["recipe"] for each in (finished, child))
    assert (recipe["partners"], recipe["lopsided"], recipe["opponents"]) == (parent["partners"], 0.1, [])
    rules = [Rules(preset, rounding=True) for preset in PRESETS]
    assert list(map(Rules.of, recipe["rules"])) == rules
    direct = evaluate(child, finished, rules, pairs=16, seed=first["seed"], any_rules=True)
    shutil.rmtree(finished)
    again = train(load_recipe("finetune", settings | small | {"benchmark_pairs": 16}), child)
    assert again["parent"]["lead"] == direct.lead != 0


def test_a_flipped_bit_in_the_newest_format_number_falls_back(tiny, run, finished):
    newest = checkpoints_of(finished)[-1][1]
    content = bytearray(newest.read_bytes())
    content[content.index(mark := rb"\"format\": ") + len(mark)] ^= 4
    newest.write_bytes(content)
    assert run(tiny(**COMPANY, **EVERY_ITERATION), finished)["resumed_from_deals"] == 192


def test_best_names_the_checkpoint_that_led_by_most_however_early(tiny, run, tmp_path, monkeypatch):
    leads = iter([1.0, 2.0, 3.0, 4.0, 5.0, 9.0, 7.0, 8.0, 8.0, 8.0])
    monkeypatch.setattr(LocalPool, "probe", lambda *_: [Lead(next(leads), 1.0, {})])
    recipe = tiny(**EVERY_ITERATION, deals=20, ppo__batch_deals=2, ppo__steps=1, checkpoints__keep=2)
    run(recipe, tmp_path, [lambda row: row["iteration"] == 7])
    run(recipe, tmp_path)
    assert [deals for deals, _ in checkpoints_of(tmp_path)] == [2, 4, 8, 12, 16, 18, 20]
    assert (
        load_player(f"{tmp_path}@best").fingerprint == load_player(checkpoint_path(tmp_path, 12)).fingerprint
    )


def test_the_lead_is_tracked_for_each_preset(unbroken):
    assert {f"lead/{preset}" for preset in PRESETS} & set(lines_of(unbroken)[-1])


def test_neural_stays_the_brain_that_a_run_began_with(tiny, run, tmp_path, monkeypatch):
    recipe = tiny(opponents=[{"player": "neural", "share": 1}], ppo__batch_deals=2, ppo__steps=1)
    monkeypatch.setattr(folder, "neural_brains", lambda: ["neural@1"])
    run(recipe, tmp_path / "old", [lambda _: True])
    monkeypatch.setattr(folder, "neural_brains", lambda: ["neural@1", "neural@99"])
    assert Run(recipe, tmp_path / "old").load_job().fixed_players[0].name == "neural@1"
    with pytest.raises(InputError, match="neural@99"):
        Run(recipe, tmp_path / "new").load_job()


def test_a_shipped_recipe_begun_by_the_first_release_goes_on_as_it_began(tmp_path):
    (tmp_path / "checkpoints").mkdir()
    shutil.copy(FORMAT_1, checkpoint_path(tmp_path, (stored := read_checkpoint(FORMAT_1).training)["deals"]))
    resumed = Run(load_recipe("quick"), tmp_path)
    assert resumed.recipe.ppo.model_dump().items() >= stored["recipe"]["ppo"].items()
    assert (resumed.recipe.observation, resumed.recipe.precision) == (1, "float32")
    assert (resumed.recipe.deals, resumed.folder.neural) == (stored["recipe"]["deals"], "neural@1")


@pytest.mark.slow
@pytest.mark.parametrize("name", shipped_recipes())
def test_a_shipped_recipe_fits_a_brain_and_takes_a_step(run, tmp_path, name):
    here = {"ray": False, "ray_address": None, "device": "cpu"}
    if name == "neural-2-finish":  # it goes on from a run of nine hours
        here["init_from"] = "neural@2"
    recipe = load_recipe(name, here | {"deals": 32, "ppo.steps": 2, "checkpoints.pairs": 2})
    assert run(recipe, tmp_path)["deals"] == 32
    assert not Run(recipe, tmp_path).int8
