package checker

import (
	"context"
	"slices"
)

// Problem is a network with a proven lower bound on its optimum, which only its methods can change. Those are the steps.
// A step that makes new problems hands them to the prover, and then draws its conclusion from their bounds.
type Problem struct{ *problem }

// Bound may drop states from a problem's network. These two facts hold throughout, of the network that it began with:
//
//   - No solution costs less than lower.
//   - Each solution that costs less than ceiling is still one of net.
type problem struct {
	net            Network
	lower, ceiling int64
	isDivided      bool            // whether Divide lies on the way to it
	ctx            context.Context //nolint:containedctx // A problem lives within one call of Check.
}

// newProblem starts with the bound that pays no edge.
func newProblem(ctx context.Context, net Network, isDivided bool) Problem {
	p := &problem{net: net, ceiling: Infinite, isDivided: isDivided, ctx: ctx}
	for _, states := range net.Nodes {
		p.lower += leastCost(states)
	}
	return Problem{p}
}

// Lower returns the bound that is proven so far.
func (p Problem) Lower() int64 { return p.lower }

// Network returns a copy of the network, as it is now.
func (p Problem) Network() Network {
	net := Network{Edges: slices.Clone(p.net.Edges)}
	for _, states := range p.net.Nodes {
		net.Nodes = append(net.Nodes, slices.Clone(states))
	}
	return net
}

// conclude takes in that no solution of net costs less than a bound. Those that net has lost cost at least the ceiling.
func (p Problem) conclude(bound int64) {
	p.lower = max(p.lower, min(bound, p.ceiling))
}

// narrow gives the network these nodes, which have lost some states. It also drops the states that would pay a hard edge
// whatever the neighbour does, since those are in no solution.
func (p Problem) narrow(nodes [][]State) {
	giveWay := func(near, far Flag) bool {
		if canBe(nodes[near.Node], near, false) || !canBe(nodes[far.Node], far, true) {
			return false
		}
		nodes[far.Node] = statesWith(nodes[far.Node], far, false)
		return true
	}
	for isChanged := true; isChanged && !hasEmpty(nodes); {
		isChanged = false
		for _, edge := range p.net.Edges {
			if edge.isHard() && (giveWay(edge.A, edge.B) || giveWay(edge.B, edge.A)) {
				isChanged = true
			}
		}
	}
	if hasEmpty(nodes) {
		p.conclude(Infinite)
	} else {
		p.net.Nodes = nodes
	}
}

// Fork makes one problem in which a flag is down, and one in which it is up.
// Each solution belongs to one of them, so the lesser of their bounds holds.
func (p Problem) Fork(flag Flag, prove func(down, up Problem) error) error {
	if !isIndex(flag.Node, len(p.net.Nodes)) || !isIndex(flag.Bit, maxFlags) {
		return refuse("there is no flag %v to fork on", flag)
	}
	down, up := p.side(flag, false), p.side(flag, true)
	err := prove(down, up)
	p.conclude(min(down.lower, up.lower))
	return err
}

// side has some of p's solutions, so p's bound holds for it.
func (p Problem) side(flag Flag, up bool) Problem {
	side := newProblem(p.ctx, p.net, p.isDivided)
	side.conclude(p.lower)
	nodes := slices.Clone(p.net.Nodes)
	nodes[flag.Node] = statesWith(nodes[flag.Node], flag, up)
	side.narrow(nodes)
	return side
}

// Split reduces the network, which keeps its optimum. What is left falls into parts with no edge between them,
// so their bounds add up. The nodes that have no edge left are not made parts: base is their least cost.
func (p Problem) Split(prove func(base int64, parts []Problem) error) error {
	reduced := reduce(p.ctx, p.net)
	if hasEmpty(reduced.nodes) {
		p.conclude(Infinite)
		return nil
	}
	base, nets := reduced.parts()
	var parts []Problem
	for _, net := range nets {
		parts = append(parts, newProblem(p.ctx, net, p.isDivided))
	}
	err := prove(base, slices.Clone(parts))
	p.conclude(base + sumOfBounds(parts))
	return err
}

// sumOfBounds may be cut off at Infinite, which only lowers it.
func sumOfBounds(problems []Problem) (sum int64) {
	for _, p := range problems {
		sum = min(sum+p.lower, Infinite)
	}
	return sum
}

func isIndex(i, length int) bool { return i >= 0 && i < length }

// divideUp rounds a quotient up. Costs are whole numbers, so a bound on them may be rounded so.
func divideUp(n, divisor int64) int64 {
	if n > 0 {
		n += divisor - 1
	}
	return n / divisor // Go rounds toward zero
}
