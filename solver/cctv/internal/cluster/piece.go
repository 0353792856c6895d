package cluster

import (
	"slices"

	"github.com/boardmill/boardmill/solver/cctv/internal/cycle"
	"github.com/boardmill/boardmill/solver/cctv/internal/network"
	"github.com/boardmill/boardmill/solver/internal/poll"
)

// Piece is the network of some clusters, with costs in Units. A cluster that is in another's piece has an empty one.
type Piece struct {
	Net  network.Network
	Base int64 // to add to the cost of its solutions

	members []member // by node of Net
	origin  []int32  // by state of Net: a state of the whole that it stands for
}

// member is a node of the whole, in a piece.
type member struct {
	node    int32
	seen    uint32 // the flags that tell its states apart here
	standIn bool
}

// PieceBytes is the most memory of a piece, with its part of the division and of the lists that cut it.
func PieceBytes(shape network.Shape) int64 {
	const appended = 2
	aNode := network.SizeOf[member]() + network.SizeOf[Transfer]() + network.SizeOf[[]int32]()
	lists := shape.Bytes(network.Footprint{Node: appended * aNode, State: (appended + 1) * network.Index, Edge: (appended + 1) * network.Index})
	return network.SizeOf[Piece]() + network.Allocated(shape.NetworkBytes()) + lists
}

// maxPrice keeps a price in Units from overflowing.
const maxPrice = 1 << 30

func (d *Division) homeOf(node int32) int32 { return d.PieceOf[d.NodeHome[node]] }

// Cut returns the pieces, with shares and prices from a point that has no cuts. They are void if the meter has stopped.
func (d *Division) Cut(net *network.Network, warm *cycle.Point, meter *poll.Meter) []Piece {
	pieces, edgesOf := make([]Piece, len(d.PieceOf)), make([][]int32, len(d.PieceOf))
	for i, home := range poll.Each(meter, d.EdgeHome, 8) {
		edgesOf[d.PieceOf[home]] = append(edgesOf[d.PieceOf[home]], int32(i))
	}
	c := cutter{
		Division: d, whole: net, warm: warm, transfersOf: d.transfersByNode(), place: make([]int32, len(net.Nodes)),
	}
	for node := range poll.Each(meter, net.Nodes, 20) {
		p := &pieces[d.homeOf(int32(node))]
		p.members = append(p.members, member{node: int32(node), seen: ^uint32(0)})
	}
	for id := range pieces {
		if meter.Stopped(40*len(edgesOf[id]) + 300*len(pieces[id].members)) {
			break
		}
		c.build(&pieces[id], int32(id), edgesOf[id])
	}
	return pieces
}

// transfersByNode lists the transfers that join two pieces.
func (d *Division) transfersByNode() [][]int32 {
	lists := make([][]int32, len(d.NodeHome))
	for i, t := range d.Transfers {
		if d.PieceOf[t.Cluster] != d.homeOf(t.Node) {
			lists[t.Node] = append(lists[t.Node], int32(i))
		}
	}
	return lists
}

type cutter struct {
	*Division
	whole       *network.Network
	warm        *cycle.Point
	transfersOf [][]int32
	place       []int32 // by node: its index in the piece being built, if it is there
}

func (c *cutter) build(p *Piece, id int32, edges []int32) {
	for i, m := range p.members {
		c.place[m.node] = int32(i)
	}
	for _, i := range edges {
		c.meet(p, c.whole.Edges[i].A)
		c.meet(p, c.whole.Edges[i].B)
	}
	shape := network.Shape{Edges: len(edges)}
	for _, m := range p.members {
		shape.Add(c.whole.Nodes[m.node])
	}
	p.Net.Reset(shape)
	for _, m := range p.members {
		c.addNode(p, id, m)
	}
	for _, i := range edges {
		edge := c.whole.Edges[i]
		edge.A, edge.B = c.portIn(p, edge.A), c.portIn(p, edge.B)
		edge.A, edge.B = min(edge.A, edge.B), max(edge.A, edge.B)
		edge.Weight = int32(min(int64(edge.Weight)*Unit, network.Hard))
		edge.Price = int32(min(int64(c.warm.Prices[i])*Unit, maxPrice))
		p.Net.Edges = append(p.Net.Edges, edge)
	}
	// The search wants the edges in order of their first node.
	slices.SortStableFunc(p.Net.Edges, func(a, b network.Edge) int { return int(a.A - b.A) })
}

// meet makes sure that a piece has a port's node, or a stand-in that sees the port's flag.
func (c *cutter) meet(p *Piece, port int32) {
	node := c.whole.Ports[port].Node
	at := int(c.place[node])
	if at >= len(p.members) || p.members[at].node != node {
		c.place[node] = int32(len(p.members))
		p.members = append(p.members, member{node: node, standIn: true})
	}
	p.members[c.place[node]].seen |= 1 << (port - c.whole.Nodes[node].FirstPort)
}

func (c *cutter) portIn(p *Piece, port int32) int32 {
	node := c.whole.Ports[port].Node
	return p.Net.Nodes[c.place[node]].FirstPort + port - c.whole.Nodes[node].FirstPort
}

// addNode appends a member, with its least cost moved to Base. A stand-in has one state for all that look alike.
func (c *cutter) addNode(p *Piece, id int32, m member) {
	n, first := c.whole.Nodes[m.node], len(p.Net.States)
	for range n.EndPort - n.FirstPort {
		p.Net.Ports = append(p.Net.Ports, network.Port{Node: int32(len(p.Net.Nodes))})
	}
	for i, from := range c.whole.StatesOf(n) {
		state := network.State{Flags: from.Flags & m.seen, Cost: c.costIn(id, m, i), Share: c.warm.Shares[int(n.FirstState)+i]}
		alike := slices.IndexFunc(p.Net.States[first:], func(s network.State) bool { return s.Flags == state.Flags })
		if m.standIn && alike >= 0 {
			p.Net.States[first+alike].Share += state.Share
			continue
		}
		p.Net.States, p.origin = append(p.Net.States, state), append(p.origin, n.FirstState+int32(i))
	}
	states := p.Net.States[first:]
	least := slices.MinFunc(states, func(a, b network.State) int { return int(a.Cost - b.Cost) }).Cost
	for i := range states {
		states[i].Cost -= least
	}
	p.Base += int64(least)
	p.Net.CloseNode()
}

// costIn is the cost of a member's i-th state in a piece.
func (c *cutter) costIn(piece int32, m member, i int) (cost int32) {
	if !m.standIn {
		cost = c.whole.StatesOf(c.whole.Nodes[m.node])[i].Cost * int32(Unit)
	}
	for _, index := range c.transfersOf[m.node] {
		switch t := &c.Transfers[index]; {
		case !m.standIn:
			cost -= t.Amounts[i]
		case c.PieceOf[t.Cluster] == piece:
			cost += t.Amounts[i]
		}
	}
	return cost
}

// Project returns what a solution of the whole is in the piece. Both are in the order of their nodes.
func (p *Piece) Project(whole *network.Network, solution []int32) []int32 {
	states := make([]int32, len(p.members))
	for i, m := range p.members {
		chosen, n := solution[m.node], p.Net.Nodes[i]
		states[i] = n.FirstState + chosen - whole.Nodes[m.node].FirstState
		if m.standIn {
			looksAlike := func(s network.State) bool { return s.Flags == whole.States[chosen].Flags&m.seen }
			states[i] = n.FirstState + int32(slices.IndexFunc(p.Net.StatesOf(n), looksAlike))
		}
	}
	return states
}
