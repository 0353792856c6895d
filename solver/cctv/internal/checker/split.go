package checker

import "slices"

// Split lets the prover reduce the network, which keeps its optimum. What is left falls into parts with no edge between them,
// so their bounds add up. The nodes that have no edge left are not made parts: base is their least cost.
func (p Problem) Split(reduce func(r Reducer, nodes int), prove func(base int64, parts []Problem) error) error {
	r := Reducer{make([]vertex, len(p.net.Nodes))}
	for node, states := range p.net.Nodes {
		r.nodes[node].states = states
	}
	for _, edge := range p.net.Edges {
		a := &end{Flag: edge.A, weight: edge.Weight}
		a.far = &end{edge.B, edge.Weight, a}
		for _, e := range [2]*end{a, a.far} {
			r.nodes[e.Node].ends = append(r.nodes[e.Node].ends, e)
		}
	}
	reduce(r, len(r.nodes))
	if slices.ContainsFunc(r.nodes, func(v vertex) bool { return len(v.states) == 0 }) {
		p.conclude(Infinite)
		return nil
	}
	var base int64
	var nets []Network
	places := slices.Repeat([]int{unplaced}, len(r.nodes)) // by node: its number in its part
	for node, v := range r.nodes {
		if len(v.ends) == 0 {
			base += leastCost(v.states)
		} else if places[node] == unplaced {
			nets = append(nets, r.partOf(node, places))
		}
	}
	sum, err := proveEach(nets, func(parts []Problem) error { return prove(base, parts) })
	p.conclude(base + sum)
	return err
}

const unplaced = -1

// partOf copies the nodes that are connected to one, and each of their edges once: from its earlier node.
func (r Reducer) partOf(first int, places []int) (part Network) {
	members := []int{first}
	places[first] = 0
	for place := 0; place < len(members); place++ {
		v := r.nodes[members[place]]
		part.Nodes = append(part.Nodes, v.states)
		for _, e := range v.ends {
			if places[e.far.Node] == unplaced {
				places[e.far.Node] = len(members)
				members = append(members, e.far.Node)
			}
			if farPlace := places[e.far.Node]; place < farPlace {
				part.Edges = append(part.Edges, Edge{Flag{place, e.Bit}, Flag{farPlace, e.far.Bit}, e.weight})
			}
		}
	}
	return part
}

// Reducer is a network that only the rules in rules.go can change. A node may lose all its states, if there is no solution.
type Reducer struct{ nodes []vertex }

type vertex struct {
	states []State
	ends   []*end
}

// end is an edge as one of its nodes sees it.
type end struct {
	Flag
	weight int64
	far    *end
}

// at takes a number that is no node's for a node with nothing, on which no rule has any effect.
func (r Reducer) at(node int) *vertex {
	if !isIndex(node, len(r.nodes)) {
		return new(vertex)
	}
	return &r.nodes[node]
}

// Size returns the numbers of a node's states and edges.
func (r Reducer) Size(node int) (states, edges int) {
	return len(r.at(node).states), len(r.at(node).ends)
}

// Neighbour returns the other node and the weight of a node's i-th edge, or zeros if it has none.
func (r Reducer) Neighbour(node, i int) (far int, weight int64) {
	if ends := r.at(node).ends; isIndex(i, len(ends)) {
		return ends[i].far.Node, ends[i].weight
	}
	return 0, 0
}
