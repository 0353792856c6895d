package frontier

import (
	"math/bits"

	"github.com/boardmill/boardmill/solver/internal/poll"
	"github.com/boardmill/boardmill/solver/princess/internal/team"
	"github.com/boardmill/boardmill/solver/princess/internal/vector"
)

// chunkWords is about the counts that one job of the team fills.
const chunkWords = 32 << 10

// step is the deciding of one cell.
type step struct {
	fill     team.Job // the sweeper's, bound once, as that allocates
	to       *column
	shift    int     // the words by which taking the cell moves a count
	chunks   []chunk // each ends where the next starts
	finished []int32 // the states that have a row of whole groups
}

// chunk is a run of states that any goroutine can fill.
type chunk struct {
	firstState int
	union      uint64 // the OR of its new counts
}

// decide decides one cell, and returns the OR of the new counts. It reports false if it ran out of room or time.
func (s *Sweeper) decide(to *column, letter byte, cellsLeft int) (union uint64, finished bool) {
	s.step.to, s.step.shift = to, 0
	if letter == s.tracked {
		s.step.shift = s.limbs
	}
	if !s.allot(cellsLeft) || !s.team.Each(0, len(s.step.chunks)-1, s.step.fill, nil) {
		return 0, false
	}
	for _, c := range s.step.chunks {
		union |= c.union
	}
	for _, state := range s.step.finished {
		b := &s.next.blocks[state]
		lastRow := len(b.words) - s.columns*s.limbs
		s.collect(b.words[lastRow:])
		b.words = b.words[:lastRow]
		b.last--
	}
	s.current, s.next = s.next, s.current
	return union, true
}

// allot gives each state of the next layer its block, with room after it for a shift.
func (s *Sweeper) allot(cellsLeft int) bool {
	step := &s.step
	step.chunks, step.finished = append(step.chunks[:0], chunk{}), step.finished[:0]
	s.next.arena.reset()
	s.next.blocks = s.next.blocks[:len(step.to.states)]
	inChunk := 0
	var start int32
	for i, state := range step.to.states {
		if s.team.Stopped(20) {
			return false
		}
		taken := int32(state.taken)
		first, last := span(s.current.blocks, step.to.sources[start:state.sourcesEnd])
		start = state.sourcesEnd
		first = max(first+taken, int32(s.size-cellsLeft))
		last = min(last+taken, int32(s.size-int(state.lacking)))
		if first > last {
			s.next.blocks[i] = block{last: -1}
			continue
		}
		length := int(last-first+1) * s.columns * s.limbs
		words := s.next.arena.take(length+step.shift, &s.room)
		if words == nil {
			return false
		}
		s.next.blocks[i] = block{words[:length], first, last}
		if int(last) == s.size {
			step.finished = append(step.finished, int32(i))
		}
		if inChunk += length; inChunk >= chunkWords {
			step.chunks, inChunk = append(step.chunks, chunk{firstState: i + 1}), 0
		}
	}
	step.chunks = append(step.chunks, chunk{firstState: len(step.to.states)})
	return true
}

// fill adds up the sources of one chunk's states.
func (s *Sweeper) fill(meter *poll.Meter, _, index int) {
	step, stride := &s.step, s.columns*s.limbs
	var union uint64
	current, next := s.current.blocks, s.next.blocks[:step.chunks[index+1].firstState]
	for i := step.chunks[index].firstState; i < len(next); i++ {
		b := next[i]
		if b.first > b.last {
			continue
		}
		taken := int32(step.to.states[i].taken)
		shift := int(taken) * step.shift
		words := b.words[:len(b.words)+shift]
		vector.ClearMetered(meter, words)
		for _, state := range step.to.sourcesOf(i) {
			source := &current[state]
			low, high := max(source.first, b.first-taken), min(source.last, b.last-taken)
			if low <= high {
				rows := source.words[int(low-source.first)*stride : int(high-source.first+1)*stride]
				union |= vector.AddMetered(meter, words[int(low+taken-b.first)*stride+shift:], rows)
			}
		}
		if shift != 0 {
			s.mendSpill(words)
		}
	}
	step.chunks[index].union = union
	meter.Stopped(0)
}

// span returns the range of rows that any of the blocks has.
func span(blocks []block, indices []int32) (first, last int32) {
	first, last = 1<<30, -2 // empty, even once a cell is taken
	for _, index := range indices {
		if b := &blocks[index]; b.first <= b.last {
			first, last = min(first, b.first), max(last, b.last)
		}
	}
	return first, last
}

// mendSpill follows a shift of a whole block by one column, which pushed each row's last count into the next row.
func (s *Sweeper) mendSpill(words []uint64) {
	stride := s.columns * s.limbs
	for limb := range s.limbs {
		for spill := stride + limb; spill < len(words); spill += stride {
			if s.tracked == 'S' {
				words[spill-s.limbs] += words[spill]
			}
			words[spill] = 0
		}
	}
}

// collect adds the qualifying counts of a row of whole groups to the total.
func (s *Sweeper) collect(row []uint64) {
	if s.tracked == 'S' {
		row = row[len(row)-s.limbs:]
	}
	for limb := range s.total {
		total := &s.total[limb]
		for i := limb; i < len(row); i += s.limbs {
			var carry uint64
			total[0], carry = bits.Add64(total[0], row[i], 0)
			total[1] += carry
		}
	}
}
