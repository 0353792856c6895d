package branch

import (
	"github.com/boardmill/boardmill/solver/cctv/internal/cycle"
	"github.com/boardmill/boardmill/solver/cctv/internal/network"
)

// Limits bound the bytes of a tree's open nodes.
type Limits struct {
	Points int64 // of their points; a node that loses its own starts again from the root's
	Nodes  int64 // of the rest
}

// Bytes is the most memory that a Worker needs for a network.
func Bytes(shape network.Shape) int64 {
	return cycle.Bytes(shape) + shape.Bytes(network.Footprint{Port: network.Long})
}

// TreeBytes is the most memory of a tree, without the steps under way.
func TreeBytes(shape network.Shape, limits Limits) int64 {
	point := cycle.PointBytes(shape)
	root, open := point, max(point, limits.Points)+limits.Nodes
	return network.SizeOf[Tree]() + root + open
}

// StepBytes is the most memory of a step's node, and of the two that come of it.
func StepBytes(shape network.Shape) int64 {
	return 3 * (cycle.PointBytes(shape) + nodeBytes(shape.Ports))
}

// nodeBytes counts a node twice, since it lies in a list that is appended to.
func nodeBytes(fixes int) int64 {
	return 2*network.SizeOf[Node]() + network.SizeOf[Fix]() + network.Allocated(int64(fixes)*network.SizeOf[Fix]())
}

// need is what counts against Limits.Nodes, if one more node is taken and all that are taken get split.
func (t *Tree) need() int64 {
	bytes := int64(len(t.Taken)+1) * 2 * nodeBytes(t.Depth+1)
	for _, node := range t.Open {
		bytes += nodeBytes(len(node.Fixes))
	}
	return bytes
}

// IsFull reports whether the tree has no room to go on, until a better solution closes some of its nodes.
func (t *Tree) IsFull(limits Limits) bool { return len(t.Taken) == 0 && t.need() > limits.Nodes }
