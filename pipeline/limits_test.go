package pipeline

import (
	"context"
	"errors"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/princess"
)

func TestASuspensionIsNoBoardsTime(t *testing.T) {
	// This clock's last beat was an hour ago.
	c := &clock{epoch: time.Now().Add(-time.Hour)}
	c.last.Store(&beat{awake: time.Second})
	board := &boardContext{Context: t.Context(), clock: c, end: time.Minute}
	if now := c.now(); now != time.Second+longestGap || board.Err() != nil {
		t.Fatalf("the clock says %v, and the board %v", now, board.Err())
	}
	time.Sleep(time.Millisecond)
	if now := c.now(); now <= time.Second+longestGap {
		t.Fatalf("with no ticker, the clock stands at %v", now)
	}
}

func TestIdleWorkersHelpTheLastBoard(t *testing.T) {
	config := slowBoards(t, 50)
	j := must(openJob(t.Context(), config))
	defer func() { _ = j.writer.Close() }()
	var helpers sync.WaitGroup
	helpers.Add(config.Workers - 1) // one more would panic
	j.solvers.help = func(ctx context.Context) {
		helpers.Done()
		<-ctx.Done()
	}
	j.solvers.forWorker = func() boardSolver {
		return boardSolver{solve: func(_ *boardContext, row *data.Row, _ *search, _ func()) error {
			if answer(row, 1, 1, "U"); row.ID == 7 {
				helpers.Wait()
			}
			return nil
		}}
	}
	if summary := must(j.run(t.Context())); summary.Solved != 50 {
		t.Fatalf("%+v", summary)
	}
}

func TestAWorkerOfSolveHelpsUntilABoardComes(t *testing.T) {
	batches, sent := make(chan *batch), new(batch)
	var helping atomic.Bool
	w := streamWorker{batches: batches, patience: time.NewTimer(0), help: func(ctx context.Context) {
		helping.Store(true)
		batches <- sent
		<-ctx.Done()
	}}
	if got := w.next(t.Context()); got != sent || !helping.Load() {
		t.Fatal("it did not help, or lost the batch")
	}
}

func TestStartUpDoesNotGrowWithTheRun(t *testing.T) {
	config := Config{Dir: t.TempDir(), Puzzle: solver.CCTV, Flags: gen.Flags{Size: "1024"}, N: gen.MaxBoards, For: time.Nanosecond}
	config.Shard = data.Shard{Index: 1, Count: 2}
	if summary := must(Run(t.Context(), config)); summary.Planned != gen.MaxBoards/2 || !summary.OutOfTime {
		t.Fatalf("%+v", summary)
	}
}

func TestMemoryIsHeldAgainstTheMachines(t *testing.T) {
	real := memoryHere
	defer func() { memoryHere = real }()
	memoryHere = func() int64 { return 2 << 30 }
	for _, c := range []struct {
		size    string
		solving Solving
		memory  int64
		note    string
	}{
		{"9", Solving{Workers: 1}, 1 << 30, ""},
		{"9", Solving{Workers: 4}, 384 << 20, "--memory is 384 MiB"},
		{"9", Solving{Workers: 40}, 64 << 20, "40 workers of 64 MiB each may need more than the 2.0 GiB"},
		{"9", Solving{Workers: 4, Memory: 1 << 30}, 1 << 30, "lower --workers or --memory"},
		{"8", Solving{Workers: 4}, 1 << 30, ""},
	} {
		var notes strings.Builder
		config := Config{Dir: t.TempDir(), Puzzle: solver.CCTV, Flags: gen.Flags{Size: c.size}, N: 1, Solving: c.solving}
		config.Note = func(note string) { notes.WriteString(note) }
		must(Run(t.Context(), config))
		memory := must(data.Open(config.Dir)).Manifest.Memory
		if memory != c.memory || !strings.Contains(notes.String(), c.note) || c.note == "" && notes.Len() > 0 {
			t.Errorf("%+v: the run has %d, and said %q", c, memory, &notes)
		}
	}
}

func TestMistakesOfAGoCallerAreInputErrors(t *testing.T) {
	run := func(config Config) error {
		config.Dir = t.TempDir()
		_, err := Run(t.Context(), config)
		return err
	}
	grid := func(cells string, config GridConfig) error {
		_, err := SolveGrid(t.Context(), solver.Grid{Height: 1, Width: 2, Cells: []byte(cells)}, config)
		return err
	}
	for name, err := range map[string]error{
		"no input":           Solve(t.Context(), SolveConfig{Puzzle: solver.CCTV}, nil),
		"Solve's puzzle":     Solve(t.Context(), SolveConfig{Puzzle: "chess", Stdin: io.MultiReader()}, nil),
		"Run's puzzle":       run(Config{Puzzle: "chess"}),
		"SolveGrid's puzzle": grid("SY", GridConfig{}),
		"a negative For":     run(Config{Puzzle: solver.CCTV, For: -1}),
		"an empty round":     run(Config{Puzzle: solver.CCTV, Rounds: []time.Duration{0}}),
		"after no limit":     run(Config{Puzzle: solver.CCTV, Rounds: []time.Duration{NoTimeout, 1}}),
		"other cells":        grid("SY", GridConfig{Puzzle: solver.CCTV}),
		"too few cells":      grid("S", GridConfig{Puzzle: solver.Princess}),
		"a bad rule":         grid("SY", GridConfig{Puzzle: solver.Princess, Rule: princess.Rule{GroupSize: -1}}),
		"a rule for cctv":    grid("01", GridConfig{Puzzle: solver.CCTV, Rule: princess.Rule{GroupSize: 2}}),
	} {
		if !errors.As(err, new(*solver.InputError)) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
