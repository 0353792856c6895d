package network

import "slices"

// Take two solutions. Only an edge on whose flags they differ at both ends ties the choices at its two nodes together.
// Such edges join the nodes into regions, and what one solution saves in a region does not depend on the other regions.
// So each region can take the cheaper. On a wide board, even a poor solution is the better one somewhere.

// A port's flags in the two solutions.
const (
	upInKept  = 1
	upInOther = 2
)

// CrossBytes is the memory that Cross needs.
func CrossBytes(shape Shape) int64 {
	return Allocated(shape.Bytes(Footprint{Node: 2*Index + Long, Port: Mark}))
}

// Cross returns a solution that costs no more than either of two. All are in the order of the nodes.
// A region where they tie takes the other, so that a search can drift.
func (n *Network) Cross(kept, other []int32) []int32 {
	regions := make(regions, len(n.Nodes))
	savings := make([]int64, len(n.Nodes)) // of other; those of a region are summed at its leader
	flags := make([]uint8, len(n.Ports))
	for id, node := range n.Nodes {
		a, b := n.States[kept[id]], n.States[other[id]]
		regions[id], savings[id] = int32(id), int64(a.Cost-b.Cost)
		for i := range node.EndPort - node.FirstPort {
			flags[node.FirstPort+i] = uint8(a.Flags>>i&1*upInKept | b.Flags>>i&1*upInOther)
		}
	}
	differs := func(port int32) bool { return flags[port] == upInKept || flags[port] == upInOther }
	for _, edge := range n.Edges {
		near, far := edge.A, edge.B
		if !differs(near) {
			near, far = far, near
		}
		if !differs(near) {
			continue
		}
		leader := regions.leaderOf(n.Ports[near].Node)
		if joined := regions.leaderOf(n.Ports[far].Node); differs(far) && joined != leader {
			regions[joined] = leader
			savings[leader] += savings[joined]
		}
		switch flags[near] & flags[far] {
		case upInKept:
			savings[leader] += int64(edge.Weight)
		case upInOther:
			savings[leader] -= int64(edge.Weight)
		}
	}
	crossed := slices.Clone(kept)
	for id := range crossed {
		if savings[regions.leaderOf(int32(id))] >= 0 {
			crossed[id] = other[id]
		}
	}
	return crossed
}

// regions is a union-find forest: it gives each node one that is nearer to its region's leader.
type regions []int32

func (r regions) leaderOf(node int32) int32 {
	for r[node] != node {
		r[node] = r[r[node]]
		node = r[node]
	}
	return node
}
