package trial

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/boardmill/boardmill/cmd/internal/draw"
	"github.com/boardmill/boardmill/cmd/internal/program"
	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
)

func generated(t *testing.T, puzzle solver.Puzzle, flags gen.Flags) Boards {
	t.Helper()
	settings, _, err := gen.Sweep(puzzle, flags)
	if err != nil {
		t.Fatal(err)
	}
	generator, err := gen.New(1, settings)
	if err != nil {
		t.Fatal(err)
	}
	return Generated(generator, settings, 20)
}

func printed(t *testing.T, report *Report) string {
	t.Helper()
	var text strings.Builder
	if err := report.Print(&text, draw.Style{}); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestVerdicts(t *testing.T) {
	cctv, princess := &gen.Setting{Puzzle: solver.CCTV}, &gen.Setting{Puzzle: solver.Princess}
	seven := &data.Row{Setting: cctv, Status: data.Solved, LowerBound: 7, UpperBound: 7}
	bounded := &data.Row{Setting: cctv, Status: data.Timeout, LowerBound: 7, UpperBound: 9}
	unknown := &data.Row{Setting: princess, Status: data.Timeout}
	says := func(text string) program.Outcome { return program.Outcome{Stdout: program.Output{Text: text}} }
	for i, c := range []struct {
		ours             *data.Row
		outcome          program.Outcome
		want, byLastLine Verdict
	}{
		{seven, says("7"), OK, OK},
		{seven, says("debug\r\n  7"), ExtraOutput, OK},
		{seven, program.Outcome{Stdout: program.Output{Text: "7", Cut: true}}, ExtraOutput, OK},
		{seven, says("7\ndone"), Wrong, Wrong},
		{seven, says("answer: 7"), Wrong, Wrong},
		{seven, says("07"), Wrong, Wrong},
		{seven, says(""), Wrong, Wrong},
		{seven, program.Outcome{Stdout: program.Output{Text: "7"}, Crash: "exit status 1"}, Crash, Crash},
		{seven, program.Outcome{Stdout: program.Output{Text: "7"}, TooSlow: true}, TooSlow, TooSlow},
		{bounded, says("6"), Wrong, Wrong},
		{bounded, says("7"), OK, OK},
		{bounded, says("9"), OK, OK},
		{bounded, says("10"), Wrong, Wrong},
		{bounded, says("+8"), Wrong, Wrong},
		{unknown, says(strings.Repeat("9", 40)), OK, OK},
		{unknown, says("-1"), Wrong, Wrong},
	} {
		got, byLastLine := verdictOf(c.ours, c.outcome, false), verdictOf(c.ours, c.outcome, true)
		if got != c.want || byLastLine != c.byLastLine {
			t.Errorf("case %d: got %s and %s, want %s and %s", i, got, byLastLine, c.want, c.byLastLine)
		}
	}
}

func TestRandomBoardsShrinkAlikeAtAnyWorkers(t *testing.T) {
	for _, c := range []struct {
		boards  Boards
		program solution
		want    string
	}{
		{generated(t, solver.CCTV, gen.Flags{Cameras: "6"}), picking(largest), "shrank to:\n\n3 3\n"},
		{generated(t, solver.Princess, gen.Flags{}), princessBugs[1].program, "expected: 1\ngot:      0\n"},
	} {
		var first string
		for _, workers := range []int{1, 3, 16} {
			config := configFor(c.boards, c.program)
			config.Workers = workers
			text := printed(t, mustRun(t, config))
			if workers == 1 {
				first = text
			}
			if text != first || !strings.Contains(text, c.want) {
				t.Errorf("%d workers gave\n%s\nand one gave\n%s\nwant both with\n%s", workers, text, first, c.want)
			}
		}
	}
}

func TestShrinkingStopsWithTheSmallestSoFar(t *testing.T) {
	const runs = 3
	config := configFor(generated(t, solver.CCTV, gen.Flags{}), printing(func(*office, int) int { return -1 }))
	run := config.Program
	check := func(how string, report *Report) {
		smaller := len(report.Failure.Cells) < len(report.First.Cells)
		if text := printed(t, report); !smaller || report.ShrinkRuns > runs || !strings.Contains(text, "the smallest so far") {
			t.Errorf("%s: after %d runs, got\n%s", how, report.ShrinkRuns, text)
		}
	}

	config.ShrinkTime = runs * time.Hour
	config.Program = func(ctx context.Context, input []byte, limit time.Duration) (program.Outcome, error) {
		outcome, err := run(ctx, input, limit)
		outcome.Elapsed = time.Hour
		return outcome, err
	}
	check("budget", mustRun(t, config))

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	config.Program = func(ctx context.Context, input []byte, limit time.Duration) (program.Outcome, error) {
		if bytes.HasPrefix(input, []byte("1 8")) {
			cancel()
			return program.Outcome{}, ctx.Err()
		}
		return run(ctx, input, limit)
	}
	report, err := Run(ctx, config)
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want the context's error", err)
	}
	check("signal", report)
}

