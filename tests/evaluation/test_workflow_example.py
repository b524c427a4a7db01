import os
import re
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

WORKFLOW = Path(__file__).parents[2] / "examples" / "github-actions" / "evaluate.yml"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("brain", "status", "summary"),
    [("tree@1", 0, "Gate passed"), ("random", 1, "Gate not met"), ("gone.onnx", 2, None)],
)
def test_the_playing_step_tells_a_weak_brain_from_a_broken_job(tmp_path, brain, status, summary):
    script = textwrap.dedent(re.findall(r"run: \|\n((?: {10}.*\n)+)", WORKFLOW.read_text())[0])
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "GITHUB_STEP_SUMMARY": "step.md",
        "BRAIN": brain,
        "RULES": "classique",
        "MIN_LEAD": "-1",
    }
    step = subprocess.run(
        ["bash", "-e", "-c", script], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert step.returncode == status
    assert ("could not run" in step.stdout) == (summary is None)
    assert summary is None or summary in (tmp_path / "step.md").read_text()
