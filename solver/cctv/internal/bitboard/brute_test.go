package bitboard

import (
	"math/bits"
	"math/rand/v2"
	"strings"

	"github.com/boardmill/boardmill/solver"
)

// mix describes a family of random boards.
type mix struct {
	height, width, cameras, walls int
	kinds                         string
}

func (m mix) board(random *rand.Rand) solver.Grid {
	cells := []byte(strings.Repeat("0", m.height*m.width))
	for i := range m.cameras + m.walls {
		cells[i] = '6'
		if i < m.cameras {
			cells[i] = m.kinds[random.IntN(len(m.kinds))]
		}
	}
	random.Shuffle(len(cells), func(i, j int) { cells[i], cells[j] = cells[j], cells[i] })
	return solver.Grid{Height: m.height, Width: m.width, Cells: cells}
}

// walk finds, step by step, the empty cells and what each camera sees with each facing.
func walk(board solver.Grid, views [][4]uint64) (empty uint64, _ [][4]uint64) {
	for cell, kind := range board.Cells {
		if kind == '0' {
			empty |= 1 << cell
		}
		if kind == '0' || kind == '6' {
			continue
		}
		var rays, view [4]uint64
		for d, step := range [4][2]int{{-1, 0}, {0, 1}, {1, 0}, {0, -1}} {
			row, column := cell/board.Width, cell%board.Width
			for row >= 0 && row < board.Height && column >= 0 && column < board.Width && board.Cells[row*board.Width+column] != '6' {
				rays[d] |= 1 << (row*board.Width + column)
				row, column = row+step[0], column+step[1]
			}
		}
		for facing := range view {
			for _, turn := range looksFacingUp[kind-'0'] {
				view[facing] |= rays[(facing+turn)%4]
			}
		}
		views = append(views, view)
	}
	return empty, views
}

var looksFacingUp = [][]int{1: {0}, 2: {0, 2}, 3: {0, 1}, 4: {3, 0, 1}, 5: {0, 1, 2, 3}}

// tryEverything is the brute force, and the peer of the benchmarks.
func tryEverything(board solver.Grid) int {
	var room [64][4]uint64
	blind, views := walk(board, room[:0])
	turning := views[:0]
	for _, view := range views {
		if view == [4]uint64{view[0], view[0], view[0], view[0]} {
			blind &^= view[0]
		} else {
			turning = append(turning, view)
		}
	}
	return tryFacings(turning, blind)
}

func tryFacings(views [][4]uint64, blind uint64) int {
	if len(views) == 0 {
		return bits.OnesCount64(blind)
	}
	view, rest := &views[0], views[1:]
	fewest := min(tryFacings(rest, blind&^view[0]), tryFacings(rest, blind&^view[1]))
	if view[2] == view[0] && view[3] == view[1] {
		return fewest
	}
	return min(fewest, tryFacings(rest, blind&^view[2]), tryFacings(rest, blind&^view[3]))
}

// recount returns the blind spots that the facings leave, or -1 if they do not fit the board.
func recount(board solver.Grid, facings []byte) int {
	blind, views := walk(board, nil)
	if len(facings) != len(views) {
		return -1
	}
	for i, view := range views {
		facing := strings.IndexByte("URDL", facings[i])
		if facing < 0 {
			return -1
		}
		blind &^= view[facing]
	}
	return bits.OnesCount64(blind)
}
