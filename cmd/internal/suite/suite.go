// Package suite designs boards that break wrong programs. All are within the judges' limits.
//
// Most of the boards come from rules and a seed. Programs are slow, so the boards that are
// cheap to solve and tell the most come first.
package suite

import (
	"bytes"
	"iter"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/boardmill/boardmill/solver"
)

// DefaultCount is the number of boards by which every rule has had its turn.
const DefaultCount = 500

// draws is how many boards a rule chooses from.
const draws = 16

// boards is a rule: a series of boards that may be endless.
type boards = iter.Seq[solver.Grid]

// design is what the suite knows of one puzzle.
type design struct {
	allows    func(solver.Grid) bool    // whether the judge does
	suite     func(*rand.Rand) []boards // the last is endless
	opposites func() boards
}

var designs = map[solver.Puzzle]design{solver.CCTV: cctvDesign, solver.Princess: princessDesign}

// Boards returns the puzzle's suite, which has no end, and leaves out repeats. The puzzle must pass Check.
func Boards(puzzle solver.Puzzle, seed uint64) iter.Seq[solver.Grid] {
	// Only the first boards are remembered, which keeps memory flat.
	const remembered = 1 << 16
	type key struct {
		width int
		cells string
	}
	return func(yield func(solver.Grid) bool) {
		seen := map[key]bool{}
		for _, rule := range designs[puzzle].suite(rand.New(rand.NewPCG(seed, 0))) {
			for board := range rule {
				k := key{board.Width, string(board.Cells)}
				if !seen[k] && !yield(board) {
					return
				}
				if len(seen) < remembered {
					seen[k] = true
				}
			}
		}
	}
}

// Opposites returns two cheap boards that even a badly wrong program answers differently, if it reads them.
func Opposites(puzzle solver.Puzzle) iter.Seq[solver.Grid] { return designs[puzzle].opposites() }

// JudgeAllows reports whether a board is within the limits of the judge's statement.
func JudgeAllows(puzzle solver.Puzzle, board solver.Grid) bool { return designs[puzzle].allows(board) }

// endless is a count for series.
const endless = -1

// series makes its boards only as they are asked for.
func series(count int, board func(i int) solver.Grid) boards {
	return func(yield func(solver.Grid) bool) {
		for i := 0; i != count; i++ {
			if !yield(board(i)) {
				return
			}
		}
	}
}

func these(list ...solver.Grid) boards { return slices.Values(list) }

func rows(lines ...string) solver.Grid {
	return solver.Grid{Height: len(lines), Width: len(lines[0]), Cells: []byte(strings.Join(lines, ""))}
}

func filled(height, width int, cell byte) solver.Grid {
	return solver.Grid{Height: height, Width: width, Cells: bytes.Repeat([]byte{cell}, height*width)}
}

// with sets some cells of a board, and returns it.
func with(board solver.Grid, cell byte, places ...int) solver.Grid {
	for _, place := range places {
		board.Cells[place] = cell
	}
	return board
}

// between returns a number from least to most.
func between(random *rand.Rand, least, most int) int { return least + random.IntN(most-least+1) }
