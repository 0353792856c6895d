package cctv

import (
	"cmp"
	"context"
	"slices"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/cctv/internal/checker"
	"github.com/boardmill/boardmill/solver/cctv/internal/prover"
)

// ErrRefused is matched by the error of Prove when the checker does not accept that the facings are optimal.
// Then other facings leave fewer blind spots, unless the search has a bug.
var ErrRefused = checker.ErrRefused

// Prove returns the blind spots that the facings leave, and an error unless it is proven that no facings leave fewer.
//
// The search supplies a proof, and a small checker that shares no code with it has the last word: see docs/solvers.md.
// That takes about as long as Solve on a hard board, and a few times as long on an easy one.
// It uses at most so many bytes; 0 means solver.DefaultMemory. Any goroutine may call it.
//
// A bad board or bad facings give a *solver.InputError. The context's error and solver.ErrMemory say nothing of the facings.
func Prove(ctx context.Context, board solver.Grid, facings []byte, memory int64) (int, error) {
	// The solver's code gets copies, so that no bug in it can change what is checked.
	copied := solver.Grid{Height: board.Height, Width: board.Width, Cells: slices.Clone(board.Cells)}
	blind, err := BlindSpots(copied, slices.Clone(facings))
	if err != nil {
		return 0, err
	}
	proof, err := prover.New(ctx, copied, cmp.Or(memory, solver.DefaultMemory))
	if err != nil {
		return blind, err
	}
	checked, err := checker.Check(checker.Board(board), facings, proof)
	return int(checked), err
}
