package pipeline

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/solver"
)

// endless is a resumable solver that never proves anything. Each attempt raises the lower bound by one.
type endless struct {
	onAttempt func(id int64) // may be nil
	solves    bool           // it does, after all

	mu     sync.Mutex
	starts []string // "id from lower/state" for each attempt
}

func (e *endless) run(ctx context.Context, config Config) (Summary, error) {
	e.starts = nil
	return runWithSolver(ctx, config, func() boardSolver {
		var state []byte
		resume := func(ctx *boardContext, row *data.Row, from *search, watch func()) error {
			e.mu.Lock()
			e.starts = append(e.starts, fmt.Sprintf("%d from %d/%s", row.ID, from.reached.LowerBound, from.state))
			e.mu.Unlock()
			if e.solves {
				answer(row, 50, 50, "U")
				return nil
			}
			answer(row, from.reached.LowerBound+1, 50, "U")
			state = fmt.Append(nil, "state", row.LowerBound)
			watch()
			if e.onAttempt != nil {
				e.onAttempt(row.ID)
			}
			<-ctx.Done()
			return ctx.Err()
		}
		return boardSolver{solve: resume, state: func() []byte { return state }}
	})
}

// runUntil stops the run at the start of its nth attempt.
func (e *endless) runUntil(t *testing.T, config Config, nth int) Summary {
	t.Helper()
	ctx, stop := context.WithCancel(t.Context())
	defer func() { e.onAttempt = nil }()
	e.onAttempt = func(int64) {
		if len(e.starts) == nth {
			stop()
		}
	}
	summary, err := e.run(ctx, config)
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v after %q", err, e.starts)
	}
	return summary
}

func (e *endless) wantIDs(t *testing.T, want string) {
	t.Helper()
	var got []byte
	for _, start := range e.starts {
		got = append(got, start[0])
	}
	if string(got) != want {
		t.Fatalf("attempted %q, want the ids %s", e.starts, want)
	}
}

func oneWorker(t *testing.T, n int64, timeout time.Duration) Config {
	config := slowBoards(t, n)
	config.Workers, config.Timeout = 1, timeout
	return config
}

func savedIDs(dir string) (ids []int64) {
	for _, board := range must(must(data.Open(dir)).SavedBoards()) {
		ids = append(ids, board.ID)
	}
	return ids
}

