package prover

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/boardmill/boardmill/solver/cctv/internal/anytime"
	"github.com/boardmill/boardmill/solver/cctv/internal/checker"
	"github.com/boardmill/boardmill/solver/cctv/internal/network"
)

// part is one of the checker's parts, with its network in both forms. Nodes, states and edges have the same numbers in both.
type part struct {
	*Prover
	problem checker.Problem
	checked checker.Network
	net     network.Network
	flags   []checker.Flag // by port
	base    int64          // the least costs of the nodes, which net leaves out
	aim                    // whose target leaves out base too
}

func (p *Prover) newPart(problem checker.Problem, aim aim) *part {
	t := &part{Prover: p, problem: problem, checked: problem.Network(), base: problem.Lower(), aim: aim}
	joined := make([]uint32, len(t.checked.Nodes)) // by node: its flags that have edges, each of which becomes a port
	for _, edge := range t.checked.Edges {
		joined[edge.A.Node] |= 1 << edge.A.Bit
		joined[edge.B.Node] |= 1 << edge.B.Bit
	}
	for node, states := range t.checked.Nodes {
		t.addNode(node, states, joined[node])
	}
	portOf := func(flag checker.Flag) int32 {
		earlier := joined[flag.Node] & (1<<flag.Bit - 1)
		return t.net.Nodes[flag.Node].FirstPort + int32(bits.OnesCount32(earlier))
	}
	for _, edge := range t.checked.Edges {
		weight := int32(min(edge.Weight, network.Hard))
		t.net.Edges = append(t.net.Edges, network.Edge{A: portOf(edge.A), B: portOf(edge.B), Weight: weight})
	}
	return t
}

// addNode relies on the reduction: dominance leaves a link no more states than the solver's own have.
func (t *part) addNode(node int, states []checker.State, joined uint32) {
	first := len(t.flags)
	for ; joined != 0; joined &= joined - 1 {
		t.flags = append(t.flags, checker.Flag{Node: node, Bit: bits.TrailingZeros32(joined)})
		t.net.Ports = append(t.net.Ports, network.Port{Node: int32(node)})
	}
	least := slices.MinFunc(states, func(a, b checker.State) int { return cmp.Compare(a.Cost, b.Cost) }).Cost
	for _, state := range states {
		var flags uint32
		for port, flag := range t.flags[first:] {
			flags |= (state.Flags >> flag.Bit & 1) << port
		}
		t.net.States = append(t.net.States, network.State{Flags: flags, Cost: int32(state.Cost - least)})
	}
	t.net.CloseNode()
}

// solve asks the solver for the part's optimum, or a bound that is enough.
func (t *part) solve(enough int64, room room) (anytime.Finding, error) {
	return anytime.LowerOf(t.ctx, t.net, t.unit, enough, network.Budget{Limit: int64(room)})
}
