package data

import (
	"errors"
	"fmt"
	"iter"
	"math/bits"
	"sort"
	"strconv"
	"strings"
)

// Part is the range of ids, from First to just below End, that one Parquet file holds when it is complete.
type Part struct {
	First, End int64
}

func (p Part) fileName() string { return fmt.Sprintf("part-%013d.parquet", p.First) }

func parsePartName(name string) (first int64, ok bool) {
	first, err := strconv.ParseInt(strings.TrimSuffix(strings.TrimPrefix(name, "part-"), ".parquet"), 10, 64)
	return first, err == nil && first >= 0 && Part{First: first}.fileName() == name
}

// Shard is share Index, from 0, of Count. The zero value is the whole run.
type Shard struct {
	Index, Count int
}

// owns deals each round of Count parts in a scrambled rotation. Plain round-robin would fall in step
// with the cycle of settings, and give one shard every hard board.
func (s Shard) owns(partNumber uint64) bool {
	count := uint64(max(1, s.Count))
	high, low := bits.Mul64(partNumber/count*0x9e3779b97f4a7c15, 0xbf58476d1ce4e5b9)
	return (partNumber+(high^low)%count)%count == uint64(s.Index)
}

// span cuts a range of ids into parts of one size, the last perhaps shorter. It never changes once stored.
type span struct {
	First    int64 `json:"first"`
	End      int64 `json:"end"`
	PartSize int64 `json:"part_size"`
}

// These keep a part cheap to write again at a checkpoint.
const (
	maxPartRows  = 1 << 18
	maxPartCells = 16 << 20
)

// workload is what the size of parts depends on.
type workload struct {
	meanCells int64
	cycle     int64 // the number of settings
	judgeSize bool  // no board can be slow
	shards    int64
}

// newSpan gives shards many parts each, so that their shares even out, without making a small job pay for many files.
func newSpan(first, end int64, load workload) span {
	boards := end - first
	size := boards
	switch {
	case load.shards > 1 && load.judgeSize:
		parts := load.shards * max(1, min(32, boards/load.shards/4096))
		size = (boards + parts - 1) / parts
	case load.shards > 1:
		size = boards / (32 * load.shards)
	case !load.judgeSize:
		size = max(boards/16, 8) // it may be finished in shards later
	}
	largest := max(1, min(maxPartRows, maxPartCells/load.meanCells))
	size = max(1, min(size, largest))
	// Whole cycles give every part the same mix of settings.
	if load.cycle <= size || load.cycle <= largest && boards/load.cycle >= 4*load.shards {
		size = min((size+load.cycle-1)/load.cycle, largest/load.cycle) * load.cycle
	}
	return span{first, end, size}
}

func checkSpans(spans []span, planned int64) error {
	var end int64
	for _, span := range spans {
		if span.First != end || span.End <= span.First || span.PartSize < 1 || span.PartSize > maxPartRows {
			return fmt.Errorf("the span from id %d is out of place or has a bad part size", span.First)
		}
		end = span.End
	}
	if end != planned {
		return errors.New("the spans do not add up to n")
	}
	return nil
}

// partOf returns the part, and the span, that hold an id of the run.
func partOf(spans []span, id int64) (Part, span) {
	span := spans[sort.Search(len(spans), func(i int) bool { return spans[i].End > id })]
	first := id - (id-span.First)%span.PartSize
	return Part{first, min(first+span.PartSize, span.End)}, span
}

func partsOf(spans []span, shard Shard) iter.Seq[Part] {
	return func(yield func(Part) bool) {
		var number uint64
		for _, span := range spans {
			for first := span.First; first < span.End; first, number = first+span.PartSize, number+1 {
				if shard.owns(number) && !yield(Part{first, min(first+span.PartSize, span.End)}) {
					return
				}
			}
		}
	}
}
