package checker

import "slices"

// Two neighbours can become one node, whose states are the pairs of theirs. A pair costs its two states and the edges
// between them that it pays, and is left out if one of those is hard. The other edges move to the new node.
// So the solutions and their costs are the same as before. Pairs that are dominated, by plain risks, are dropped at once.

// mergeLimits keep the nodes small. They have no bearing on the optimum.
type mergeLimits struct {
	edges  int // of the node that is merged away
	states int // of the new node, if it has more than either of the two
}

// mergeAway merges a node into the first neighbour with which it stays within the limits.
func (r *reducer) mergeAway(node int, limits mergeLimits) {
	if len(r.edges[node]) > limits.edges {
		return
	}
	for _, edge := range r.edges[node] {
		_, far := edge.from(node)
		m := r.newMerger(node, far.Node)
		ours, theirs := len(r.nodes[m.node]), len(r.nodes[m.into])
		if states, fits := r.pairs(m, max(ours, theirs, min(ours+theirs, limits.states))); fits {
			r.merge(m, states)
			return
		}
	}
}

// merger is two nodes that may be merged.
type merger struct {
	node, into int
	inner      []*Edge // the edges between them
	outer      []*Edge // their other edges
	flags      []Flag  // of the outer edges; the new node's flag i is flags[i]
}

func (r *reducer) newMerger(node, into int) *merger {
	m := &merger{node: node, into: into}
	for _, owner := range [2]int{node, into} {
		for _, edge := range r.edges[owner] {
			near, far := edge.from(owner)
			switch far.Node {
			case into:
				m.inner = append(m.inner, edge)
			case node: // the same edge, from its other end
			default:
				m.outer = append(m.outer, edge)
				if !slices.Contains(m.flags, *near) {
					m.flags = append(m.flags, *near)
				}
			}
		}
	}
	return m
}

// end returns an outer edge's flag at the two nodes, and that flag's number in the new node.
func (m *merger) end(outer *Edge) (flag *Flag, bit int) {
	flag = &outer.A
	if flag.Node != m.node && flag.Node != m.into {
		flag = &outer.B
	}
	return flag, slices.Index(m.flags, *flag)
}

// renamed returns the flags that a state of either node raises in the new one.
func (m *merger) renamed(owner int, state State) (flags uint32) {
	for bit, flag := range m.flags {
		if flag.Node == owner && state.raises(flag) {
			flags |= 1 << bit
		}
	}
	return flags
}

// pairs returns the states of the new node, unless they are more than the limit, or have too many flags.
func (r *reducer) pairs(m *merger, limit int) (states []State, fits bool) {
	if len(m.flags) > maxFlags {
		return nil, false
	}
	var plain risks
	for _, edge := range m.outer {
		_, bit := m.end(edge)
		plain[bit] += edge.Weight
	}
	for _, ours := range r.nodes[m.node] {
		for _, theirs := range r.nodes[m.into] {
			if pair, isAllowed := m.pair(ours, theirs); isAllowed {
				states = plain.admit(states, pair)
			}
		}
		if len(states) > limit+limit/2 { // later pairs seldom dominate so many
			return nil, false
		}
	}
	return states, len(states) <= limit
}

func (m *merger) pair(ours, theirs State) (pair State, isAllowed bool) {
	pair.Cost = ours.Cost + theirs.Cost
	for _, edge := range m.inner {
		near, far := edge.from(m.node)
		if ours.raises(*near) && theirs.raises(*far) {
			if edge.isHard() {
				return State{}, false
			}
			pair.Cost += edge.Weight
		}
	}
	pair.Flags = m.renamed(m.node, ours) | m.renamed(m.into, theirs)
	return pair, true
}

// merge puts the new node in the place of one of the two. The other is left with one state that costs nothing.
func (r *reducer) merge(m *merger, states []State) {
	for _, edge := range m.outer {
		flag, bit := m.end(edge)
		*flag = Flag{m.into, bit}
	}
	r.nodes[m.node], r.edges[m.node] = []State{{}}, nil
	r.edges[m.into] = m.outer
	r.change(m.into, states)
}
