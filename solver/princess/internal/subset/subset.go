// Package subset counts, for every way to fill a few cells, the groups from a list that hold enough S.
//
// Whether a group holds at least m S is a polynomial in its cells: the sum, over its subsets T that are all S,
// of the weight (-1)^(|T|-m) C(|T|-1, m-1). So one pass counts the groups that contain each T, and a second
// sums these counts, weighted, over the subsets of each filling. Both passes only add, so they may wrap:
// the results are right modulo the word size, and they fit.
package subset

import (
	"math/bits"
	"sync"

	"github.com/boardmill/boardmill/solver/internal/poll"
	"github.com/boardmill/boardmill/solver/princess/internal/vector"
)

// Table holds a count for each mask of S cells, two to a word.
type Table []uint64

// At returns the number of groups that hold enough S when the mask's cells are S.
func (t Table) At(mask int) uint32 { return uint32(t[mask>>1] >> (mask & 1 * 32)) }

const (
	leafWords     = 8       // the length at which the recursion ends
	parallelWords = 1 << 22 // from this length on, which only the census reaches, halves run side by side
)

// Bytes returns the size of a table.
func Bytes(cells int) int64 { return 8 * max(int64(1)<<cells/2, leafWords) }

// Counts returns the table for groups given as masks of at most 30 cells, or nil if the meter stops.
// A group that is listed twice counts twice.
func Counts(meter *poll.Meter, cells int, groups []uint64, minS int) Table {
	table := make(Table, Bytes(cells)/8)
	vector.ClearMetered(meter, table) // a fresh page that is read before it is written faults twice
	t := transform{meter: meter}
	for _, group := range groups {
		if meter.Stopped(100) { // a cache miss, and often a page fault
			return nil
		}
		table[group>>1] += 1 + group&1<<32
		t.largest = max(t.largest, bits.OnesCount64(group))
	}
	weight := int64(1)
	for size := minS; size <= t.largest; size++ {
		t.weights[size] = uint64(weight)
		weight = -weight * int64(size) / int64(size+1-minS)
	}
	if t.run(table, 0); meter.Err() != nil {
		return nil
	}
	return table
}

type transform struct {
	meter   *poll.Meter
	largest int        // cells in the largest group
	weights [32]uint64 // by the size of the subset
}

// run does both passes on the words whose masks share their high bits, of which fixed are set.
// Finishing one half before touching the other keeps most of the work in the cache.
func (t *transform) run(words []uint64, fixed int) {
	switch {
	case fixed > t.largest || t.meter.Err() != nil: // no group contains these masks
	case len(words) == leafWords:
		t.leaf((*[leafWords]uint64)(words), fixed)
	default:
		without, with := words[:len(words)/2], words[len(words)/2:]
		if fixed < t.largest {
			vector.AddMetered(t.meter, without, with)
		}
		if len(words) >= parallelWords {
			t.runBoth(without, with, fixed)
		} else {
			t.run(without, fixed)
			t.run(with, fixed+1)
		}
		vector.AddMetered(t.meter, with, without)
	}
}

// runBoth runs two halves side by side.
func (t *transform) runBoth(without, with []uint64, fixed int) {
	var stopped *poll.Meter
	var group sync.WaitGroup
	meter := *t.meter
	group.Go(func() {
		own := meter // allocated by this goroutine, away from the cache line of the other
		other := transform{meter: &own, largest: t.largest, weights: t.weights}
		if other.run(with, fixed+1); own.Err() != nil {
			stopped = &own
		}
	})
	t.run(without, fixed)
	if group.Wait(); stopped != nil {
		*t.meter = *stopped
	}
}

// leaf is run, unrolled for the lowest four bits.
func (t *transform) leaf(words *[leafWords]uint64, fixed int) {
	a, b, c, d := words[0]+words[4], words[1]+words[5], words[2]+words[6], words[3]+words[7]
	e, f, g, h := words[4], words[5], words[6], words[7]
	a, b, e, f = a+c, b+d, e+g, f+h
	a, c, e, g = a+b, c+d, e+f, g+h

	weights := (*[5]uint64)(t.weights[fixed:])
	weigh := func(word uint64, set int) uint64 {
		without := uint64(uint32(word)) * weights[set]
		return without + (without+word>>32*weights[set+1])<<32
	}
	a, b, c, d = weigh(a, 0), weigh(b, 1), weigh(c, 1), weigh(d, 2)
	e, f, g, h = weigh(e, 1), weigh(f, 2), weigh(g, 2), weigh(h, 3)

	b, d, f, h = b+a, d+c, f+e, h+g
	c, d, g, h = c+a, d+b, g+e, h+f
	words[0], words[1], words[2], words[3] = a, b, c, d
	words[4], words[5], words[6], words[7] = e+a, f+b, g+c, h+d
}
