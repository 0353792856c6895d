package cctv

import (
	"context"

	"github.com/boardmill/boardmill/solver/internal/relay"
)

// Options lets a search go on from an earlier one, be watched and be helped. The zero value asks for none of that.
type Options struct {
	// State is what Solver.State gave for this board. The search goes on from there, and ends with the Result
	// of one that was never stopped. A state that is damaged, or from another board, Memory or release, is ignored.
	State []byte

	// Known is an earlier Result for this board, to start from when State is of no use. Its LowerBound is trusted,
	// its Facings are counted anew, and its Nodes are added. No Result is worse than Known.
	Known Result

	// Watch is called on the goroutine of SolveWith, whether or not the bounds have moved: many times a second, or
	// every second or two on the largest boards. It may call Solver.State. An easy board ends with no call.
	Watch func(Result)

	// Crew lends goroutines to the search. They change its speed, and never a solved Result.
	// They look at the context of the search too.
	Crew *Crew
}

// State returns the progress of the latest search, for Options.State, or nil if there is none to keep.
// Call it from Options.Watch, or after a search that its context has stopped. The bytes are the caller's.
func (s *Solver) State() []byte {
	if s.large == nil {
		return nil
	}
	return s.large.state()
}

// Crew lets goroutines that have nothing else to do help with the boards of other Solvers.
// The zero value is ready. A search starts no goroutine of its own.
type Crew struct{ crew relay.Crew }

// Help works on the searches that have this crew in their Options, now or later, until the context ends.
// It sleeps while there is nothing to do. The memory that it uses counts against the Solver that it helps.
func (c *Crew) Help(ctx context.Context) { c.crew.Help(ctx) }
