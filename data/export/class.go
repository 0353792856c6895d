package export

// What this file computes is frozen: a board falls in the same split in every release.

import (
	"crypto/sha256"
	"encoding/binary"

	"github.com/boardmill/boardmill/solver"
)

// class stands for a board and its rotations and reflections. It is the first 128 bits of the SHA-256 of
// their canonical form, so the odds that two of 10^8 classes share one are below 10^-22.
type class struct{ high, low uint64 }

// formRoom holds the canonical form of a judge-size board, and fits on the stack.
const formRoom = 128

func classOf(form []byte) class {
	sum := sha256.Sum256(form)
	return class{binary.BigEndian.Uint64(sum[:]), binary.BigEndian.Uint64(sum[8:])}
}

// appendCanonical adds the board's sides, then the cells of the image that sorts first among those no taller than wide.
func appendCanonical(form []byte, board *solver.Grid) []byte {
	form = appendSides(form, board.Height, board.Width)
	if isSmall(board) {
		return appendLeastByWords(form, board)
	}
	return appendLeast(form, board)
}

// appendSides adds the short side and the long side, as big-endian 16-bit numbers.
func appendSides(form []byte, height, width int) []byte {
	form = binary.BigEndian.AppendUint16(form, uint16(min(height, width)))
	return binary.BigEndian.AppendUint16(form, uint16(max(height, width)))
}

// view reads a board turned or mirrored: its cell (r, c) is the board's cell start + r*down + c*right.
type view struct{ start, down, right int }

// viewsOf returns a board's four views of its own shape, then the four transposed.
func viewsOf(height, width int) [8]view {
	last := height*width - 1
	topRight, bottomLeft := width-1, last-(width-1)
	return [...]view{
		{0, width, 1}, {topRight, width, -1}, {bottomLeft, -width, 1}, {last, -width, -1},
		{0, 1, width}, {topRight, -1, width}, {bottomLeft, 1, -width}, {last, -1, -width},
	}
}

// appendCells takes the view's own height and width.
func (v view) appendCells(form, cells []byte, height, width int) []byte {
	for row := range height {
		start := v.start + row*v.down
		for column := range width {
			form = append(form, cells[start+column*v.right])
		}
	}
	return form
}

func appendLeast(form []byte, board *solver.Grid) []byte {
	all := viewsOf(board.Height, board.Width)
	views := all[:]
	if board.Height < board.Width {
		views = all[:4]
	} else if board.Height > board.Width {
		views = all[4:]
	}
	height, width := min(board.Height, board.Width), max(board.Height, board.Width)
	least := views[0]
	for _, other := range views[1:] {
		if sortsBefore(board.Cells, other, least, height, width) {
			least = other
		}
	}
	return least.appendCells(form, board.Cells, height, width)
}

func sortsBefore(cells []byte, a, b view, height, width int) bool {
	for row := range height {
		inA, inB := a.start+row*a.down, b.start+row*b.down
		for range width {
			if cells[inA] != cells[inB] {
				return cells[inA] < cells[inB]
			}
			inA, inB = inA+a.right, inB+b.right
		}
	}
	return false
}
