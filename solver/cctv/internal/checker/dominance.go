package checker

import (
	"math/bits"
	"slices"
)

// A flag's risk is the most that raising it can add to the cost of a solution. A node's state s can be dropped if it keeps
// a state t whose cost, plus the risks of the flags that t raises and s does not, is at most the cost of s.
// For in any solution with s, t can take its place at no loss.
//
// A flag's plain risk is the weight of its edges. With a hard edge that is Infinite, so no move raises such a flag.
//
// But a hard edge can be mended: the neighbour lowers its own flag, by a move that is charged plain risks. The most that
// this can cost, from any of its states, may stand for the edge's weight. For put t in the place of s, and then mend each
// hard edge that is paid. No mending raises a flag with a hard edge, so none pays one or undoes an earlier mending.
// The result is a solution. Each edge that it newly pays has a newly raised flag, and was charged there.

// risks are by flag.
type risks [maxFlags]int64

// dropDominated reports whether it dropped any of a node's states.
func (r *reducer) dropDominated(node int) bool {
	var mended risks
	for _, edge := range r.edges[node] {
		near, far := edge.from(node)
		if edge.isHard() {
			mended[near.Bit] += r.costToLower(*far)
		} else {
			mended[near.Bit] += edge.Weight
		}
	}
	states := r.nodes[node]
	kept := make([]State, 0, len(states))
	for _, state := range states {
		kept = mended.admit(kept, state)
	}
	r.nodes[node] = kept
	return len(kept) < len(states)
}

// costToLower returns the most that it can cost a node to lower a flag. That is about Infinite if it may be unable to.
func (r *reducer) costToLower(flag Flag) (worst int64) {
	var plain risks
	for _, edge := range r.edges[flag.Node] {
		near, _ := edge.from(flag.Node)
		plain[near.Bit] += edge.Weight
	}
	states := r.nodes[flag.Node]
	for _, from := range states {
		if !from.raises(flag) {
			continue
		}
		best := int64(Infinite)
		for _, to := range states {
			if !to.raises(flag) && best > worst {
				best = min(best, plain.loss(from, to))
			}
		}
		worst = max(worst, best)
	}
	return worst
}

// loss returns the most that a solution can lose when a node moves from one state to another.
func (k *risks) loss(from, to State) int64 {
	loss := to.Cost - from.Cost
	for raised := to.Flags &^ from.Flags; raised != 0; {
		bit := bits.TrailingZeros32(raised)
		loss += k[bit]
		raised &^= 1 << bit
	}
	return loss
}

// admit adds a state to a list, unless one there dominates it. It drops those that the new one dominates.
func (k *risks) admit(kept []State, state State) []State {
	if slices.ContainsFunc(kept, func(old State) bool { return k.loss(state, old) <= 0 }) {
		return kept
	}
	kept = slices.DeleteFunc(kept, func(old State) bool { return k.loss(old, state) <= 0 })
	return append(kept, state)
}
