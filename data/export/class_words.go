package export

// The canonical form of a board of up to 8x8 cells, eight cells at a time and with no branch that depends on them.
// Cell by cell, finding it would cost about as much as solving the board.

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/boardmill/boardmill/solver"
)

const smallSide = 8

// image has a word for each row, whose first cell is its highest byte, so images sort as their words do. The rest is zero.
type image [smallSide]uint64

func isSmall(board *solver.Grid) bool {
	return board.Height <= smallSide && board.Width <= smallSide && len(board.Cells) >= smallSide
}

func (m *image) load(board *solver.Grid) {
	lastLoad := len(board.Cells) - smallSide
	inRow := ^uint64(0) << (64 - 8*board.Width)
	for row := range board.Height {
		start := row * board.Width
		load := min(start, lastLoad) // a load must not pass the end
		m[row] = binary.BigEndian.Uint64(board.Cells[load:]) << (8 * (start - load) & 63) & inRow
	}
}

// transpose swaps the corners off the diagonal of the whole square, then of each quarter, then of each sixteenth.
func (m *image) transpose(into *image) {
	swap := func(upper, lower uint64, shift uint, rightHalves uint64) (uint64, uint64) {
		difference := (upper ^ lower>>shift) & rightHalves
		return upper ^ difference, lower ^ difference<<shift
	}
	const halves, quarters, eighths = 0x00000000ffffffff, 0x0000ffff0000ffff, 0x00ff00ff00ff00ff
	a, e := swap(m[0], m[4], 32, halves)
	b, f := swap(m[1], m[5], 32, halves)
	c, g := swap(m[2], m[6], 32, halves)
	d, h := swap(m[3], m[7], 32, halves)
	a, c = swap(a, c, 16, quarters)
	b, d = swap(b, d, 16, quarters)
	e, g = swap(e, g, 16, quarters)
	f, h = swap(f, h, 16, quarters)
	into[0], into[1] = swap(a, b, 8, eighths)
	into[2], into[3] = swap(c, d, 8, eighths)
	into[4], into[5] = swap(e, f, 8, eighths)
	into[6], into[7] = swap(g, h, 8, eighths)
}

// before returns 1 if m sorts before other, else 0: the borrow of subtracting one from the other.
func (m *image) before(other *image) (borrow uint64) {
	_, borrow = bits.Sub64(m[7], other[7], 0)
	_, borrow = bits.Sub64(m[6], other[6], borrow)
	_, borrow = bits.Sub64(m[5], other[5], borrow)
	_, borrow = bits.Sub64(m[4], other[4], borrow)
	_, borrow = bits.Sub64(m[3], other[3], borrow)
	_, borrow = bits.Sub64(m[2], other[2], borrow)
	_, borrow = bits.Sub64(m[1], other[1], borrow)
	_, borrow = bits.Sub64(m[0], other[0], borrow)
	return borrow
}

// reflections holds an image and its three mirror images.
type reflections [4]image

// least fills in the mirror images of the first, and returns the one that sorts first.
func (r *reflections) least(height, width int) *image {
	for row, cells := range r[0][:height] {
		mirrored := bits.ReverseBytes64(cells) << ((64 - 8*width) & 63)
		flippedRow := uint(height-1-row) % smallSide
		r[1][row] = mirrored
		r[2][flippedRow] = cells
		r[3][flippedRow] = mirrored
	}
	return lesser(lesser(&r[0], &r[1]), lesser(&r[2], &r[3]))
}

// lesser picks by an index, as a branch would often be mispredicted.
func lesser(a, b *image) *image { return [2]*image{a, b}[b.before(a)%2] }

// appendLeastByWords is appendLeast for a board that isSmall.
func appendLeastByWords(form []byte, board *solver.Grid) []byte {
	height, width := min(board.Height, board.Width), max(board.Height, board.Width)
	var own, turned reflections
	own[0].load(board)
	if board.Height > board.Width {
		own[0].transpose(&own[0])
	}
	least := own.least(height, width)
	if height == width {
		own[0].transpose(&turned[0])
		least = lesser(least, turned.least(height, width))
	}
	end := len(form)
	form = slices.Grow(form, len(board.Cells)+smallSide)
	for _, cells := range least[:height] {
		binary.BigEndian.PutUint64(form[end:end+smallSide], cells) // the next row overwrites the excess
		end += width
	}
	return form[:end]
}
