package pipeline

import (
	"bytes"
	"context"
	"errors"
	"strconv"
	"sync"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/pipeline/internal/intake"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/princess"
)

// GridConfig says how single boards are solved. Workers is how many goroutines may share a hard one.
type GridConfig struct {
	Puzzle solver.Puzzle
	Rule   princess.Rule // for princess; zero for the judge's rule
	Solving
}

// SolveGrid solves one board of either puzzle, and returns the row that a run would store for it.
// A timeout or a lack of memory is the row's Status. The error is a *solver.InputError, or ctx's if that ends first.
// Any goroutine may call it. Calls with one config reuse each other's buffers and tables.
func SolveGrid(ctx context.Context, board solver.Grid, config GridConfig) (row *data.Row, err error) {
	s, _ := idleGridSolvers.Get().(*gridSolver)
	if s == nil || s.config != config {
		if s, err = newGridSolver(config); err != nil {
			return nil, err
		}
	}
	defer idleGridSolvers.Put(s)
	return s.solve(ctx, board)
}

var idleGridSolvers sync.Pool

// gridSolver serves one call at a time.
type gridSolver struct {
	config    GridConfig // as given
	solving   Solving    // with its defaults filled in
	describer *intake.Describer
	attempter *attempter
	help      func(context.Context)
}

func newGridSolver(config GridConfig) (*gridSolver, error) {
	var flags gen.Flags
	if config.Rule != (princess.Rule{}) {
		flags.GroupSize, flags.MinS = strconv.Itoa(config.Rule.GroupSize), strconv.Itoa(config.Rule.MinS)
	}
	describer, err := intake.NewDescriber(config.Puzzle, flags, nil)
	if err = errors.Join(err, config.check()); err != nil {
		return nil, err
	}
	solving := config.or(defaultTimeout, solver.DefaultMemory)
	solvers := puzzles[config.Puzzle](solving.Memory)
	return &gridSolver{config, solving, describer, newAttempter(solvers.forWorker, nil, nil), solvers.help}, nil
}

func (s *gridSolver) solve(ctx context.Context, board solver.Grid) (*data.Row, error) {
	if err := board.Check(s.config.Puzzle); err != nil {
		return nil, err
	}
	rows := []data.Row{{Setting: s.describer.Describe(board), Cells: bytes.Clone(board.Cells)}}
	row := &rows[0]
	if row.Setting.JudgeSize() {
		s.attempter.attemptJudgeSize(rows)
		return row, nil
	}
	var helpers sync.WaitGroup
	defer helpers.Wait()
	working, done := context.WithCancel(ctx)
	defer done()
	for i := 1; i < s.solving.Workers; i++ {
		helpers.Go(func() { s.help(working) })
	}
	s.attempter.clock = newClock(working)
	s.attempter.attemptTimed(ctx, row, &noSearch, s.solving.Timeout)
	if row.Status == 0 {
		return nil, ctx.Err()
	}
	return row, nil
}
