"""Works out with DuckDB every number in the CSV files that `report --figures` wrote of a sweep of size and cameras."""

import csv
import math
from pathlib import Path
from typing import Any

import duckdb

KEYS = ["size", "cameras_percent"]
QUARTILES = {"p25": 0.25, "median": 0.5, "p75": 0.75}
UNCHECKED = {"mean_margin"}  # DuckDB has no Student's t
COUNTS = {
    "boards": "count(*)",
    **{status: f"count(*) FILTER (status = '{status}')" for status in ("solved", "timeout", "failed")},
}
EXPECTED_FILES = [
    "mean-answer-against-cameras",
    "median-elapsed_us-against-cameras",
    "median-nodes-against-size",
    "solved-against-time",
    "histogram-gap",
    "unsolved-by-cameras-and-size",
]


def queries(name: str, row: dict[str, str]) -> dict[str, str]:
    """Return the SQL for each number in a row of a file, over the boards at the row's flags."""
    kind, field, *_ = name.split("-")
    if kind == "solved":
        return {"solved": f"count(*) FILTER (status = 'solved' AND elapsed_us <= {row['elapsed_us']})", "boards": "count(*)"}
    if kind == "histogram":
        inside = f"{field} BETWEEN '{row['least']}' AND '{row['greatest']}'"
        return {
            "least": f"min({field}) FILTER ({inside})",
            "greatest": f"max({field}) FILTER ({inside})",
            "solved": f"count(*) FILTER ({inside} AND status = 'solved')",
            "unsolved": f"count(*) FILTER ({inside} AND status <> 'solved')",
            "count": f"count(*) FILTER ({inside})",
        }
    if kind == "median":
        figures = {column: f"quantile_disc({field}, {share})" for column, share in QUARTILES.items()}
        # A quartile is a bound if it would rise, were the unsolved boards to take for ever.
        endless = f"if(status = 'solved', {field}, 1e18)"
        bounds = {f"{c}_is_bound": f"quantile_disc({endless}, {share}) > {figures[c]}" for c, share in QUARTILES.items()}
        return COUNTS | figures | bounds
    if kind == "unsolved":
        return COUNTS | {"unsolved_percent": "100 * mean((status <> 'solved')::INT)"}
    return COUNTS | {"mean": f"mean({field})", "mean_lower_bound": "mean(lower_bound)", "mean_upper_bound": "mean(upper_bound)"}


def same(ours: str, theirs: Any) -> bool:
    if isinstance(theirs, float):
        return ours != "" and math.isclose(float(ours), theirs, rel_tol=1e-9)
    return ours == ("" if theirs is None else str(theirs).lower())


def file_faults(path: Path) -> list[str]:
    rows = list(csv.DictReader(path.read_text().splitlines()))
    faults = [] if rows and path.with_suffix(".svg").exists() else ["it is empty, or has no SVG"]
    where = ""
    for row in rows:
        where = " AND ".join(["true", *(f"{key} = '{row[key]}'" for key in KEYS if key in row)])
        figures = {column: sql for column, sql in queries(path.stem, row).items() if column in row}
        found = duckdb.sql(f"SELECT {', '.join(figures.values())} FROM boards WHERE {where}").fetchall()[0]
        for column, theirs in zip(figures, found, strict=True):
            if not same(row[column], theirs):
                faults.append(f"{column} is {row[column]} where {where}, and DuckDB's is {theirs}")
        if unknown := row.keys() - figures.keys() - UNCHECKED - {*KEYS, "elapsed_us"}:
            faults.append(f"nothing checks {unknown}")
    if path.stem.startswith("histogram"):
        counted = f"SELECT count({path.stem.split('-')[1]}) FROM boards WHERE {where}"
        if sum(int(row.get(column, 0)) for row in rows for column in ("solved", "unsolved", "count")) != duckdb.sql(counted).fetchall()[0][0]:
            faults.append("its bars leave boards out")
    return [f"{path.name}: {fault}" for fault in faults]


def figure_faults(folder: Path, runs: list[Path], percentages: list[int], of: str = "", where: str = "true") -> list[str]:
    """The report's --of and --where must be SQL too."""
    parts = [f"{run}/results.parquet/*.parquet" for run in runs]
    duckdb.sql(f"""
        CREATE OR REPLACE TABLE boards AS
        SELECT *, height || 'x' || width AS size, blind_spots AS answer, nullif(upper_bound - lower_bound, 0) AS gap,
               {of or "NULL"} AS value
        FROM read_parquet({parts}) JOIN unnest({percentages}) AS typed(cameras_percent)
        ON cameras = height * width * cameras_percent // 100
        WHERE {where}""")
    expected = [name.replace("answer", "value") if of else name for name in EXPECTED_FILES]
    faults = [f"there is no {name}.csv" for name in expected if not (folder / f"{name}.csv").exists()]
    return faults + [fault for path in sorted(folder.glob("*.csv")) for fault in file_faults(path)]
