package checker

import "slices"

// Bound rests on two kinds of inequality, which every solution meets.
//
// An edge's flags x and y are at most 1 together, plus 1 if it is paid:
//
//	x + y - paid <= 1.
//
// A cut is a closed walk of k edges. Each node on it has a test of the flags by which the walk enters and leaves:
// "both are up" or, at m of the nodes, "either is up". Twice a test is at most its two flags, plus 1 for "either".
// Summed along the walk, that gives 2*passed <= k + paid + m. All of these are whole numbers, so
//
//	passed - paid <= (k+m)/2, rounded down.
//
// Take each inequality's left side less its right, times a price, and add that to a solution's cost. This cannot raise it.
// The sum is then a constant, plus a payment for each node's state, plus a rest for each paid edge.
// No solution does better than the least payment at each node, and paying just the edges whose rest is below zero.

// PriceUnit is the price that equals a cost of 1.
const PriceUnit = 1 << 16

// maxHops is the most hops of all cuts together. So fewer than 2^27 prices are added, each below 2^32 and each to no more
// than four terms of a sum. With costs below 2^36 * PriceUnit, every sum is below 2^62.
const maxHops = 1 << 26

// Cut is a closed walk with its price.
type Cut struct {
	Price uint32
	Hops  []Hop
}

// Hop is an edge of a walk, and the test of the node beyond it.
type Hop struct {
	Edge     int
	Backward bool // from B to A
	Either   bool
}

// Bound proves the bound that the prices of the edges and of some cuts give. It then drops each state that is in no solution
// below the cutoff. From then on, no step can prove more than the cutoff.
func (p Problem) Bound(edgePrices []uint32, cuts []Cut, cutoff int64) error {
	if len(edgePrices) != len(p.net.Edges) {
		return refuse("%d prices are given for %d edges", len(edgePrices), len(p.net.Edges))
	}
	sum := newPricedSum(p.net, edgePrices)
	hops := 0
	for _, cut := range cuts {
		hops += len(cut.Hops)
		if hops > maxHops || !sum.addCut(cut.Hops, int64(cut.Price)) {
			return refuse("the cuts are too long, or one is not a closed walk")
		}
	}
	least := sum.constant
	for _, payments := range sum.payments {
		least += slices.Min(payments)
	}
	for _, rest := range sum.rests {
		least += min(rest, 0)
	}
	p.conclude(divideUp(least, PriceUnit))

	p.ceiling = min(p.ceiling, cutoff)
	for node, payments := range sum.payments {
		others := least - slices.Min(payments)
		var kept []State
		for i, state := range p.net.Nodes[node] {
			if divideUp(others+payments[i], PriceUnit) < cutoff {
				kept = append(kept, state)
			}
		}
		p.keep(node, kept)
	}
	return nil
}

// pricedSum is a solution's cost with the priced inequalities added, in PriceUnits.
type pricedSum struct {
	net      Network
	constant int64
	payments [][]int64 // by node and state
	rests    []int64   // by edge
}

// newPricedSum adds price * (x + y - paid - 1) for each edge.
func newPricedSum(net Network, prices []uint32) *pricedSum {
	s := &pricedSum{net: net, payments: make([][]int64, len(net.Nodes)), rests: make([]int64, len(net.Edges))}
	for node, states := range net.Nodes {
		s.payments[node] = make([]int64, len(states))
		for i, state := range states {
			s.payments[node][i] = state.Cost * PriceUnit
		}
	}
	for i, edge := range net.Edges {
		price := int64(prices[i])
		s.charge(edge.A.Node, price, func(state State) bool { return state.raises(edge.A) })
		s.charge(edge.B.Node, price, func(state State) bool { return state.raises(edge.B) })
		s.rests[i] = edge.Weight*PriceUnit - price
		s.constant -= price
	}
	return s
}

// addCut adds price * (passed - paid - (k+m)/2).
func (s *pricedSum) addCut(hops []Hop, price int64) (isClosedWalk bool) {
	eithers := 0
	for i, hop := range hops {
		next := hops[(i+1)%len(hops)]
		if !isIndex(hop.Edge, len(s.rests)) || !isIndex(next.Edge, len(s.rests)) {
			return false
		}
		_, in := hop.ends(s.net)
		out, _ := next.ends(s.net)
		switch {
		case in.Node != out.Node:
			return false
		case hop.Either:
			eithers++
			s.charge(in.Node, price, func(state State) bool { return state.raises(in) || state.raises(out) })
		default:
			s.charge(in.Node, price, func(state State) bool { return state.raises(in) && state.raises(out) })
		}
		s.rests[hop.Edge] -= price
	}
	s.constant -= price * int64((len(hops)+eithers)/2)
	return true
}

func (s *pricedSum) charge(node int, price int64, pays func(State) bool) {
	for i, state := range s.net.Nodes[node] {
		if pays(state) {
			s.payments[node][i] += price
		}
	}
}

func (h Hop) ends(net Network) (from, to Flag) {
	edge := net.Edges[h.Edge]
	if h.Backward {
		return edge.B, edge.A
	}
	return edge.A, edge.B
}
