package search

import (
	"github.com/boardmill/boardmill/solver/cctv/internal/anneal"
	"github.com/boardmill/boardmill/solver/cctv/internal/network"
	"github.com/boardmill/boardmill/solver/cctv/internal/reduce"
)

// These are work for each element of a network.
const (
	partAnnealing = 20
	partSearch    = 300
	sharedSearch  = 40 // of the whole, about what its reduction takes, so that a few small parts are finished
)

// Among seeks a good solution that uses no dropped state. It reduces what is left, and works on each part alone,
// so one that is too hard costs the others nothing. It returns nil if memory is short or the meter stops.
// The solution is valid until the next search, and may break hard edges unless it is the best.
func (s *Searcher) Among(net *network.Network, dropped []bool, annealer *anneal.Annealer) (solution []int32, isBest bool) {
	if !s.afford(net, 0) {
		return nil, false
	}
	l := s.level(0)
	if !l.reducer.Reduce(net, reduce.Options{Dropped: dropped, Reduced: true}, s.meter) {
		return nil, false
	}
	l.best, isBest = l.reducer.LiftDecided(l.best[:0]), true
	for i := range l.reducer.Parts {
		part := &l.reducer.Parts[i]
		size, lower := int64(part.Size()), s.Bound(part)
		schedule := anneal.Schedule{Unit: s.unit, Goal: lower, Work: partAnnealing * size, Heat: anneal.Mild}
		states, cost := annealer.Run(part, schedule, s.meter)
		if lower < cost && !s.meter.Stopped(0) {
			work := max(partSearch*size, sharedSearch*int64(net.Size()/len(l.reducer.Parts)))
			outcome := s.below(part, 1, min(cost, network.Hard), work)
			if outcome.Solution != nil {
				states = outcome.Solution
			}
			isBest = isBest && outcome.Complete
		}
		if s.meter.Stopped(0) {
			return nil, false
		}
		l.best = l.reducer.Lift(l.best, i, states)
	}
	return l.best, isBest
}
