package checker

import "slices"

// Network is a minimisation problem. Each node takes one of its states, which has a cost and raises some of the
// node's flags. An edge joins flags of two different nodes, and is paid when both are up.
//
// A solution is a choice of states that pays no hard edge. It costs its states and the weights of the edges that it pays.
// The optimum is the least cost of a solution, and is infinite if there is none.
type Network struct {
	Nodes [][]State // none is empty; networks share these lists, so none is ever changed
	Edges []Edge    // likewise shared
}

// State is one choice of a node.
type State struct {
	Flags uint32 // bit i is set if it raises flag i
	Cost  int64
}

const maxFlags = 32 // of a node

// Flag is one flag of one node.
type Flag struct{ Node, Bit int }

// Edge joins two flags.
type Edge struct {
	A, B   Flag
	Weight int64 // positive; Infinite if the edge is hard
}

// No number overflows. Call a network's mass the sum of its soft weights and, for each node, its greatest absolute cost.
// The model counts each cell at most once, so its mass is at most 2^20, and it has under 2^21 edges. No step adds an edge.
// Only Divide adds mass, and it checks that against maxMass. So no sum of costs can cancel an Infinite.
// No sum has more than one term as large as Infinite for each edge, so all are below 2^62. Bound has its own argument.
const (
	maxMass  = 1 << 36
	Infinite = 1 << 40 // is far above the cost of any solution
)

func (s State) raises(flag Flag) bool { return s.Flags>>flag.Bit&1 == 1 }

// canBe reports whether any of a node's states has its flag up, or down.
func canBe(states []State, flag Flag, up bool) bool {
	return slices.ContainsFunc(states, func(s State) bool { return s.raises(flag) == up })
}

// statesWith returns those of a node's states that have its flag up, or down.
func statesWith(states []State, flag Flag, up bool) []State {
	return slices.DeleteFunc(slices.Clone(states), func(s State) bool { return s.raises(flag) != up })
}

func leastCost(states []State) int64 {
	least := states[0].Cost
	for _, state := range states {
		least = min(least, state.Cost)
	}
	return least
}

func isIndex(i, length int) bool { return i >= 0 && i < length }
