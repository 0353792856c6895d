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
	workEnd := meter.Work() + min(w.job.WorkLimit, Unlimited/2)
	for i := first; i < stems.count(w.job.Board); i += stride {
		bottom := w.climb(stems, i)
		groups, depth := w.walkAbove(meter, bottom, workEnd)
		count += groups
		for _, place := range w.waiting[:w.path[max(depth, bottom)].end] {
			w.reached[place] = false
		}
		if depth >= bottom {
			return count, false
		}
	}
	return count, true
}

// walkAbove walks the branch of the next cell at a depth. It returns where it stopped, which is below that if it finished.
func (w *Walker) walkAbove(meter *poll.Meter, bottom int, workEnd int64) (count int64, depth int) {
	isY, reached, waiting, path := w.isY, w.reached, w.waiting, w.path
	root, last, visit := waiting[0], w.job.Size-1, w.job.Visit
	for depth = bottom; ; {
		if meter.Stopped(stepWork) || meter.Work() > workEnd {
			return count, depth
		}
		at := &path[depth]
		place := waiting[at.next]
		at.next++
		spareY := at.spareY - int32(isY[place])
		switch {
		case spareY < 0: // the branch ends
		case depth < last:
			depth++
			path[depth] = level{next: at.next, end: w.enlist(place, root, at.end), spareY: spareY}
			at = &path[depth]
			if depth == last && visit == nil {
				for _, place := range waiting[at.next:at.end] {
					count += oneIfAtMost(int32(isY[place]), spareY)
				}
				at.next = at.end
			}
		default:
			count++
			if visit != nil && (meter.Stopped(w.job.Size) || !visit(w.group())) {
				return count, depth
			}
		}
		for ; depth > bottom && at.next == at.end; at = &path[depth] {
			depth--
			for _, place := range waiting[path[depth].end:at.end] {
				reached[place] = false
			}
		}
		if depth == bottom {
			return count, bottom - 1
		}
	}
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
