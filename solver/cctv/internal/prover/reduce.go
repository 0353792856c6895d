package prover

import (
	"slices"

	"github.com/boardmill/boardmill/solver/cctv/internal/checker"
)

// mergeLimits keep the nodes small.
type mergeLimits struct {
	edges  int // of the node that is merged away
	states int // of the new node, if it has more than either of the two
}

// stages try the small merges first, and the larger ones on what those leave.
var stages = []mergeLimits{{edges: 4}, {edges: 8, states: 16}, {edges: 10, states: 32}}

// reduction chooses where to try the checker's rules. A node is queued again only after a rule has removed
// a state or an edge, so it ends.
type reduction struct {
	checker.Reducer
	toShrink, toMerge *queue
	isChanged         []bool // since its neighbours were queued
}

// reduce applies the rules until none does, or the context ends.
func (p *Prover) reduce(rules checker.Reducer, count int) {
	const nodeWork = 1000
	r := reduction{Reducer: rules, toShrink: queueOfAll(count), isChanged: slices.Repeat([]bool{true}, count)}
	for _, limits := range stages {
		r.toMerge = queueOfAll(count)
		for len(r.toShrink.nodes)+len(r.toMerge.nodes) > 0 && !p.meter.Stopped(nodeWork) {
			if len(r.toShrink.nodes) > 0 {
				r.shrink(r.toShrink.pop())
			} else {
				r.mergeAway(r.toMerge.pop(), limits)
			}
		}
	}
}

func (r *reduction) shrink(node int) {
	if hasDropped := r.DropDominated(node); !hasDropped && !r.isChanged[node] {
		return
	}
	r.isChanged[node] = false
	r.toMerge.push(node)
	for _, far := range r.Settle(node) {
		r.change(far)
	}
	_, edges := r.Size(node)
	for i := range edges {
		if far, weight := r.Neighbour(node, i); weight == checker.Infinite {
			r.toShrink.push(far) // its risks depend on this node
		}
	}
}

// mergeAway merges a node into the first neighbour with which it stays within the limits.
func (r *reduction) mergeAway(node int, limits mergeLimits) {
	ours, edges := r.Size(node)
	if edges > limits.edges {
		return
	}
	for i := range edges {
		far, _ := r.Neighbour(node, i)
		theirs, _ := r.Size(far)
		if r.Merge(node, far, max(ours, theirs, min(ours+theirs, limits.states))) {
			r.change(far)
			return
		}
	}
}

func (r *reduction) change(node int) {
	r.isChanged[node] = true
	r.toShrink.push(node)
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
