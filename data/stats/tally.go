package stats

import (
	"math/big"
	"slices"

	"github.com/boardmill/boardmill/solver"
)

// Tally counts how often each value comes. Values are not negative. The zero Tally is ready, and serves one goroutine.
type Tally struct {
	// A value may be counted in both of the first two.
	dense  []int64 // by value, up to mostSlots
	sparse map[int64]int64
	huge   map[string]int64 // values past int64, by their bytes
	misses int              // additions to sparse
}

// Bin is a value and the number of times that it comes.
type Bin struct {
	Value *big.Int `json:"value"`
	Count int64    `json:"count"`
}

// Add counts a value.
func (t *Tally) Add(value solver.Count) {
	if !t.addCommon(value) {
		t.add(value, 1)
	}
}

// addCommon counts a value if it has a slot. It is small enough to be inlined.
func (t *Tally) addCommon(value solver.Count) bool {
	if value.Big != nil || uint64(value.Small) >= uint64(len(t.dense)) {
		return false
	}
	t.dense[value.Small]++
	return true
}

func (t *Tally) add(value solver.Count, times int64) {
	if value.Big != nil {
		addTo(&t.huge, string(value.Big.Bytes()), times)
	} else {
		t.addSmall(value.Small, times)
	}
}

func (t *Tally) addSmall(value, times int64) {
	if uint64(value) >= uint64(t.mostSlots()) {
		t.misses++
		addTo(&t.sparse, value, times)
		return
	}
	if missing := int(value) + 1 - len(t.dense); missing > 0 {
		t.dense = append(t.dense, make([]int64, missing)...)
	}
	t.dense[value] += times
}

// mostSlots keeps dense in step with the distinct values, generously while they are few.
// Misses earn slots too, or the last few of a range of common values would stay in the map for ever.
func (t *Tally) mostSlots() int {
	const missesPerSlot, mostEarned = 16, 4096
	distinct := len(t.sparse)
	return min(16+16*distinct, 256+2*distinct) + min(t.misses/missesPerSlot, mostEarned)
}

func addTo[K comparable](counts *map[K]int64, key K, times int64) {
	if *counts == nil {
		*counts = map[K]int64{}
	}
	(*counts)[key] += times
}

// Merge adds the counts of another tally.
func (t *Tally) Merge(other *Tally) {
	for value, times := range other.all {
		t.add(value, times)
	}
}

func (t *Tally) all(yield func(value solver.Count, times int64) bool) {
	for value, times := range t.dense {
		if times > 0 && !yield(solver.Count{Small: int64(value)}, times) {
			return
		}
	}
	for value, times := range t.sparse {
		if !yield(solver.Count{Small: value}, times) {
			return
		}
	}
	for value, times := range t.huge {
		if !yield(solver.Count{Big: new(big.Int).SetBytes([]byte(value))}, times) {
			return
		}
	}
}

// Histogram returns the counts by rising value.
func (t *Tally) Histogram() []Bin {
	var bins []Bin
	for value, times := range t.all {
		if value.Big == nil {
			value.Big = big.NewInt(value.Small)
		}
		bins = append(bins, Bin{value.Big, times})
	}
	return joinEqualValues(bins)
}

func joinEqualValues(bins []Bin) []Bin {
	slices.SortFunc(bins, func(a, b Bin) int { return a.Value.Cmp(b.Value) })
	joined := bins[:0]
	for _, bin := range bins {
		if last := len(joined) - 1; last >= 0 && joined[last].Value.Cmp(bin.Value) == 0 {
			joined[last].Count += bin.Count
		} else {
			joined = append(joined, bin)
		}
	}
	return joined
}
