package princess

import (
	"context"
	"math"
	"math/rand/v2"
	"time"

	"github.com/boardmill/boardmill/solver/internal/poll"
	"github.com/boardmill/boardmill/solver/princess/internal/roulette"
	"github.com/boardmill/boardmill/solver/princess/internal/team"
)

// Estimate is an unbiased estimate of a count. The zero value stands for none.
type Estimate struct {
	Groups float64
	Error  float64 // the standard error
}

// pooled joins two independent estimates. It weighs them by their relative errors,
// since one that falls short by chance has a smaller absolute error for that very reason.
func (e Estimate) pooled(other Estimate) Estimate {
	if e.Groups == 0 || other.Groups != 0 && other.Error == 0 {
		return other
	}
	if other.Groups == 0 {
		return e
	}
	own, others := e.Error/e.Groups, other.Error/other.Groups
	both := math.Hypot(own, others)
	weight := (own / both) * (own / both) // of the other
	groups := e.Groups + weight*(other.Groups-e.Groups)
	return Estimate{Groups: groups, Error: groups * (own * others / both)}
}

// afterFailure is the most time for the estimate of a board that lacks memory: its user should soon hear of that.
const afterFailure = 3 * time.Second

func (s *Solver) canEstimate() bool {
	size := s.rule.GroupSize
	return size >= 2 && size <= roulette.MaxSize && roulette.Bytes(s.grid, size) <= s.scratchBytes()
}

// estimateUntil narrows the estimate until the context ends.
func (s *Solver) estimateUntil(ctx context.Context) {
	s.startTeam(ctx)
	if s.team.Look() {
		return
	}
	guide := roulette.NewGuide(s.grid, s.rule.GroupSize, s.rule.maxY())
	walkers := make([]*roulette.Walker, s.team.Seats)
	var latest [team.Window]roulette.Pass
	run := func(meter *poll.Meter, seat, index int) {
		if walkers[seat] == nil {
			walkers[seat] = roulette.NewWalker(guide, rand.New(rand.NewPCG(rand.Uint64(), rand.Uint64())))
		}
		latest[index%team.Window] = walkers[seat].Pass(meter)
	}
	var passes []roulette.Pass
	known := s.estimate
	pool := func() {
		groups, standardError := roulette.Mean(passes)
		s.estimate = known.pooled(Estimate{groups, standardError})
	}
	s.team.Each(0, math.MaxInt, run, func(index int) bool {
		passes = append(passes, latest[index%team.Window])
		if s.pace.update() {
			pool()
			s.report()
		}
		return !s.team.Look()
	})
	pool()
}
