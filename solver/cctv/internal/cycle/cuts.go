package cycle

import (
	"slices"

	"github.com/boardmill/boardmill/solver/cctv/internal/network"
)

// addCycle makes a cut of the cycle that an arc closes, if it is new and the fractional solution breaks it.
func (r *Relaxation) addCycle(closing int32) {
	r.trace(closing)
	first := len(r.Hops)
	r.appendHops()
	cycle := r.Hops[first:]
	if len(cycle) < 2 || len(cycle) > mostHops {
		r.Hops = r.Hops[:first]
		return
	}
	r.addTests(cycle)
	key := r.keyOf(first, len(r.Hops))
	_, known := r.known[key]
	if known || r.breach(first) < leastBreach {
		r.Hops, r.tests = r.Hops[:first], r.tests[:first]
		return
	}
	r.known[key] = struct{}{}
	r.Cuts = append(r.Cuts, Cut{Hops: uint8(len(cycle))})
}

// trace lists in path the arcs from the source to a closing arc, that arc, and the arcs back.
func (r *Relaxation) trace(closing int32) {
	tail := func(arc int32) int32 { return r.arcs[r.arcs[arc].twin].to }
	r.path = r.path[:0]
	for arc := closing; arc >= 0; arc = r.visits[tail(arc)].via {
		r.path = append(r.path, arc)
	}
	slices.Reverse(r.path)
	for arc := r.visits[r.arcs[closing].to].via; arc >= 0; arc = r.visits[tail(arc)].via {
		r.path = append(r.path, r.arcs[arc].twin)
	}
}

// appendHops turns the path into hops. A node is tested for either flag if the path guesses that the two differ.
func (r *Relaxation) appendHops() {
	first := len(r.Hops)
	var leading Hop // the guess before the first edge, which belongs to the last hop
	for _, i := range r.path {
		switch a := r.arcs[i]; {
		case a.crosses:
			r.Hops = append(r.Hops, a.hop)
		case len(r.Hops) == first:
			leading ^= Hop(a.differs)
		default:
			r.Hops[len(r.Hops)-1] ^= Hop(a.differs)
		}
	}
	if len(r.Hops) > first {
		r.Hops[len(r.Hops)-1] ^= leading
	}
}

// breach is by how much the fractional solution breaks the cut whose hops are the last, from first on.
func (r *Relaxation) breach(first int) int32 {
	excess := -int32(limitOf(r.Hops[first:])) * one
	for i := first; i < len(r.Hops); i++ {
		excess += r.shareOf(r.tests[i].node, r.tests[i].passers) - r.paidOf(r.Hops[i].edge())
	}
	return excess
}

// keyOf hashes a cut, wherever its cycle starts and whichever way it runs. A collision only loses a cut.
func (r *Relaxation) keyOf(first, end int) (key uint64) {
	for i := first; i < end; i++ {
		key += network.Scramble(uint64(r.Hops[i].edge())) + network.Scramble(^uint64(r.tests[i].node))*r.tests[i].passers
	}
	return key
}

func (r *Relaxation) rememberCuts() {
	if r.known == nil {
		r.known = map[uint64]struct{}{}
	}
	clear(r.known)
	end := 0
	for _, cut := range r.Cuts {
		first := end
		end += int(cut.Hops)
		r.known[r.keyOf(first, end)] = struct{}{}
		if r.meter.Stopped(40) {
			return
		}
	}
}
