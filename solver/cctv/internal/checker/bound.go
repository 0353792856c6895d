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

// Prices are those of the inequalities.
type Prices struct {
	Edges []uint32
	Cuts  []Cut
}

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

// Bound proves the bound that some prices give. It then drops each state that is in no solution below the cutoff.
// From then on, no step can prove more than the cutoff.
func (p Problem) Bound(prices Prices, cutoff int64) error {
	sum := newPricedSum(p.net)
	if err := sum.add(prices); err != nil {
		return err
	}
	least := sum.least()
	p.conclude(divideUp(least, PriceUnit))

	nodes := make([][]State, len(p.net.Nodes))
	for node, payments := range sum.payments {
		others := least - slices.Min(payments)
		for i, state := range p.net.Nodes[node] {
			if divideUp(others+payments[i], PriceUnit) < cutoff {
				nodes[node] = append(nodes[node], state)
			}
		}
	}
	p.ceiling = min(p.ceiling, cutoff)
	p.narrow(nodes)
	return nil
}

// pricedSum is a solution's cost with the priced inequalities added, in PriceUnits.
type pricedSum struct {
	net      Network
	constant int64
	payments [][]int64 // by node and state
	rests    []int64   // by edge
}

func newPricedSum(net Network) *pricedSum {
	sum := &pricedSum{net: net, payments: make([][]int64, len(net.Nodes)), rests: make([]int64, len(net.Edges))}
	for node, states := range net.Nodes {
		sum.payments[node] = make([]int64, len(states))
		for i, state := range states {
			sum.payments[node][i] = state.Cost * PriceUnit
		}
	}
	for i, edge := range net.Edges {
		sum.rests[i] = edge.Weight * PriceUnit
	}
	return sum
}

func (s *pricedSum) add(prices Prices) error {
	if len(prices.Edges) != len(s.net.Edges) {
		return refuse("%d prices are given for %d edges", len(prices.Edges), len(s.net.Edges))
	}
	for i, price := range prices.Edges {
		s.addEdge(i, int64(price))
	}
	hops := 0
	for _, cut := range prices.Cuts {
		hops += len(cut.Hops)
		if hops > maxHops || !s.net.isClosedWalk(cut.Hops) {
			return refuse("the cuts are too long, or one is not a closed walk")
		}
		s.addCut(cut.Hops, int64(cut.Price))
	}
	return nil
}

// addEdge adds price * (x + y - paid - 1).
func (s *pricedSum) addEdge(index int, price int64) {
	for _, flag := range [2]Flag{s.net.Edges[index].A, s.net.Edges[index].B} {
		s.charge(flag.Node, price, func(state State) bool { return state.raises(flag) })
	}
	s.rests[index] -= price
	s.constant -= price
}

// addCut adds price * (passed - paid - (k+m)/2).
func (s *pricedSum) addCut(hops []Hop, price int64) {
	eithers := 0
	for i, hop := range hops {
		in, out := s.net.flagsAfter(hops, i)
		if hop.Either {
			eithers++
			s.charge(in.Node, price, func(state State) bool { return state.raises(in) || state.raises(out) })
		} else {
			s.charge(in.Node, price, func(state State) bool { return state.raises(in) && state.raises(out) })
		}
		s.rests[hop.Edge] -= price
	}
	s.constant -= price * int64((len(hops)+eithers)/2)
}

func (s *pricedSum) charge(node int, price int64, pays func(State) bool) {
	for i, state := range s.net.Nodes[node] {
		if pays(state) {
			s.payments[node][i] += price
		}
	}
}

func (s *pricedSum) least() int64 {
	least := s.constant
	for _, payments := range s.payments {
		least += slices.Min(payments)
	}
	for _, rest := range s.rests {
		least += min(rest, 0)
	}
	return least
}

func (n Network) isClosedWalk(hops []Hop) bool {
	if slices.ContainsFunc(hops, func(hop Hop) bool { return !isIndex(hop.Edge, len(n.Edges)) }) {
		return false
	}
	for i := range hops {
		if in, out := n.flagsAfter(hops, i); in.Node != out.Node {
			return false
		}
	}
	return true
}

// flagsAfter returns the flag at which a walk's i-th hop arrives, and that from which the next one leaves.
func (n Network) flagsAfter(hops []Hop, i int) (in, out Flag) {
	hop, next := hops[i], hops[(i+1)%len(hops)]
	in, out = n.Edges[hop.Edge].B, n.Edges[next.Edge].A
	if hop.Backward {
		in = n.Edges[hop.Edge].A
	}
	if next.Backward {
		out = n.Edges[next.Edge].B
	}
	return in, out
}