type constant string

func (c constant) run(io.Reader) string { return string(c) }

func TestOnlyAProgramThatIgnoresItsInputIsToldSo(t *testing.T) {
	const hint = "seems not to read stdin"
	boards := Suite(solver.Princess, 1, 10)
	if text := printed(t, mustRun(t, configFor(boards, constant("2")))); !strings.Contains(text, hint) {
		t.Errorf("no hint in\n%s", text)
	}
	config := configFor(boards, princessBugs[1].program)
	run := config.Program
	config.Program = func(ctx context.Context, input []byte, limit time.Duration) (program.Outcome, error) {
		outcome, err := run(ctx, input, limit)
		outcome.Unread = true // as after reading /dev/stdin
		return outcome, err
	}
	if text := printed(t, mustRun(t, config)); strings.Contains(text, hint) {
		t.Errorf("a false hint in\n%s", text)
	}
}

func TestACrashGetsAdviceOnlyForAFileThatItNames(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{"plain": "\x00%d\x00", "opens": "\x00output.txt\x00data/1.in\x00"} {
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct{ command, stderr, want string }{
		{"opens", "FileNotFoundError: [Errno 2] No such file or directory: 'my boards.txt'", "my boards.txt"},
		{"opens", "Error: ENOENT: no such file or directory, open 'dev/stdin'", "dev/stdin"},
		{"opens", "Exception in thread \"main\" java.io.FileNotFoundException: src/in.txt (No such file or directory)", "src/in.txt"},
		{"opens", "", "data/1.in"},
		{"plain", "", ""},
		{"opens", "    board = open('input.txt'\nSyntaxError: '(' was never closed", ""},
		{"opens", "RecursionError: maximum recursion depth exceeded", ""},
		{"gone.py", "python3: can't open file '/home/gone.py': [Errno 2] No such file or directory", ""},
		{"gone.txt", "python3: can't open file '/home/gone.txt': [Errno 2] No such file or directory", ""},
	} {
		config := configFor(Suite(solver.CCTV, 1, 1), nil)
		config.CommandLine = []string{"boardmill", "--", c.command}
		config.Program = func(context.Context, []byte, time.Duration) (program.Outcome, error) {
			return program.Outcome{Crash: "exit status 1", Stderr: program.Output{Text: c.stderr}, Unread: true}, nil
		}
		if got := mustRun(t, config).ReadsFile; got != c.want {
			t.Errorf("%s, with %q: got %q, want %q", c.command, c.stderr, got, c.want)
		}
	}
}

func TestAChanceFailureIsNoCounterexample(t *testing.T) {
	for _, failures := range []int32{1, 2, 3} { // the third is the shrinker's first try
		config := configFor(listed(solver.CCTV, solver.Grid{Height: 2, Width: 2, Cells: []byte("1000")}), cctvProgram{})
		run, runs := config.Program, new(atomic.Int32)
		config.Program = func(ctx context.Context, input []byte, limit time.Duration) (program.Outcome, error) {
			if runs.Add(1) <= failures {
				return program.Outcome{}, nil
			}
			return run(ctx, input, limit)
		}
		report := mustRun(t, config)
		text, repeats := printed(t, report), failures > 1
		if *report.Repeats != repeats || report.Failure != report.First || strings.Contains(text, "no counterexample") == repeats {
			t.Errorf("%d failures gave\n%s", failures, text)
		}
	}
}

func TestATooSlowBoardStaysWellOverTheLimit(t *testing.T) {
	config := configFor(generated(t, solver.CCTV, gen.Flags{}), cctvProgram{})
	config.TimeLimit = 10 * time.Second
	run := config.Program
	config.Program = func(ctx context.Context, input []byte, limit time.Duration) (program.Outcome, error) {
		if takes := time.Duration(len(input)) * time.Second / 2; takes > limit {
			return program.Outcome{TooSlow: true}, nil
		}
		return run(ctx, input, limit)
	}
	report := mustRun(t, config)
	text := printed(t, report)
	if size := len(report.Failure.input()); size <= 40 || size > 50 || !strings.Contains(text, "--time-limit of 10s") {
		t.Errorf("got\n%s", text)
	}
}

func TestOutputIsShownShortAndAsText(t *testing.T) {
	output := strings.Repeat("line\n", 1000) + "\x1b[2J\xff\u00a0\r9"
	for _, all := range []bool{false, true} {
		config := configFor(Suite(solver.CCTV, 1, 1), constant(output))
		config.TryAll = all
		text := printed(t, mustRun(t, config))
		if want := fmt.Sprintf("%10s%s", "", `\x1b[2J\xff\u00a0\r9`); !strings.Contains(text, want) || len(text) > 1500 {
			t.Errorf("got\n%s\nwant a short text with\n%s", text, want)
		}
	}
}
