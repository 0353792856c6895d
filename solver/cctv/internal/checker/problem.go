package checker

import "slices"

// Problem is a set of a network's solutions, with a proven lower bound. Only its methods, the steps, can change it.
// A step that makes new problems hands them to the prover, and then draws its conclusion from their bounds.
type Problem struct{ *problem }

// Steps may drop states from a problem's network. These two facts hold throughout:
//
//   - None of the problem's solutions costs less than lower.
//   - Each of them that costs less than ceiling is still one of net.
type problem struct {
	net            Network // the outer list of its nodes is the problem's own
	lower, ceiling int64
}

// newProblem has all of a network's solutions, and the bound that pays no edge.
func newProblem(net Network) Problem {
	p := &problem{net: net, ceiling: Infinite}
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

// conclude takes in a bound on the problem's solutions that net still has. The others cost at least the ceiling.
func (p Problem) conclude(bound int64) { p.lower = max(p.lower, min(bound, p.ceiling)) }

// keep takes in that each of the problem's solutions below the ceiling has one of these states at a node.
// If there are none, the ceiling is proven, and the network may stay as it is.
func (p Problem) keep(node int, states []State) (isKept bool) {
	if len(states) == 0 {
		p.conclude(Infinite)
		return false
	}
	p.net.Nodes[node] = states
	return true
}

// Propagate goes once through the hard edges. Where one flag is always up, no solution has a state that raises the other.
func (p Problem) Propagate() (hasDropped bool) {
	giveWay := func(near, far Flag) bool {
		theirs := p.net.Nodes[far.Node]
		isForced := !canBe(p.net.Nodes[near.Node], near, false) && canBe(theirs, far, true)
		return isForced && p.keep(far.Node, statesWith(theirs, far, false))
	}
	for _, edge := range p.net.Edges {
		if edge.Weight == Infinite && (giveWay(edge.A, edge.B) || giveWay(edge.B, edge.A)) {
			hasDropped = true
		}
	}
	return hasDropped
}

// Fork parts the solutions into those with a flag down and those with it up, so the lesser of their bounds holds.
func (p Problem) Fork(flag Flag, prove func(down, up Problem) error) error {
	if !isIndex(flag.Node, len(p.net.Nodes)) || !isIndex(flag.Bit, maxFlags) {
		return refuse("there is no flag %v to fork on", flag)
	}
	sideWith := func(up bool) Problem {
		side := Problem{&problem{Network{slices.Clone(p.net.Nodes), p.net.Edges}, p.lower, p.ceiling}}
		side.keep(flag.Node, statesWith(p.net.Nodes[flag.Node], flag, up))
		return side
	}
	down, up := sideWith(false), sideWith(true)
	err := prove(down, up)
	p.conclude(min(down.lower, up.lower))
	return err
}

// proveEach makes a problem of each network, and adds up their bounds. Cutting the sum off at Infinite only lowers it.
func proveEach(nets []Network, prove func([]Problem) error) (sum int64, err error) {
	var problems []Problem
	for _, net := range nets {
		problems = append(problems, newProblem(net))
	}
	err = prove(slices.Clone(problems))
	for _, p := range problems {
		sum = min(sum+p.lower, Infinite)
	}
	return sum, err
}

// divideUp rounds a quotient up. Costs are whole numbers, so a bound on them may be rounded so.
func divideUp(n, divisor int64) int64 {
	if n > 0 {
		n += divisor - 1
	}
	return n / divisor // Go rounds toward zero
}
