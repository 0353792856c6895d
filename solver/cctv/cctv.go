// Package cctv turns the cameras of a board so that the fewest empty cells stay unseen.
package cctv

import (
	"context"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/cctv/internal/anytime"
	"github.com/boardmill/boardmill/solver/cctv/internal/bitboard"
	"github.com/boardmill/boardmill/solver/cctv/internal/segments"
	"github.com/boardmill/boardmill/solver/internal/poll"
)

const bitboardNodes = 500

// Solver solves one board at a time. The zero value is ready.
type Solver struct {
	Memory int64 // bytes; 0 means solver.DefaultMemory

	small bitboard.Solver
	meter poll.Meter
	model segments.Model
	large anytime.Solver
}

// Result is what is known about a board.
type Result struct {
	LowerBound, UpperBound int
	Facings                []byte
	Nodes                  int64
}

// Solve finds the fewest blind spots.
func (s *Solver) Solve(ctx context.Context, board solver.Grid) (Result, error) {
	if len(board.Cells) <= 64 {
		if r, ok := s.small.Solve(board, bitboardNodes); ok && r.Proven {
			return Result{r.Blind, r.Blind, r.Facings, r.Nodes}, nil
		}
	}
	if err := board.Check(solver.CCTV); err != nil {
		return Result{}, err
	}
	s.meter = poll.New(ctx)
	s.model.Scan(board)
	var found anytime.Result
	if plan, ok := s.model.Survey(&s.meter); ok && s.model.Build(plan, &s.meter) {
		found = s.large.Solve(&s.model.Network, &s.meter)
	}
	result := Result{LowerBound: s.model.Unseen + int(found.Lower), Nodes: found.Nodes}
	result.Facings, result.UpperBound = s.model.Face(found.Solution)
	if result.LowerBound == result.UpperBound {
		return result, nil
	}
	return result, s.meter.Err()
}
