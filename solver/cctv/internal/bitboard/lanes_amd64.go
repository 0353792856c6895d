//go:build !purego

package bitboard

import (
	"math/bits"

	"golang.org/x/sys/cpu"

	"github.com/boardmill/boardmill/solver"
)

const judgeSide = 8

func hasLanes() bool { return cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasPOPCNT }

// solveInLanes solves a board of at most 8x8 with at most 8 cameras, just as solveInWords would.
// It returns false for any other grid, and on a CPU without AVX2.
func (s *Solver) solveInLanes(board solver.Grid) bool {
	if board.Height > judgeSide || board.Width > judgeSide || !hasLanes() {
		return false
	}
	var undecided uint32
	var ok bool
	if len(board.Cells) == maxCells {
		undecided, ok = reduceInLanes(s, (*[maxCells]byte)(board.Cells))
	} else {
		var padded [maxCells]byte
		copy(padded[:], allWalls)
		for row := range board.Height {
			copy(padded[row*judgeSide:], board.Cells[row*board.Width:][:board.Width])
		}
		undecided, ok = reduceInLanes(s, &padded)
	}
	if !ok {
		return false
	}
	s.nodes, s.gaveUp = 1, false
	if undecided == 0 {
		return true
	}

	s.fewestBlind, s.root.open = unsolved, 0
	for undecided != 0 {
		camera := bits.TrailingZeros32(undecided) / 4 % judgeCameras
		s.root.addChoices(camera, s.kinds[camera], directions(undecided>>(4*camera)))
		undecided &^= uint32(allDirections) << (4 * camera)
	}
	s.exhaust(&s.root)
	s.nameFacings()
	return true
}

// reduceInLanes does the work of read and reduce on an 8x8 board, and returns four bits for each camera:
// its undecided rays. If there are none it fills in cameras, fewestBlind and facings, and otherwise
// cameras, kinds, rays, root.blind and root.looks. It refuses bad cells and more than 8 cameras.
//
//go:noescape
func reduceInLanes(s *Solver, cells *[maxCells]byte) (undecided uint32, ok bool)

// minPairsInLanes is the size below which vectors do not pay.
const minPairsInLanes = 32

// bestPair gives what bestPairInWords gives.
func bestPair(rows, columns []uint64) pair {
	if len(rows)*len(columns) < minPairsInLanes || len(columns) < 4 || !hasLanes() {
		return bestPairInWords(rows, columns)
	}
	row := bestRowInLanes(rows, columns)
	return bestPairInWords(rows[row:row+1], columns) | pair(row<<indexBits)
}

// bestRowInLanes returns the row of the best pair. It needs at least one row and four columns.
//
//go:noescape
func bestRowInLanes(rows, columns []uint64) int
