// Package trial tests someone's program against our solvers, and explains the first board that it fails.
package trial

import (
	"context"
	"errors"
	"iter"
	"time"

	"github.com/boardmill/boardmill/cmd/internal/program"
	"github.com/boardmill/boardmill/cmd/internal/shrink"
	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/data/boardtext"
	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver"
)

// Config describes a trial.
type Config struct {
	Boards
	Program     func(ctx context.Context, input []byte, limit time.Duration) (program.Outcome, error)
	CommandLine []string // our own, with the program's after --
	TimeLimit   time.Duration
	Workers     int           // at least 1
	Timeout     time.Duration // of our solver, as in pipeline.Solving

	LastLine   bool          // only the last line of the output counts
	TryAll     bool          // go on after a failure, and shrink none
	ShrinkTime time.Duration // the budget, in the summed time of the attempts

	Progress  func(done, total int64) // over the boards, and not while shrinking
	Shrinking func(first *Attempt)    // called before the shrinking starts
}

// mostShrinkRuns is the budget for programs too fast to use up the time.
const mostShrinkRuns = 10_000

// Report is what a trial found.
type Report struct {
	Puzzle        solver.Puzzle
	CommandLine   []string
	TimeLimit     time.Duration
	Boards        int64 // planned
	Tried, Passed int64
	Results       []Result // under TryAll

	// Of the boards that passed:
	Unproven  int64 // those that we did not solve
	Slowest   *Attempt
	MostCPU   time.Duration
	PeakBytes int64

	First      *Attempt // the first to fail, or nil
	Repeats    *bool    // whether it failed again in a run of its own; nil if it had none
	Failure    *Attempt // the plainest like it
	ShrinkRuns int64
	ShrinkCut  bool   // by the budget or a signal
	ReadsFile  string // that the program seems to read in place of stdin
}

// Result is the short form of an Attempt.
type Result struct {
	ID           int64   `json:"id"`
	Verdict      Verdict `json:"verdict"`
	ElapsedUS    int64   `json:"elapsed_us"`
	OurElapsedUS int64   `json:"boardmill_elapsed_us"`
	CPUUS        *int64  `json:"cpu_us"`
	PeakBytes    *int64  `json:"peak_bytes"`
	Expected     string  `json:"expected"`
	Got          string  `json:"got"` // the last line
	Source       string  `json:"source,omitempty"`
}

type trial struct {
	Config
	report Report
}

// Run tests the program. If ctx ends first, the Report holds what was found until then.
func Run(ctx context.Context, config Config) (*Report, error) {
	t := &trial{Config: config}
	t.report = Report{Puzzle: t.Puzzle, CommandLine: t.CommandLine, TimeLimit: t.TimeLimit, Boards: t.Count}
	t.showProgress()
	err := t.inOrder(ctx, t.All, t.record)
	if err == nil && t.report.First != nil {
		t.Progress = func(int64, int64) {}
		err = t.explain(ctx)
	}
	return &t.report, err
}

// explain finds out what it can about the first failure.
func (t *trial) explain(ctx context.Context) error {
	r := &t.report
	repeats, err := t.failsAlone(ctx, r.First)
	if err != nil {
		return err
	}
	r.Repeats = new(repeats)
	if !repeats {
		return nil
	}
	if r.ReadsFile, err = t.fileInPlaceOfStdin(ctx); err != nil || t.TryAll {
		return err
	}
	t.Shrinking(r.First)
	if err := t.shrink(ctx); err != nil || r.Failure == r.First {
		return err
	}
	repeats, err = t.failsAlone(ctx, r.Failure)
	if err == nil && !repeats { // a chance failure led the shrinker astray
		r.Failure = r.First
	}
	return err
}

// failsAlone runs the program on a board again, with no other run beside it.
func (t *trial) failsAlone(ctx context.Context, a *Attempt) (bool, error) {
	outcome, err := t.Program(ctx, a.input(), t.report.TimeLimit)
	return verdictOf(a.Ours, outcome, t.LastLine) != OK, err
}

