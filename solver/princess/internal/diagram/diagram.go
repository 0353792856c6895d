// Package diagram counts groups with the smallest automaton of all their shapes.
//
// Read the cells of a shape along the anti-diagonals, from the top left, each diagonal downwards. The steps from cell
// to cell spell a word, and each shape has exactly one. The diagram accepts those words. It depends on the number of
// cells alone, and grows 1.8 times with each, where the shapes grow 4 times.
//
// A node stands for "this cell is taken, and these are the ways to finish". On a board, its ways from a cell are the
// sum of its children's ways from the cells that they step to. So one sweep of additions, from the last diagonal to
// the first, leaves at each cell the groups that start there.
package diagram

import (
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/boardmill/boardmill/solver/internal/poll"
)

// MaxSize is the largest group. Its fronts fit 32 bits, and its shapes 64.
const MaxSize = 32

// Diagram is the automaton for one size of group. Any number of goroutines may build and use it.
type Diagram struct {
	// Layer r has the nodes with r cells to go, their own included. The last has only the root, and the first only the end.
	layers []layer

	building sync.Mutex
	builder  *builder     // nil once the layers are whole
	explored atomic.Int64 // fronts
	whole    atomic.Bool
}

type layer struct {
	nodes []node
	edges []edge
}

type node struct {
	edgesEnd uint32
	word     word
	margin   margin
}

// edge steps to the next cell, which is later on the same diagonal or anywhere on the next.
type edge struct {
	child     int32
	down      int8
	diagonals uint8 // 0 or 1
	word      word  // the child's
}

func (e edge) right() int8 { return int8(e.diagonals) - e.down }

// margin is the room that every way to finish needs on each side of a node's cell.
type margin struct{ above, below, left, right int8 }

// word is the narrowest integer that holds all the ways to finish a node. No sum of some of them can overflow it.
type word uint8

const (
	word16 word = iota
	word32
	word64
	words
)

func (w word) bytes() int { return 2 << (w & 3) }

func wordFor(ways uint64) word {
	switch {
	case ways <= math.MaxUint16:
		return word16
	case ways <= math.MaxUint32:
		return word32
	}
	return word64
}

func (l *layer) edgesOf(index int) []edge {
	var start uint32
	if index > 0 {
		start = l.nodes[index-1].edgesEnd
	}
	return l.edges[start:l.nodes[index].edgesEnd]
}

// New returns the diagram for groups of 1 to MaxSize cells, with all its building still to do.
func New(size int) *Diagram {
	d := &Diagram{layers: make([]layer, size+1)}
	d.builder = newBuilder(d.layers)
	return d
}

// Size returns the cells in a group.
func (d *Diagram) Size() int { return len(d.layers) - 1 }

// Whole reports whether the diagram is built.
func (d *Diagram) Whole() bool { return d.whole.Load() }

// Build goes on building for some milliseconds, or waits that long for the goroutine that does.
// No work is lost when the meter stops.
func (d *Diagram) Build(meter *poll.Meter) {
	if !d.building.TryLock() {
		time.Sleep(2 * time.Millisecond)
		meter.Look()
		return
	}
	defer d.building.Unlock()
	if d.builder == nil {
		return
	}
	const fronts = 10_000
	finished := d.builder.explore(meter, fronts)
	d.explored.Add(fronts - int64(d.builder.allowance))
	if finished {
		d.builder = nil
		d.whole.Store(true)
	}
}
