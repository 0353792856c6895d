"""Check that DuckDB, pandas and Polars read run folders, and agree with `solve`. Usage: readers_check.py BOARDMILL"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import duckdb
import pandas as pd
import polars as pl

Rows = list[dict[str, object]]
PROGRAM = sys.argv[1]
# `solve` does not know a board's setting, and times differ.
NOT_COMPARED = {"setting", "source", "types", "s_rate", "elapsed_us"}


def boardmill(*args: object, stdin: str = "") -> str:
    return subprocess.run([PROGRAM, *map(str, args)], input=stdin, stdout=subprocess.PIPE, text=True, check=True).stdout


def read_with_duckdb(results: Path) -> Rows:
    table = duckdb.sql(f"FROM '{results}'")
    return [dict(zip(table.columns, row, strict=True)) for row in table.fetchall()]


def read_with_pandas(results: Path) -> Rows:
    frame = pd.read_parquet(results, dtype_backend="pyarrow")
    return [{name: None if pd.isna(value) else value for name, value in row.items()} for row in frame.to_dict("records")]


def read_with_polars(results: Path) -> Rows:
    return list(pl.scan_parquet(results).collect().to_dicts())


READERS: list[Callable[[Path], Rows]] = [read_with_duckdb, read_with_pandas, read_with_polars]


def read(run: Path) -> Rows:
    rows, *others = (reader(run / "results.parquet") for reader in READERS)
    expect(all(other == rows for other in others), f"the readers disagree on {run.name}")
    return rows


def expect(holds: bool, fault: str) -> None:
    if not holds:
        sys.exit(f"readers_check: {fault}")


def compared(rows: Rows) -> Rows:
    return [{name: value for name, value in row.items() if name not in NOT_COMPARED} for row in rows]


def check_against_solve(run: Path, puzzle: str, settings: str, rule: str = "") -> None:
    flags = [*settings.split(), *rule.split()]
    boardmill("run", puzzle, "-o", run, *flags)
    boards = boardmill("gen", puzzle, *flags)
    solved = [json.loads(line) for line in boardmill("solve", puzzle, "--json", *rule.split(), stdin=boards).splitlines()]
    expect(compared(read(run)) == compared(solved), f"{run.name} differs from solve")
    own = run.with_name(run.name + "-own")
    boardmill("run", puzzle, "-o", own, "--from", "-", *rule.split(), stdin=boards)
    expect(compared(read(own)) == compared(solved), f"{own.name} differs from solve")


def check_unsolved(run: Path) -> None:
    boardmill("run", "cctv", "-o", run, "--size", "8,256", "--cameras", "0.5%", "--walls", 0, "--types", 1, "-n", 9, "--timeout", "5ms")
    seen = {(row["status"], row["blind_spots"] is None, row["elapsed_us"] is None) for row in read(run)}
    expect(seen == {("solved", False, True), ("timeout", True, False)}, f"timeouts read as {seen}")


def check_empty(run: Path) -> None:
    """With one board and two shards, one of them has nothing to do."""
    for shard in range(2):
        folder = run / str(shard)
        if "Nothing was left" in boardmill("run", "cctv", "-o", folder, "-n", 1, "--shard", f"{shard}/2"):
            expect(read(folder) == [], "a run without rows has rows")
            return
    expect(False, "both shards had a board")


with tempfile.TemporaryDirectory() as temporary:
    root = Path(temporary)
    check_against_solve(root / "cctv", "cctv", "-n 20000")
    check_against_solve(root / "cctv-sweep", "cctv", "--size 3x5,8,20 --cameras 0,10% --types 2,345 -n 60")
    check_against_solve(root / "princess", "princess", "--s-rate 0,0.37,1 -n 7000")
    check_against_solve(root / "princess-big", "princess", "--size 2,5x54,5x60 -n 4", "--group-size 40")
    check_unsolved(root / "unsolved")
    check_empty(root / "empty")
print("DuckDB, pandas and Polars agree with solve")
