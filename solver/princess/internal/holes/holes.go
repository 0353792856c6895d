// Package holes counts groups that leave out only a few cells, by trying every set of those.
//
// Euler's formula tells whether the rest is connected without a flood. Its number of pieces is its cells, less
// its adjacent pairs, plus its 2x2 squares, plus the voids that it encloses. A void is a set of holes, joined
// by edges or corners, that does not reach the outside. All four numbers change only round the latest hole.
package holes

import (
	"math/bits"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/poll"
)

// Max is the most cells that a group may leave out.
const Max = 32

// The nanoseconds for one set of holes, and for passing over a cell that would be an S too many.
const (
	setCost  = 60
	skipCost = 2
)

// A place on the board, or on the frame round it, holds one of these or the number of a hole.
const (
	present = 0
	outside = Max + 1
)

type search struct {
	meter  *poll.Meter
	board  solver.Grid
	places []uint8
	ring   [8]int             // the offsets of the neighbours, clockwise from the one above
	joined [outside + 1]uint8 // by hole: a later hole of its void, or 0
	count  int64
}

// Bytes returns the memory that a count needs.
func Bytes(board solver.Grid) int64 { return int64((board.Height + 2) * (board.Width + 2)) }

// Cost estimates the nanoseconds of a count, on a board with so many S and Y.
func Cost(sCells, yCells, holes, spareS int) (cost float64) {
	sSets := 1.0 // the ways to pick s of the S
	for s := 0; s <= min(spareS, holes); s++ {
		ySets := 1.0
		for y := 0; s+y <= holes; y++ {
			cost += sSets * ySets * setCost
			if s == spareS && s+y < holes {
				cost += sSets * ySets * skipCost * float64(sCells) / float64(s+y+1)
			}
			ySets *= float64(yCells-y) / float64(y+1)
		}
		sSets *= float64(sCells-s) / float64(s+1)
	}
	return cost
}

// Count returns the number of groups that leave out that many cells, of which at most spareS are S.
// The jobs take turns at the first hole. The count is partial if the meter stops.
func Count(meter *poll.Meter, board solver.Grid, holes, spareS, job, jobs int) int64 {
	if holes == 0 {
		return 1
	}
	stride := board.Width + 2
	s := search{meter: meter, board: board, places: make([]uint8, Bytes(board))}
	s.ring = [8]int{-stride, 1 - stride, 1, stride + 1, stride, stride - 1, -1, -1 - stride}
	for place := range s.places {
		s.places[place] = outside
	}
	for row := range board.Height {
		clear(s.places[(row+1)*stride+1:][:board.Width])
	}
	s.dig(uint8(holes), job, jobs, spareS, 1)
	return s.count
}

// dig tries the cells from first on, at a stride, as the next hole. Holes are numbered down to 1.
func (s *search) dig(hole uint8, first, stride, spareS, pieces int) {
	for cell := first; cell+int(hole) <= len(s.board.Cells) && !s.meter.Stopped(setCost); cell += stride {
		spare := spareS
		if s.board.Cells[cell] == 'S' {
			spare--
		}
		if spare < 0 {
			continue
		}
		row := cell / s.board.Width
		frameBefore := s.board.Width + 2 + 2*row + 1 // its top, both ends of each earlier row, and the start of this one
		place := cell + frameBefore
		change, voids, touched := s.open(place, hole)
		if hole > 1 {
			s.places[place] = hole
			s.dig(hole-1, cell+1, 1, spare, pieces+change)
			s.places[place] = present
		} else if pieces+change == 1 {
			s.count++
		}
		for _, void := range voids[:touched] {
			s.joined[void] = 0
		}
	}
}

// open joins the voids round a place to a new hole there. It returns the change in the number of pieces, and those voids.
func (s *search) open(place int, hole uint8) (change int, voids [4]uint8, touched int) {
	var around uint // a bit for each neighbour that is present
	for i, offset := range &s.ring {
		void := s.places[place+offset]
		if void == present {
			around |= 1 << i
			continue
		}
		for s.joined[void] != 0 {
			void = s.joined[void]
		}
		if void != hole {
			s.joined[void], voids[touched] = hole, void
			touched++
		}
	}
	const sides = 0b01010101
	// A 2x2 square is a side, the corner after it and the side after that.
	nextCorner, nextSide := around>>1, around>>2|around<<6
	pairs := around & sides
	squares := pairs & nextCorner & nextSide
	// One cell fewer and one void more cancel out.
	return bits.OnesCount(pairs) - bits.OnesCount(squares) - touched, voids, touched
}
