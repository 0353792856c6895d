package boardtext

import (
	"slices"
	"strconv"

	"github.com/boardmill/boardmill/solver"
)

// Append adds a board in the judge's form to text, ending in a newline. The board must pass Check.
// Put a blank line between boards.
func Append(text []byte, puzzle solver.Puzzle, board solver.Grid) []byte {
	if puzzle == solver.CCTV || board.Height != board.Width {
		text = append(strconv.AppendInt(text, int64(board.Height), 10), ' ')
		text = append(strconv.AppendInt(text, int64(board.Width), 10), '\n')
	}
	if puzzle != solver.CCTV {
		for start := 0; start < len(board.Cells); start += board.Width {
			text = append(append(text, board.Cells[start:start+board.Width]...), '\n')
		}
		return text
	}
	start, size := len(text), 2*len(board.Cells)
	text = slices.Grow(text, size)[:start+size]
	rows := text[start:]
	for i, cell := range board.Cells {
		rows[2*i], rows[2*i+1] = cell, ' '
	}
	for end := 2 * board.Width; end <= size; end += 2 * board.Width {
		rows[end-1] = '\n'
	}
	return text
}