func TestWhatEachRoundTakes(t *testing.T) {
	const s = time.Second
	for _, c := range []struct {
		name         string
		retry        bool
		index        int
		status       data.Status
		elapsed      time.Duration
		before, want time.Duration // a before of -1 is no baseline; a want of 0 is not taken
	}{
		{"a timeout waits for round 2", false, 0, data.Timeout, 1 * s, -1, 0},
		{"round 2 gives that much more", false, 1, data.Timeout, 1 * s, -1, 30 * s},
		{"an overrun costs nothing", false, 1, data.Timeout, 2 * s, -1, 30 * s},
		{"a shorter first round is made up for", false, 1, data.Timeout, s / 2, -1, 30*s + s/2},
		{"round 2 is over", false, 1, data.Timeout, 31 * s, -1, 0},
		{"a failure gets no more time", false, 1, data.Failed, 0, -1, 0},
		{"the last has no limit", false, 2, data.Timeout, 1000 * s, -1, forever},
		{"a new retry", true, 0, data.Timeout, 60 * s, -1, 1 * s},
		{"a retry takes failures", true, 0, data.Failed, 5 * s, 5 * s, 1 * s},
		{"a retry is finished with it", true, 0, data.Failed, 6 * s, 5 * s, 0},
		{"a retry's round 2", true, 1, data.Timeout, 61 * s, 60 * s, 30 * s},
		{"a retry's round 2 is over", true, 1, data.Timeout, 91 * s, 60 * s, 0},
	} {
		round := roundsOf([]time.Duration{s, 30 * s, 0}, c.retry)[c.index]
		row := &data.Row{Status: c.status, ElapsedUS: c.elapsed.Microseconds()}
		var since baseline
		if c.before >= 0 {
			since = baseline{0: c.before.Microseconds()}
		}
		var got time.Duration
		if round.takes(row, since) {
			got = round.allowance(row, since)
		}
		if got != c.want {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}

func TestRoundsGoOnWhereTheyStopped(t *testing.T) {
	var e endless
	config := oneWorker(t, 3, time.Millisecond)
	config.Rounds = []time.Duration{time.Hour}
	if summary := e.runUntil(t, config, 4); summary.Round != 2 || summary.Left != 3 || summary.Stored != 3 {
		t.Fatalf("%+v", summary)
	}
	e.wantIDs(t, "0120")

	e.solves = true
	summary := must(e.run(t.Context(), Config{Dir: config.Dir})) // the rounds are the run's
	if summary.Round != 2 || summary.Attempted != 3 || summary.Solved != 3 || summary.Timeout != 0 {
		t.Fatalf("%+v", summary)
	}
	for _, row := range loadRows(config.Dir) {
		if row.ElapsedUS < 1000 {
			t.Errorf("board %d took %d us in all", row.ID, row.ElapsedUS)
		}
	}
}

func TestAStoppedRetryTakesOnlyWhatItHadNotFinished(t *testing.T) {
	var e endless
	config := oneWorker(t, 9, time.Millisecond) // two parts
	must(e.run(t.Context(), config))
	config.Retry = true
	if summary := e.runUntil(t, config, 4); summary.Left != 6 {
		t.Fatalf("%+v", summary)
	}
	e.runUntil(t, config, 3)
	e.wantIDs(t, "345")

	var attempted int64
	for index := range 2 { // however it is shared out
		config.Shard = data.Shard{Index: index, Count: 2}
		attempted += must(e.run(t.Context(), config)).Attempted
	}
	if attempted != 4 {
		t.Fatalf("the shards took %d boards", attempted)
	}

	config.Shard = data.Shard{}
	e.runUntil(t, config, 2)
	e.wantIDs(t, "01") // that retry had ended, so this is another
	config.Timeout *= 2
	must(e.run(t.Context(), config))
	e.wantIDs(t, "012345678") // and so is one with other timeouts
}

func TestProgressIsSavedTakenUpAndRemoved(t *testing.T) {
	var e endless
	config := oneWorker(t, 2, shortestSaved)
	must(e.run(t.Context(), config))
	if ids := savedIDs(config.Dir); !slices.Equal(ids, []int64{0, 1}) {
		t.Fatalf("saved %v", ids)
	}
	damaged := filepath.Join(config.Dir, "progress", "board-0000000000001.saved")
	content := must(os.ReadFile(damaged))
	must(0, os.WriteFile(damaged, content[:len(content)-1], 0o666))

	e.solves, config.Retry = true, true
	must(e.run(t.Context(), config))
	if want := []string{"0 from 1/state1", "1 from 1/"}; !slices.Equal(e.starts, want) || savedIDs(config.Dir) != nil {
		t.Fatalf("started %q, and left %v", e.starts, savedIDs(config.Dir))
	}

	must(0, os.WriteFile(damaged, content, 0o666)) // as after a crash between the row and the removal
	must(e.run(t.Context(), Config{Dir: config.Dir}))
	if ids := savedIDs(config.Dir); ids != nil {
		t.Fatalf("left %v", ids)
	}
}

func TestAStoppedBoardIsNoRowAndItsTimeCounts(t *testing.T) {
	config := oneWorker(t, 1, time.Hour)
	ctx, stop := context.WithCancel(t.Context())
	e := endless{onAttempt: func(int64) { time.Sleep(2 * shortestSaved); stop() }}
	if summary, err := e.run(ctx, config); !errors.Is(err, context.Canceled) || summary.Saves != 1 || len(loadRows(config.Dir)) > 0 || len(savedIDs(config.Dir)) != 1 {
		t.Fatalf("got %v, and saved %v", err, savedIDs(config.Dir))
	}

	// With all of its hour had, the board must end at once.
	writer := must(data.OpenWriter(t.Context(), config.Dir, data.Shard{}))
	board, state := writer.LoadSearch(0)
	board.ElapsedUS = time.Hour.Microseconds()
	must(0, errors.Join(writer.SaveSearch(board, state), writer.Close()))
	e.onAttempt = nil
	must(e.run(t.Context(), config))
	if row := loadRows(config.Dir)[0]; e.starts[0] != "0 from 1/state1" || row.Status != data.Timeout || row.ElapsedUS < board.ElapsedUS {
		t.Fatalf("started %q, and ended with %+v", e.starts, row)
	}
}

func TestABoardInProgressIsSavedAndShownWithoutAStop(t *testing.T) {
	config := oneWorker(t, 1, NoTimeout)
	var shown []data.BoardInProgress
	config.Watch = func(activity data.Activity) { shown = append(shown, activity.InProgress...) }
	must(runWithSolver(t.Context(), config, func() boardSolver {
		resume := func(_ *boardContext, row *data.Row, _ *search, watch func()) error {
			answer(row, 3, 7, "U")
			for inHistory := false; !inHistory || savedIDs(config.Dir) == nil; time.Sleep(5 * time.Millisecond) {
				watch()
				history, running, _ := must(data.Open(config.Dir)).History(t.Context())
				inHistory = running && len(history) == 1 && len(history[0].Activity.InProgress) == 1
			}
			answer(row, 5, 5, "U")
			return nil
		}
		return boardSolver{solve: resume, state: func() []byte { return []byte("state") }}
	}))
	if ids := savedIDs(config.Dir); ids != nil {
		t.Errorf("left %v", ids)
	}
	for _, board := range shown {
		if board.LowerBound != nil && (*board.LowerBound != 3 || *board.UpperBound != 7) {
			t.Errorf("showed %d..%d", *board.LowerBound, *board.UpperBound)
		}
	}
}

func TestTheTimeRunsOutWithAWholeSummary(t *testing.T) {
	var e endless
	config := oneWorker(t, 2, time.Millisecond)
	must(e.run(t.Context(), config))
	config.N, config.Timeout, config.For = 3, NoTimeout, 30*time.Millisecond
	if summary := must(e.run(t.Context(), config)); !summary.OutOfTime || summary.Timeout != 2 || summary.Left != 1 || summary.Planned != 3 {
		t.Fatalf("%+v", summary)
	}
	history, running, err := must(data.Open(config.Dir)).History(t.Context())
	if err != nil || running || len(history) != 2 || !history[0].Finished || history[1].Finished || history[1].Ended == nil {
		t.Fatalf("%+v, %t, %v", history, running, err)
	}
}

func TestAStopJustAsTheTimeRunsOutIsAStop(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		config := oneWorker(t, 1, NoTimeout)
		config.For = time.Second
		ctx, stop := context.WithCancel(t.Context())
		summary, err := runWith(ctx, config, func(ctx context.Context, _ *data.Row) error {
			<-ctx.Done()
			stop()
			return ctx.Err()
		})
		if !errors.Is(err, context.Canceled) || summary.OutOfTime {
			t.Fatalf("%+v, %v", summary, err)
		}
	})
}