func (t *trial) showProgress() { t.Progress(t.report.Tried, t.report.Boards) }

func (t *trial) attempt(ctx context.Context, board Board) (*Attempt, error) {
	solving := pipeline.Solving{Workers: 1, Timeout: t.Timeout}
	start := time.Now()
	ours, err := pipeline.SolveGrid(ctx, board.Grid, pipeline.GridConfig{Puzzle: t.Puzzle, Rule: board.Rule, Solving: solving})
	if err != nil {
		return nil, err
	}
	attempt := &Attempt{Board: board, Ours: ours, OurElapsed: time.Since(start)}
	attempt.Outcome, err = t.Program(ctx, attempt.input(), t.TimeLimit)
	attempt.Verdict = verdictOf(ours, attempt.Outcome, t.LastLine)
	return attempt, err
}

// input is the board in the judge's bytes.
func (a *Attempt) input() []byte { return boardtext.Append(nil, a.Ours.Setting.Puzzle, a.Grid) }

// record counts an attempt, and reports whether to go on.
func (t *trial) record(a *Attempt) bool {
	t.report.add(a, t.TryAll)
	t.showProgress()
	return t.TryAll || a.Verdict == OK
}

// add counts an attempt, and if listed keeps its Result.
func (r *Report) add(a *Attempt, listed bool) {
	r.Tried++
	if listed {
		r.Results = append(r.Results, a.result())
	}
	if a.Verdict != OK {
		if r.First == nil {
			r.First, r.Failure = a, a
		}
		return
	}
	r.Passed++
	if a.Ours.Status != data.Solved {
		r.Unproven++
	}
	if r.Slowest == nil || a.Elapsed > r.Slowest.Elapsed {
		r.Slowest = a
	}
	r.MostCPU, r.PeakBytes = max(r.MostCPU, a.CPU), max(r.PeakBytes, a.PeakBytes)
}

func (a *Attempt) result() Result {
	result := Result{
		ID: a.ID, Verdict: a.Verdict, ElapsedUS: a.Elapsed.Microseconds(), OurElapsedUS: a.OurElapsed.Microseconds(),
		Expected: expected(a.Ours), Got: lastWords(a.Stdout), Source: a.Source,
	}
	if a.Elapsed > 0 { // an answer file has no run
		result.CPUUS = new(a.CPU.Microseconds())
	}
	if a.PeakBytes > 0 {
		result.PeakBytes = new(a.PeakBytes)
	}
	return result
}

// like puts other grids in the place of a board's.
func like(board Board, grids iter.Seq[solver.Grid]) iter.Seq2[Board, error] {
	return func(yield func(Board, error) bool) {
		for grid := range grids {
			board.Grid = grid
			if !yield(board, nil) {
				return
			}
		}
	}
}

var errBudget = errors.New("the budget is spent")

// shrink charges only the attempts that one worker would have made, so that more workers do not get further.
func (t *trial) shrink(ctx context.Context) error {
	r := &t.report
	if r.First.TooSlow { // or it would end on a board that only just fails
		t.TimeLimit *= 2
	}
	var spent time.Duration
	withinBudget := func() bool { return spent < t.ShrinkTime && r.ShrinkRuns < mostShrinkRuns }
	err := shrink.Board(t.Puzzle, r.First.Grid, func(candidates iter.Seq[solver.Grid]) (_ solver.Grid, found bool, err error) {
		err = t.inOrder(ctx, like(r.First.Board, candidates), func(a *Attempt) bool {
			r.ShrinkRuns++
			spent += a.Elapsed + a.OurElapsed
			if a.Verdict == r.First.Verdict {
				r.Failure, found = a, true
			}
			return !found && withinBudget()
		})
		if err == nil && !withinBudget() {
			err = errBudget
		}
		return r.Failure.Grid, found, err
	})
	r.ShrinkCut = err != nil
	if errors.Is(err, errBudget) {
		return nil
	}
	return err
}
