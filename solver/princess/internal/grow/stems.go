package grow

import (
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/poll"
)

// longestStem bounds the listing on a board whose paths hardly branch.
const longestStem = 32

// Stems are all the paths of one length, whose branches can be walked apart. The zero value has each cell as a root.
type Stems struct {
	Length int
	cells  []int32
}

// Stems lists the shortest stems of which there are at least that many, or as many as fit the bytes.
// They are worthless if the meter stops.
func (w *Walker) Stems(meter *poll.Meter, job Job, enough int, bytes int64) (stems Stems) {
	longest := min(job.Size, longestStem)
	job.WorkLimit = Unlimited
	for job.Size = 2; job.Size <= longest && stems.count(job.Board) < enough; job.Size++ {
		longer := Stems{Length: job.Size}
		job.Visit = func(cells []int) bool {
			for _, cell := range cells {
				longer.cells = append(longer.cells, int32(cell))
			}
			return int64(4*(cap(longer.cells)+cap(stems.cells))) <= bytes
		}
		if _, complete := w.Walk(meter, job); !complete {
			break
		}
		stems = longer
	}
	return stems
}

func (s Stems) count(board solver.Grid) int {
	if s.Length == 0 {
		return len(board.Cells)
	}
	return len(s.cells) / s.Length
}

// climb takes all but the last cell of a stem, makes that the next to try, and returns its depth.
func (w *Walker) climb(stems Stems, index int) (depth int) {
	cells := []int32{int32(index)}
	if stems.Length > 0 {
		cells = stems.cells[index*stems.Length:][:stems.Length]
	}
	root := w.placeOf(int(cells[0]))
	w.waiting[0], w.reached[root] = root, true
	w.path[0] = level{end: 1, spareY: int32(w.job.MaxY)}
	for _, cell := range cells[1:] {
		at := &w.path[depth]
		taken := w.waiting[at.next]
		at.next++
		depth++
		above := level{next: at.next, end: w.enlist(taken, root, at.end), spareY: at.spareY - int32(w.isY[taken])}
		for place := w.placeOf(int(cell)); w.waiting[above.next] != place; {
			above.next++
		}
		w.path[depth] = above
	}
	return depth
}
