// Package cctv turns the cameras of a board so that the fewest empty cells stay unseen (BOJ 15683), at any size.
//
// A board of at most 64 cells is searched on bitboards. Any other becomes a network of row and column segments,
// which is reduced, split into parts and searched under dual bounds. docs/solvers.md explains both.
package cctv

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/cctv/internal/bitboard"
	"github.com/boardmill/boardmill/solver/cctv/internal/network"
	"github.com/boardmill/boardmill/solver/internal/garbage"
	"github.com/boardmill/boardmill/solver/internal/poll"
)

// bitboardNodes is the search after which a small board goes to the general method. Few boards need more.
const bitboardNodes = 2000

// Solver solves one board at a time and reuses its buffers. The zero value is ready; give each goroutine its own.
type Solver struct {
	Memory int64 // the most bytes to use; 0 means solver.DefaultMemory

	small bitboard.Solver
	large *general
}

// Result is what is known about a board. A solved board's Result depends only on the board and on Memory,
// except that a search whose context ended may have come on other facings that leave no blind spot at all.
type Result struct {
	LowerBound int    // no facings leave fewer blind spots
	UpperBound int    // the blind spots that Facings leaves
	Facings    []byte // U, R, D or L for each camera in reading order; valid until the next Solve
	Nodes      int64  // search steps: a count of effort that needs no clock
}

// Solve finds the fewest blind spots. The error is nil exactly when it has proven them, so that the bounds are equal.
//
// If the context ends first, Solve returns its error with the best facings and bound so far. With any other
// error the Result is empty: a *solver.InputError for a bad board, or one that matches solver.ErrMemory.
func (s *Solver) Solve(ctx context.Context, board solver.Grid) (result Result, err error) {
	// On a judge-size board, each further call that copies the grid and the result would cost a tenth of the time.
	if blind, facings, nodes, ok := s.small.SolveInLane(&board); ok {
		result.LowerBound, result.UpperBound, result.Facings, result.Nodes = blind, blind, facings, nodes
		return result, nil
	}
	return s.solveBeyondLanes(ctx, &board, nil)
}

// SolveWith is Solve with options, which may be nil.
func (s *Solver) SolveWith(ctx context.Context, board solver.Grid, options *Options) (Result, error) {
	if blind, facings, nodes, ok := s.small.SolveInLane(&board); ok {
		return Result{LowerBound: blind, UpperBound: blind, Facings: facings, Nodes: nodes}, nil
	}
	return s.solveBeyondLanes(ctx, &board, options)
}

func (s *Solver) solveBeyondLanes(ctx context.Context, board *solver.Grid, options *Options) (Result, error) {
	small, ok := s.small.SolvePortably(board, bitboardNodes)
	if ok && small.Proven {
		return Result{LowerBound: small.Blind, UpperBound: small.Blind, Facings: small.Facings, Nodes: small.Nodes}, nil
	}
	return s.solveLarge(ctx, *board, options, small.Nodes)
}

// solveLarge takes a board on which so many nodes have been spent.
func (s *Solver) solveLarge(ctx context.Context, board solver.Grid, options *Options, nodes int64) (Result, error) {
	if err := board.Check(solver.CCTV); err != nil {
		return Result{}, err
	}
	memory := cmp.Or(s.Memory, solver.DefaultMemory)
	// An eighth of the memory is set aside for the buffers of earlier boards.
	if s.large == nil {
		s.large = new(general)
	} else if held := s.large.held + s.large.solver.Held(); held > memory/8 {
		*s.large = general{}
		garbage.Collect(held, memory)
	}
	g := s.large
	g.attempt = attempt{board: board, memory: memory, earlier: Result{Nodes: nodes}}
	g.meter, g.budget = poll.New(ctx), network.Budget{Limit: memory - memory/8}
	if options != nil {
		g.options = *options
	}
	result, err := g.solve(ctx)
	g.held += g.budget.Taken
	g.options = Options{}
	if errors.Is(err, solver.ErrMemory) {
		err = fmt.Errorf("this %dx%d board needs more than %d bytes: %w", board.Height, board.Width, memory, err)
	}
	return result, err
}
