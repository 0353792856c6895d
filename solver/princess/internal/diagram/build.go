package diagram

import (
	"math"
	"slices"

	"github.com/boardmill/boardmill/solver/internal/poll"
)

// What a front may have in place of a node.
const (
	deadEnd    = -1 // no shape goes on from it
	unexplored = -2 // the builder has stopped
)

// frontWork is the work of exploring one front, in the meter's units.
const frontWork = 500

// builder explores the fronts depth first, and gives those with equal edges one node.
// It remembers each front that it has finished, so after a stop it just starts again from the root.
type builder struct {
	layers    []layer
	drafts    []draft
	meter     *poll.Meter
	allowance int // fronts that it may still finish before it stops
}

// draft is what a layer needs only while it is built.
type draft struct {
	byFront map[frontKey]int32
	byEdges map[uint64]int32 // by their hash
	ways    []uint64         // by node
	edges   []edge           // of the front that is being explored
	next    front
}

func newBuilder(layers []layer) *builder {
	b := &builder{layers: layers, drafts: make([]draft, len(layers))}
	for r := range b.drafts {
		b.drafts[r] = draft{byFront: map[frontKey]int32{}, byEdges: map[uint64]int32{}}
	}
	// The last cell steps to the end without moving.
	layers[0].nodes, b.drafts[0].ways = []node{{}}, []uint64{1}
	b.intern(1, []edge{{}})
	return b
}

// explore finishes up to that many more fronts, and reports whether it has finished them all.
func (b *builder) explore(meter *poll.Meter, fronts int) bool {
	b.meter, b.allowance = meter, fronts
	root := firstFront()
	return b.nodeOf(&root, len(b.layers)-1) != unexplored
}

// nodeOf returns the node of a front with so many cells to go, the one just taken included.
func (b *builder) nodeOf(f *front, toGo int) int32 {
	slack := toGo - 1 - f.joining()
	if slack < 0 {
		return deadEnd
	}
	if toGo == 1 {
		return 0
	}
	d, key := &b.drafts[toGo], f.key()
	if known, ok := d.byFront[key]; ok {
		return known
	}
	if b.allowance <= 0 || b.meter.Stopped(frontWork) {
		return unexplored
	}
	d.edges = d.edges[:0]
	latest := f.latest()
	// A cell beyond either end of the front opens a gap, which uses up slack.
	firsts := [2]int{latest + 2, (origin - slack) | 1}
	for diagonals, first := range firsts {
		last := min(f.lastChance(diagonals), highest(f.cells)+slack)
		for cell := first; cell <= last; cell += 2 {
			f.take(cell, &d.next)
			child := b.nodeOf(&d.next, toGo-1)
			if child == unexplored {
				return unexplored
			}
			if child != deadEnd {
				down := (diagonals + cell - latest) / 2
				d.edges = append(d.edges, edge{child: child, down: int8(down), diagonals: uint8(diagonals)})
			}
		}
	}
	index := b.intern(toGo, d.edges)
	d.byFront[key] = index
	b.allowance--
	return index
}

// intern returns the node of a layer that has these edges, and adds it if it is new.
func (b *builder) intern(toGo int, edges []edge) int32 {
	if len(edges) == 0 {
		return deadEnd
	}
	l, d := &b.layers[toGo], &b.drafts[toGo]
	hash := hashOf(edges)
	if index, ok := d.byEdges[hash]; ok && slices.EqualFunc(edges, l.edgesOf(int(index)), sameStep) {
		return index
	}
	var ways uint64
	least := margin{math.MaxInt8, math.MaxInt8, math.MaxInt8, math.MaxInt8}
	for _, e := range edges {
		child := b.layers[toGo-1].nodes[e.child]
		ways += b.drafts[toGo-1].ways[e.child]
		least.above = min(least.above, max(child.margin.above-e.down, 0))
		least.below = min(least.below, max(child.margin.below+e.down, 0))
		least.left = min(least.left, max(child.margin.left-e.right(), 0))
		least.right = min(least.right, max(child.margin.right+e.right(), 0))
		e.word = child.word
		l.edges = append(l.edges, e)
	}
	index := int32(len(l.nodes))
	l.nodes = append(l.nodes, node{edgesEnd: uint32(len(l.edges)), word: wordFor(ways), margin: least})
	d.ways = append(d.ways, ways)
	d.byEdges[hash] = index
	return index
}

func sameStep(a, b edge) bool {
	return a.child == b.child && a.down == b.down && a.diagonals == b.diagonals
}

// hashOf may collide, at the cost of a node that is there twice.
func hashOf(edges []edge) (hash uint64) {
	const goldenRatio = 0x9E3779B97F4A7C15
	for _, e := range edges {
		step := uint64(e.child)<<16 | uint64(uint8(e.down))<<8 | uint64(e.diagonals)
		hash = (hash ^ hash>>32 + step + 1) * goldenRatio
	}
	return hash
}
