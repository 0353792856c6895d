package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/boardmill/boardmill/cmd/internal/program"
	"github.com/boardmill/boardmill/cmd/internal/suite"
	"github.com/boardmill/boardmill/cmd/internal/temp"
	"github.com/boardmill/boardmill/cmd/internal/trial"
	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver"
	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"
)

const (
	defaultTimeLimit = 10 * time.Second
	// Shrinking may take a minute, or as long as a few runs that reach the time limit.
	leastShrinkTime = time.Minute
	shrinkLimits    = 6
	mostPrograms    = 1024
)

// testFlags is the command line of test.
type testFlags struct {
	pipeline.Config       // the boards, and how we solve them
	command               []string
	timeLimit             time.Duration
	lastLine, all, asJSON bool
	saveIn                string
}

func (a *app) testCommand() *cobra.Command {
	flags := testFlags{timeLimit: defaultTimeLimit}
	cmd := &cobra.Command{
		Use:   "test PUZZLE [flags] -- COMMAND [ARG]...",
		Short: "Find a board that breaks your program, and shrink it",
		Long: `Run COMMAND on one board after another, and show the plainest board that it fails.

The boards are a suite designed to break wrong programs, within the judge's limits, unless
settings or --from say otherwise. Each comes on stdin; an ARG {} becomes the path of a file
that holds it. There is no shell, and no sandbox. A failed board gives the exit code 4.

With --from and no COMMAND, check the .ans or .out file beside each .in file,
or the output1.txt beside each input1.txt.`,
		Example: `  boardmill test princess -- ./solution
  boardmill test cctv -o found -- python3 solution.py
  boardmill test cctv --size 64 --cameras 5% -n 20 --all -- ./my-solver {}
  boardmill test cctv --from tests/`,
		Args:              puzzleFirst(cobra.ArbitraryArgs),
		ValidArgsFunction: completePuzzleThenFiles,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := flags.finish(cmd, args); err != nil {
				return err
			}
			flags.Note = a.note
			if len(flags.command) == 0 {
				return a.checkAnswers(cmd.Context(), flags)
			}
			return a.test(cmd.Context(), flags)
		},
	}
	set := cmd.Flags()
	set.StringArrayVar(&flags.From, "from", nil, "try the boards in `PATH`, a file or a folder; may be repeated")
	addBoardFlags(cmd, &flags.Config)
	set.Lookup("boards").Usage = "boards of the suite, or for each setting (default 500)"
	set.Var(newValue(&flags.Workers, "N", parsePositive), "workers", "programs run at once (default: one for each CPU)")
	set.Var(newValue(&flags.timeLimit, "D", parseTimeout), "time-limit",
		"the program's time for each board; 0 for no limit (default 10s)")
	set.Var(newValue(&flags.Timeout, "D", parseTimeout), "timeout", "boardmill's own time for each board (default: the time limit)")
	set.BoolVar(&flags.lastLine, "last-line", false, "judge only the last line of the output")
	set.BoolVar(&flags.all, "all", false, "try every board, shrink none, and print the times beside boardmill's")
	set.BoolVar(&flags.asJSON, "json", false, "print the result as JSON")
	set.StringVarP(&flags.saveIn, "output", "o", "", "save the failing board in `FOLDER`, as counterexample.in and .ans")
	cobra.CheckErr(cmd.MarkFlagDirname("output"))
	return cmd
}

// finish takes the arguments, checks what no single flag can, and fills in the defaults.
func (f *testFlags) finish(cmd *cobra.Command, args []string) error {
	f.Puzzle, f.command = solver.Puzzle(args[0]), args[1:]
	f.Workers = cmp.Or(f.Workers, runtime.GOMAXPROCS(0))
	f.Timeout = cmp.Or(f.Timeout, f.timeLimit)
	switch {
	case len(f.command) > 0 && cmd.ArgsLenAtDash() != 1:
		cause := fmt.Sprintf("found %q, expected -- between the puzzle and the program; usage: %s", f.command[0], cmd.UseLine())
		return &solver.InputError{Cause: cause}
	case len(f.command) == 0 && len(f.From) == 0:
		return &solver.InputError{Cause: "COMMAND is missing; usage: " + cmd.UseLine()}
	case f.Workers > mostPrograms:
		return &solver.InputError{Place: "--workers", Cause: fmt.Sprintf("found %d, expected 1 to %d", f.Workers, mostPrograms)}
	}
	// A bad folder should not come to light only after the search.
	if info, err := os.Stat(f.saveIn); err == nil && !info.IsDir() {
		return &solver.InputError{Place: f.saveIn, Cause: "found a file, expected a folder"}
	}
	if err := checkFrom(cmd, f.From); err != nil || f.saveIn == "" {
		return err
	}
	return data.CheckOutput(f.saveIn)
}

