package suite

import (
	"bytes"
	"math/bits"

	"github.com/boardmill/boardmill/solver"
)

const (
	empty = '0'
	wall  = '6'
)

// A direction is 0 to 3: up, right, down, left.
var steps = [4]struct{ row, column int }{{-1, 0}, {0, 1}, {1, 0}, {0, -1}}

// turns gives, for each type of camera, the directions that it sees in each of its facings.
var turns = map[byte][][]int{
	'1': {{0}, {1}, {2}, {3}},
	'2': {{0, 2}, {1, 3}},
	'3': {{0, 1}, {1, 2}, {2, 3}, {3, 0}},
	'4': {{3, 0, 1}, {0, 1, 2}, {1, 2, 3}, {2, 3, 0}},
	'5': {{0, 1, 2, 3}},
}

// cellSet has a bit for each cell of a judge-size board.
type cellSet uint64

func (s cellSet) size() int         { return bits.OnesCount64(uint64(s)) }
func (s cellSet) has(cell int) bool { return s>>cell&1 != 0 }

// office is a board as its cameras see it. The rules ask more of it than the solver tells, such as what each facing is worth.
type office struct {
	solver.Grid
	cameras []camera // in reading order
}

type camera struct {
	cell  int
	kind  byte
	views []cellSet // the empty cells that each facing sees
}

// number is the type, from 1 to 5.
func (c camera) number() int { return int(c.kind - empty) }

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

// worth is the result of trying every way to turn the cameras.
type worth struct {
	most     int                // the cells that the best way sees
	facings  [maxCameras]int    // one such way
	byFacing [maxCameras][4]int // the most cells seen with this camera held to this facing
}

func (o office) weigh() *worth {
	w := &worth{most: -1}
	var facings [maxCameras]int
	var try func(index int, seen cellSet) (most int)
	try = func(index int, seen cellSet) (most int) {
		if index == len(o.cameras) {
			if seen.size() > w.most {
				w.most, w.facings = seen.size(), facings
			}
			return seen.size()
		}
		for facing, view := range o.cameras[index].views {
			facings[index] = facing
			reached := try(index+1, seen|view)
			w.byFacing[index][facing] = max(w.byFacing[index][facing], reached)
			most = max(most, reached)
		}
		return most
	}
	try(0, 0)
	return w
}

func (o office) fewestBlind() int { return bytes.Count(o.Cells, []byte{empty}) - o.weigh().most }

// forced reports whether every other facing of the camera is worse than the one in the best way.
func (w *worth) forced(index int) bool {
	for facing, most := range w.byFacing[index] {
		if facing != w.facings[index] && most == w.most {
			return false
		}
	}
	return true
}
