"""Check `stats --json` against DuckDB, and run the recipes of docs/analysis.md. Usage: analysis_check.py BOARDMILL"""

import json
import math
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import duckdb

PROGRAM = Path(sys.argv[1]).resolve()
MANUAL = Path(__file__).resolve().parent.parent / "docs" / "analysis.md"
PERCENTILES = {"p1": 0.01, "p5": 0.05, "p25": 0.25, "median": 0.5, "p75": 0.75, "p95": 0.95, "p99": 0.99}

# The flags of a run, the columns to group it by, and what some of its rows must be.
RUNS = [
    ("cctv --cameras 1..8 --walls 0%,20% -n 20001", ["setting", "walls", "cameras,nodes", "blind_spots"], "true"),
    ("cctv --cameras 1..3 -n 5000 --shard 1/3", ["setting"], "true"),
    (
        "cctv --size 12,128 --cameras 2% --walls 0 --types 1 -n 4 --timeout 50ms",
        ["setting", "types", "status", "facings"],
        "status = 'timeout'",
    ),
    ("princess --s-rate 10%,33.3%,90% -n 30000", ["setting", "s_rate", "s_cells,min_s"], "true"),
    ("princess --size 3x60 --group-size 9,60 --min-s 25,30 -n 6", ["setting", "width"], "group_count_big IS NOT NULL"),
    ("princess --size 16 --group-size 8,40 -n 3 --timeout 1s", ["setting", "width"], "estimate > 0"),
    ("cctv --from boards.txt", ["setting", "source", "height,types"], "source IS NOT NULL"),
]


# The flags of a study's runs, of which the first is within the second; then --of, --by, --where, and that in SQL.
STUDY = [
    "cctv --size 12 --cameras 5% --walls 0 --types 1 -n 20",
    "cctv --size 12,16 --cameras 5%,10% --walls 0 --types 1 -n 300",
    "cctv --size 12,200 --cameras 1% --walls 0 --types 1 -n 4 --seed 2 --timeout 20ms",
]
QUERIES = [
    ("answer", "setting", "", "true"),
    ("nodes", "height,cameras", "id % 3 != 1 and not cameras in [7, 400]", "id % 3 != 1 AND cameras NOT IN (7, 400)"),
    ("elapsed_us", "height", "blind_spots / width > 2.5 or gap > 0", "blind_spots / width > 2.5 OR gap > 0"),
    ("gap", "status", "setting != ''", "true"),
]
# Expressions for --of, each with its SQL. A comparison with a null is false.
EXPRESSIONS = {
    "blind_spots / (height * width)": "blind_spots / (height * width)",
    "blind_spots == 0": "coalesce(blind_spots = 0, false)::INT",
    "(lower_bound - 40) / (nodes + 3) / 1e9": "(lower_bound - 40) / (nodes + 3) / 1e9",
    "(id - 50) % 7 - cameras ** 2": "(id - 50) % 7 - cameras * cameras",
    "elapsed_us / (id % 3)": "elapsed_us / nullif(id % 3, 0)",
}
GROUPINGS = {"cameras / height": "cameras / height", "id % 5 in [1, 2]": "(id % 5 IN (1, 2))::INT"}


def expect(holds: bool, fault: str) -> None:
    if not holds:
        sys.exit(f"analysis_check: {fault}")


def output_of(*command: object, stdin: str = "") -> str:
    return subprocess.run(list(map(str, command)), input=stdin, stdout=subprocess.PIPE, text=True, check=True).stdout


def duckdb_groups(rows: str, answer: str, by: str) -> dict[tuple[object, ...], dict[str, Any]]:
    figures = {
        "boards": "count(*)",
        **{status: f"count(*) FILTER (status = '{status}')" for status in ("solved", "timeout", "failed")},
        **{name: f"{name}({answer})" for name in ("min", "max", "mean", "stddev")},
        **{name: f"quantile_disc({answer}, {share})" for name, share in PERCENTILES.items()},
        "histogram": f"list({answer}) FILTER ({answer} IS NOT NULL)",
    }
    if answer == "blind_spots":
        figures["mean_lower_bound"] = "mean(coalesce(lower_bound, 0))"
        figures["mean_upper_bound"] = "mean(coalesce(upper_bound, height * width - cameras - walls))"
    elif "group_count" in answer:
        either = f"coalesce(({answer})::DOUBLE, estimate)"
        figures["mean_estimate"] = f"if(count({either}) = count(*), mean({either}), NULL)"
    width = len(by.split(","))
    found = duckdb.sql(f"SELECT {by}, {', '.join(figures.values())} FROM {rows} GROUP BY {by}").fetchall()
    groups = {row[:width]: dict(zip(figures, row[width:], strict=True)) for row in found}
    for group in groups.values():
        group["histogram"] = [{"value": v, "count": n} for v, n in sorted(Counter(group["histogram"] or []).items())]
    return groups


