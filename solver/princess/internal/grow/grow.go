// Package grow walks the groups of a board one by one, by Redelmeier's method.
//
// A group grows from its first cell in reading order. The cells that touch it wait in a list. Taking one
// of them rules out, for that branch, all that stand before it, so every group is reached by exactly one path.
// A branch ends as soon as it holds too many Y, which makes this the best method when few groups qualify.
package grow

import (
	"slices"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/poll"
)

// stepWork is the work of trying one cell, in the meter's units.
const stepWork = 8

// Unlimited is a work limit that is never reached.
const Unlimited = 1<<63 - 1

// Walker holds the scratch space of a walk. The zero value is ready.
type Walker struct {
	job     Job
	meter   *poll.Meter
	start   int64   // the meter's work when the walk began
	isY     []uint8 // by place: the board with a frame round it
	reached []bool  // by place: in the group, waiting, ruled out, or in the frame
	waiting []int32
	path    []level
	cells   []int // for Visit
	stride  int32
}

// level is the state of the search for one cell of the group.
type level struct {
	next, end int32 // the range of waiting cells that are still to try
	spareY    int32
}

// Job says which groups to walk.
type Job struct {
	Board      solver.Grid
	Size, MaxY int
	WorkLimit  int64 // the walk gives up after this much work

	// Visit, unless nil, is given the cell indices of each group, and ends the walk by returning false.
	// The slice is reused.
	Visit func(cells []int) bool
}

// Bytes returns the memory that a walk needs.
func Bytes(board solver.Grid, size int) int64 {
	return int64(2*(board.Height+2)*(board.Width+1) + 24*size + 16)
}

// Walk counts the groups, and reports whether it saw them all.
func (w *Walker) Walk(meter *poll.Meter, job Job) (count int64, complete bool) {
	w.Load(job)
	return w.WalkFrom(meter, Stems{}, 0, 1)
}

// WalkFrom is Walk for the loaded job, but only from every stride-th stem, starting with the first.
func (w *Walker) WalkFrom(meter *poll.Meter, stems Stems, first, stride int) (count int64, complete bool) {
	w.meter, w.start = meter, meter.Work()
	for i := first; i < stems.count(w.job.Board); i += stride {
		depth := w.climb(stems, i)
		groups, complete := w.walkAbove(depth)
		count += groups
		if !complete {
			return count, false
		}
	}
	return count, true
}

// walkAbove walks the branch of the next cell at a depth, and then leaves no cell reached.
func (w *Walker) walkAbove(bottom int) (count int64, complete bool) {
	isY, reached, waiting, path := w.isY, w.reached, w.waiting, w.path
	meter, last := w.meter, w.job.Size-1
	root, stop := waiting[0], path[bottom].next+1
	depth := bottom
	defer func() {
		for _, place := range waiting[:path[depth].end] {
			reached[place] = false
		}
	}()
	for depth > bottom || path[bottom].next < stop {
		at := &path[depth]
		if depth == last && depth > bottom && w.job.Visit == nil {
			for _, place := range waiting[at.next:at.end] {
				count += oneIfAtMost(int32(isY[place]), at.spareY)
			}
			at.next = at.end
		}
		if at.next == at.end {
			depth--
			for _, place := range waiting[path[depth].end:at.end] {
				reached[place] = false
			}
			continue
		}
		if meter.Stopped(stepWork) || meter.Work()-w.start > w.job.WorkLimit {
			return count, false
		}
		place := waiting[at.next]
		at.next++
		spareY := at.spareY - int32(isY[place])
		switch {
		case spareY < 0: // the branch ends
		case depth < last:
			depth++
			path[depth] = level{next: at.next, end: w.enlist(place, root, at.end), spareY: spareY}
		default:
			count++
			if w.job.Visit != nil && (meter.Stopped(w.job.Size) || !w.job.Visit(w.group())) {
				return count, false
			}
		}
	}
	return count, true
}

// oneIfAtMost takes the sign of a difference, since a branch on random letters would often be mispredicted.
func oneIfAtMost(value, limit int32) int64 { return int64(uint32(value-limit-1) >> 31) }

// enlist puts the new neighbours of a place on the waiting list, and returns its new end.
func (w *Walker) enlist(place, root, end int32) int32 {
	for _, neighbour := range [...]int32{place + 1, place + w.stride, place - 1, place - w.stride} {
		neighbour = max(neighbour, root) // which is reached, and so stands for all cells before it
		w.waiting[end] = neighbour
		if !w.reached[neighbour] {
			end++
		}
		w.reached[neighbour] = true
	}
	return end
}

func (w *Walker) placeOf(cell int) int32 {
	row := int32(cell) / (w.stride - 1)
	return int32(cell) + row + w.stride
}

func (w *Walker) group() []int {
	w.cells = resize(w.cells, len(w.path))
	for depth, at := range w.path {
		place := w.waiting[at.next-1]
		row, column := place/w.stride-1, place%w.stride
		w.cells[depth] = int(row*(w.stride-1) + column)
	}
	return w.cells
}

// Load prepares for WalkFrom.
func (w *Walker) Load(job Job) {
	board := job.Board
	stride := board.Width + 1
	w.job, w.stride = job, int32(stride)
	w.isY = resize(w.isY, (board.Height+2)*stride)
	w.reached = resize(w.reached, len(w.isY))
	w.waiting = resize(w.waiting, 3*job.Size+4)
	w.path = resize(w.path, job.Size)
	for place := range w.reached {
		w.reached[place] = true
	}
	for row := range board.Height {
		for column, cell := range board.Cells[row*board.Width:][:board.Width] {
			place := (row+1)*stride + column
			w.reached[place] = false
			w.isY[place] = cell >> 3 & 1 // the bit that Y has and S lacks
		}
	}
}

func resize[T any](slice []T, length int) []T {
	return slices.Grow(slice[:0], length)[:length]
}
