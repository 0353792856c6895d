package suite

import (
	"math/bits"

	"github.com/boardmill/boardmill/solver"
)

var steps = [4]struct{ row, column int }{{-1, 0}, {0, 1}, {1, 0}, {0, -1}}

// cellSet has a bit for each cell of a judge-size board.
type cellSet uint64

func (s cellSet) size() int { return bits.OnesCount64(uint64(s)) }

// office is a board as its cameras see it.
type office struct {
	solver.Grid
	cameras []camera // in reading order
}

type camera struct {
	cell  int
	kind  byte
	views []cellSet // the empty cells that each facing sees
}

func newOffice(board solver.Grid) office {
	o := office{Grid: board}
	for cell, kind := range board.Cells {
		if kind == empty || kind == wall {
			continue
		}
		var rays [4]cellSet
		for direction := range rays {
			for at := o.next(cell, direction); o.open(at); at = o.next(at, direction) {
				if board.Cells[at] == empty {
					rays[direction] |= 1 << at
				}
			}
		}
		views := make([]cellSet, len(turns[kind]))
		for facing, directions := range turns[kind] {
			for _, direction := range directions {
				views[facing] |= rays[direction]
			}
		}
		o.cameras = append(o.cameras, camera{cell, kind, views})
	}
	return o
}

// outside is the cell beyond an edge.
const outside = -1

func (o office) next(cell, direction int) int {
	row, column := cell/o.Width+steps[direction].row, cell%o.Width+steps[direction].column
	if row < 0 || row >= o.Height || column < 0 || column >= o.Width {
		return outside
	}
	return row*o.Width + column
}

// open reports whether a ray may enter the cell.
func (o office) open(cell int) bool { return cell != outside && o.Cells[cell] != wall }

func (o office) mostSeen() int {
	return greedy(o.cameras, 0, func(camera, int, cellSet) bool { return true })
}
