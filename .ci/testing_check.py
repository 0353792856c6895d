"""Check `test` on real C++ and Python programs, and the way from the suite to a judge's tests. Usage: testing_check.py BOARDMILL"""

import contextlib
import json
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

PROGRAM = str(Path(sys.argv[1]).resolve())
FAILED_A_BOARD = 4

# The usual solution. It sizes its input as fast readers do, which works only if stdin is a file.
CCTV_CPP = r"""
#include <algorithm>
#include <sstream>
#include <vector>
#include <cstdio>
#include <sys/mman.h>
#include <sys/stat.h>

struct Office { int cell[8][8]; };
int height, width, best = 64;
const int rowStep[] = {-1, 0, 1, 0}, columnStep[] = {0, 1, 0, -1};
const std::vector<int> looks[] = {{}, {0}, {0, 2}, {0, 1}, {0, 1, 2}, {0, 1, 2, 3}};

void search(int at, const Office &office) {
    auto cell = [&](int i) { return office.cell[i / width][i % width]; };
    while (at < height * width && (cell(at) < 1 || cell(at) > 5)) at++;
    if (at == height * width) {
        int blind = 0;
        for (int r = 0; r < height; r++) blind += std::count(office.cell[r], office.cell[r] + width, 0);
        best = std::min(best, blind);
        return;
    }
    for (int facing = 0; facing < FACINGS; facing++) {
        Office next = office;
        for (int look : looks[cell(at)]) {
            int d = (look + facing) % 4, r = at / width, c = at % width;
            for (; r >= 0 && r < height && c >= 0 && c < width && next.cell[r][c] != 6; r += rowStep[d], c += columnStep[d])
                if (next.cell[r][c] == 0) next.cell[r][c] = -1;
        }
        search(at + 1, next);
    }
}

int main() {
    struct stat input;
    fstat(0, &input);
    std::istringstream in(static_cast<char *>(mmap(nullptr, input.st_size, PROT_READ, MAP_PRIVATE, 0, 0)));
    Office office{};
    in >> height >> width;
    for (int i = 0; i < height * width; i++) in >> office.cell[i / width][i % width];
    search(0, office);
    printf("%d", best);
}
"""


def expect(holds: bool, fault: str) -> None:
    if not holds:
        sys.exit(f"testing_check: {fault}")


def boardmill(*args: object, code: int = 0, stdin: str = "") -> str:
    done = subprocess.run([PROGRAM, "-q", *map(str, args)], input=stdin, stdout=subprocess.PIPE, text=True, check=False)
    expect(done.returncode == code, f"{args} gave the exit code {done.returncode}, after\n{done.stdout}")
    return done.stdout


def failure_of(puzzle: str, *rest: object) -> Any:
    return json.loads(boardmill("test", puzzle, "--json", *rest, code=FAILED_A_BOARD))["failure"]


def check_cpp(root: Path) -> None:
    for facings in 3, 4:
        subprocess.run(["g++", "-O2", f"-DFACINGS={facings}", "-xc++", "-", "-o", root / f"cctv{facings}"], input=CCTV_CPP, text=True, check=True)
    boardmill("test", "cctv", "--", root / "cctv4")
    failure = failure_of("cctv", "--", root / "cctv3")
    expect(failure["input"] == "1 2\n0 1\n" and "ignores_stdin" not in failure, f"a missing facing gave {failure}")


def check_the_manuals_example(root: Path) -> None:
    manual = (Path(__file__).parent.parent / "docs" / "testing.md").read_text()
    (root / "paths.py").write_text(manual.split("```python\n")[1].split("```")[0])
    verdict = boardmill("test", "princess", "--", sys.executable, root / "paths.py", code=FAILED_A_BOARD)
    expect(verdict in manual, f"docs/testing.md does not show\n{verdict}")


def check_the_hints_command(root: Path) -> None:
    """A right program that reads a fixed file passes under the command that the hint gives."""
    opens = CCTV_CPP.replace("    struct stat input;", '    freopen("sample_input.txt", "r", stdin);\n    struct stat input;')
    subprocess.run(["g++", "-w", "-DFACINGS=4", "-xc++", "-", "-o", root / "opens"], input=opens, text=True, check=True)
    relay = f"import subprocess; subprocess.run([{PROGRAM!r}, 'solve', 'cctv'], stdin=open('dev/stdin'))"
    for command in [root / "opens"], [sys.executable, "-c", relay]:
        with contextlib.chdir(root):
            hint = boardmill("test", "cctv", "-n", 20, "--", *command, code=FAILED_A_BOARD)
            [line] = [line for line in hint.splitlines() if "--workers 1" in line]
            verdict = subprocess.run(["sh", "-c", line], stdout=subprocess.PIPE, text=True, check=False).stdout
        expect("ok: passed 20" in verdict, f"{line} gave {verdict}")
    for broken in ["-c", "open('input.txt'"], ["missing.py"], ["-c", "f = lambda: f(); f()"]:
        failure = failure_of("cctv", "--", sys.executable, *broken)
        expect("ignores_stdin" not in failure, f"{broken} gave {failure}")


def check_ctrl_c_while_shrinking() -> None:
    wrong_or_stuck = "import time; sides = input(); time.sleep(1000 * (sides == '1 8')); print(-1)"
    command = [PROGRAM, "test", "cctv", "--size", "8", "--json", "--time-limit", "0", "--", sys.executable, "-c", wrong_or_stuck]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as test:
        assert test.stderr
        next(line for line in test.stderr if line.startswith("Shrinking"))
        test.send_signal(signal.SIGINT)
        failure = json.loads(test.communicate(timeout=60)[0])["failure"]
    expect(test.returncode == 130 and failure["shrinking_stopped"], f"Ctrl-C gave {test.returncode} and {failure}")


def check_judges_tests(root: Path, puzzle: str) -> None:
    run, tests = root / f"{puzzle}-run", root / f"{puzzle}-tests"
    suite = boardmill("gen", puzzle, "--suite")
    boardmill("run", puzzle, "--from", "-", "-o", run, stdin=suite)
    boardmill("export", run, "--format", "oj", "-o", tests)
    inputs = [(tests / "test" / f"{i}.in").read_text() for i in range(500)]
    expect("\n".join(inputs) == suite, f"the {puzzle} tests are not the suite")
    expect("500 answer files" in boardmill("test", puzzle, "--from", tests), "not every file was checked")
    boardmill("test", puzzle, "--from", tests, "--", PROGRAM, "solve", puzzle)
    (tests / "test" / "77.out").write_text("9999\n")
    expect("77.out: wrong" in boardmill("test", puzzle, "--from", tests, code=FAILED_A_BOARD), "a wrong file was not named")


with tempfile.TemporaryDirectory() as temporary:
    check_cpp(Path(temporary))
    check_the_manuals_example(Path(temporary))
    check_the_hints_command(Path(temporary))
    check_ctrl_c_while_shrinking()
    for name in "cctv", "princess":
        check_judges_tests(Path(temporary), name)
print("test finds the bugs of C++ and Python programs, and checks exported tests")
