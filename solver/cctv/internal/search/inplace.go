package search

import (
	"github.com/boardmill/boardmill/solver/cctv/internal/network"
)

// searchInPlace branches on an examined network when there is no memory for reduced copies of it.
// It bars a state by adding Hard to its cost, so going deeper takes no more than a stack frame.
func (s *Searcher) searchInPlace(net *network.Network, l *level, cutoff int64) int64 {
	defer s.unbar(net, len(s.barred))
	for i := range net.States {
		l.dropped[i] = l.dropped[i] || net.States[i].Cost >= network.Hard
		if l.dropped[i] {
			s.bar(net, int32(i))
		}
	}
	fork, ok := s.choose(net, l.dropped)
	if !ok {
		shareCheapest(net)
		return s.round(net, l, cutoff)
	}
	for _, flag := range [2]uint32{fork.first, fork.first ^ 1} {
		mark := len(s.barred)
		fork.exclude(net, flag, func(state int32) { s.bar(net, state) })
		lowered, lower := s.examine(net, l, cutoff)
		cutoff = lowered
		if lower < cutoff {
			cutoff = s.searchInPlace(net, l, cutoff)
		}
		s.unbar(net, mark)
	}
	return cutoff
}

func (s *Searcher) bar(net *network.Network, index int32) {
	state := &net.States[index]
	if state.Cost < network.Hard {
		state.Cost, state.Share = state.Cost+network.Hard, 0
		s.barred = append(s.barred, index)
	}
}

// unbar frees the states that were barred after the first few.
func (s *Searcher) unbar(net *network.Network, keep int) {
	for _, index := range s.barred[keep:] {
		net.States[index].Cost -= network.Hard
	}
	s.barred = s.barred[:keep]
}

// shareCheapest gives each node's whole share to its cheapest state, which is optimal once the flags are fixed.
func shareCheapest(net *network.Network) {
	for _, n := range net.Nodes {
		states, best := net.StatesOf(n), 0
		for i := range states {
			states[i].Share = 0
			if states[i].Cost < states[best].Cost {
				best = i
			}
		}
		states[best].Share = one
	}
}
