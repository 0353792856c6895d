package reduce

import "github.com/boardmill/boardmill/solver/cctv/internal/network"

type splitter struct {
	output  network.Network // all parts end to end, each numbered from zero
	labels  []int32         // by output state
	spans   []span          // by part
	placed  []bool          // by node: whether it is in order
	order   []int32         // nodes by part
	newPort []int32         // by port: its number in its part
}

// span is where a part lies in order and in labels.
type span struct {
	firstNode, endNode int32
	firstLabel         int32
	edges              int32
}

// split copies the living nodes into Parts.
func (r *Reducer) split() bool {
	if !r.findParts() {
		return false
	}
	r.newPort = network.Resize(r.newPort, len(r.ports))
	r.Parts = network.Resize(r.Parts, len(r.spans))
	out := &r.output
	for i := range r.spans {
		span, part := &r.spans[i], &r.Parts[i]
		span.firstLabel = int32(len(r.labels))
		*part = network.Network{Nodes: rest(out.Nodes), States: rest(out.States), Ports: rest(out.Ports), Edges: rest(out.Edges)}
		for _, id := range r.order[span.firstNode:span.endNode] {
			if r.meter.Stopped(r.copyNode(&r.nodes[id], part)) {
				return false
			}
		}
		for _, id := range r.order[span.firstNode:span.endNode] {
			r.copyEdges(id, part)
			if r.meter.Stopped(10 + 4*int(r.nodes[id].edges)) {
				return false
			}
		}
		out.Nodes = out.Nodes[:len(out.Nodes)+len(part.Nodes)]
		out.States = out.States[:len(out.States)+len(part.States)]
		out.Ports = out.Ports[:len(out.Ports)+len(part.Ports)]
		out.Edges = out.Edges[:len(out.Edges)+int(span.edges)]
	}
	return true
}

// copyEdges appends a node's edges to later nodes.
func (r *Reducer) copyEdges(id int32, part *network.Network) {
	n := &r.nodes[id]
	for flags := n.open; flags != 0; flags &= flags - 1 {
		p := r.portAt(n, flags)
		near := r.newPort[p]
		for _, link := range r.links.At(p) {
			far := &r.ports[link.Port]
			if far.weight > 0 && far.node > id {
				part.Edges = append(part.Edges, network.Edge{A: near, B: r.newPort[link.Port], Weight: link.Weight, Price: link.Price})
			}
		}
	}
}

// rest returns the unused end of a buffer.
func rest[T any](buffer []T) []T { return buffer[len(buffer):] }

// findParts groups the nodes by breadth-first search, and makes room for the output.
func (r *Reducer) findParts() bool {
	r.placed = network.Zeroed(r.placed, len(r.nodes))
	r.order, r.spans = network.Resize(r.order, len(r.nodes))[:0], r.spans[:0]
	states, ports, edges, largest := 0, 0, 0, 0
	for seed := range r.nodes {
		n := &r.nodes[seed]
		if n.firstState == n.endState || r.placed[seed] {
			continue
		}
		part := span{firstNode: int32(len(r.order))}
		r.order, r.placed[seed] = append(r.order, int32(seed)), true
		for head := int(part.firstNode); head < len(r.order); head++ {
			n := &r.nodes[r.order[head]]
			states += int(n.endState - n.firstState)
			part.edges += n.edges
			for flags := n.open; flags != 0; flags &= flags - 1 {
				ports++
				for _, link := range r.links.At(r.portAt(n, flags)) {
					far := &r.ports[link.Port]
					if far.weight > 0 && !r.placed[far.node] {
						r.order, r.placed[far.node] = append(r.order, far.node), true
					}
				}
			}
			if r.meter.Stopped(20 + 3*int(n.edges)) {
				return false
			}
		}
		part.endNode, part.edges = int32(len(r.order)), part.edges/2
		edges += int(part.edges)
		r.spans = append(r.spans, part)
		if part.edges > r.spans[largest].edges {
			largest = len(r.spans) - 1
		}
	}
	last := len(r.spans) - 1
	if last > 0 {
		r.spans[largest], r.spans[last] = r.spans[last], r.spans[largest]
	}
	r.output.Reset(network.Shape{Nodes: len(r.order), States: states, Ports: ports, Edges: edges})
	r.labels = network.Resize(r.labels, states)[:0]
	return true
}

// copyNode appends a node to a part, with its least cost moved to Base. It returns the work done.
func (r *Reducer) copyNode(n *node, part *network.Network) int {
	for flags := n.open; flags != 0; flags &= flags - 1 {
		p := r.portAt(n, flags)
		r.newPort[p] = int32(len(part.Ports))
		part.Ports = append(part.Ports, network.Port{Node: int32(len(part.Nodes))})
	}
	states := r.statesOf(n)
	least := states[0].Cost
	for _, s := range states {
		least = min(least, s.Cost)
	}
	r.Base += int64(least)
	for _, s := range states {
		part.States = append(part.States, network.State{Flags: squeeze(s.Flags, n.open), Cost: s.Cost - least, Share: s.Share})
		r.labels = append(r.labels, s.label)
	}
	part.CloseNode()
	return 20 + 15*len(states)
}

// Lift appends to solution the input's states that a part's states stand for.
func (r *Reducer) Lift(solution []int32, part int, states []int32) []int32 {
	labels := r.labels[r.spans[part].firstLabel:]
	for _, s := range states {
		solution = r.expand(solution, labels[s])
	}
	return solution
}

// LiftDecided appends the states of the input's nodes that are in no part.
// After a stopped Reduce, it gives those decided so far.
func (r *Reducer) LiftDecided(solution []int32) []int32 {
	for _, label := range r.decided {
		solution = r.expand(solution, label)
	}
	return solution
}

func (r *Reducer) expand(solution []int32, label int32) []int32 {
	inputs := int32(len(r.input.States))
	for label >= inputs {
		both := r.pairs[label-inputs]
		solution, label = r.expand(solution, both[0]), both[1]
	}
	return append(solution, label)
}
