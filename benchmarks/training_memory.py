"""The memory of all of a training job's processes, each minute, beside the first release's. Linux only.

python benchmarks/training_memory.py --recipe quick --minutes 20

Both jobs run at once. A file that several of a job's processes map counts once, at its largest, so that a
figure does not depend on what else the machine runs.
"""

import collections
import contextlib
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Annotated

import first_release
import psutil
import typer
from startup import MAIN, TODAY

MEBIBYTE = 1 << 20


def memory_of(job: psutil.Process) -> int:
    own, files = 0, collections.Counter[str]()
    for process in (job, *job.children(recursive=True)):
        with contextlib.suppress(psutil.Error):
            for mapping in process.memory_maps():
                own += mapping.anonymous
                files[mapping.path] = max(files[mapping.path], mapping.rss - mapping.anonymous)
    return own + files.total()


def main(
    recipe: str = "quick",
    minutes: Annotated[int, typer.Option(min=1)] = 20,
    settings: Annotated[list[str] | None, typer.Option("--set", help="KEY=VALUE, for both.")] = None,
) -> None:
    first_release.unpack()
    train = [sys.executable, "-P", "-c", MAIN, "train", recipe, f"--set=minutes={minutes}"]
    train += [f"--set={each}" for each in settings or ()]
    with tempfile.TemporaryDirectory() as scratch, contextlib.ExitStack() as stack:
        jobs = {}
        for name, variables in ((first_release.COMMIT, first_release.VARIABLES), (TODAY, os.environ)):
            log = stack.enter_context(Path(scratch, f"{name}.log").open("w"))
            command = [*train, "--out", Path(scratch, name)]
            jobs[name] = stack.enter_context(subprocess.Popen(command, env=variables, stdout=log, stderr=log))
            stack.callback(jobs[name].terminate)
        print(f"{'MiB':10}{''.join(f'{name:>10}' for name in jobs)}")
        for minute in range(1, minutes + 1):
            time.sleep(60)
            for name, job in jobs.items():
                if job.poll() is not None:
                    sys.exit(Path(scratch, f"{name}.log").read_text())
            sizes = "".join(
                f"{memory_of(psutil.Process(job.pid)) / MEBIBYTE:10,.0f}" for job in jobs.values()
            )
            print(f"{f'minute {minute}':10}{sizes}", flush=True)


if __name__ == "__main__":
    typer.run(main)
