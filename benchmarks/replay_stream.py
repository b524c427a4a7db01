"""Time and peak memory of `belote-rl replay --json` on files of growing size, as lines and as one array.

    python benchmarks/replay_stream.py [--deals 10000 1000000]

The files repeat the conformance deals, so every printed mark is checked too. A million deals take about
420 MB of temporary disk space. Linux and macOS only.
"""

import argparse
import itertools
import json
import lzma
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

CONFORMANCE = Path(__file__).parents[1] / "tests" / "env" / "data" / "conformance.jsonl.xz"
# What comes before, between and after the records.
LAYOUTS = {"lines": ("", "\n", "\n"), "one array": ("[", ",", "]")}
REPLAY = (sys.executable, "-c", "import sys; from belote_rl.cli import main; sys.exit(main())", "replay")
RSS_UNITS_PER_MIB = 2**20 if sys.platform == "darwin" else 2**10


def write_file(path: Path, records: list[dict], deals: int, layout: str) -> None:
    opening, between, closing = LAYOUTS[layout]
    fields = ("rules", "dealer", "deck", "moves")
    texts = [json.dumps({name: record[name] for name in fields}, separators=(",", ":")) for record in records]
    with path.open("w") as file:
        for number in range(deals):
            file.write((between if number else opening) + texts[number % len(texts)])
        file.write(closing)


def measure(path: Path, records: list[dict], deals: int) -> tuple[float, float]:
    """The command's CPU seconds, start-up included, and its peak resident memory in MiB."""
    expected = itertools.islice(itertools.cycle(records), deals)
    with subprocess.Popen([*REPLAY, path, "--json"], stdout=subprocess.PIPE, cwd=path.parent) as process:
        assert process.stdout is not None
        for line, record in zip(process.stdout, expected, strict=True):
            if json.loads(line)["marks"] != record["marks"]:
                raise SystemExit(f"wrong marks: {line!r}")
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit("replay failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / RSS_UNITS_PER_MIB


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--deals", type=int, nargs="+", default=[10_000, 1_000_000])
    sizes = parser.parse_args().deals
    with lzma.open(CONFORMANCE, "rt") as file:
        records = [json.loads(line) for line in file]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "deals.json"
        write_file(path, records, len(records), "lines")
        measure(path, records, len(records))  # so that no timed run compiles a kernel
        print(f"{'layout':<10} {'deals':>10} {'file MiB':>9} {'CPU s':>7} {'wall s':>7} {'peak MiB':>9}")
        for layout, deals in itertools.product(LAYOUTS, sizes):
            write_file(path, records, deals, layout)
            start = time.perf_counter()
            seconds, peak = measure(path, records, deals)
            wall, size = time.perf_counter() - start, path.stat().st_size / 2**20
            print(f"{layout:<10} {deals:>10,} {size:>9.1f} {seconds:>7.1f} {wall:>7.1f} {peak:>9.1f}")


if __name__ == "__main__":
    main()
