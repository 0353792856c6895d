package princess

import (
	"math/bits"
	"math/rand/v2"

	"github.com/boardmill/boardmill/solver"
)

func randomBoard(random *rand.Rand, height, width int, sRate float64) solver.Grid {
	cells := make([]byte, height*width)
	for i := range cells {
		cells[i] = 'Y'
		if random.Float64() < sRate {
			cells[i] = 'S'
		}
	}
	return solver.Grid{Height: height, Width: width, Cells: cells}
}

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 1941)) }

// bruteGroups tries every set of that many cells, on a board of fewer than 64.
func bruteGroups(height, width, size int) (groups []uint64) {
	for set := uint64(1)<<size - 1; set < 1<<(height*width); {
		if floods(set, height, width) {
			groups = append(groups, set)
		}
		carried := set + set&-set
		set = carried | (set^carried)>>2>>bits.TrailingZeros64(set)
	}
	return groups
}

// floods reports whether a set's first cell reaches all the others.
func floods(set uint64, height, width int) bool {
	var left uint64
	for row := range height {
		left |= 1 << (row * width)
	}
	for wet := set & -set; ; {
		wetter := set & (wet | wet<<width | wet>>width | wet<<1&^left | wet&^left>>1)
		if wetter == wet {
			return wet == set
		}
		wet = wetter
	}
}

func sMask(board solver.Grid) (mask uint64) {
	for i, cell := range board.Cells {
		if cell == 'S' {
			mask |= 1 << i
		}
	}
	return mask
}

func plainScan(groups []uint64, isS uint64, minS int) (count int64) {
	for _, group := range groups {
		if bits.OnesCount64(group&isS) >= minS {
			count++
		}
	}
	return count
}
