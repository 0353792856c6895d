"""Run the code of docs/python.md, and check what it makes and what the page claims. Usage: python_check.py BOARDMILL"""

import contextlib
import faulthandler
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

PROGRAM = Path(sys.argv[1]).resolve()
PAGE = (Path(__file__).resolve().parent.parent / "docs" / "python.md").read_text(encoding="utf-8")


def expect(holds: object, fault: str) -> None:
    if not holds:
        sys.exit(f"python_check: {fault}")


def run_the_page() -> dict[str, Any]:
    names: dict[str, Any] = {}
    for language, code in re.findall(r"^```(\w+)\n(.*?)^```$", PAGE, re.MULTILINE | re.DOTALL):
        if language == "sh":
            subprocess.run(["bash", "-ec", code], check=True, stdout=subprocess.DEVNULL)
        else:
            exec(code, names)  # noqa: S102
    return names


def check_tensors(names: dict[str, Any]) -> None:
    offices, kinds, blind, classes = (names[name] for name in ("offices", "kinds", "blind", "classes"))
    expect((names["one_hot"].argmax(-1) == kinds).all(), "one_hot is not the board")
    expect((blind.sum((1, 2)) == offices.blind_spots).all() and not kinds[blind].any(), "blind is not the blind spots")
    expect((names["is_s"].sum((1, 2)) == classes.board.str.count("S")).all(), "is_s is not the board")
    expect((names["groups"].sum((1, 2)) == 7 * classes.group_count).all(), "groups is not the groups")
    one_optimum, faces_down = (offices.optimal_count == 1).mean(), (names["facing"][kinds == 4] == 2).mean()
    for claim in f"only {one_optimum:.0%} have", f"`D` {faces_down:.0%} of":
        expect(claim in PAGE, f"docs/python.md does not say: {claim}")


faulthandler.dump_traceback_later(300, exit=True)  # an answer that is held back would hang the page's code
with tempfile.TemporaryDirectory() as temporary, contextlib.chdir(temporary):
    Path("boardmill").symlink_to(PROGRAM)
    os.environ["PATH"] = temporary + os.pathsep + os.environ["PATH"]
    made = run_the_page()
    expect(made["solver"].returncode == 0, "solve did not end well")
    check_tensors(made)
print("the code of docs/python.md runs, and its figures hold")
