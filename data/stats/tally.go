package stats

import (
	"math/big"

	"github.com/boardmill/boardmill/data"
)

// tally counts the rows of one group that one reader has seen.
type tally struct {
	group   Group // of the unsolved rows, until flush
	firstID int64

	// An answer may be counted in both of the first two.
	dense  []int64 // by answer; grows only in step with the distinct answers
	sparse map[int64]int64
	huge   map[string]int64 // answers past int64, by their bytes
}

// addCommon counts a solved board if its answer has a slot. It is small enough to be inlined.
func (t *tally) addCommon(answer int64) bool {
	if answer >= int64(len(t.dense)) {
		return false
	}
	t.dense[answer]++
	return true
}

// addRare counts any row.
func (t *tally) addRare(row *data.Row) {
	const slotsPerAnswer, freeSlots = 16, 16
	switch answer := row.Answer(); {
	case row.Status == data.Timeout:
		t.group.Timeout++
		t.group.lowerSum += int64(row.LowerBound)
		t.group.upperSum += int64(row.UpperBound)
	case row.Status == data.Failed:
		t.group.Failed++
		t.group.upperSum += int64(row.Setting.Height*row.Setting.Width - row.Setting.Cameras - row.Setting.Walls)
	case answer.Big != nil:
		increment(&t.huge, string(answer.Big.Bytes()))
	case answer.Small < int64(freeSlots+slotsPerAnswer*len(t.sparse)):
		t.dense = append(t.dense, make([]int64, max(0, int(answer.Small)+1-len(t.dense)))...)
		t.dense[answer.Small]++
	default:
		increment(&t.sparse, answer.Small)
	}
}

func increment[K comparable](counts *map[K]int64, key K) {
	if *counts == nil {
		*counts = map[K]int64{}
	}
	(*counts)[key]++
}

// flush moves the counts of answers into the group's histogram, in no order.
func (t *tally) flush() {
	for value, count := range t.dense {
		if count > 0 {
			t.group.Histogram = append(t.group.Histogram, Bin{big.NewInt(int64(value)), count})
		}
	}
	for value, count := range t.sparse {
		t.group.Histogram = append(t.group.Histogram, Bin{big.NewInt(value), count})
	}
	for value, count := range t.huge {
		t.group.Histogram = append(t.group.Histogram, Bin{new(big.Int).SetBytes([]byte(value)), count})
	}
	t.dense, t.sparse, t.huge = nil, nil, nil
	t.group.Boards = t.group.Timeout + t.group.Failed
	for _, bin := range t.group.Histogram {
		t.group.Boards += bin.Count
	}
}
