"""Run `belote-rl train` with these arguments, and print the memory of all its processes each minute.

python benchmarks/training_memory.py quick --out runs/long --set minutes=20
"""

import contextlib
import subprocess
import sys
import time
from pathlib import Path

import psutil

INTERVAL = 60
MEBIBYTE = 1 << 20


def memory_of(job: psutil.Process) -> int:
    """Bytes, with shared pages divided among their users."""
    total = 0
    for process in (job, *job.children(recursive=True)):
        with contextlib.suppress(psutil.Error):
            memory = process.memory_full_info()
            total += getattr(memory, "pss", memory.uss)
    return total


def main() -> int:
    job = subprocess.Popen([Path(sys.executable).with_name("belote-rl"), "train", *sys.argv[1:]])
    start = time.monotonic()
    while True:
        try:
            return job.wait(INTERVAL)
        except subprocess.TimeoutExpired:
            size = memory_of(psutil.Process(job.pid)) / MEBIBYTE
            print(f"minute {(time.monotonic() - start) / 60:.0f}: {size:,.0f} MiB", flush=True)


if __name__ == "__main__":
    sys.exit(main())
