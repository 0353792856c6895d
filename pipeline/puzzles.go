package pipeline

import (
	"context"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/solver"
)

// puzzles is all that the pipeline knows of each.
var puzzles = map[solver.Puzzle]func(memory int64) solvers{solver.CCTV: cctvSolvers, solver.Princess: princessSolvers}

// solvers makes a solver for each worker. They share what they can.
type solvers struct {
	forWorker func() boardSolver
	// help lends the calling goroutine to the boards in progress until ctx ends.
	help func(ctx context.Context)
}

// boardSolver serves one goroutine.
type boardSolver struct {
	// solveAll solves judge-size rows. After an error any of them may be unsolved.
	solveAll func(rows []data.Row) error
	// solve goes on with any other board, and fills in the row's answer, or what it has reached when ctx ends.
	// On a hard board it also fills that in now and then, and calls watch.
	solve func(ctx *boardContext, row *data.Row, from *search, watch func()) error
	// state returns the search so far, during watch or after a stop. It is nil if there is none to keep.
	state func() []byte
}

// noSearch is where a board starts that is in no run. Nothing changes it.
var noSearch search

// search is what a board keeps between attempts. It is zero before the first.
type search struct {
	reached data.Row // only the members that Row.KeepBetter names
	state   []byte   // the solver's own; nil if it was lost, or not worth saving
}