def compare(ours: dict[str, Any], rows: str, answer: str, by: str, typed: list[str] | None = None) -> None:
    """The columns of by have those names in our keys, or else the names in typed."""
    theirs = duckdb_groups(rows, answer, by)
    expect(ours["boards"] == len(duckdb.sql(f"FROM {rows}")), f"{rows}: the count of boards differs")
    keys = [tuple(group["key"][column] for column in typed or by.split(",")) for group in ours["groups"]]
    expect(Counter(keys) == Counter(list(theirs)), f"{rows} by {by}: the groups differ")
    for key, group in zip(keys, ours["groups"], strict=True):
        for name, want in theirs[key].items():
            is_sum = isinstance(want, float) and name.startswith(("mean", "stddev"))
            same = math.isclose(group[name], want, rel_tol=1e-9) if is_sum else group[name] == want
            expect(same, f"{rows} by {by}: {name} of {key} is {group[name]}, and DuckDB's is {want}")


def check_stats(run: str, flags: str, groupings: list[str], some_rows: str) -> None:
    output_of(PROGRAM, "-q", "run", *flags.split(), "-o", run)
    rows = f"'{run}/results.parquet'"
    answer = "blind_spots" if flags.startswith("cctv") else "coalesce(group_count_big::HUGEINT, group_count)"
    expect(len(duckdb.sql(f"FROM {rows} WHERE {some_rows}")) > 0, f"{flags}: no row has {some_rows}")
    for by in groupings:
        ours = json.loads(output_of(PROGRAM, "-q", "stats", run, "--json", "--by", by))
        expect(ours["finished"] != ("--shard" in flags), f"{flags}: finished is {ours['finished']}")
        compare(ours, rows, answer, by)


def check_study() -> None:
    runs = [f"study{number}" for number in range(len(STUDY))]
    for run, flags in zip(runs, STUDY, strict=True):
        output_of(PROGRAM, "-q", "run", *flags.split(), "-o", run)
    for of, by, where, sql in QUERIES:
        command = [PROGRAM, "-q", "stats", *runs, "--of", of, "--by", by, "--where", where]
        ours = json.loads(output_of(*command, "--json"))
        rows = f"(SELECT *, upper_bound - lower_bound AS gap FROM 'study[12]/results.parquet/*.parquet' WHERE {sql})"
        compare(ours, rows, "blind_spots" if of == "answer" else of, by)
        Path("stats.csv").write_text(output_of(*command, "--csv"))
        table = duckdb.sql("SELECT boards, mean, median FROM 'stats.csv'").fetchall()
        expect(table == [(g["boards"], g["mean"], g["median"]) for g in ours["groups"]], f"--of {of}: the CSV differs from the JSON")
    columns = ", ".join(f"{sql} AS key{i}" for i, sql in enumerate(GROUPINGS.values()))
    for of, sql in EXPRESSIONS.items():
        ours = json.loads(output_of(PROGRAM, "-q", "stats", *runs, "--of", of, "--by", ",".join(GROUPINGS), "--json"))
        rows = f"(SELECT *, {sql} AS described, {columns} FROM 'study[12]/results.parquet/*.parquet')"
        compare(ours, rows, "described", "key0,key1", list(GROUPINGS))


def check_any_field() -> None:
    """Text, and more distinct numbers than the groups have bins for."""
    output_of(PROGRAM, "-q", "run", "cctv", "--cameras", "1,2", "-n", 300_001, "-o", "many")
    rows = "'many/results.parquet'"
    compare(json.loads(output_of(PROGRAM, "stats", "many", "--of", "id", "--json")), rows, "id", "setting")
    Path("stats.csv").write_text(output_of(PROGRAM, "stats", "many", "--of", "facings", "--by", "cameras", "--csv"))
    theirs = duckdb.sql(f"SELECT cameras, facings, count(*) FROM {rows} GROUP BY ALL ORDER BY ALL").fetchall()
    expect(duckdb.sql("SELECT cameras, value, count FROM 'stats.csv'").fetchall() == theirs, "--of facings: the counts differ")


def check_recipes() -> None:
    """Run each sh, sql and python block. Every line of a text block after one, but for "...", must be in its output."""
    os.environ["PATH"] = f"{Path('bin').resolve()}{os.pathsep}{os.environ['PATH']}"
    Path("bin").mkdir()
    Path("bin/boardmill").symlink_to(PROGRAM)
    blocks = re.findall(r"^```(\w+)\n(.*?)^```", MANUAL.read_text(), re.MULTILINE | re.DOTALL)
    expect({kind for kind, _ in blocks} == {"sh", "sql", "python", "text"}, f"{MANUAL} has other kinds of block")
    output = ""
    for kind, code in blocks:
        if kind == "sh":
            output = output_of("bash", "-euo", "pipefail", stdin=code)
        elif kind == "python":
            output = output_of(sys.executable, "-W", "error", stdin=code)
        elif kind == "sql":
            output = "\n".join(" ".join(map(str, row)) for row in duckdb.sql(code).fetchall())
        else:
            printed = [line.split() for line in output.splitlines()]
            for line in code.splitlines():
                expect(line == "..." or line.split() in printed, f"{MANUAL} shows {line!r}, but got:\n{output}")
        expect(output != "", f"this recipe prints nothing:\n{code}")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        Path("boards.txt").write_text(output_of(PROGRAM, "gen", "cctv", "--size", "6,9", "-n", 20))
        for number, run in enumerate(RUNS):
            check_stats(f"run{number}", *run)
        check_study()
        check_any_field()
        check_recipes()
    print(f"stats equals DuckDB on {len(RUNS)} runs and a study, and the recipes work")


if __name__ == "__main__":
    main()
