package diagram

import (
	"slices"

	"github.com/boardmill/boardmill/solver/internal/poll"
)

// batchBytes keeps a batch's sums in the first cache.
const batchBytes = 8 << 10

// batch lists the additions of some nodes, so that a kernel can fetch their children's counts ahead of itself.
type batch struct {
	runs     [words][words][]run // by the word of the parent and of the child
	rows     []rows
	sumBytes int
	sums     []byte
}

// fill computes one chunk of the current layer on the current diagonal.
func (s *Sweeper) fill(meter *poll.Meter, seat, index int) {
	if s.batches[seat] == nil {
		s.batches[seat] = new(batch)
	}
	b := s.batches[seat]
	l, here, below := &s.task.Diagram.layers[s.toGo], &s.layers[s.toGo], &s.layers[s.toGo-1]
	first, next := here.chunks[index], here.chunks[index+1]
	start := first.start
	for i := first.firstNode; i < next.firstNode; i++ {
		top, end := here.boxes[i].rowsOn(s.diagonal)
		if top >= end {
			here.spans[0][i] = span{}
			continue
		}
		own := span{uint32(start / spanUnit), int16(top), int16(end)}
		here.spans[0][i] = own
		word := l.nodes[i].word
		b.listRuns(l.edgesOf(i), own, word, below)
		b.rows = append(b.rows, rows{here.starts[0] + start, int32(b.sumBytes), own.top, own.end, word.bytes()})
		b.sumBytes += (end - top) * below.columns * word.bytes()
		start += (end - top) * here.columns * word.bytes()
		if b.sumBytes >= batchBytes {
			s.flush(b)
		}
	}
	s.flush(b)
	meter.Stopped(next.start - first.start)
}

// listRuns lists what each child adds to the sums of the batch's next node.
func (b *batch) listRuns(edges []edge, own span, word word, below *layerCounts) {
	runs := &b.runs[word]
	for _, e := range edges {
		child := below.spans[e.diagonals&1][e.child]
		// The child's rows, as seen from the parent.
		childTop, childEnd := int(child.top)-int(e.down), int(child.end)-int(e.down)
		top, end := max(int(own.top), childTop), min(int(own.end), childEnd)
		if top >= end {
			continue
		}
		childStart := below.starts[e.diagonals&1] + int(child.start)*spanUnit
		runs[e.word] = append(runs[e.word], run{
			from:   childStart + (top-childTop)*below.columns*e.word.bytes(),
			to:     int32(b.sumBytes + (top-int(own.top))*below.columns*word.bytes()),
			counts: int32((end - top) * below.columns),
		})
	}
}

// flush adds up a batch, and stores its counts.
func (s *Sweeper) flush(b *batch) {
	if len(b.rows) == 0 {
		return
	}
	b.sums = resize(b.sums, b.sumBytes+overrun)
	clear(b.sums)
	for parent := range words {
		for child, runs := range b.runs[parent][:parent+1] {
			if len(runs) > 0 {
				runs = slices.Grow(runs, lookAhead)
				add[parent][child](b.sums, s.ring, runs)
				b.runs[parent][child] = runs[:0]
			}
		}
	}
	place(s.ring, b.sums, s.isTracked, b.rows, s.layers[s.toGo-1].columns, s.layers[s.toGo].columns)
	b.rows, b.sumBytes = b.rows[:0], 0
}
