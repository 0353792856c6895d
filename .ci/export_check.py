"""Read boardmill's exports with DuckDB, pandas and pyarrow, and run the recipes in docs/datasets.md.

Usage: export_check.py PATH_TO_BOARDMILL
"""

import contextlib
import hashlib
import re
import shlex
import struct
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import duckdb
import pandas as pd  # type: ignore[import-untyped, unused-ignore]
import pyarrow.parquet as pq  # type: ignore[import-untyped, unused-ignore]

Row = dict[str, Any]

MANUAL = Path(__file__).resolve().parent.parent / "docs" / "datasets.md"
SHARES = {"train": 80, "validation": 10, "test": 10}
SPLIT = ",".join(f"{name}={share}" for name, share in SHARES.items())


class Boardmill:
    def __init__(self, path: Path) -> None:
        self.path = path.resolve()

    def __call__(self, *args: str) -> None:
        subprocess.run([self.path, *args, "--quiet"], check=True, stdout=subprocess.DEVNULL)

    def script(self, text: str) -> None:
        for line in text.splitlines():
            self(*shlex.split(line)[1:])


def expect(got: object, want: object, what: str) -> None:
    if got != want:
        sys.exit(f"{what}:\n got  {got!r:.600}\n want {want!r:.600}")


def code_blocks(page: Path) -> list[tuple[str, str]]:
    return re.findall(r"^```(\w+)\n(.*?)^```$", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def arrow_rows(pattern: str) -> list[Row]:
    return [row for path in sorted(Path().glob(pattern)) for row in pq.read_table(path).to_pylist()]


def duckdb_rows(query: str) -> list[Row]:
    result = duckdb.sql(query)
    return [dict(zip(result.columns, row, strict=True)) for row in result.fetchall()]


def pandas_rows(frame: pd.DataFrame) -> list[Row]:
    return [{key: None if pd.isna(value) else value for key, value in row.items()} for row in frame.to_dict("records")]


def without_blanks(rows: list[Row]) -> list[Row]:
    """CSV readers take an empty string for a null."""
    return [{key: None if value == "" else value for key, value in row.items()} for row in rows]


def canonical(row: Row) -> bytes:
    grid = [row["board"][start : start + row["width"]] for start in range(0, len(row["board"]), row["width"])]
    images = []
    for _ in range(4):
        grid = ["".join(column) for column in zip(*reversed(grid), strict=True)]
        images += [grid, grid[::-1]]
    return min(struct.pack(">HH", len(image), len(image[0])) + "".join(image).encode() for image in images)


def split_of(row: Row) -> str:
    """The mapping as the manual states it."""
    point = int.from_bytes(hashlib.sha256(canonical(row)).digest()[:8], "big") * 100 >> 64
    return [name for name in sorted(SHARES) for _ in range(SHARES[name])][point]


def first_of_each_class(rows: list[Row]) -> list[Row]:
    firsts: dict[tuple[object, ...], Row] = {}
    for row in rows:
        firsts.setdefault((canonical(row), row.get("group_size"), row.get("min_s")), row)
    return list(firsts.values())


def answers(rows: list[Row]) -> list[tuple[object, ...]]:
    keys = ("height", "width", "board", "group_size", "min_s", "blind_spots", "group_count", "group_count_big")
    return sorted((tuple(row.get(key) for key in keys) for row in rows), key=repr)


def check_manual(boardmill: Boardmill) -> None:
    for language, code in code_blocks(MANUAL):
        if language == "sh":
            boardmill.script(code)
            continue
        if language == "sql":
            got = duckdb_rows(code)
        else:
            names: dict[str, Any] = {}
            exec(code, names)  # noqa: S102
            got = pandas_rows(names["boards"])
        want = arrow_rows("runs/cameras/results.parquet/*")
        if "dataset/" in code:
            want = [row for row in first_of_each_class(want) if split_of(row) == "train"]
        expect(got, want, f"the recipe\n{code}")

    for _, code in code_blocks(Path("dataset/README.md")):
        boardmill.script(code)
    expect(arrow_rows("boardmill-dataset/data/*"), arrow_rows("dataset/data/*"), "the card's commands")


def check_splits(out: str, kind: str, stored: list[Row]) -> None:
    text = {column: "VARCHAR" for column in ("board", "types", "group_count_big") if column in stored[0]}
    for split in SHARES:
        want, what = [row for row in stored if split_of(row) == split], f"{split} of {out}"
        if kind == "parquet":
            files = f"{out}/data/{split}-*"
            frame = pd.concat(pd.read_parquet(path, dtype_backend="pyarrow") for path in sorted(Path().glob(files)))
            expect(arrow_rows(files), want, f"{what} in pyarrow")
            expect(pandas_rows(frame), want, f"{what} in pandas")
            expect(duckdb_rows(f"FROM read_parquet('{files}')"), want, f"{what} in DuckDB")
        elif kind == "jsonl":
            expect(duckdb_rows(f"FROM '{out}/{split}.jsonl'"), want, what)
        elif kind == "csv":
            expect(duckdb_rows(f"FROM read_csv('{out}/{split}.csv', types = {text})"), without_blanks(want), what)
        else:
            got = {int(path.stem): int(path.read_text()) for path in Path(out, split).glob("*.ans")}
            expect(got, {row["id"]: row.get("blind_spots", row.get("group_count")) for row in want}, what)


def check_formats(boardmill: Boardmill, puzzle: str, settings: list[str], rule: list[str]) -> None:
    boardmill("run", puzzle, "-o", puzzle, "-n", "150", *settings, *rule)
    stored = arrow_rows(f"{puzzle}/results.parquet/*")
    for flags, want in (([], stored), (["--unique"], first_of_each_class(stored))):
        for kind in ("parquet", "jsonl", "csv", "judge"):
            out = f"{puzzle}-{kind}{''.join(flags)}"
            boardmill("export", puzzle, "-o", out, "--format", kind, "--split", SPLIT, *flags)
            check_splits(out, kind, want)
            boardmill("run", puzzle, "--from", out, "-o", f"{out}-again", *(rule if kind == "judge" else []))
            expect(answers(arrow_rows(f"{out}-again/results.parquet/*")), answers(want), f"{out} solved again")


def check_file_names(boardmill: Boardmill) -> None:
    name = '=SUM(1,"2") <b>\n```.txt'
    Path(name).write_text("1 3\n0 1 0\n")
    boardmill("run", "cctv", "--from", name, "-o", "named")
    for kind in ("parquet", "csv"):
        boardmill("export", "named", "-o", f"named-{kind}", "--format", kind)
    expect(arrow_rows("named-parquet/data/*")[0]["source"], f"{name}:1", "a file name in Parquet")
    expect(pd.read_csv("named-csv/train.csv")["source"][0], f"'{name}:1", "a file name in CSV")
    commands = Path("named-parquet/README.md").read_text(encoding="utf-8").split("````sh\n")[1]
    expect(name in shlex.split(commands), True, "a file name in the card")


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    boardmill = Boardmill(Path(sys.argv[1]))
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        check_manual(boardmill)
        check_formats(boardmill, "cctv", ["--size", "2x3,3x2,9", "--cameras", "0,2", "--walls", "1"], [])
        check_formats(boardmill, "princess", ["--size", "2x4,4x2,5", "--s-rate", "20%"], ["--group-size", "4", "--min-s", "2"])
        check_file_names(boardmill)
    print("exports: ok")


if __name__ == "__main__":
    main()
