package checker

import (
	"context"
	"slices"
)

// Three rules shrink a network, and each keeps its optimum: settle here, dropDominated and merge in their own files.
// All else in this file only chooses where to try them, and gathers what is left.
// A node is queued again only after a rule has removed a state or an edge, so the reduction ends.

// reducer holds a network that is being changed. A node may lose all its states, if there is no solution.
type reducer struct {
	nodes [][]State
	edges [][]*Edge // by node

	toShrink, toMerge *queue
	isChanged         []bool // since its neighbours were queued
}

// stages try the small merges first, and the larger ones on what those leave.
var stages = []mergeLimits{{edges: 4}, {edges: 8, states: 16}, {edges: 10, states: 32}}

// reduce applies the rules until none does, or the context ends.
func reduce(ctx context.Context, net Network) *reducer {
	count := len(net.Nodes)
	r := &reducer{nodes: slices.Clone(net.Nodes), edges: make([][]*Edge, count)}
	r.toShrink, r.isChanged = queueOfAll(count), slices.Repeat([]bool{true}, count)
	for _, edge := range net.Edges {
		r.edges[edge.A.Node] = append(r.edges[edge.A.Node], &edge)
		r.edges[edge.B.Node] = append(r.edges[edge.B.Node], &edge)
	}
	for _, limits := range stages {
		r.toMerge = queueOfAll(count)
		for len(r.toShrink.nodes)+len(r.toMerge.nodes) > 0 && ctx.Err() == nil {
			if len(r.toShrink.nodes) > 0 {
				r.shrink(r.toShrink.pop())
			} else {
				r.mergeAway(r.toMerge.pop(), limits)
			}
		}
	}
	return r
}

// queue holds each node at most once.
type queue struct {
	nodes []int
	holds []bool
}

func queueOfAll(count int) *queue {
	q := &queue{holds: make([]bool, count)}
	for node := range count {
		q.push(node)
	}
	return q
}

func (q *queue) push(node int) {
	if !q.holds[node] {
		q.nodes, q.holds[node] = append(q.nodes, node), true
	}
}

func (q *queue) pop() int {
	node := q.nodes[0]
	q.nodes, q.holds[node] = q.nodes[1:], false
	return node
}

func (r *reducer) shrink(node int) {
	if hasDropped := r.dropDominated(node); !hasDropped && !r.isChanged[node] {
		return
	}
	r.isChanged[node] = false
	r.toMerge.push(node)
	for _, edge := range slices.Clone(r.edges[node]) {
		if _, far := edge.from(node); edge.isHard() {
			r.toShrink.push(far.Node) // its risks depend on this node
		}
		r.settle(edge, node)
	}
}

// settle removes an edge if its flag at a node is the same in all states. If that flag is down, the edge is never paid.
// If it is up, the edge is paid by just those states of the neighbour that raise the other flag.
func (r *reducer) settle(edge *Edge, node int) {
	near, far := edge.from(node)
	theirs := r.nodes[far.Node]
	switch {
	case !canBe(r.nodes[node], *near, true):
	case canBe(r.nodes[node], *near, false):
		return
	case edge.isHard():
		theirs = statesWith(theirs, *far, false)
	default:
		theirs = slices.Clone(theirs)
		for i := range theirs {
			if theirs[i].raises(*far) {
				theirs[i].Cost += edge.Weight
			}
		}
	}
	for _, end := range [2]int{node, far.Node} {
		r.edges[end] = slices.DeleteFunc(r.edges[end], func(other *Edge) bool { return other == edge })
	}
	r.change(far.Node, theirs)
}

func (r *reducer) change(node int, states []State) {
	r.nodes[node], r.isChanged[node] = states, true
	r.toShrink.push(node)
}

// from returns an edge's flag at one of its nodes, and the other flag.
func (e *Edge) from(node int) (near, far *Flag) {
	if e.A.Node == node {
		return &e.A, &e.B
	}
	return &e.B, &e.A
}

// parts puts each node into one connected part, or its least cost into base if it has no edge.
func (r *reducer) parts() (base int64, parts []Network) {
	places := slices.Repeat([]int{unplaced}, len(r.nodes)) // by node: its number in its part
	for node, states := range r.nodes {
		if len(r.edges[node]) == 0 {
			base += leastCost(states)
		} else if places[node] == unplaced {
			parts = append(parts, r.partOf(node, places))
		}
	}
	return base, parts
}

const unplaced = -1

// partOf copies the nodes that are connected to one, and each of their edges once: from its earlier node.
func (r *reducer) partOf(first int, places []int) (part Network) {
	members := []int{first}
	places[first] = 0
	for place := 0; place < len(members); place++ {
		node := members[place]
		part.Nodes = append(part.Nodes, r.nodes[node])
		for _, edge := range r.edges[node] {
			near, far := edge.from(node)
			if places[far.Node] == unplaced {
				places[far.Node] = len(members)
				members = append(members, far.Node)
			}
			if place < places[far.Node] {
				part.Edges = append(part.Edges, Edge{Flag{place, near.Bit}, Flag{places[far.Node], far.Bit}, edge.Weight})
			}
		}
	}
	return part
}