// boardsToTry may keep files in scratch.
func (a *app) boardsToTry(ctx context.Context, config pipeline.Config, scratch string) (trial.Boards, error) {
	if len(config.From) > 0 {
		config.Dir = filepath.Join(scratch, "boards")
		return trial.Imported(ctx, config)
	}
	if config.Flags == (gen.Flags{}) {
		return trial.Suite(config.Puzzle, config.Seed, cmp.Or(config.N, suite.DefaultCount)), nil
	}
	boards, err := a.sweep(config, suite.DefaultCount)
	if err != nil {
		return trial.Boards{}, err
	}
	return trial.Generated(boards.generator, boards.settings, boards.count), nil
}

func (a *app) test(ctx context.Context, flags testFlags) error {
	report, err := a.runTrial(ctx, flags)
	interrupted := report != nil && ctx.Err() != nil // what was found until then is printed
	if err != nil && !interrupted {
		return err
	}
	if flags.asJSON {
		return a.endTest(flags, report, errors.Join(report.WriteJSON(a.stdout), err))
	}
	return a.endTest(flags, report, errors.Join(report.Print(a.stdout, a.style()), err))
}

// runTrial clears up before anything is printed, since a closed pipe would end us at once.
func (a *app) runTrial(ctx context.Context, flags testFlags) (*trial.Report, error) {
	scratch, err := os.MkdirTemp("", "boardmill-test-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = temp.RemoveAll(scratch) }() // what stays is the system's to clear
	runner, err := program.New(flags.command, flags.Workers, scratch)
	if err != nil {
		return nil, err
	}
	defer runner.Close()
	boards, err := a.boardsToTry(ctx, flags.Config, scratch)
	if err != nil {
		return nil, err
	}
	display := a.progress()
	defer display.Close()
	start, mayShorten := time.Now(), len(flags.From) == 0
	return trial.Run(ctx, trial.Config{
		Boards: boards, Program: runner.Run, CommandLine: os.Args, TimeLimit: flags.timeLimit,
		Workers: flags.Workers, Timeout: flags.Timeout, LastLine: flags.lastLine, TryAll: flags.all,
		ShrinkTime: max(leastShrinkTime, shrinkLimits*flags.timeLimit),
		Progress: func(done, total int64) {
			if mayShorten && takesMinutes(time.Since(start), done, total) {
				mayShorten = false
				display.Close()
				a.note("At this rate the boards will take minutes. A smaller -n, such as -n 50, tries only the first of them.")
			}
			display.Update(done, total)
		},
		Shrinking: func(first *trial.Attempt) {
			display.Close()
			a.note(fmt.Sprintf("Shrinking %s; Ctrl-C gives the smallest so far.", first.Name()))
		},
	})
}

// takesMinutes waits a few seconds, since a program's first start may be slow.
func takesMinutes(elapsed time.Duration, done, total int64) bool {
	if elapsed < 3*time.Second || done == 0 || total <= 50 {
		return false
	}
	return elapsed.Minutes()*float64(total-done)/float64(done) > 1.5
}

func (a *app) checkAnswers(ctx context.Context, flags testFlags) error {
	display := a.progress()
	config := pipeline.SolveConfig{Puzzle: flags.Puzzle, Flags: flags.Flags, Files: flags.From, Solving: flags.Solving, Note: a.note}
	report, err := trial.CheckAnswers(ctx, config, display.Update)
	display.Close()
	if err != nil {
		return err
	}
	write := report.Print
	if flags.asJSON {
		write = report.WriteJSON
	}
	err = a.endTest(flags, &report.Report, write(a.stdout))
	// A missing answer is bad input, unless a wrong one has set the exit code.
	incomplete := report.Incomplete()
	if incomplete != nil && err != nil {
		a.note(incomplete.Error())
	}
	return cmp.Or(err, incomplete)
}

// endTest saves the failing board, and gives the error that becomes the exit code.
func (a *app) endTest(flags testFlags, report *trial.Report, earlier error) error {
	if report.Failure == nil {
		return earlier
	}
	if flags.saveIn != "" {
		paths, err := report.Failure.Save(flags.saveIn)
		if err != nil {
			return err
		}
		a.note("Saved " + english.WordSeries(paths, "and"))
	}
	return cmp.Or(earlier, errWrong)
}
