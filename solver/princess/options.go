package princess

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/relay"
)

// Options lets a count go on from an earlier one, be watched and be helped. The zero value asks for none of that.
type Options struct {
	// State is what Solver.State gave for this board and rule. A state that is damaged or of another is ignored.
	State []byte

	// Known is an earlier estimate for this board and rule, which a new one is pooled with.
	Known Estimate

	// TimeLeft tells when the context will end, if its deadline does not. Any goroutine may call it.
	TimeLeft func() time.Duration

	// Watch is called on the goroutine of SolveWith, many times a second while a long count moves on.
	// It may call Solver.State. An easy board ends with no call.
	Watch func(Result)

	// Crew lends goroutines to the count and the estimate.
	Crew *Crew
}

// Result is what is known about a board.
type Result struct {
	Count    Count    // exact, or zero if the board is not solved
	Estimate Estimate // of a board that is not solved; zero if there is none whose error can be trusted
	Done     float64  // about how much of the exact count is done, from 0 to 1
}

// Crew lets goroutines that have nothing else to do help with the boards of other Solvers.
// The zero value is ready. A Solver starts no goroutine of its own.
type Crew struct{ crew relay.Crew }

// Help works on the boards that have this crew in their Options, now or later, until the context ends.
// It sleeps while there is nothing to do. The memory that it uses counts against the Solver that it helps.
func (c *Crew) Help(ctx context.Context) { c.crew.Help(ctx) }

// SolveWith is Solve with options, which may be nil. Time that cannot finish the exact count goes to an estimate,
// which comes with the context's error. A board that lacks memory gets some seconds of that too.
func (s *Solver) SolveWith(ctx context.Context, board solver.Grid, rule Rule, options *Options) (Result, error) {
	if options == nil {
		options = new(Options)
	}
	s.state = nil
	count, isEasy, err := s.solveEasy(&board, rule)
	if isEasy {
		return Result{Count: count, Done: 1}, err
	}
	s.options, s.estimate = *options, options.Known
	defer s.finish()
	s.restore(options.State)
	timeLeft, ends := options.TimeLeft, true
	if timeLeft == nil {
		timeLeft, ends = countdownOf(ctx)
	}
	s.pace.start(ctx, timeLeft, ends && s.canEstimate())
	if count, err = s.solveHard(&s.pace, rule); err == nil {
		s.state = nil
		return Result{Count: count, Done: 1}, nil
	}
	lacksMemory := errors.Is(err, solver.ErrMemory)
	if lacksMemory && s.canEstimate() {
		brief, cancel := context.WithTimeout(ctx, afterFailure)
		defer cancel()
		s.estimateUntil(brief)
	} else if s.pace.allowed > 0 {
		s.estimateUntil(ctx)
		err = s.team.Err()
	}
	s.state = s.save()
	return s.soFar(), err
}

// countdownOf returns the time to a context's deadline, and whether it has one. Else that time is very long.
func countdownOf(ctx context.Context) (timeLeft func() time.Duration, ends bool) {
	deadline, ends := ctx.Deadline()
	if !ends {
		deadline = time.Now().Add(math.MaxInt64 / 2)
	}
	return func() time.Duration { return time.Until(deadline) }, ends
}

func (s *Solver) soFar() Result { return Result{Estimate: s.estimate, Done: s.pace.share()} }

func (s *Solver) report() {
	if s.options.Watch != nil {
		s.watched = true
		s.options.Watch(s.soFar())
		s.watched = false
	}
}

// State returns the finished jobs of the latest count, for Options.State, or nil if there are none.
// Call it from Options.Watch, or after SolveWith has been stopped. It is some hundred bytes.
func (s *Solver) State() []byte {
	if s.watched {
		return s.save()
	}
	return s.state
}
