"""A user's own network, reward, loss, optimiser and teacher."""

import inspect
import json
from pathlib import Path

import numpy as np
import pytest

from belote_rl.env import InputError
from belote_rl.models.checkpoint import checkpoints_of, group, read_checkpoint
from belote_rl.players import load_player
from belote_rl.training import train

ROOT = Path(__file__).parents[2]
FLAT = {"kind": "py:mine.Flat", "options": {"width": 16}}
GUESSING = {
    "policy__heads": {"hands": 96},
    "losses": [{"function": "py:mine.guess_the_hands", "weight": 0.5}],
}


@pytest.fixture(autouse=True)
def importable(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples")
    monkeypatch.syspath_prepend(Path(__file__).parent)


def rows_of(run):
    return [json.loads(line) for line in (run / "metrics.jsonl").read_text().splitlines()]


def test_the_page_shows_the_examples_that_are_tested():
    import mine
    import my_player

    page = (ROOT / "docs" / "extending.md").read_text()
    for example in (mine.Flat, mine.keep_your_word, mine.guess_the_hands, my_player.FirstCard):
        assert inspect.getsource(example) in page


@pytest.mark.parametrize(
    "changes",
    [
        {"policy": FLAT, "critic": FLAT, "reward": "py:mine.keep_your_word", "ppo__optimiser": "adam"},
        {"policy__kind": "transformer", "ppo__epochs": 2, "ppo__optimiser": "py:torch.optim.RMSprop"}
        | GUESSING,
    ],
)
def test_a_stopped_run_of_the_users_code_resumes_bit_for_bit(tiny, run, weights_of, tmp_path, changes):
    recipe = tiny(deals=48, ppo__batch_deals=16, ppo__learning_rate=0.001, export=False, **changes)
    run(recipe, tmp_path / "whole")
    assert run(recipe, tmp_path / "broken", [lambda _: True])["deals"] == 16
    run(recipe, tmp_path / "broken")
    assert weights_of(tmp_path / "broken") == weights_of(tmp_path / "whole")


def test_a_checkpoint_never_chooses_the_code_that_runs(tiny, run, tmp_path):
    run(tiny(policy=FLAT, deals=8, export=False), tmp_path / "flat")
    with pytest.raises(InputError, match="--import mine"):
        load_player(tmp_path / "flat")
    assert load_player(tmp_path / "flat", imports=["mine"]).trained_on
    with pytest.raises(InputError, match=r"--set policy.kind=py:mine.Flat"):
        run(tiny(init_from=str(tmp_path / "flat")), tmp_path / "child")
    run(
        tiny(init_from=str(tmp_path / "flat"), policy__kind=FLAT["kind"], deals=8, export=False),
        tmp_path / "child",
    )
    assert read_checkpoint(tmp_path / "child").policy_spec.options == FLAT["options"]


def test_a_first_release_checkpoint_starts_a_run_with_one_more_head(tiny, run, tmp_path):
    old = ROOT / "tests" / "models" / "fixtures" / "checkpoint-format-1.safetensors"
    run(tiny(init_from=str(old), export=False, **GUESSING), tmp_path)
    losses = [row["loss/py:mine.guess_the_hands"] for row in rows_of(tmp_path)]
    assert losses[0] == pytest.approx(np.log(2), abs=0.01) and losses[-1] < losses[0] - 0.005
    assert group(read_checkpoint(tmp_path).arrays, "policy.extras.hands")["head.weight"].any()


def test_a_student_comes_nearer_its_teacher_and_then_plays_on(tiny, run, tmp_path):
    run(tiny(teacher={"player": "tree", "warm_start": 0.8}, deals=640, export=False), tmp_path)
    losses = [row.get("loss/teacher") for row in rows_of(tmp_path)]
    assert losses[7] < losses[4] < losses[0] and losses[8:] == [None, None]


def test_a_teacher_of_bids_is_asked_for_no_take_or_card(tiny, run, tmp_path):
    teacher, rules = {"player": "py:faulty_code.Bidder", "bids_only": True}, ["contree", "classique"]
    run(tiny(teacher=teacher, rules=rules, deals=640, export=False), tmp_path / "bids")
    losses = [row["loss/teacher"] for row in rows_of(tmp_path / "bids")]
    assert 0 < losses[-1] < losses[0]
    with pytest.raises(InputError, match="no bid"):
        run(tiny(teacher=teacher | {"bids_only": False}, rules=rules, export=False), tmp_path / "all")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"policy__kind": "py:faulty_code.Narrow"}, r"py:faulty_code.Narrow must give its logits .*, 393\)"),
        ({"critic__kind": "py:faulty_code.NotANumber"}, "the critic py:faulty_code.NotANumber is not finite"),
        ({"policy__kind": "py:faulty_code.NotANumber"}, "the policy py:faulty_code.NotANumber is not finite"),
        (
            {"policy__kind": "py:faulty_code.Fussy"},
            "py:faulty_code.Fussy failed when it was built: TypeError",
        ),
        ({"policy__kind": "py:nowhere.Flat"}, "cannot load py:nowhere.Flat: ModuleNotFoundError"),
        ({"policy__kind": "transformer", "policy__options": {"width": 15}}, "a multiple of `heads`"),
        ({"reward": "py:faulty_code.one_number"}, "py:faulty_code.one_number must give one number for each"),
        ({"reward": "py:faulty_code.infinite_reward"}, "py:faulty_code.infinite_reward gave a reward that"),
        ({"losses": [{"function": "py:faulty_code.one_number"}]}, "one_number must give a loss for each"),
        ({"losses": [{"function": "py:faulty_code.infinite_loss"}]}, "infinite_loss is not finite"),
        ({"losses": GUESSING["losses"]}, "py:mine.guess_the_hands failed on a minibatch: KeyError: 'hands'"),
        ({"ppo__optimiser": "py:torch.optim.LBFGS"}, "py:torch.optim.LBFGS failed to take a step"),
        ({"teacher": {"player": "tre"}}, "`teacher.player`: no player 'tre'"),
    ],
)
def test_a_fault_is_named_before_training_starts(tiny, tmp_path, changes, message):
    with pytest.raises(InputError, match=message):
        train(tiny(export=False, **changes), tmp_path)
    assert not checkpoints_of(tmp_path)
