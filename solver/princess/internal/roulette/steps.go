package roulette

import (
	"context"
	"math/rand/v2"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/poll"
)

// Steps estimates the cells that the whole walk tries, nearly always within a factor of two.
// The same board gives the same figure, so that each attempt makes the same choice of method.
func Steps(board solver.Grid, size, maxY int) float64 {
	const passes, mostWork = 100, 4e6
	// The whole walk goes on where a group has no room, so the sample must too.
	w := NewWalker(newGuide(board, size, maxY, false), rand.New(rand.NewPCG(0, 0)))
	meter := poll.New(context.Background())
	for pass := 0; pass < passes && meter.Work() < mostWork; pass++ {
		w.Pass(&meter)
	}
	return w.steps / float64(w.survivors)
}

// StepsCost estimates the nanoseconds that Steps takes.
func StepsCost(board solver.Grid) float64 { return 4e6 + 30*float64(len(board.Cells)) }
