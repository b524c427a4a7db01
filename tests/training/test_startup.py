"""What a run does before it trains."""

import logging
import subprocess
import sys
import time

import pytest

from belote_rl.training import precompile, stages

# Prints the large kernels that a run has to load beyond those of the two parts.
LEFT_OVER = """
import gc, sys
from numba.core.registry import CPUDispatcher
from belote_rl.training.precompile import PARTS

def loaded():
    kernels = [each for each in gc.get_objects() if issubclass(type(each), CPUDispatcher)]
    return {(each.__module__, each.__name__, kinds) for each in kernels for kinds in each.signatures}

for part in PARTS.values():
    part()
assert "torch" not in sys.modules
before = loaded()

from belote_rl.configs import load_recipe
from belote_rl.training import train

train(load_recipe("quick", {"deals": 16, "ray": False, "benchmark_pairs": 2}), sys.argv[1])
large = ("kernels.loops", "tree.calls", "tree.play", "brain_interface")
print(*{name for module, name, _ in loaded() - before if module.endswith(large)})
"""


def test_a_slow_step_is_logged_again_and_again(monkeypatch, caplog):
    monkeypatch.setattr(stages, "LINE_SECONDS", 0.001)
    with caplog.at_level(logging.INFO), stages.stage("Waiting"):
        while len(caplog.messages) < 3:
            time.sleep(0.001)
    assert caplog.messages[0] == "Waiting" and caplog.messages[2].startswith("Waiting (")


@pytest.mark.slow
def test_the_parts_hold_every_large_kernel_of_a_run(tmp_path):
    command = [sys.executable, "-c", LEFT_OVER, tmp_path]
    assert subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.split() == []


@pytest.mark.slow
def test_a_part_is_compiled_until_it_has_once_been_finished():
    marks = list(map(precompile._mark_of, precompile.PARTS))
    marks[0].unlink(missing_ok=True)
    deadline = time.monotonic() + 600
    with precompile.precompiling() as compiling:
        while not all(mark.exists() for mark in marks) and time.monotonic() < deadline:
            time.sleep(0.1)
    with precompile.precompiling() as again:
        assert compiling and not again


@pytest.mark.slow
def test_the_exporter_is_not_loaded_while_a_run_trains(tmp_path):
    program = """
import sys
from belote_rl.configs import load_recipe
from belote_rl.training import train

recipe = load_recipe("quick", {"deals": 16, "ray": False, "benchmark_pairs": 2})
train(recipe, sys.argv[1], callbacks=[lambda _: print("onnxscript" in sys.modules)])
print("onnxscript" in sys.modules)
"""
    output = subprocess.check_output([sys.executable, "-c", program, tmp_path], text=True)
    assert output.split() == ["False", "True"]
