package shrink

import (
	"iter"
	"slices"
	"strings"

	"github.com/boardmill/boardmill/solver"
)

// span is the numbers from first up to, but without, end.
type span struct{ first, end int }

func (s span) size() int        { return s.end - s.first }
func (s span) holds(i int) bool { return s.first <= i && i < s.end }

// spans cuts the numbers below count into spans of the given size, then of half that, and so on down to 1.
func spans(count, size int) iter.Seq[span] {
	return func(yield func(span) bool) {
		for size := size; size > 0; size /= 2 {
			for first := 0; first < count; first += size {
				if !yield(span{first, min(first+size, count)}) {
					return
				}
			}
		}
	}
}

// without drops some rows and some columns. One of each must stay.
func without(board solver.Grid, rows, columns span) solver.Grid {
	rest := solver.Grid{Height: board.Height - rows.size(), Width: board.Width - columns.size()}
	for i, cell := range board.Cells {
		if !rows.holds(i/board.Width) && !columns.holds(i%board.Width) {
			rest.Cells = append(rest.Cells, cell)
		}
	}
	return rest
}

func droppingRows(board solver.Grid) boards {
	return each(spans(board.Height, board.Height/2), func(rows span) solver.Grid { return without(board, rows, span{}) })
}

func droppingColumns(board solver.Grid) boards {
	return each(spans(board.Width, board.Width/2), func(columns span) solver.Grid { return without(board, span{}, columns) })
}

// with returns a copy of the board, with some cells set.
func with(board solver.Grid, cell byte, places ...int) solver.Grid {
	board.Cells = slices.Clone(board.Cells)
	for _, place := range places {
		board.Cells[place] = cell
	}
	return board
}

// placesOf lists the cells that are one of the given characters.
func placesOf(board solver.Grid, characters string) (places []int) {
	for i, cell := range board.Cells {
		if strings.IndexByte(characters, cell) >= 0 {
			places = append(places, i)
		}
	}
	return places
}

// replacing is the step that turns some characters into another: all of them, then half of them, and so on.
func replacing(characters string, by byte) func(solver.Grid) boards {
	return func(board solver.Grid) boards {
		places := placesOf(board, characters)
		return each(spans(len(places), len(places)), func(s span) solver.Grid { return with(board, by, places[s.first:s.end]...) })
	}
}

func each(spans iter.Seq[span], edit func(span) solver.Grid) boards {
	return func(yield func(solver.Grid) bool) {
		for s := range spans {
			if !yield(edit(s)) {
				return
			}
		}
	}
}
