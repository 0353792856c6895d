package anytime

import (
	"math"

	"github.com/boardmill/boardmill/solver/cctv/internal/anneal"
	"github.com/boardmill/boardmill/solver/cctv/internal/branch"
	"github.com/boardmill/boardmill/solver/cctv/internal/cluster"
	"github.com/boardmill/boardmill/solver/cctv/internal/network"
	"github.com/boardmill/boardmill/solver/cctv/internal/reduce"
	"github.com/boardmill/boardmill/solver/cctv/internal/search"
)

const (
	mostWorkers = 64

	// Open nodes are saved with the state, so they get little memory even where there is much.
	mostPointBytes = 16 << 20
	mostNodeBytes  = 32 << 20
	leastNodeBytes = 64 // for each state and port of a tree's network

	// The stand-ins make the pieces of a part larger than it, seldom by so many times.
	piecesGrowth = 3

	// A search has room for so many reduced copies of the largest part, or for leastLevels bytes.
	fullLevels   = 32
	leastLevels  = 8 << 20
	fusionLevels = 3 // with fewer, fusion finds nothing
)

// memory is how the budget is shared out. It goes by the network and the budget alone, so helpers change no result.
type memory struct {
	workers  int   // goroutines that can work at once
	worker   int64 // bytes for each, without its levels
	levels   int64 // bytes for the reduced copies of one search
	jobs     int64 // bytes of the jobs under way, past which no more are made
	branches bool  // whether there is room for package branch
	trees    int64 // bytes for all that grows with a search: jobs, trees and pieces

	// Each network has a share of these that goes by its size.
	open   branch.Limits
	pieces int64 // 0 if there is no room for package cluster
	size   int64 // of all parts
}

// taskBytes is the memory of a task in its opening: its solution, those of its jobs, and its point.
func taskBytes(shape network.Shape) int64 {
	const solutions = 3
	return network.SizeOf[task]() + shape.Bytes(network.Footprint{
		Node: solutions*network.Index + network.Long, State: network.Index, Edge: 2 * network.Index,
	})
}

// workerBytes is the least memory of a worker: its searches, its copy of the network and what makes its outcome.
func workerBytes(shape network.Shape) int64 {
	return search.Bytes(shape) + anneal.Bytes(shape) + shape.NetworkBytes() + taskBytes(shape) +
		network.CrossBytes(shape)
}

// jobBytes is the most that a job holds, but for the pieces that it cuts. No job holds more than a step of a tree.
func jobBytes(shape network.Shape) int64 {
	return network.SizeOf[job]() + branch.StepBytes(shape) + shape.Bytes(network.Footprint{Node: 2 * network.Index})
}

// shareOut takes from the budget what one goroutine cannot do without, and shares out the rest.
// It reports false if memory is short.
func shareOut(parts []network.Network, budget *network.Budget) (m memory, ok bool) {
	var largest network.Shape
	var tasks int64
	for i := range parts {
		largest = largest.Max(parts[i].Shape())
		tasks += taskBytes(parts[i].Shape())
		m.size += int64(parts[i].Size())
	}
	m.worker, m.jobs = workerBytes(largest), math.MaxInt64 // taskBytes covers the jobs of openings
	if !budget.Take(tasks + m.worker) {
		return m, false
	}
	spare := budget.Limit - budget.Taken
	spare -= m.setAsideTrees(parts, largest, spare)
	m.levels = min(spare, max(fullLevels*reduce.Bytes(largest), leastLevels))
	m.workers = int(min(1+(spare-m.levels)/(m.worker+m.levels), mostWorkers))
	return m, true
}

// setAsideTrees returns the memory that it sets aside for trees and pieces, which is none if not even the trees fit.
// It leaves at least an eighth for the levels, and serves fusion before pieces and helpers.
func (m *memory) setAsideTrees(parts []network.Network, largest network.Shape, spare int64) int64 {
	m.open = branch.Limits{Points: min(spare/32, mostPointBytes), Nodes: min(spare/32, mostNodeBytes)}
	job, brancher := jobBytes(largest), branch.Bytes(largest)
	trees, pieces := job, int64(0) // one job may pass the limit on jobs
	for i := range parts {
		shape := parts[i].Shape()
		trees += branch.TreeBytes(shape, m.limitsFor(shape))
		pieces += m.pieceBytes(shape)
	}
	left := spare - trees - brancher
	if left < spare/8 {
		return 0
	}
	left = max(left-max(spare/8, fusionLevels*reduce.Bytes(largest)), 0)
	m.branches, m.jobs = true, min(left/8, mostWorkers*job)
	left -= m.jobs
	if left >= pieces { // which is also room to look for clusters
		m.pieces = min(left, piecesGrowth*pieces)
	}
	m.trees = trees + m.jobs + m.pieces
	m.worker += brancher + job // a helper may still be at work on a job that was dropped
	return m.trees + brancher
}

// shareOf is a network's share of some bytes.
func (m *memory) shareOf(bytes int64, shape network.Shape) int64 {
	return bytes * int64(shape.Size()) / m.size
}

func (m *memory) limitsFor(shape network.Shape) branch.Limits {
	least := shape.Bytes(network.Footprint{State: leastNodeBytes, Port: leastNodeBytes})
	return branch.Limits{Points: m.shareOf(m.open.Points, shape), Nodes: max(m.shareOf(m.open.Nodes, shape), least)}
}

// pieceBytes is the most memory of a piece. During a review there are two of it, but only one tree.
func (m *memory) pieceBytes(shape network.Shape) int64 {
	return 2*(cluster.PieceBytes(shape)+taskBytes(shape)) + branch.TreeBytes(shape, m.limitsFor(shape))
}

// holdsPieces reports whether a part has room for some pieces.
func (m *memory) holdsPieces(part network.Shape, pieces []network.Shape) bool {
	var bytes int64
	for _, shape := range pieces {
		bytes += m.pieceBytes(shape)
	}
	return bytes <= m.shareOf(m.pieces, part)
}
