package checker

import "slices"

// Divide gives each node and each edge one piece for its home, and multiplies all costs by Scale. A piece that has an edge
// of a foreign node gets a stand-in for that node, with the same states. Each of those costs what the proof transfers to it,
// and the same is taken off the node at home.
//
// Take any solution, and give each stand-in the state of its node. That is a solution of every piece. Each edge is paid in
// one piece, and the transfers cancel, so these solutions add up to Scale times its cost. The pieces' bounds add up to no more.

// Scale lets a transfer be a fraction of a cell.
const Scale = 64

// maxMoved limits the sum of the absolute transfers. Each adds to the mass twice, so that stays below Scale * 2^20 + 2^35.
const maxMoved = 1 << 34

// Division says how to cut a network. Pieces count from 0, and are no more than the nodes.
type Division struct {
	NodeHomes, EdgeHomes []int
	Transfers            map[Transfer]int32 // 0 where there is none
}

// Transfer names the states of a stand-in that raise just these flags.
type Transfer struct {
	Node, Piece int
	Flags       uint32
}

// Divide makes a problem of each piece, and adds up their bounds.
func (p Problem) Divide(division Division, prove func(pieces []Problem) error) error {
	if p.isDivided {
		return refuse("a piece is divided again")
	}
	if err := division.check(p.net); err != nil {
		return err
	}
	nets, err := division.cut(p.net)
	if err != nil {
		return err
	}
	var pieces []Problem
	for _, net := range nets {
		pieces = append(pieces, newProblem(p.ctx, net, true))
	}
	err = prove(slices.Clone(pieces))
	p.conclude(divideUp(sumOfBounds(pieces), Scale))
	return err
}

func (d Division) check(net Network) error {
	if len(d.NodeHomes) != len(net.Nodes) || len(d.EdgeHomes) != len(net.Edges) {
		return refuse("a division does not give each node and each edge one home")
	}
	isStray := func(home int) bool { return !isIndex(home, len(net.Nodes)) }
	if slices.ContainsFunc(d.NodeHomes, isStray) || slices.ContainsFunc(d.EdgeHomes, isStray) {
		return refuse("a division has a piece that is not there")
	}
	return nil
}

func (d Division) cut(net Network) ([]Network, error) {
	c := cutter{Division: d, places: map[member]int{}}
	c.pieces = make([]Network, slices.Max(slices.Concat(d.NodeHomes, d.EdgeHomes))+1)
	for node, states := range net.Nodes {
		scaled := slices.Clone(states)
		for i := range scaled {
			scaled[i].Cost *= Scale
		}
		c.atHome = append(c.atHome, scaled)
		c.add(member{node, d.NodeHomes[node]}, scaled)
	}
	for i, edge := range net.Edges {
		home := d.EdgeHomes[i]
		edge.A.Node = c.place(member{edge.A.Node, home})
		edge.B.Node = c.place(member{edge.B.Node, home})
		if !edge.isHard() {
			edge.Weight *= Scale
		}
		c.pieces[home].Edges = append(c.pieces[home].Edges, edge)
		if c.moved > maxMoved {
			return nil, refuse("the transfers are too large")
		}
	}
	return c.pieces, nil
}

type cutter struct {
	Division
	pieces []Network
	atHome [][]State      // by node of the whole: the list that its home has
	places map[member]int // its number in the piece
	moved  int64
}

// member is a node of the whole in a piece, at home or as a stand-in.
type member struct{ node, piece int }

func (c *cutter) add(m member, states []State) {
	piece := &c.pieces[m.piece]
	c.places[m] = len(piece.Nodes)
	piece.Nodes = append(piece.Nodes, states)
}

// place returns a member's number in its piece, which gets a stand-in if it lacks the node.
func (c *cutter) place(m member) int {
	if _, isThere := c.places[m]; !isThere {
		var standIn []State
		for i, state := range c.atHome[m.node] {
			amount := int64(c.Transfers[Transfer{m.node, m.piece, state.Flags}])
			standIn = append(standIn, State{state.Flags, amount})
			c.atHome[m.node][i].Cost -= amount
			c.moved += max(amount, -amount)
		}
		c.add(m, standIn)
	}
	return c.places[m]
}