func TestAFullShareOfDiskSavesNoMoreTimeouts(t *testing.T) {
	config := oneWorker(t, 4, shortestSaved)
	noted := 0
	config.Note = func(string) { noted++ }
	j := must(openJob(t.Context(), config))
	defer func() { _ = j.writer.Close() }()
	j.solvers.forWorker = func() boardSolver {
		resume := func(ctx *boardContext, row *data.Row, _ *search, _ func()) error {
			if answer(row, 3, 7, "U"); row.ID == 0 {
				j.current.Load().saver.room.Store(2 * leastFileBytes)
			}
			<-ctx.Done()
			return ctx.Err()
		}
		return boardSolver{solve: resume, state: func() []byte { return []byte("state") }}
	}
	if summary := must(j.run(t.Context())); summary.Timeout != 4 || len(savedIDs(config.Dir)) != 2 || noted != 1 {
		t.Fatalf("saved %v of %+v", savedIDs(config.Dir), summary)
	}
}

func TestTheTimeRunsOutWhileTheRowsAreRead(t *testing.T) {
	config := Config{Dir: t.TempDir(), Puzzle: solver.CCTV, N: 10}
	must(Run(t.Context(), config))
	config.N, config.For = 20, time.Minute
	j := must(openJob(t.Context(), config))
	defer func() { _ = j.writer.Close() }()
	j.started = j.started.Add(-time.Hour)
	if summary := must(j.run(t.Context())); !summary.OutOfTime || summary.Round != 0 || len(loadRows(config.Dir)) != 10 {
		t.Fatalf("%+v", summary)
	}
}

func TestNoRowIsStoredBeforeItsSavedSearch(t *testing.T) {
	config := oneWorker(t, 1, shortestSaved)
	j := must(openJob(t.Context(), config))
	defer func() { _ = j.writer.Close() }()
	j.solvers.forWorker = func() boardSolver {
		resume := func(ctx *boardContext, row *data.Row, _ *search, _ func()) error {
			answer(row, 3, 7, "U")
			<-ctx.Done()
			slowDisk := func() error { time.Sleep(50 * time.Millisecond); return nil }
			j.current.Load().saver.enqueue(row.ID, slowDisk)
			return ctx.Err()
		}
		return boardSolver{solve: resume, state: func() []byte { return []byte("state") }}
	}
	j.commit = func(part data.Part, blocks []*data.Block) error {
		if savedIDs(config.Dir) == nil {
			t.Error("the row came first")
		}
		return j.writer.Commit(part, blocks)
	}
	must(j.run(t.Context()))
}
