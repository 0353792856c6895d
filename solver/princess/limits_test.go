package princess

import (
	"bytes"
	"context"
	"errors"
	"math"
	"runtime"
	"runtime/debug"
	"sync"
	"testing"
	"time"

	"github.com/boardmill/boardmill/solver"
)

// countdown is a context that is cancelled at a given look, which stops a solver at the same point on every machine.
type countdown struct {
	context.Context
	looks *int
}

func cancelledAtLook(looks int) countdown { return countdown{context.Background(), &looks} }

func (c countdown) Err() error {
	if *c.looks--; *c.looks < 0 {
		return context.Canceled
	}
	return nil
}

func TestHopelessBoardsEndWithTheContext(t *testing.T) {
	expired, cancel := context.WithDeadline(t.Context(), time.Unix(0, 0))
	defer cancel()
	for _, c := range []struct{ height, width, size int }{
		{1024, 1024, 20}, {1024, 1024, 500_000}, {1024, 1024, 1<<20 - 3}, {13, 13, 80}, {1024, 3, 1500}, {40, 40, 60},
	} {
		board, rule := randomBoard(seeded(1), c.height, c.width, 0.7), majority(c.size)
		for ctx, want := range map[context.Context]error{expired: context.DeadlineExceeded, cancelledAtLook(20): context.Canceled} {
			if count, err := new(Solver).Solve(ctx, board, rule); !errors.Is(err, want) || count != (Count{}) {
				t.Errorf("%+v: got %v and %v, want %v", c, count, err, want)
			}
		}
	}
}

// Wherever a stop falls, in a method or in the building of a table, no answer then or later is wrong.
func TestStopsSpoilNothing(t *testing.T) {
	for _, c := range []struct{ height, width, size, boards int }{
		{5, 5, 8, 1500}, {5, 5, 11, 300}, {7, 7, 16, 40}, {3, 40, 70, 40}, {70, 70, 9, 30}, {17, 18, 13, 40},
	} {
		random, rule, s := seeded(5), majority(c.size), new(Solver)
		board := randomBoard(random, c.height, c.width, 0.5)
		want := mustSolve(t, new(Solver), board, rule).String()
		for i := range c.boards {
			count, err := s.Solve(cancelledAtLook(i%40), board, rule)
			if err == nil && count.String() != want || err != nil && (count != Count{} || !errors.Is(err, context.Canceled)) {
				t.Fatalf("%+v, board %d: got %v and %v, want %s", c, i, count, err, want)
			}
		}
		if got := mustSolve(t, s, board, rule).String(); got != want {
			t.Errorf("%+v: got %s afterwards, want %s", c, got, want)
		}
	}
}

