package checker

import (
	"math/bits"
	"slices"
)

// Settle removes each edge whose flag at a node is the same in all states. If that flag is down, the edge is never paid.
// If it is up, the edge is paid by just those states of the neighbour that raise the other flag. It returns those neighbours.
func (r Reducer) Settle(node int) (neighbours []int) {
	v := r.at(node)
	kept := make([]*end, 0, len(v.ends))
	for _, e := range v.ends {
		other := r.at(e.far.Node)
		switch {
		case !canBe(v.states, e.Flag, true):
		case canBe(v.states, e.Flag, false):
			kept = append(kept, e)
			continue
		case e.weight == Infinite:
			other.states = statesWith(other.states, e.far.Flag, false)
		default:
			other.states = slices.Clone(other.states)
			for i, state := range other.states {
				if state.raises(e.far.Flag) {
					other.states[i].Cost += e.weight
				}
			}
		}
		other.ends = slices.DeleteFunc(other.ends, func(theirs *end) bool { return theirs == e.far })
		neighbours = append(neighbours, e.far.Node)
	}
	v.ends = kept
	return neighbours
}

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

// DropDominated reports whether it dropped any of a node's states.
func (r Reducer) DropDominated(node int) bool {
	v := r.at(node)
	var mended risks
	for _, e := range v.ends {
		if e.weight == Infinite {
			mended[e.Bit] += r.at(e.far.Node).costToLower(e.far.Flag)
		} else {
			mended[e.Bit] += e.weight
		}
	}
	states := v.states
	v.states = make([]State, 0, len(states))
	for _, state := range states {
		v.states = mended.admit(v.states, state)
	}
	return len(v.states) < len(states)
}

// costToLower returns the most that it can cost a node to lower a flag. That is about Infinite if it may be unable to.
func (v *vertex) costToLower(flag Flag) (worst int64) {
	var plain risks
	for _, e := range v.ends {
		plain[e.Bit] += e.weight
	}
	for _, from := range v.states {
		if !from.raises(flag) {
			continue
		}
		best := int64(Infinite)
		for _, to := range v.states {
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

const maxStates = 128 // of a node that Merge makes

// Merge makes one node of two neighbours, unless it would have too many flags, or more states than a limit. Those states are
// the pairs of theirs, less the dominated ones. The edges to other nodes move to it, so the solutions and their costs stay.
// It takes the place of the second node, and the first is left with one state that costs nothing.
func (r Reducer) Merge(node, into, limit int) (isMerged bool) {
	first, second := r.at(node), r.at(into)
	inner := slices.DeleteFunc(slices.Clone(first.ends), func(e *end) bool { return e.far.Node != into })
	isInner := func(e *end) bool { return e.far.Node == node || e.far.Node == into }
	outer := slices.DeleteFunc(slices.Concat(first.ends, second.ends), isInner)
	var flags []Flag // the new node's flag i is flags[i]
	for _, e := range outer {
		if !slices.Contains(flags, e.Flag) {
			flags = append(flags, e.Flag)
		}
	}
	if len(inner) == 0 || len(flags) > maxFlags || !isIndex(limit, maxStates+1) {
		return false
	}
	var plain risks
	for _, e := range outer {
		plain[slices.Index(flags, e.Flag)] += e.weight
	}
	var states []State
	for _, ours := range first.states {
		for _, theirs := range second.states {
			if pair, isAllowed := pairOf(ours, theirs, inner, flags); isAllowed {
				states = plain.admit(states, pair)
			}
		}
		if len(states) > limit+limit/2 { // later pairs seldom dominate so many
			return false
		}
	}
	if len(states) > limit {
		return false
	}
	for _, e := range outer {
		e.Flag = Flag{into, slices.Index(flags, e.Flag)}
	}
	*first, *second = vertex{states: []State{{}}}, vertex{states, outer}
	return true
}

// pairOf costs two states and the edges between them that they pay. It is not allowed if one of those is hard.
func pairOf(ours, theirs State, inner []*end, flags []Flag) (pair State, isAllowed bool) {
	pair.Cost = ours.Cost + theirs.Cost
	for _, e := range inner {
		if ours.raises(e.Flag) && theirs.raises(e.far.Flag) {
			if e.weight == Infinite {
				return State{}, false
			}
			pair.Cost += e.weight
		}
	}
	for bit, flag := range flags {
		isOurs := flag.Node == inner[0].Node
		if isOurs && ours.raises(flag) || !isOurs && theirs.raises(flag) {
			pair.Flags |= 1 << bit
		}
	}
	return pair, true
}
