#!/usr/bin/env python3
"""Time boardmill beside the two C++ baselines in this folder, and print the ratios as Markdown.

judge   a whole `run` (generate, solve, compress, write) against judge_size.cpp, which only solves.
groups  a whole `solve` process against redelmeier.cpp, on princess boards of other sizes.

Each figure is the median of interleaved repeats. It needs Linux, g++ and two CPUs.
"""

from __future__ import annotations

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

JUDGE_CASES = [("cctv", 8_000_000, 50_000), ("princess", 24_000_000, 1_000_000)]  # our boards, the baseline's
GROUP_CASES = [(7, 16), (64, 12), (256, 7)]  # side, group size


@dataclass(frozen=True)
class Timing:
    output: str
    cpu: float  # seconds
    wall: float
    peak_mb: float


def timed(*command: object, stdin: Path | None = None) -> Timing:
    words = [str(word) for word in command]
    with tempfile.TemporaryFile("w+") as output, open(stdin or os.devnull) as source:
        start = time.monotonic()
        child = subprocess.Popen(words, stdin=source, stdout=output)
        _, status, usage = os.wait4(child.pid, 0)
        wall = time.monotonic() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode:
            sys.exit(f"{' '.join(words)}: exit {child.returncode}")
        output.seek(0)
        return Timing(output.read(), usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss / 1024)


def compiled(name: str, scratch: Path) -> Path:
    timed("g++", "-O3", "-march=native", "-o", scratch / name, Path(__file__).with_name(f"{name}.cpp"))
    return scratch / name


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def print_header(*cells: str) -> None:
    print_row(*cells)
    print_row(*["---"] * len(cells))


def compare_judge(program: str, repeats: int, scratch: Path) -> None:
    baseline, run = compiled("judge_size", scratch), scratch / "run"
    allowed = sorted(os.sched_getaffinity(0))

    def whole_run(puzzle: str, boards: int, cpus: int) -> Timing:
        shutil.rmtree(run, ignore_errors=True)
        chosen = ",".join(map(str, allowed[:cpus]))
        return timed("taskset", "-c", chosen, program, "run", puzzle, "-n", boards, "-o", run, "--quiet")

    print_header("Puzzle", "CPU ns a board", "Baseline", "Ratio", "Speed-up on 2 CPUs", "Bytes a row", "Peak MB")
    for puzzle, boards, baseline_boards in JUDGE_CASES:
        theirs, one, two = [], [], []
        for _ in range(repeats):
            theirs.append(float(timed(baseline, puzzle, baseline_boards).output.split()[0]))
            one.append(whole_run(puzzle, boards, 1))
            two.append(whole_run(puzzle, boards, 2))
        ours = median(timing.cpu for timing in one) * 1e9 / boards
        speedup = median(slow.wall / fast.wall for slow, fast in zip(one, two, strict=True))
        row_bytes = sum(part.stat().st_size for part in (run / "results.parquet").iterdir()) / boards
        peak = max(timing.peak_mb for timing in two)
        ratio = median(theirs) / ours
        print_row(puzzle, f"{ours:.0f}", f"{median(theirs):,.0f}", f"{ratio:.0f}", f"{speedup:.2f}", f"{row_bytes:.1f}", f"{peak:.0f}")


def compare_groups(program: str, repeats: int, scratch: Path) -> None:
    baseline, board = compiled("redelmeier", scratch), scratch / "board.txt"
    print_header("Board", "Group size", "CPU ms", "Baseline", "Ratio")
    for side, size in GROUP_CASES:
        board.write_text(timed(program, "gen", "princess", "--size", side, "-n", 1).output)
        theirs, ours = [], []
        for _ in range(repeats):
            theirs.append(timed(baseline, size, size // 2 + 1, stdin=board))
            ours.append(timed(program, "solve", "princess", "--group-size", size, board))
        if ours[0].output != theirs[0].output:
            sys.exit(f"{side}x{side}: the counts differ: {ours[0].output.strip()} and {theirs[0].output.strip()}")
        our_ms, their_ms = (1000 * median(timing.cpu for timing in timings) for timings in (ours, theirs))
        print_row(f"{side}x{side}", str(size), f"{our_ms:,.1f}", f"{their_ms:,.0f}", f"{their_ms / our_ms:.0f}")


def main() -> None:
    comparisons = {"judge": compare_judge, "groups": compare_groups}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("comparison", choices=comparisons)
    parser.add_argument("--boardmill", default="boardmill", metavar="PROGRAM")
    parser.add_argument("--repeats", type=int, default=5)
    args = parser.parse_args()
    if args.repeats < 1:
        parser.error("--repeats must be at least 1")
    for tool in args.boardmill, "g++", "taskset":
        if not shutil.which(tool):
            sys.exit(f"{tool}: not found")
    with tempfile.TemporaryDirectory() as scratch:
        comparisons[args.comparison](args.boardmill, args.repeats, Path(scratch))


if __name__ == "__main__":
    main()
