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

func (p Part) size() int64 { return p.End - p.First }

func (p Part) fileName() string { return fmt.Sprintf("part-%013d.parquet", p.First) }

func parsePartName(name string) (first int64, ok bool) {
	first, err := strconv.ParseInt(strings.TrimSuffix(strings.TrimPrefix(name, "part-"), ".parquet"), 10, 64)
	return first, err == nil && first >= 0 && Part{First: first}.fileName() == name
}

// Shard is share Index, from 0, of Count. The zero value is the whole run.
type Shard struct {
	Index, Count int
}

// Parts are numbered through all spans, and dealt in hands of Count, one to each shard.
func (s Shard) handSize() int64 { return int64(max(1, s.Count)) }

// partIn returns the number of the shard's part in a hand. Each hand is rotated by a hash of its number:
// plain round-robin would fall in step with the cycle of settings, and give one shard every hard board.
func (s Shard) partIn(hand int64) int64 {
	const goldenRatio, mixer = 0x9e3779b97f4a7c15, 0xbf58476d1ce4e5b9 // SplitMix64's
	size := s.handSize()
	high, low := bits.Mul64(uint64(hand)*goldenRatio, mixer)
	rotation := int64((high ^ low) % uint64(size))
	return hand*size + (int64(s.Index)+size-rotation)%size
}

func (s Shard) owns(partNumber int64) bool { return s.partIn(partNumber/s.handSize()) == partNumber }

// partsBefore counts the shard's parts with a lower number.
func (s Shard) partsBefore(partNumber int64) int64 {
	hands := partNumber / s.handSize()
	if s.partIn(hands) < partNumber {
		return hands + 1
	}
	return hands
}

// span cuts a range of ids into parts of one size, the last perhaps shorter. It never changes once stored.
type span struct {
	First    int64 `json:"first"`
	End      int64 `json:"end"`
	PartSize int64 `json:"part_size"`
}

func (s span) partCount() int64 { return (s.End - s.First + s.PartSize - 1) / s.PartSize }

// part returns a part by its place in the span.
func (s span) part(index int64) Part {
	first := s.First + index*s.PartSize
	return Part{first, min(first+s.PartSize, s.End)}
}

// These keep a part cheap to write again at a checkpoint.
const (
	maxPartRows  = 1 << 18
	maxPartCells = 16 << 20
)

// A row group of this size stays in a core's cache while it is encoded.
const (
	groupRows  = 1 << 13
	groupCells = 1 << 20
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
	cyclesAreMany := load.cycle <= largest && boards/load.cycle >= 4*load.shards
	if load.cycle <= size || cyclesAreMany {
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

// endOf returns the first id that is in none of the spans.
func endOf(spans []span) int64 {
	if len(spans) == 0 {
		return 0
	}
	return spans[len(spans)-1].End
}

func spanIndexOf(spans []span, id int64) int {
	return sort.Search(len(spans), func(i int) bool { return spans[i].End > id })
}

// partOf returns the part that holds an id of the run.
func partOf(spans []span, id int64) Part {
	span := spans[spanIndexOf(spans, id)]
	return span.part((id - span.First) / span.PartSize)
}

func partNumberOf(spans []span, id int64) (number int64) {
	for _, span := range spans {
		if id < span.End {
			return number + (id-span.First)/span.PartSize
		}
		number += span.partCount()
	}
	return number
}

func partsOf(spans []span, shard Shard) iter.Seq[Part] {
	return func(yield func(Part) bool) {
		var hand, firstNumber int64
		for _, span := range spans {
			endNumber := firstNumber + span.partCount()
			for ; shard.partIn(hand) < endNumber; hand++ {
				if !yield(span.part(shard.partIn(hand) - firstNumber)) {
					return
				}
			}
			firstNumber = endNumber
		}
	}
}

// boardsOf counts the boards in a shard's parts.
func boardsOf(spans []span, shard Shard) (boards int64) {
	var firstNumber int64
	for _, span := range spans {
		lastNumber := firstNumber + span.partCount() - 1
		boards += (shard.partsBefore(lastNumber) - shard.partsBefore(firstNumber)) * span.PartSize
		if shard.owns(lastNumber) {
			boards += span.part(span.partCount() - 1).size()
		}
		firstNumber = lastNumber + 1
	}
	return boards
}
