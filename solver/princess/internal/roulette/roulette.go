// Package roulette estimates the groups of a board, without bias, by a walk that drops most of its branches.
//
// The walk is that of package grow. A branch's worth is its weight times a guess of its groups. If that is below the
// bar of its depth, the branch survives only with the ratio of the two, and its weight grows by the inverse. So the
// expected weight of every group is 1, whatever the guess and the bars. Good ones only make the error small.
package roulette

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/boardmill/boardmill/solver/internal/poll"
)

// branchWork is the work of weighing one branch, in the meter's units.
const branchWork = 10

// Each pass is a small share of all before it, so that there are many, however soon the time ends.
// They grow since the tail of a large one is shorter, up to about a second.
const (
	leastSurvivors = 8
	passShare      = 32
	mostBranches   = 10_000_000 // the survivors at all depths
)

// Walker makes passes over one board, and learns its bars from them.
type Walker struct {
	guide  *Guide
	random *rand.Rand
	meter  *poll.Meter

	reached []bool // by place: in the group, waiting, ruled out, or in the frame
	waiting []int32
	depths  []depth // by cells to go

	survivors int     // at each depth, in all passes so far and this one
	steps     float64 // the weights of the cells that they have tried, but for each group's last

	root    int32
	unused  int         // the cells from the root on
	letters [][]float64 // the guide's, for the root's surroundings
}

// depth decides which branches survive with so many cells to go.
type depth struct {
	worth float64 // of its branches in all passes; the bar is that over the survivors

	// Each branch takes its chance from this, and survives if that uses it up. From a random start,
	// each has just its chance, and the survivors are spread more evenly than separate draws would leave them.
	countdown float64
}

// NewWalker returns a walker with its own random numbers.
func NewWalker(guide *Guide, random *rand.Rand) *Walker {
	return &Walker{
		guide:   guide,
		random:  random,
		reached: slices.Clone(guide.frame),
		waiting: make([]int32, guide.size+mostWaiting(guide.size)),
		depths:  make([]depth, guide.size),
	}
}

func mostWaiting(size int) int { return 2*size + 4 }

// Pass makes the next pass, which is worthless if the meter stops.
func (w *Walker) Pass(meter *poll.Meter) Pass {
	survivors := min(max(w.survivors/passShare, leastSurvivors), mostBranches/w.guide.size)
	w.meter = meter
	w.survivors += survivors
	groups := w.comb(float64(survivors))
	if slices.ContainsFunc(w.depths, func(d depth) bool { return math.IsInf(d.worth, 0) }) {
		groups = math.Inf(1)
	}
	return Pass{Size: float64(survivors), Groups: groups}
}

// comb takes the roots under its teeth, which are laid at random on the running total of their worths.
// Every weight starts as the size of the pass, so that a large one counts for more in the bars and in the mean.
func (w *Walker) comb(size float64) (groups float64) {
	for i := range w.depths {
		w.depths[i].countdown = 1 - w.random.Float64()
	}
	g := w.guide
	cells := len(g.surroundings)
	total := g.worthBefore[cells]
	bar := total / size
	for tooth := bar * (1 - w.random.Float64()); tooth <= total && w.meter.Err() == nil; {
		next, _ := slices.BinarySearch(g.worthBefore, tooth)
		cell := next - 1
		worth := g.worthBefore[next] - g.worthBefore[cell]
		w.root, w.unused = g.placeOf(cell), cells-cell
		w.letters = g.letters[g.surroundings[cell]]
		if spareY := g.maxY - int(g.isY[w.root]); spareY >= 0 {
			groups += w.take(w.root, 1, 1, g.size-1, spareY, size*max(1, bar/worth))
		}
		for tooth <= g.worthBefore[next] {
			tooth += bar
		}
	}
	return groups
}

// take adds a cell to the group, and its new neighbours to those waiting from first to end.
func (w *Walker) take(place int32, first, end, toGo, spareY int, weight float64) float64 {
	top := end
	for _, neighbour := range w.guide.neighbours(place) {
		if w.isNew(neighbour) == 1 {
			w.reached[neighbour] = true
			w.waiting[top] = neighbour
			top++
		}
	}
	groups := w.grow(first, top, toGo, spareY, weight)
	for _, neighbour := range w.waiting[end:top] {
		w.reached[neighbour] = false
	}
	return groups
}

// grow tries each waiting cell as the next of the group.
func (w *Walker) grow(first, end, toGo, spareY int, weight float64) (groups float64) {
	if w.meter.Stopped(branchWork * (end - first)) {
		return 0
	}
	if toGo > 1 {
		w.steps += weight * float64(end-first)
	}
	for i := first; i < end; i++ {
		place := w.waiting[i]
		spare := spareY - int(w.guide.isY[place])
		if spare < 0 {
			continue
		}
		if toGo == 1 {
			groups += weight
			continue
		}
		waiting := end - i - 1
		for _, neighbour := range w.guide.neighbours(place) {
			waiting += w.isNew(neighbour)
		}
		guess := w.guide.shapes(toGo-1, waiting, w.unused-i-1) * w.letters[toGo-1][spare]
		if chance := w.spin(&w.depths[toGo-1], weight*guess); chance > 0 {
			groups += w.take(place, i+1, end, toGo-1, spare, weight/chance)
		}
	}
	return groups
}

// spin returns the chance that a branch had if it survives, and else 0.
func (w *Walker) spin(d *depth, worth float64) float64 {
	if worth == 0 {
		return 0
	}
	d.worth += worth
	chance := worth / d.worth * float64(w.survivors)
	if chance >= 1 {
		return 1
	}
	d.countdown -= chance
	if d.countdown <= 0 {
		d.countdown++
		return chance
	}
	return 0
}

// isNew is 1 or 0, so that counting needs no branch, which random cells would often mispredict.
func (w *Walker) isNew(place int32) int { return one(place > w.root) &^ one(w.reached[place]) }

func one(set bool) int {
	if set {
		return 1
	}
	return 0
}
