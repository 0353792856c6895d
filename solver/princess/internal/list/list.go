// Package list counts groups on boards of up to 64 cells from a list of them all.
//
// Which sets of cells are connected does not depend on the letters, so a board only has to count the S in each.
// The list is stored on its side, as a bit for each group under each cell. Adding up the columns of the S cells
// with logical operations then counts 256 groups at once.
package list

import (
	"math/bits"

	"github.com/boardmill/boardmill/solver/internal/poll"
	"github.com/boardmill/boardmill/solver/princess/internal/grow"
	"github.com/boardmill/boardmill/solver/princess/internal/vector"
)

const (
	// MaxCells is the size of the largest board.
	MaxCells = 64
	// MaxGroups is the length of the longest list.
	MaxGroups = 1 << 22

	blockGroups = 64 * vector.Words
)

// List holds every group of one size, short of the whole board, on one size of board.
type List struct {
	groups int
	cells  int
	blocks []uint64 // each a vector for every cell, then one of zeros
}

// Cost estimates the nanoseconds for one board.
func Cost(cells int, groups float64) float64 {
	return 50 + groups/blockGroups*float64(10+2*cells)
}

// Bytes returns the size of a list. Build needs eight more for each group.
func Bytes(cells, groups int) int64 {
	return int64((groups+blockGroups-1)/blockGroups) * int64(cells+1) * vector.Words * 8
}

// Build lists the groups, of which there are about that many, or returns nil if the meter stops.
func Build(meter *poll.Meter, height, width, size, expected int) *List {
	groups := grow.Masks(meter, height, width, size, expected)
	l := &List{groups: len(groups), cells: height * width}
	l.blocks = make([]uint64, Bytes(l.cells, l.groups)/8)
	for i := 0; i < len(groups) && !meter.Stopped(2*size); i++ {
		words := l.blocks[i/blockGroups*l.blockWords()+i%blockGroups/64:]
		for group := groups[i]; group != 0; group &= group - 1 {
			words[bits.TrailingZeros64(group)*vector.Words] |= 1 << (i % 64)
		}
	}
	if meter.Err() != nil {
		return nil
	}
	return l
}

func (l *List) blockWords() int { return (l.cells + 1) * vector.Words }

// Cost estimates the nanoseconds for one board.
func (l *List) Cost() float64 { return Cost(l.cells, float64(l.groups)) }

// Count returns the number of groups with at least minS cells in the mask. It is partial if the meter stops.
func (l *List) Count(meter *poll.Meter, isS uint64, minS int) (count int64) {
	if minS == 0 {
		return int64(l.groups)
	}
	var buffer [MaxCells + vector.TallyStep]int32
	columns := buffer[:0]
	for ; isS != 0; isS &= isS - 1 {
		columns = append(columns, int32(bits.TrailingZeros64(isS)*vector.Words))
	}
	for len(columns) == 0 || len(columns)%vector.TallyStep != 0 {
		columns = append(columns, int32(l.cells*vector.Words))
	}
	for blocks := l.blocks; len(blocks) > 0; {
		piece := min(len(blocks), 256*l.blockWords())
		if meter.Stopped(piece / 2) {
			break
		}
		count += int64(vector.Tally(blocks[:piece], l.blockWords(), columns, minS))
		blocks = blocks[piece:]
	}
	return count
}
