package pipeline

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/solver"
)

// ledger is a copy of a run, and what each retry has given each board since the last one ended, as the solver saw it.
type ledger struct {
	dir   string
	given map[retriedBoard]time.Duration
	steps []string
}

type retriedBoard struct {
	retry string
	id    int64
}

const ledgerBoards = 3

// work runs a solver that never proves anything, and fails on the board with the id failing.
func (l *ledger) work(t *testing.T, config Config, failing int64) Summary {
	config.Dir, config.Workers = l.dir, 1
	retry := fmt.Sprint(config.Retry, config.Timeout, config.Rounds)
	l.steps = append(l.steps, fmt.Sprintf("%s for %v, failing %d", retry, config.For, failing))
	solve := func(ctx *boardContext, row *data.Row, _ *search, _ func()) error {
		if row.ID == failing {
			time.Sleep(time.Millisecond)
			l.given[retriedBoard{retry, row.ID}] += time.Hour // no more is due
			return solver.ErrMemory
		}
		start := time.Now()
		answer(row, 1, 50, "U")
		<-ctx.Done()
		l.given[retriedBoard{retry, row.ID}] += time.Since(start)
		return ctx.Err()
	}
	j := must(openJob(t.Context(), config))
	defer func() { _ = j.writer.Close() }()
	j.solvers.forWorker = func() boardSolver { return boardSolver{solve: solve, state: func() []byte { return nil }} }
	summary := must(j.run(t.Context()))
	if !config.Retry || summary.OutOfTime {
		return summary
	}
	due := config.Timeout
	for _, later := range config.Rounds {
		due += later
	}
	for id := range int64(ledgerBoards) {
		if given := l.given[retriedBoard{retry, id}]; given < due {
			t.Fatalf("board %d was given %v of %v, after %q", id, given, due, l.steps)
		}
	}
	clear(l.given)
	return summary
}

// mergeWithCopy lets a copy go its own way, and joins the two.
func (l *ledger) mergeWithCopy(t *testing.T, diverge func(*ledger)) {
	other := ledger{dir: t.TempDir(), given: maps.Clone(l.given)}
	must(0, os.CopyFS(other.dir, os.DirFS(l.dir)))
	diverge(&other)
	merge := data.Merge{Runs: []*data.Run{must(data.Open(other.dir)), must(data.Open(l.dir))}}
	if len(l.steps)%2 == 0 {
		slices.Reverse(merge.Runs)
	}
	l.dir = t.TempDir()
	must(0, merge.Into(t.Context(), l.dir))
	for board, given := range other.given {
		l.given[board] = max(l.given[board], given)
	}
	l.steps = append(l.steps, fmt.Sprint("merge with ", other.steps))
}

func newLedger(t *testing.T, failing int64) *ledger {
	config := oneWorker(t, ledgerBoards, time.Millisecond)
	l := &ledger{dir: config.Dir, given: map[retriedBoard]time.Duration{}}
	l.work(t, config, failing)
	return l
}

func timed(retry bool, budget time.Duration, timeouts ...time.Duration) Config {
	return Config{Retry: retry, For: budget, Solving: Solving{Timeout: timeouts[0]}, Rounds: timeouts[1:]}
}

func TestARetryThatEndsHasGivenEveryBoardItsTime(t *testing.T) {
	const ms = time.Millisecond
	retries := [][]time.Duration{{100 * ms}, {100 * ms}, {30 * ms, 60 * ms}}
	histories := 8
	if os.Getenv("BOARDMILL_LONG") == "1" {
		histories = 500
	}
	for seed := range uint64(histories) {
		synctest.Test(t, func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 1))
			upTo := func(most int) time.Duration { return time.Duration(1+random.IntN(most)) * ms }
			failing := func() int64 { return random.Int64N(3 * ledgerBoards) }
			step := func(l *ledger) {
				config := timed(false, upTo(400), ms, upTo(400))
				if random.IntN(2) == 0 {
					config = timed(true, upTo(350), retries[random.IntN(len(retries))]...)
				}
				l.work(t, config, failing())
			}
			l := newLedger(t, failing())
			for range 4 {
				if random.IntN(4) == 0 {
					l.mergeWithCopy(t, step)
				} else {
					step(l)
				}
			}
			l.work(t, timed(true, 0, retries[0]...), failing())
		})
	}
}

func TestOtherWorkNeitherEndsNorRestartsARetry(t *testing.T) {
	const ms, none = time.Millisecond, -1
	synctest.Test(t, func(t *testing.T) {
		l := newLedger(t, none)
		l.work(t, timed(true, 150*ms, 100*ms), none) // ends board 0, and is stopped in board 1
		moreRounds := func(l *ledger) { l.work(t, timed(false, 0, ms, 300*ms), none) }
		moreRounds(l)
		l.mergeWithCopy(t, moreRounds)
		if summary := l.work(t, timed(true, 0, 100*ms), none); summary.Attempted != 2 {
			t.Errorf("the retry went on with %d boards", summary.Attempted)
		}
	})
}
