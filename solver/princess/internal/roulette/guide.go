package roulette

import (
	"math"
	"slices"

	"github.com/boardmill/boardmill/solver"
)

// MaxSize is the largest group. Larger ones can be more than a float64 holds.
const MaxSize = 500

// A guess is the product of three factors: for the waiting cells, for the room that is left, and for the letters.
// Only its ratios within a depth matter. These numbers gave the least errors on boards from 12x12 to 64x64.
const (
	branching  = 3    // the shapes are guessed as forests of trees with so many children
	flattening = 0.85 // the power of their number that is used
	crowding   = 1.8  // the power of the chance that cells thrown at the room all land apart
	leaning    = 0.25 // groups that qualify lie where S is common, so the rate of Y is moved this far toward theirs

	roomSeen = 4  // in group sizes: more room makes no difference
	rates    = 16 // the steps in which a root's surroundings go from all S to all Y
)

// leastFactor keeps a guess from underflowing to 0, which would drop groups for good.
const leastFactor = 1e-80

// Guide holds a board and the guesses for it. Any number of walkers may share it.
type Guide struct {
	size, maxY int
	width      int32

	// These are by place: the board, with a row above and below it and a column between its rows.
	isY   []uint8
	frame []bool

	surroundings []uint8   // by cell: the rate of Y where the groups from that root lie
	worthBefore  []float64 // by cell, and one more: of the earlier roots

	// These are by cells to go, and then by waiting cells, cells of room, or spare Y.
	forests, room [][]float64
	letters       [rates + 1][][]float64
}

// Bytes bounds the memory of a guide and one walker. Each further walker takes a byte for each cell.
func Bytes(board solver.Grid, size int) int64 {
	return int64(16*(board.Height+2)*(board.Width+1) + 8*size*(size+8)*(2+roomSeen+rates+1))
}

// NewGuide prepares for groups of 2 to MaxSize cells with at most maxY Y.
func NewGuide(board solver.Grid, size, maxY int) *Guide { return newGuide(board, size, maxY, true) }

func newGuide(board solver.Grid, size, maxY int, mindsRoom bool) *Guide {
	g := &Guide{size: size, maxY: maxY, width: int32(board.Width)}
	g.isY = make([]uint8, (board.Height+2)*(board.Width+1))
	g.frame = make([]bool, len(g.isY))
	for place := range g.frame {
		g.frame[place] = true
	}
	for cell, letter := range board.Cells {
		place := g.placeOf(cell)
		g.isY[place], g.frame[place] = uint8(one(letter == 'Y')), false
	}
	g.guessShapes(min(roomSeen*size, len(board.Cells)))
	if !mindsRoom {
		g.room = slices.Repeat([][]float64{{1}}, size)
	}
	g.surroundings = surroundings(board, size)
	g.weighRoots()
	return g
}

func (g *Guide) placeOf(cell int) int32 {
	row := int32(cell) / g.width
	return int32(cell) + row + g.width + 1
}

func (g *Guide) neighbours(place int32) [4]int32 {
	return [4]int32{place + 1, place + g.width + 1, place - 1, place - g.width - 1}
}

// shapes guesses the ways to finish a group. It is 0 only if there are none.
func (g *Guide) shapes(toGo, waiting, room int) float64 {
	byRoom := g.room[toGo]
	return g.forests[toGo][waiting] * byRoom[min(room, len(byRoom)-1)]
}

func (g *Guide) guessShapes(mostRoom int) {
	logs := make([]float64, mostWaiting(g.size)+(branching+roomSeen)*g.size)
	logFactorials := make([]float64, len(logs))
	for n := 1; n < len(logs); n++ {
		logs[n] = math.Log(float64(n))
		logFactorials[n] = logFactorials[n-1] + logs[n]
	}
	// logFalling is the logarithm of n(n-1)...(n-k+1).
	logFalling := func(n, k int) float64 { return logFactorials[n] - logFactorials[n-k] }

	g.forests, g.room = make([][]float64, g.size), make([][]float64, g.size)
	for toGo := 1; toGo < g.size; toGo++ {
		g.forests[toGo] = powers(1, mostWaiting(g.size), 1, flattening, func(trees int) float64 {
			return logs[trees] + logFalling(trees+branching*toGo-1, toGo-1) // Raney's number, but for a constant
		})
		g.room[toGo] = powers(toGo, mostRoom, mostRoom, crowding, func(room int) float64 {
			return logFalling(room, toGo) - float64(toGo)*logs[room]
		})
	}
}

// powers tabulates a power of a function, given its logarithm. The table is 0 before first, and 1 at unit.
func powers(first, last, unit int, power float64, logarithm func(int) float64) []float64 {
	table, base := make([]float64, last+1), logarithm(unit)
	for i := first; i <= last; i++ {
		table[i] = max(math.Exp(power*(logarithm(i)-base)), leastFactor)
	}
	return table
}

// guessLetters returns the chances that so many cells hold at most so many Y.
func (g *Guide) guessLetters(surroundings uint8) [][]float64 {
	rate := float64(surroundings) / rates
	rate -= leaning * max(0, rate-float64(g.maxY)/float64(g.size))
	rate = min(max(rate, 0.02), 0.98)
	chances := make([][]float64, g.size)
	for cells := range chances {
		chances[cells] = make([]float64, g.maxY+1)
		for spare := range chances[cells] {
			chance := 1.0
			if cells > spare {
				chance = (1 - rate) * chances[cells-1][spare]
			}
			if cells > spare && spare > 0 {
				chance += rate * chances[cells-1][spare-1]
			}
			chances[cells][spare] = max(chance, leastFactor)
		}
	}
	return chances
}

// surroundings rates the Y in a window that hangs from each cell, and is about as large as a group's extent.
func surroundings(board solver.Grid, size int) []uint8 {
	reach := int(math.Ceil(0.6 * math.Pow(float64(size), 0.64)))
	stride := board.Width + 1
	before := make([]int32, (board.Height+1)*stride) // the Y above and to the left of each corner
	for row := range board.Height {
		var inRow int32
		for column, letter := range board.Cells[row*board.Width:][:board.Width] {
			inRow += int32(one(letter == 'Y'))
			before[(row+1)*stride+column+1] = before[row*stride+column+1] + inRow
		}
	}
	all := make([]uint8, 0, len(board.Cells))
	for top := range board.Height {
		bottom := min(top+2*reach+1, board.Height)
		above, below := before[top*stride:], before[bottom*stride:]
		for column := range board.Width {
			left, right := max(column-reach, 0), min(column+reach+1, board.Width)
			yCells := below[right] - below[left] - above[right] + above[left]
			area := int32((bottom - top) * (right - left))
			all = append(all, uint8((rates*yCells+area/2)/area))
		}
	}
	return all
}

func (g *Guide) weighRoots() {
	const rootWaiting = 2 // the cells after it and below it
	cells := len(g.surroundings)
	g.worthBefore = make([]float64, cells+1)
	worths, most := g.worthBefore[1:], leastFactor
	for cell, rate := range g.surroundings {
		if g.letters[rate] == nil {
			g.letters[rate] = g.guessLetters(rate)
		}
		spareY := max(g.maxY-int(g.isY[g.placeOf(cell)]), 0)
		worths[cell] = g.shapes(g.size-1, rootWaiting, cells-cell-1) * g.letters[rate][g.size-1][spareY]
		most = max(most, worths[cell])
	}
	// No root may be so light that the running total does not show it.
	const leastShare = 1e-7
	for cell, worth := range worths {
		g.worthBefore[cell+1] = g.worthBefore[cell] + max(worth/most, leastShare)
	}
}
