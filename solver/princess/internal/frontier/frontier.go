// Package frontier counts groups of any size on boards with one short side.
//
// The sweep decides the cells one by one, row by row. All that the rest of the board needs to know of the
// choices so far is the frontier: which of the latest cells of each column are in the group, and which of
// those are already joined. So each frontier carries the number of ways to reach it, by cells taken and by
// S or Y among them. A piece that leaves the frontier can never join the others, so that move is not made.
// A group is counted when its last cell is taken and the frontier is one piece, which happens once.
package frontier

import (
	"math/big"
	"math/bits"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/garbage"
	"github.com/boardmill/boardmill/solver/princess/internal/team"
)

// Sweeper holds the scratch space of a sweep. The zero value is ready.
type Sweeper struct {
	team *team.Team
	size int

	// A row of counts has a column for each number of the tracked letter, whichever needs fewer.
	// Too many Y drop out; more than enough S stay in the last column.
	tracked byte
	columns int
	limbs   int // words in a count

	current, next layer
	step          step
	room          int64       // bytes left for the layers
	total         [][2]uint64 // by limb: the low and the high word of the finished groups
}

// layer holds the counts of all the frontiers after some cell.
type layer struct {
	blocks []block
	arena  arena
}

// block holds one frontier's rows of counts, for first to last cells taken. It is empty if first > last.
type block struct {
	words       []uint64
	first, last int32
}

const blockBytes = 32

// Task says which groups to count.
type Task struct {
	Automaton  *Automaton // for the board's shorter side
	Board      solver.Grid
	Size, MinS int
	Bytes      int64 // the memory that the sweep may use

	// Advance is told each further share of the stretch that has been swept.
	Advance func(share float64)
}

// Count adds to the total the groups that start in a stretch of the board's longer side.
// It fails with the team's error, or with solver.ErrMemory if it needs more bytes than it is given.
func (s *Sweeper) Count(t *team.Team, task Task, from, to int, total *big.Int) error {
	defer s.release(task.Bytes)
	s.team, s.size, s.limbs = t, task.Size, 1
	s.step.fill = s.fill
	s.tracked, s.columns = 'S', task.MinS+1
	if maxY := task.Size - task.MinS; maxY < task.MinS {
		s.tracked, s.columns = 'Y', maxY+1
	}
	s.total = append(s.total[:0], [2]uint64{})
	if !s.start(task.Automaton, task.Bytes) {
		return solver.ErrMemory
	}
	// A step adds up to fanIn counts, and may double one on each side of that.
	safeBits := 64 - 2 - bits.Len(uint(task.Automaton.fanIn))
	board, width := task.Board, len(task.Automaton.columns)
	end := min(len(board.Cells), (to+task.Size-1)*width)
	for step := from * width; step < end; step++ {
		if step == to*width {
			s.current.blocks[0] = block{last: -1} // no more groups start from the empty frontier
		}
		cell := step
		if board.Width != width { // a wide board is swept column by column
			cell = step%width*board.Width + step/width
		}
		union, fits := s.decide(&task.Automaton.columns[step%width], board.Cells[cell], end-1-step)
		if fits && union>>safeBits != 0 {
			fits = s.carry()
		}
		if err := t.Err(); err != nil {
			return err
		}
		if !fits {
			return solver.ErrMemory
		}
		task.Advance(1 / float64(end-from*width))
	}
	total.Add(total, s.sum())
	return nil
}

// start leaves one way to reach the empty frontier, and reports whether there is room for that.
func (s *Sweeper) start(automaton *Automaton, bytes int64) bool {
	most := 0
	for _, column := range automaton.columns {
		most = max(most, len(column.states))
	}
	s.room = bytes - int64(2*most*blockBytes) - s.current.arena.bytes - s.next.arena.bytes
	s.current.arena.reset()
	words := s.current.arena.take(s.columns, &s.room)
	if words == nil || s.room < 0 {
		return false
	}
	clear(words)
	words[0] = 1
	for _, l := range [...]*layer{&s.current, &s.next} {
		if cap(l.blocks) < most {
			l.blocks = make([]block, most)
		}
	}
	s.current.blocks = s.current.blocks[:most]
	for i := 1; i < most && !s.team.Stopped(10); i++ {
		s.current.blocks[i] = block{last: -1}
	}
	s.current.blocks[0] = block{words: words}
	return true
}

// release keeps the layers for the next board only if they are small.
func (s *Sweeper) release(limit int64) {
	const keptBytes = 4 << 20
	layerBytes := s.current.arena.bytes + int64(cap(s.current.blocks))*blockBytes
	if layerBytes > keptBytes {
		*s = Sweeper{}
		garbage.Collect(2*layerBytes, limit)
	}
}
