package pipeline

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
)

// These tests use made-up solvers that wait for events, so a fault shows as a hang and not as a slow time.

// slowBoards describes boards above judge size, which get a timeout each.
func slowBoards(t *testing.T, n int64) Config {
	return Config{Dir: t.TempDir(), Puzzle: solver.CCTV, N: n, Flags: gen.Flags{Size: "9", Cameras: "1"}, Solving: Solving{Workers: 4}}
}

// solveFunc is a solver that keeps nothing between attempts.
type solveFunc func(ctx context.Context, row *data.Row) error

func (f solveFunc) newSolver() boardSolver {
	return boardSolver{
		state: func() []byte { return nil },
		solve: func(ctx *boardContext, row *data.Row, _ *search, _ func()) error { return f(ctx, row) },
		solveAll: func(rows []data.Row) (err error) {
			for i := range rows {
				err = errors.Join(err, f(context.Background(), &rows[i]))
			}
			return err
		},
	}
}

func runWith(ctx context.Context, config Config, solve solveFunc) (Summary, error) {
	return runWithSolver(ctx, config, solve.newSolver)
}

func runWithSolver(ctx context.Context, config Config, newSolver func() boardSolver) (Summary, error) {
	j := must(openJob(ctx, config))
	defer func() { _ = j.writer.Close() }()
	j.solvers.forWorker, j.interval = newSolver, 5*time.Millisecond
	return j.run(ctx)
}

func answer(row *data.Row, lower, upper int32, facing string) {
	row.LowerBound, row.UpperBound, row.Facings = lower, upper, []byte(strings.Repeat(facing, row.Setting.Cameras))
}

func TestSlowBoardsHoldNothingBackAndAStopSavesTheRest(t *testing.T) {
	config := slowBoards(t, 3000)
	ctx, stop := context.WithCancel(t.Context())
	go func() {
		defer stop()
		for stored := 0; stored < 2997; time.Sleep(5 * time.Millisecond) { // checkpoints alone can get it there
			if run, err := data.Open(config.Dir); err == nil && len(run.Parts()) > 0 {
				stored = len(loadRows(config.Dir))
			}
		}
	}()
	summary, err := runWith(ctx, config, func(ctx context.Context, row *data.Row) error {
		if answer(row, 1, 1, "U"); row.ID < 3 {
			<-ctx.Done()
			return ctx.Err()
		}
		return nil
	})
	if rows := loadRows(config.Dir); !errors.Is(err, context.Canceled) || summary.Stored != 2997 || len(rows) != 2997 || rows[0].ID != 3 {
		t.Fatalf("%d rows, %+v, %v", len(rows), summary, err)
	}
	if summary := must(Run(t.Context(), config)); summary.Attempted != 3 || summary.Solved != 3000 {
		t.Fatalf("resumed: %+v", summary)
	}
}

func TestTheLastSlowBoardsKeepEveryWorkerBusy(t *testing.T) {
	config := slowBoards(t, 5000)
	config.Flags.Size = "8,9"
	var together sync.WaitGroup
	together.Add(config.Workers)
	summary := must(runWith(t.Context(), config, func(_ context.Context, row *data.Row) error {
		if answer(row, 1, 1, "U"); row.ID >= 10_000-8 && row.ID%2 == 1 {
			together.Done()
			together.Wait()
		}
		return nil
	}))
	if summary.Solved != 10_000 {
		t.Fatalf("%+v", summary)
	}
}

func TestEveryBoardBeforeAStopIsSaved(t *testing.T) {
	config := slowBoards(t, 100_000)
	ctx, stop := context.WithCancel(t.Context())
	var finished atomic.Int64
	summary, err := runWith(ctx, config, func(_ context.Context, row *data.Row) error {
		if answer(row, 1, 1, "U"); finished.Add(1) == 30_000 {
			stop()
		}
		return nil
	})
	if stored := int64(len(loadRows(config.Dir))); !errors.Is(err, context.Canceled) || stored != finished.Load() || summary.Stored != stored {
		t.Fatalf("%d finished, %d stored, %+v, %v", finished.Load(), stored, summary, err)
	}
}

func TestTheCallersDeadlineIsNoBoardsTimeout(t *testing.T) {
	config := slowBoards(t, 10)
	must(0, Create(t.Context(), config))
	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	j := must(openJob(t.Context(), config))
	j.solvers.forWorker = solveFunc(func(ctx context.Context, _ *data.Row) error { <-ctx.Done(); return ctx.Err() }).newSolver
	if _, err := j.run(ctx); !errors.Is(err, context.DeadlineExceeded) || j.writer.Close() != nil || len(loadRows(config.Dir)) > 0 {
		t.Fatalf("got %v and %d rows", err, len(loadRows(config.Dir)))
	}
}

