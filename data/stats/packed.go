package stats

import (
	"cmp"
	"encoding/binary"
	"iter"
	"math"
	"slices"
)

// packed is distinct values in rising order, each with a count. An entry is a varint of the step from the value before,
// or from the least int64. A count other than 1 follows as a varint, after a step of 0.
// The more values there are the closer they lie, so each takes a byte or two, where a map would take fifty.
type packed []byte

// pack takes values that rise. The size is a guess at the bytes that they need.
func pack(values iter.Seq2[int64, int64], size int) packed {
	list := make(packed, 0, size)
	previous := int64(math.MinInt64)
	for value, count := range values {
		list = binary.AppendUvarint(list, uint64(value-previous))
		if count > 1 {
			list = binary.AppendUvarint(append(list, 0), uint64(count))
		}
		previous = value
	}
	return list
}

// cursor is an entry of a packed list.
type cursor struct {
	value, count int64
	rest         packed
}

// advance moves to the next entry, if there is one.
func (c *cursor) advance() bool {
	if len(c.rest) == 0 {
		return false
	}
	c.value += int64(c.readVarint())
	c.count = 1
	if len(c.rest) > 0 && c.rest[0] == 0 {
		c.rest = c.rest[1:]
		c.count = int64(c.readVarint())
	}
	return true
}

func (c *cursor) readVarint() uint64 {
	number, size := binary.Uvarint(c.rest)
	c.rest = c.rest[size:]
	return number
}

// union yields each value of any of the lists once, in rising order, with its total count.
func union(lists []packed) iter.Seq2[int64, int64] {
	return func(yield func(value, count int64) bool) {
		heap := make([]*cursor, 0, len(lists)) // the least value first
		for _, list := range lists {
			if c := (&cursor{value: math.MinInt64, rest: list}); c.advance() {
				heap = append(heap, c)
			}
		}
		slices.SortFunc(heap, func(a, b *cursor) int { return cmp.Compare(a.value, b.value) })
		for len(heap) > 0 {
			value, count := heap[0].value, int64(0)
			for len(heap) > 0 && heap[0].value == value {
				count += heap[0].count
				if !heap[0].advance() {
					heap[0], heap = heap[len(heap)-1], heap[:len(heap)-1]
				}
				siftDown(heap)
			}
			if !yield(value, count) {
				return
			}
		}
	}
}

// siftDown is container/heap's Fix of the first item, without a call through an interface for each comparison.
func siftDown(heap []*cursor) {
	for parent, child := 0, 1; child < len(heap); parent, child = child, 2*child+1 {
		if child+1 < len(heap) && heap[child+1].value < heap[child].value {
			child++
		}
		if heap[parent].value <= heap[child].value {
			return
		}
		heap[parent], heap[child] = heap[child], heap[parent]
	}
}

// packer counts values of which a hundred million may be distinct, as solve times may. It is slower than a Tally, and far smaller.
type packer struct {
	pending []int64
	lists   []packed
	size    int // the bytes in lists
}

// The pending values may take a quarter of what the lists take, so a full set of lists holds about as many new values as old ones.
// Joining them therefore costs each value a few steps, however many there are.
const (
	leastPending    = 128
	bytesPerPending = 32
	mostLists       = 16
)

func (p *packer) add(value int64) {
	p.pending = append(p.pending, value)
	if len(p.pending) >= max(leastPending, p.size/bytesPerPending) {
		p.flush()
		if len(p.lists) > mostLists {
			p.join()
		}
	}
}

// flush makes a list of the pending values.
func (p *packer) flush() {
	slices.Sort(p.pending)
	p.keep(pack(repeats(p.pending), len(p.pending)))
	p.pending = p.pending[:0]
}

func (p *packer) keep(list packed) {
	if len(list) > 0 {
		p.lists, p.size = append(p.lists, list), p.size+len(list)
	}
}

// repeats yields each of some sorted values once, with its count.
func repeats(sorted []int64) iter.Seq2[int64, int64] {
	return func(yield func(value, count int64) bool) {
		first := 0
		for i, value := range sorted {
			if i+1 < len(sorted) && sorted[i+1] == value {
				continue
			}
			if !yield(value, int64(i+1-first)) {
				return
			}
			first = i + 1
		}
	}
}

// join makes one list of all.
func (p *packer) join() {
	joined := pack(union(p.lists), p.size)
	p.lists, p.size = nil, 0
	p.keep(joined)
}

// absorb adds the values of another packer.
func (p *packer) absorb(other *packer) {
	other.flush()
	for _, list := range other.lists {
		p.keep(list)
	}
}

// finish returns all the values as one list, or nil if there are none.
func (p *packer) finish() []packed {
	p.flush()
	p.join()
	return p.lists
}
