package checker

import "slices"

// Network is a minimisation problem. Each node takes one of its states, which has a cost and raises some of the
// node's flags. An edge joins flags of two different nodes, and is paid when both are up.
//
// A solution is a choice of states that pays no hard edge. It costs its states and the weights of the edges that it pays.
// The optimum is the least cost of a solution, and is infinite if there is none.
//
// Networks share their lists, so no list of states or edges is changed once it is in one.
type Network struct {
	Nodes [][]State // none is empty
	Edges []Edge
}

// State is one choice of a node.
type State struct {
	Flags uint32 // bit i is set if it raises flag i
	Cost  int64
}

// maxFlags is the most flags of a node.
const maxFlags = 32

// Flag is one flag of one node.
type Flag struct{ Node, Bit int }

// Edge joins two flags.
type Edge struct {
	A, B   Flag
	Weight int64 // positive; Infinite if the edge is hard
}

// Infinite is far above the cost of any solution.
//
// No number overflows. Call a network's mass the sum of its soft weights and, for each node, its greatest absolute cost.
// The model counts each cell at most once, so its mass is at most 2^20, and it has under 2^21 edges. No step adds an edge.
// Only Divide adds mass, only once in a line of steps, and to less than 2^36. So no sum of costs can cancel an Infinite.
// No sum has more than one term as large as Infinite for each edge, so all are below 2^62.
// Bound works in finer units, and has its own argument.
const Infinite = 1 << 40

func (s State) raises(flag Flag) bool { return s.Flags>>flag.Bit&1 == 1 }

func (e Edge) isHard() bool { return e.Weight == Infinite }

// canBe reports whether any of a node's states has its flag up, or down.
func canBe(states []State, flag Flag, up bool) bool {
	return slices.ContainsFunc(states, func(s State) bool { return s.raises(flag) == up })
}

// statesWith returns those of a node's states that have its flag up, or down.
func statesWith(states []State, flag Flag, up bool) []State {
	return slices.DeleteFunc(slices.Clone(states), func(s State) bool { return s.raises(flag) != up })
}

func hasEmpty(nodes [][]State) bool {
	return slices.ContainsFunc(nodes, func(states []State) bool { return len(states) == 0 })
}

func leastCost(states []State) int64 {
	least := states[0].Cost
	for _, state := range states {
		least = min(least, state.Cost)
	}
	return least
}
