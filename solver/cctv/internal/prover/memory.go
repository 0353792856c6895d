package prover

import (
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/cctv/internal/anneal"
	"github.com/boardmill/boardmill/solver/cctv/internal/branch"
	"github.com/boardmill/boardmill/solver/cctv/internal/checker"
	"github.com/boardmill/boardmill/solver/cctv/internal/network"
	"github.com/boardmill/boardmill/solver/cctv/internal/search"
	"github.com/boardmill/boardmill/solver/cctv/internal/segments"
)

// room is the bytes that are left. Each call gets a copy, so what it takes comes back when it returns.
type room int64

// holds is for memory that is needed only for a while.
func (r room) holds(bytes int64) error {
	if bytes > int64(r) {
		return solver.ErrMemory
	}
	return nil
}

func (r *room) take(bytes int64) error {
	err := r.holds(bytes)
	*r -= room(bytes)
	return err
}

// cellBytes is what the checker needs for each cell, to count the blind spots and to make its network.
const cellBytes = 48

// modelShape bounds the shape of the checker's network. It has no ports.
func modelShape(board solver.Grid, model *segments.Model) (shape network.Shape) {
	const statesByCamera = 12 // a link of n cameras has at most (n+2)^2
	for at, cell := range board.Cells {
		holders := 0
		for axis := range 2 {
			if !model.IsWhole(at, axis) {
				holders++
			}
		}
		shape.Edges += holders / 2
		if cell != '0' {
			shape.Nodes += holders
		}
	}
	shape.States = statesByCamera * shape.Nodes
	shape.Edges += shape.Nodes / 3 // two for each full link
	return shape
}

// checkedBytes is the memory of one of the checker's networks.
func checkedBytes(shape network.Shape) int64 {
	const problem = 256
	return problem + network.Grown(shape.Bytes(network.Footprint{
		Node: network.SizeOf[[]checker.State](), State: network.SizeOf[checker.State](), Edge: network.SizeOf[checker.Edge](),
	}))
}

// splitBytes has room for the reducer's copy of a network, for its lists, and for the parts.
func splitBytes(shape network.Shape) int64 { return 4 * checkedBytes(shape) }

// partBytes has room for the checker's part, and for the prover's two forms of it.
func partBytes(shape network.Shape) int64 {
	flags := int64(shape.Ports) * network.SizeOf[checker.Flag]()
	return network.SizeOf[part]() + 2*checkedBytes(shape) + 2*(shape.NetworkBytes()+flags)
}

// treeBytes has room for the searches' buffers, and for the checker's work on one bound.
func treeBytes(shape network.Shape) int64 {
	searches := max(search.Bytes(shape), branch.Bytes(shape)+anneal.Bytes(shape))
	return searches + 2*branch.StepBytes(shape) + checkedBytes(shape)
}

// levelBytes has room for a node that is forked, and for the checker's two sides. Those share their edges.
func levelBytes(shape network.Shape, node *branch.Node) int64 {
	shape.Edges = 0
	fixes := int64(len(node.Fixes)) * network.SizeOf[branch.Fix]()
	return node.Point.Bytes() + fixes + 2*checkedBytes(shape)
}

// divisionBytes has room for the pieces, of this shape in all, and for the division in both forms.
func divisionBytes(shape network.Shape) int64 { return 3 * checkedBytes(shape) }