func TestUnsolvedRowsAndTheirRetry(t *testing.T) {
	timesOut := func(lower, upper int32, facing string) solveFunc {
		return func(ctx context.Context, row *data.Row) error {
			answer(row, lower, upper, facing)
			<-ctx.Done()
			return ctx.Err()
		}
	}
	solves := func(_ context.Context, row *data.Row) error { answer(row, 4, 4, "L"); return nil }
	panics := func(context.Context, *data.Row) error { panic("oops") }
	tooBig := func(context.Context, *data.Row) error { return solver.ErrMemory }
	boards := []struct {
		first, second solveFunc
		then, finally string
	}{
		{solves, panics, "solved 4..4 L", "solved 4..4 L"},
		{timesOut(2, 9, "U"), solves, "timeout 2..9 U", "solved 4..4 L"},
		{timesOut(2, 6, "U"), timesOut(3, 9, "D"), "timeout 2..6 U", "timeout 3..6 U"},
		{timesOut(3, 9, "U"), timesOut(1, 7, "D"), "timeout 3..9 U", "timeout 3..7 D"},
		{timesOut(1, 4, "U"), timesOut(4, 5, "D"), "timeout 1..4 U", "timeout 3..4 U"},
		{timesOut(2, 6, "U"), tooBig, "timeout 2..6 U", "timeout 2..6 U"},
		{panics, timesOut(2, 6, "D"), "failed 0..0 the solver panicked: oops", "timeout 2..6 D"},
		{tooBig, solves, "failed 0..0 over the memory limit", "solved 4..4 L"},
	}
	config := slowBoards(t, int64(len(boards)))
	config.Timeout = time.Millisecond
	describe := func(id int) string {
		row := loadRows(config.Dir)[id]
		return fmt.Sprintf("%v %d..%d %s%s", row.Status, row.LowerBound, row.UpperBound, row.Facings, row.Error)
	}
	must(runWith(t.Context(), config, func(ctx context.Context, row *data.Row) error { return boards[row.ID].first(ctx, row) }))
	config = Config{Dir: config.Dir} // the timeout is the run's from now on
	if summary := must(Run(t.Context(), config)); summary.Attempted != 0 || summary.Timeout != 5 || summary.Failed != 2 {
		t.Errorf("a plain resume: %+v", summary)
	}
	for id, board := range boards {
		if got := describe(id); got != board.then {
			t.Errorf("board %d is %q, want %q", id, got, board.then)
		}
	}
	config.Retry = true
	summary := must(runWith(t.Context(), config, func(ctx context.Context, row *data.Row) error { return boards[row.ID].second(ctx, row) }))
	if summary.Attempted != 7 || summary.Stored != 8 || summary.Solved != 3 || summary.Timeout != 5 {
		t.Errorf("the retry: %+v", summary)
	}
	for id, board := range boards {
		if got := describe(id); got != board.finally {
			t.Errorf("board %d is finally %q, want %q", id, got, board.finally)
		}
	}

	before := rowsOf(config.Dir)
	ctx, stop := context.WithCancel(t.Context())
	_, err := runWith(ctx, config, func(context.Context, *data.Row) error { stop(); return context.Canceled })
	if !errors.Is(err, context.Canceled) || !slices.Equal(rowsOf(config.Dir), before) {
		t.Errorf("a stopped retry changed rows: %v", err)
	}
}

func TestSolveAnswersBeforeItsInputEnds(t *testing.T) {
	input, typing := io.Pipe()
	go func() { _, _ = io.WriteString(typing, "1 3\n0 1 0\n\n1 3\n0 2 0\n") }()
	ctx, stop := context.WithCancel(t.Context())
	var first int32
	err := Solve(ctx, SolveConfig{Puzzle: solver.CCTV, Stdin: input}, func(rows []data.Row) error {
		if rows[0].ID == 0 {
			first = rows[0].UpperBound
		}
		stop()
		return nil
	})
	if !errors.Is(err, context.Canceled) || first != 1 || typing.Close() != nil {
		t.Fatalf("got %d, %v", first, err)
	}
}

func TestAStoppedSolveEmitsTheBoardsThatItHasBegun(t *testing.T) {
	real := puzzles[solver.CCTV]
	defer func() { puzzles[solver.CCTV] = real }()
	for emitOnStop, want := range map[bool]string{false: "", true: "0 timeout, 1 solved, 2 timeout, "} {
		ctx, stop := context.WithCancel(t.Context())
		solve := func(ctx context.Context, row *data.Row) error {
			if row.ID == 1 {
				return nil
			}
			if row.ID == 2 {
				stop()
			}
			<-ctx.Done()
			return ctx.Err()
		}
		puzzles[solver.CCTV] = func(int64) solvers {
			return solvers{forWorker: solveFunc(solve).newSolver, help: func(context.Context) {}}
		}
		aboveJudgeSize := "9 9\n" + strings.Repeat("000010000\n", 9)
		config := SolveConfig{Puzzle: solver.CCTV, Stdin: strings.NewReader(strings.Repeat(aboveJudgeSize, 5))}
		config.Workers, config.EmitOnStop = 2, emitOnStop
		var got strings.Builder
		err := Solve(ctx, config, func(rows []data.Row) error {
			fmt.Fprintf(&got, "%d %v, ", rows[0].ID, rows[0].Status)
			return nil
		})
		if !errors.Is(err, context.Canceled) || got.String() != want {
			t.Errorf("emitted %q, want %q; %v", &got, want, err)
		}
	}
}

func TestAPanicAmongJudgeSizeBoardsFailsOnlyItsOwn(t *testing.T) {
	config := Config{Dir: t.TempDir(), Puzzle: solver.CCTV, N: 300}
	summary := must(runWith(t.Context(), config, func(_ context.Context, row *data.Row) error {
		if row.ID%127 == 0 {
			panic("oops")
		}
		answer(row, 1, 1, "U")
		return nil
	}))
	if summary.Failed != 3 || summary.Solved != 297 || loadRows(config.Dir)[127].Status != data.Failed {
		t.Fatalf("%+v", summary)
	}
}
