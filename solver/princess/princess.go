// Package princess counts the edge-connected groups of cells that hold enough S (BOJ 1941), exactly.
package princess

import (
	"context"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/poll"
	"github.com/boardmill/boardmill/solver/princess/internal/grow"
)

const (
	judgeSide  = 5
	judgeCells = 25
)

// Solver solves boards one at a time. The zero value is ready.
type Solver struct {
	Memory int64 // bytes; 0 means solver.DefaultMemory

	walker grow.Walker
}

// Fork returns a solver for another goroutine.
func (s *Solver) Fork() *Solver { return &Solver{Memory: s.Memory} }

// Solve counts the groups of a board.
func (s *Solver) Solve(ctx context.Context, board solver.Grid, rule Rule) (Count, error) {
	if err := board.Check(solver.Princess); err != nil {
		return Count{}, err
	}
	if err := rule.check(); err != nil || !rule.possible(len(board.Cells)) {
		return Count{}, err
	}
	meter := poll.New(ctx)
	count, complete := s.walker.Walk(&meter, grow.Job{Board: board, Size: rule.GroupSize, MaxY: rule.maxY(), WorkLimit: grow.Unlimited})
	if !complete {
		return Count{}, meter.Err()
	}
	return Count{Small: count}, nil
}
