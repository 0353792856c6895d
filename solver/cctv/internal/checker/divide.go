package checker

import "slices"

// Divide multiplies all costs by Scale, and shares the network out among pieces. An edge goes to one piece at most.
// A node may have a copy in several, with the same states, at any costs. What the copies leave of a state's cost is its rest.
//
// Take any solution, and give each copy the state of its node. That is a solution of every piece. These solutions and the
// rests of the states add up to at most Scale times its cost. The pieces' bounds and each node's least rest add up to no more.

// Scale lets a cost be a fraction of a cell.
const Scale = 64

// Piece is some edges of a network, with copies of all their nodes.
type Piece struct {
	Copies []Copy
	Edges  []int
}

// Copy is a node of the network in a piece.
type Copy struct {
	Node  int
	Costs []int32 // by state
}

// Divide makes a problem of each piece, and adds up their bounds.
func (p Problem) Divide(pieces []Piece, prove func(pieces []Problem) error) error {
	d := division{whole: p.net, rests: p.Network().Nodes, isTaken: make([]bool, len(p.net.Edges))}
	for _, states := range d.rests {
		for i := range states {
			states[i].Cost *= Scale
		}
	}
	nets := make([]Network, len(pieces))
	for i, piece := range pieces {
		if !d.cut(piece, &nets[i]) {
			return refuse("piece %d does not fit the network, or makes the costs too large", i)
		}
	}
	sum, err := proveEach(nets, prove)
	for _, states := range d.rests {
		sum += leastCost(states)
	}
	p.conclude(divideUp(sum, Scale))
	return err
}

type division struct {
	whole   Network
	rests   [][]State // by node
	isTaken []bool    // by edge
	mass    int64     // at least that of all pieces so far
}

func (d *division) cut(piece Piece, net *Network) (fits bool) {
	places := map[int]int{} // by node: the number of its copy
	for place, c := range piece.Copies {
		if !isIndex(c.Node, len(d.rests)) || len(c.Costs) != len(d.rests[c.Node]) || d.mass > maxMass {
			return false
		}
		states := slices.Clone(d.rests[c.Node])
		for i := range states {
			cost := int64(c.Costs[i])
			states[i].Cost = cost
			d.rests[c.Node][i].Cost -= cost
			d.mass += max(cost, -cost)
		}
		net.Nodes, places[c.Node] = append(net.Nodes, states), place
	}
	for _, i := range piece.Edges {
		if !isIndex(i, len(d.isTaken)) || d.isTaken[i] {
			return false
		}
		d.isTaken[i] = true
		edge := d.whole.Edges[i]
		a, hasA := places[edge.A.Node]
		b, hasB := places[edge.B.Node]
		if !hasA || !hasB {
			return false
		}
		if edge.Weight != Infinite {
			edge.Weight *= Scale
			d.mass += edge.Weight
		}
		net.Edges = append(net.Edges, Edge{Flag{a, edge.A.Bit}, Flag{b, edge.B.Bit}, edge.Weight})
	}
	return d.mass <= maxMass
}
