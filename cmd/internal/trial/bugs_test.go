package trial

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/boardmill/boardmill/cmd/internal/program"
	"github.com/boardmill/boardmill/cmd/internal/suite"
	"github.com/boardmill/boardmill/solver"
)

// solution is a program that runs in this process, which is some hundred times cheaper than starting one.
type solution interface{ run(stdin io.Reader) string }

type bug struct {
	name    string
	program solution
	verdict Verdict // empty for any but OK
	needs   int     // the cells, or the S, that it takes to show, if that is more than most bugs take
}

var puzzles = []struct {
	puzzle  solver.Puzzle
	right   solution
	bugs    []bug
	mutants func() []bug
	size    func(solver.Grid) int
	plain   int
}{
	{solver.CCTV, cctvProgram{}, cctvBugs, cctvMutants, func(b solver.Grid) int { return len(b.Cells) }, 16},
	{solver.Princess, princessProgram{groups: rightGroups}, princessBugs, princessMutants, sCells, 7},
}

func sCells(board solver.Grid) int { return bytes.Count(board.Cells, []byte("S")) }

func inProcess(s solution) func(context.Context, []byte, time.Duration) (program.Outcome, error) {
	return func(_ context.Context, input []byte, _ time.Duration) (outcome program.Outcome, _ error) {
		defer func() {
			if cause := recover(); cause != nil {
				outcome = program.Outcome{Crash: "exit status 2", Stderr: program.Output{Text: fmt.Sprint(cause)}}
			}
		}()
		stdin := bytes.NewReader(input)
		output := program.Output{Text: strings.TrimSpace(s.run(stdin))}
		return program.Outcome{Stdout: output, Unread: stdin.Len() == len(input)}, nil
	}
}

func configFor(boards Boards, s solution) Config {
	return Config{
		Boards: boards, Program: inProcess(s), Workers: 1, ShrinkTime: time.Hour,
		Progress: func(int64, int64) {}, Shrinking: func(*Attempt) {},
	}
}

func mustRun(t *testing.T, config Config) *Report {
	t.Helper()
	report, err := Run(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func listed(puzzle solver.Puzzle, grids ...solver.Grid) Boards {
	return Boards{puzzle, int64(len(grids)), like(Board{}, slices.Values(grids))}
}

// stored makes a suite once, for many trials.
func stored(puzzle solver.Puzzle) Boards {
	var grids []solver.Grid
	for board := range Suite(puzzle, 1, suite.DefaultCount).All {
		grids = append(grids, board.Grid)
	}
	return listed(puzzle, grids...)
}

func TestTheSuiteFindsEveryBugAndShrinksIt(t *testing.T) {
	for _, p := range puzzles {
		t.Run(string(p.puzzle), func(t *testing.T) {
			bugs, boards := p.bugs, stored(p.puzzle)
			if os.Getenv("BOARDMILL_LONG") != "" {
				bugs = append(p.mutants(), bugs...)
			}
			if report := mustRun(t, configFor(boards, p.right)); report.Passed != suite.DefaultCount {
				t.Errorf("the right program passed %d boards", report.Passed)
			}
			for _, b := range bugs {
				report := mustRun(t, configFor(boards, b.program))
				failure := report.Failure
				if failure == nil {
					t.Errorf("%q was not found", b.name)
					continue
				}
				t.Logf("%q: board %d, shrunk from %d to %d in %d runs",
					b.name, report.Passed, p.size(report.First.Grid), p.size(failure.Grid), report.ShrinkRuns)
				plain := p.size(failure.Grid) <= max(p.plain, b.needs) && suite.JudgeAllows(p.puzzle, failure.Grid)
				if !plain || failure.Verdict != cmp.Or(b.verdict, report.First.Verdict) {
					t.Errorf("%q is %s on\n%s", b.name, failure.Verdict, failure.input())
				}
			}
		})
	}
}
