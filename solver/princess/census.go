package princess

import (
	"context"
	"math/bits"
	"runtime"

	"github.com/boardmill/boardmill/solver/internal/poll"
	"github.com/boardmill/boardmill/solver/princess/internal/grow"
	"github.com/boardmill/boardmill/solver/princess/internal/subset"
)

// CensusBin counts the 5x5 boards that share an answer.
type CensusBin struct {
	Answer    int64
	BoardsByS [26]int64 // by the number of cells that are S
}

// The census orders a board's bits as the three middle rows, the top row, the bottom row.
// Reflections then map each block of boards that share the outer rows onto another such block.
const middleCells = 15

// Census returns the exact distribution of the answer over all 2^25 boards of 5x5, by rising answer,
// without empty bins. It uses all CPUs, and from 140 to 260 MB.
func Census(ctx context.Context, rule Rule) ([]CensusBin, error) {
	if err := rule.check(); err != nil {
		return nil, err
	}
	meter := poll.New(ctx)
	var groups []uint64
	if rule.possible(judgeCells) {
		groups = grow.Masks(&meter, judgeSide, judgeSide, rule.GroupSize, 0)
	}
	for i, group := range groups {
		groups[i] = group>>5&(1<<middleCells-1) | group&31<<middleCells | group>>20<<20
	}
	answers := subset.Counts(&meter, judgeCells, groups, rule.MinS, runtime.GOMAXPROCS(0))
	if answers == nil {
		return nil, meter.Err()
	}
	var byS [judgeCells + 1][]uint32 // boards by S cells, then by answer
	for s := range byS {
		byS[s] = make([]uint32, len(groups)+1)
	}
	for outer := range 1 << (judgeCells - middleCells) {
		copies := reflections(uint8(outer&31), uint8(outer>>5))
		if copies == 0 {
			continue
		}
		if meter.Stopped(4 << middleCells) {
			return nil, meter.Err()
		}
		for board := outer << middleCells; board < (outer+1)<<middleCells; board++ {
			byS[bits.OnesCount32(uint32(board))][answers.At(board)] += copies
		}
	}
	return bins(&meter, &byS)
}

// reflections returns how many pairs of outer rows this pair stands for: all its mirror images
// if it is the least of them, and otherwise none.
func reflections(top, bottom uint8) uint32 {
	pair := func(first, second uint8) int { return int(first)<<5 | int(second) }
	mirroredTop, mirroredBottom := bits.Reverse8(top)>>3, bits.Reverse8(bottom)>>3
	images := [...]int{pair(top, bottom), pair(bottom, top), pair(mirroredTop, mirroredBottom), pair(mirroredBottom, mirroredTop)}
	var unchanged uint32
	for _, image := range images {
		if image < images[0] {
			return 0
		}
		if image == images[0] {
			unchanged++
		}
	}
	return uint32(len(images)) / unchanged
}

func bins(meter *poll.Meter, byS *[judgeCells + 1][]uint32) ([]CensusBin, error) {
	result := make([]CensusBin, 0, len(byS[0]))
	for answer := range byS[0] {
		if meter.Stopped(200) {
			return nil, meter.Err()
		}
		bin := CensusBin{Answer: int64(answer)}
		for s, boards := range byS {
			bin.BoardsByS[s] = int64(boards[answer])
		}
		if bin.BoardsByS != [judgeCells + 1]int64{} {
			result = append(result, bin)
		}
	}
	return result, nil
}
