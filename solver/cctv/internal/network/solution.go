package network

// Raises reports whether a state of a port's node raises the port.
func (n *Network) Raises(state, port int32) bool {
	return n.States[state].Flags>>(port-n.Nodes[n.Ports[port].Node].FirstPort)&1 == 1
}

// Cost returns what a solution costs, up to Hard. Its states must be in the order of the nodes.
func (n *Network) Cost(solution []int32) (cost int64) {
	for _, state := range solution {
		cost += int64(n.States[state].Cost)
	}
	isUp := func(port int32) bool { return n.Raises(solution[n.Ports[port].Node], port) }
	for _, edge := range n.Edges {
		if isUp(edge.A) && isUp(edge.B) {
			cost += int64(edge.Weight)
		}
	}
	return min(cost, Hard)
}

// CopyFrom makes n a copy of a network, with shares and prices of its own.
func (n *Network) CopyFrom(other *Network) {
	n.Nodes, n.Ports = other.Nodes, other.Ports
	n.States, n.Edges = append(n.States[:0], other.States...), append(n.Edges[:0], other.Edges...)
}

// SetShares gives each state its share.
func (n *Network) SetShares(shares []int32) {
	for i, share := range shares {
		n.States[i].Share = share
	}
}