func TestInterruptedTableIsBuiltLater(t *testing.T) {
	s, board, rule := new(Solver), randomBoard(seeded(1), 6, 6, 0.5), majority(7)
	want := mustSolve(t, s, board, rule)
	p := s.kind
	s.startTeam(cancelledAtLook(0))
	if s.invest(rule, math.MaxInt64); p.windows.Table() != nil {
		t.Fatal("an interrupted table was published")
	}
	for range 5000 {
		if got := mustSolve(t, s, board, rule); got != want {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
	if p.windows.Table() == nil {
		t.Error("the table was never built")
	}
}

func TestJudgeSizeIgnoresContextAndMemory(t *testing.T) {
	board, groups := randomBoard(seeded(1), 5, 5, 0.6), bruteGroups(5, 5, 7)
	for _, s := range []*Solver{{}, {Memory: 1}} {
		for i := range 1000 {
			count, err := s.Solve(cancelledAtLook(0), board, Rule{7, i % 2 * 4})
			if want := plainScan(groups, sMask(board), i%2*4); err != nil || count.Small != want {
				t.Fatalf("got %v and %v, want %d", count, err, want)
			}
		}
	}
}

func TestLittleMemory(t *testing.T) {
	for _, c := range []struct {
		side, size int
		memory     int64
		fits       bool
	}{{9, 45, 1 << 20, false}, {9, 45, 6 << 20, false}, {1024, 7, 1000, false}, {5, 13, 2000, true}, {5, 8, 1 << 20, true}} {
		s, board, rule := &Solver{Memory: c.memory}, randomBoard(seeded(1), c.side, c.side, 0.5), majority(c.size)
		count, err := s.Solve(t.Context(), board, rule)
		if !c.fits {
			if !errors.Is(err, solver.ErrMemory) || count != (Count{}) {
				t.Errorf("%+v: got %v and %v, want a lack of memory", c, count, err)
			}
		} else if want := mustSolve(t, new(Solver), board, rule); err != nil || count != want {
			t.Errorf("%+v: got %v and %v, want %v", c, count, err, want)
		}
	}
}

func TestEarlierBoardsDoNotCountAgainstTheMemoryLimit(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	s, board := &Solver{Memory: 136 << 20}, randomBoard(seeded(1), 10, 10, 0.7)
	var before, after runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	for range 2 {
		if _, err := s.Solve(t.Context(), board, majority(50)); !errors.Is(err, solver.ErrMemory) {
			t.Fatalf("got %v, want a sweep that fills its memory", err)
		}
	}
	if runtime.ReadMemStats(&after); int64(after.HeapAlloc-before.HeapAlloc) > s.Memory {
		t.Errorf("the heap grew from %d to %d bytes", before.HeapAlloc, after.HeapAlloc)
	}
}

func TestTablesOverTheBudgetAreNotBuilt(t *testing.T) {
	s, board, rule := &Solver{Memory: 12 << 20}, randomBoard(seeded(1), 5, 5, 0.5), majority(8)
	hold(t, s, board, rule)
	if s.invest(rule, math.MaxInt64); s.kind.windows.Table() != nil {
		t.Errorf("tables of %d bytes were built within a quarter of %d", s.kind.windowBytes, s.Memory)
	}
}

func TestForksShareTablesAcrossInterleavedRules(t *testing.T) {
	type job struct {
		board solver.Grid
		rule  Rule
		want  int64
	}
	var jobs []job
	random := seeded(6)
	for _, c := range []struct{ height, width, size int }{{5, 5, 7}, {6, 5, 5}, {4, 5, 6}, {3, 7, 10}, {5, 4, 3}} {
		groups := bruteGroups(c.height, c.width, c.size)
		for i := range 20 {
			board, rule := randomBoard(random, c.height, c.width, 0.6), Rule{c.size, c.size/2 + i%2}
			jobs = append(jobs, job{board, rule, plainScan(groups, sMask(board), rule.MinS)})
		}
	}
	var root Solver
	var workers sync.WaitGroup
	for range 4 {
		workers.Go(func() {
			s := root.Fork()
			for i := range 3000 {
				j := jobs[i*21%len(jobs)]
				if count, err := s.Solve(t.Context(), j.board, j.rule); err != nil || count.Small != j.want {
					t.Errorf("%s %+v: got %v and %v, want %d", j.board.Cells, j.rule, count, err, j.want)
					return
				}
			}
		})
	}
	workers.Wait()
	if root.kindOf(6, 5, Rule{5, 3}).windows.Table() == nil || root.kindOf(3, 7, Rule{10, 5}).list.Table() == nil {
		t.Error("the forks' tables did not reach the solver that they came from")
	}
}

func TestLongRunsDoNotAllocate(t *testing.T) {
	for _, c := range []struct{ side, size int }{{5, 7}, {6, 7}, {5, 9}, {9, 5}} {
		s, board, rule := new(Solver), randomBoard(seeded(1), c.side, c.side, 0.5), majority(c.size)
		for range 1000 {
			mustSolve(t, s, board, rule)
		}
		if allocations := testing.AllocsPerRun(100, func() { mustSolve(t, s, board, rule) }); allocations != 0 {
			t.Errorf("%+v: %v allocations a board", c, allocations)
		}
	}
}

func TestBadInput(t *testing.T) {
	s, good := new(Solver), randomBoard(seeded(1), 5, 5, 0.5)
	for range 1000 { // so that the judge's tables are in use
		mustSolve(t, s, good, majority(7))
	}
	refuse := func(board solver.Grid, rule Rule) {
		t.Helper()
		_, solveErr := s.Solve(t.Context(), board, rule)
		_, explainErr := Explain(t.Context(), board, rule, 1)
		for _, err := range []error{solveErr, explainErr} {
			if input := new(*solver.InputError); !errors.As(err, input) {
				t.Fatalf("%dx%d %q %+v: got %v, want an input error", board.Height, board.Width, board.Cells, rule, err)
			}
		}
	}
	refuse(good, Rule{0, 0})
	refuse(good, Rule{7, -1})
	refuse(solver.Grid{}, majority(7))
	refuse(solver.Grid{Height: 5, Width: 5, Cells: good.Cells[:24]}, majority(7))
	refuse(solver.Grid{Height: -5, Width: -5, Cells: good.Cells}, majority(7))
	refuse(randomBoard(seeded(1), 1, 1025, 0.5), majority(7))
	for _, side := range []int{2, 5, 9} {
		board := randomBoard(seeded(1), side, side, 0.5)
		for cell, letter := range bytes.Clone(board.Cells) {
			for value := range 256 {
				if board.Cells[cell] = byte(value); value != 'S' && value != 'Y' {
					refuse(board, majority(7))
				}
			}
			board.Cells[cell] = letter
		}
	}
	for _, rule := range []Rule{{26, 0}, {7, 8}, {math.MaxInt, 0}, {7, math.MaxInt}} {
		if count := mustSolve(t, s, good, rule); count != (Count{}) {
			t.Errorf("%+v: got %v, want 0", rule, count)
		}
	}
}
