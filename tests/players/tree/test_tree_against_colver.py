"""Tree against an outside opponent, through the benchmark script."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[3] / "benchmarks" / "against_colver.py"

pytestmark = pytest.mark.slow


def benchmark(*arguments):
    return subprocess.run(
        [sys.executable, SCRIPT, *arguments], capture_output=True, encoding="utf-8", check=False
    )


def test_tree_clears_its_targets_against_colver():
    output = benchmark("tree", "--pairs", "500", "--seed", "9").stdout
    game, cards, partner = (
        float(lead) - float(reach) for lead, reach in re.findall(r"(\S+) ± (\S+)", output)
    )
    assert game > 30
    assert cards > 15
    assert partner > 0


def test_a_missing_player_exits_2():
    result = benchmark("no-such-player")
    assert result.returncode == 2
    assert "no player 'no-such-player'" in result.stderr
