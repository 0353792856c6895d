package pipeline

import (
	"bytes"
	"context"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/cctv"
	"github.com/boardmill/boardmill/solver/princess"
)

// solveFunc fills in a row's answer, or as much as is proven when ctx ends. It serves one goroutine.
type solveFunc func(ctx context.Context, row *data.Row) error

// solversOf returns a maker of a puzzle's solvers, which share what tables they can.
func solversOf(puzzle solver.Puzzle, memory int64) func() solveFunc {
	if puzzle == solver.CCTV {
		return func() solveFunc { return bindCCTV(&cctv.Solver{Memory: memory}) }
	}
	first := &princess.Solver{Memory: memory}
	first.Fork() // makes the shared tables now, so that later forks only read
	return func() solveFunc { return bindPrincess(first.Fork()) }
}

// Both bindings spell the grid out: the copy that row.Grid makes costs a tenth of a judge-size princess board.

func bindCCTV(s *cctv.Solver) solveFunc {
	return func(ctx context.Context, row *data.Row) error {
		result, err := s.Solve(ctx, solver.Grid{Height: row.Setting.Height, Width: row.Setting.Width, Cells: row.Cells})
		row.LowerBound, row.UpperBound, row.Nodes = int32(result.LowerBound), int32(result.UpperBound), result.Nodes
		row.Facings = append(row.Facings[:0], result.Facings...)
		return err
	}
}

func bindPrincess(s *princess.Solver) solveFunc {
	return func(ctx context.Context, row *data.Row) (err error) {
		row.SCells = int32(bytes.Count(row.Cells, []byte{'S'}))
		row.GroupCount, err = s.Solve(ctx, solver.Grid{Height: row.Setting.Height, Width: row.Setting.Width, Cells: row.Cells},
			princess.Rule{GroupSize: row.Setting.GroupSize, MinS: row.Setting.MinS})
		return err
	}
}

// keepBest merges an earlier, unsolved attempt into a new one, so that a retry never loses ground.
func keepBest(row, earlier *data.Row) {
	switch {
	case row.Status == data.Solved || earlier.Status == data.Failed:
	case row.Status == data.Failed:
		*row = *earlier
	case row.Setting.Puzzle == solver.CCTV:
		row.LowerBound = max(row.LowerBound, earlier.LowerBound)
		if earlier.UpperBound < row.UpperBound {
			row.UpperBound, row.Facings = earlier.UpperBound, earlier.Facings
		}
		if row.LowerBound == row.UpperBound {
			row.Status = data.Solved
		}
	}
}
