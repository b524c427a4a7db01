"""The time and memory of `belote-rl evaluate`, and of the same command with ten times the pairs.

Time runs from the command's start to its end, with the kernels already compiled. Memory is the highest
sum of the resident sets of the command and its workers.

    python benchmarks/evaluation_speed.py [BRAIN]
"""

import argparse
import contextlib
import subprocess
import sys
import time

import psutil

COMMAND = (sys.executable, "-c", "import sys; from belote_rl.cli import main; sys.exit(main())", "evaluate")
SAMPLE_SECONDS = 0.1
GROWTH = 10
MIB = 1 << 20


def resident_bytes(process: psutil.Process) -> int:
    total = 0
    with contextlib.suppress(psutil.NoSuchProcess):
        for each in (process, *process.children(recursive=True)):
            total += each.memory_info().rss
    return total


def measure(arguments: list[str], pairs: int) -> tuple[float, int]:
    """Seconds, and the most bytes in use."""
    start, peak = time.perf_counter(), 0
    command = psutil.Popen([*COMMAND, *arguments, f"--pairs={pairs}"], stdout=subprocess.DEVNULL)
    while command.poll() is None:
        peak = max(peak, resident_bytes(command))
        time.sleep(SAMPLE_SECONDS)
    if command.returncode:
        sys.exit(command.returncode)
    return time.perf_counter() - start, peak


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("brain", nargs="?", default="neural")
    parser.add_argument("--rules", default="classique")
    parser.add_argument("--pairs", type=int, default=10_000)
    parser.add_argument(
        "--workers", type=int, default=2, help="the same for both sizes, so that memory compares"
    )
    options = parser.parse_args()
    arguments = [options.brain, "tree", f"--rules={options.rules}", f"--workers={options.workers}"]
    measure(arguments, 1)  # compiles the kernels
    print(f"{options.brain} against tree, {options.rules}, {options.workers} workers")
    for pairs in (options.pairs, GROWTH * options.pairs):
        seconds, peak = measure(arguments, pairs)
        print(f"{pairs:>9,} pairs: {seconds:6.1f} s, {pairs / seconds:7,.0f} pairs/s, {peak / MIB:5,.0f} MiB")


if __name__ == "__main__":
    main()
