"""The path that a GPU takes, on torch's `meta` device: it has shapes but no numbers, so every read shows."""

import numpy as np
import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode

from belote_rl.cli.app import main
from belote_rl.configs import load_recipe
from belote_rl.models.checkpoint import checksum
from belote_rl.training.distributed.worker import Worker
from belote_rl.training.job import Job
from belote_rl.training.learning.learner import Learner
from belote_rl.training.learning.schedule import plan_iteration
from belote_rl.training.rollout import threads
from belote_rl.training.state import State


class CountingReads(TorchDispatchMode):
    """Answers each copy from `meta` to the CPU with ones, and counts those that would wait for a GPU."""

    waits = 0

    def __torch_dispatch__(self, function, types, args=(), kwargs=None):
        kwargs = kwargs or {}
        if function is torch.ops.aten._to_copy.default and (device := kwargs.get("device")):
            self.waits += device != args[0].device and not kwargs.get("non_blocking")
            if args[0].is_meta and device.type == "cpu":
                return torch.ones(args[0].shape, dtype=args[0].dtype)
        return function(*args, **kwargs)


def test_an_iteration_seldom_waits_for_the_device():
    sizes = {f"{network}.blocks": 1 for network in ("policy", "critic")}
    recipe = load_recipe("neural", {"ppo.batch_deals": 512, "ppo.steps": 2} | sizes)
    worker = Worker(Job.of(recipe), State({}), "meta")
    with CountingReads() as counter:
        worker.step(plan_iteration(recipe, 0, 0, 0))  # it also takes a snapshot
        counter.waits = 0
        worker.step(plan_iteration(recipe, 100, 100_000, 0))
    assert 30 < counter.waits < 80


def test_the_number_of_threads_changes_nothing(tiny, monkeypatch):
    monkeypatch.setattr(threads, "SMALLEST_PART", 4)
    extras = {"house_rules": 0.3, "match_starts": 0.5, "odd_auctions": 0.2, "reward": "match"}
    extras["ppo__ending_weight"] = 0.2
    recipe = tiny(rules="all", opponents=[{"player": "tree", "share": 0.3}], ppo__capot_nudge=0.4, **extras)
    workers = [Worker(Job.of(recipe), State({}), threads=count) for count in (1, 3)]
    assert len({checksum(worker.step(plan_iteration(recipe, 0, 0, 0)).arrays) for worker in workers}) == 1


@pytest.mark.parametrize(
    ("amx", "avx512", "quick", "neural"),
    [
        (False, False, torch.float32, torch.float32),
        (False, True, torch.float32, torch.bfloat16),
        (True, True, torch.float32, torch.bfloat16),
    ],
)
def test_bfloat16_is_chosen_where_it_is_faster(monkeypatch, amx, avx512, quick, neural):
    monkeypatch.setattr(torch.cpu, "_is_amx_tile_supported", lambda: amx)
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: avx512)
    assert [Learner(load_recipe(name)).policy.dtype for name in ("quick", "neural")] == [quick, neural]


def test_bfloat16_learns_nearly_what_float32_does_and_repeats(tiny):
    def step(precision):
        recipe = tiny(precision=precision, ppo__steps=1)
        return Worker(Job.of(recipe), State({})).step(plan_iteration(recipe, 0, 0, 0)).arrays

    exact, rough = step("float32"), step("bfloat16")
    assert checksum(rough) == checksum(step("bfloat16")) != checksum(exact)
    for name in ("optimiser.policy.momentum", "optimiser.critic.momentum"):
        assert rough[name] == pytest.approx(exact[name], abs=0.05 * float(np.abs(exact[name]).max()))


def test_the_self_check_reports_a_speed_or_why_there_is_none(capsys, monkeypatch):
    monkeypatch.setattr("belote_rl.training.self_check.tune_process", lambda: None)
    assert main(["check", "--seconds", "0.01", "--set", "device=cpu", "--set", "ppo.batch_deals=16"]) == 0
    assert "gives the same weights" in capsys.readouterr().out
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert main(["check"]) == 2
    assert "finds no GPU" in capsys.readouterr().err
