package princess

import (
	"math/bits"

	"github.com/boardmill/boardmill/solver/internal/poll"
)

// groupList holds every group of one size on a small board, as masks of its cells.
// The groups do not depend on the letters, so a board only has to count the S in each.
type groupList []uint64

const (
	maxListCells  = 64
	maxListGroups = 1 << 21
)

func listCost(groups float64) float64 { return 0.7 * groups }

// count returns the number of groups with at least minS cells in the mask. It is partial if the meter stops.
func (l groupList) count(meter *poll.Meter, isS uint64, minS int) (count int64) {
	for len(l) > 0 && !meter.Stopped(min(len(l), 1<<16)) {
		piece := l[:min(len(l), 1<<16)]
		for _, group := range piece {
			count += int64(uint64(minS-1-bits.OnesCount64(group&isS)) >> 63)
		}
		l = l[len(piece):]
	}
	return count
}
