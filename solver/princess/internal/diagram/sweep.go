package diagram

import (
	"math"
	"math/big"
	"slices"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/garbage"
	"github.com/boardmill/boardmill/solver/internal/poll"
	"github.com/boardmill/boardmill/solver/princess/internal/team"
)

// chunkBytes is about the counts that one job of the team fills.
const chunkBytes = 128 << 10

// Task says which groups to count: those with at most Limit cells of the tracked letter.
type Task struct {
	Diagram *Diagram
	Board   solver.Grid
	Tracked byte
	Limit   int
	Bytes   int64 // the memory that the sweep may use

	// Advance is told each further share of the tile that has been swept.
	Advance func(share float64)
}

// Sweeper holds the scratch space of a sweep. The zero value is ready.
//
// A node has a row of counts for each of its cells on a diagonal, with a column for each number of the tracked letter.
// Filling a layer takes only the layer below, on this diagonal and on the next. So the layers go round a ring,
// which holds little more than one diagonal.
type Sweeper struct {
	task   Task
	team   *team.Team
	layers []layerCounts
	ring   []byte
	head   int // where the next layer goes in the ring

	diagonal  int
	isTracked []byte // by row of the diagonal: 1 or 0
	toGo      int    // the layer that is being filled
	batches   []*batch
}

// layerCounts says where a layer's counts lie.
type layerCounts struct {
	columns int
	boxes   []box     // by node: the cells at which a group from the tile can have it
	chunks  []chunk   // each ends where the next starts
	starts  [2]int    // in the ring, on this diagonal and the next
	spans   [2][]span // by node, on this diagonal and the next
}

// chunk is a run of nodes with a place of their own, so that any goroutine can fill it.
type chunk struct{ firstNode, start int }

// span is a node's rows on a diagonal.
type span struct {
	start    uint32 // from the start of the layer, in units of spanUnit
	top, end int16
}

const (
	spanUnit       = 2
	mostLayerBytes = spanUnit * math.MaxUint32
)

// nodeBytes is a node's box and its spans.
const nodeBytes = 24

func (l *layerCounts) bytes() int { return l.chunks[len(l.chunks)-1].start }

// Count adds the groups whose first cell is in a tile to the total. The diagram must be whole.
// It fails with the team's error, or with solver.ErrMemory if not even one first cell can be swept.
func (s *Sweeper) Count(t *team.Team, task Task, tile Tile, total *big.Int) error {
	s.task, s.team = task, t
	s.isTracked = resize(s.isTracked, task.Board.Height)
	s.batches = append(s.batches, make([]*batch, max(t.Seats-len(s.batches), 0))...)
	return s.countIn(box(tile), 1, total)
}

// countIn halves a share of the tile until it fits the memory.
func (s *Sweeper) countIn(tile box, share float64, total *big.Int) error {
	reach, ringBytes, largestLayer := s.arrange(tile)
	if s.team.Err() != nil {
		return s.team.Err()
	}
	room := s.task.Bytes - int64(nodeBytes*nodesFor(s.task.Diagram.Size()))
	if int64(ringBytes) <= room && int64(largestLayer) <= mostLayerBytes {
		s.resizeRing(ringBytes)
		return s.sweep(tile, reach, share, total)
	}
	if tile.height() == 1 && tile.width() == 1 {
		return solver.ErrMemory
	}
	first, second := tile.halves()
	if err := s.countIn(first, share/2, total); err != nil {
		return err
	}
	return s.countIn(second, share/2, total)
}

func (s *Sweeper) resizeRing(bytes int) {
	if held := cap(s.ring); held < bytes {
		s.ring = nil
		garbage.Collect(int64(held), s.task.Bytes)
		s.ring = make([]byte, bytes)
	}
	s.ring = s.ring[:bytes]
}

// Bytes returns the memory that the sweeper holds for the next board.
func (s *Sweeper) Bytes() int64 { return int64(cap(s.ring)) }

// arrange gives each node its box and each layer its chunks.
// It returns the hull of the boxes, and the sizes of the ring and of the largest layer.
func (s *Sweeper) arrange(tile box) (reach box, ringBytes, largest int) {
	layers := s.task.Diagram.layers
	board := box{bottom: int16(s.task.Board.Height), right: int16(s.task.Board.Width)}
	s.layers = resize(s.layers, len(layers))
	for toGo, l := range layers {
		counts := &s.layers[toGo]
		counts.columns = min(toGo, s.task.Limit) + 1
		counts.boxes = resize(counts.boxes, len(l.nodes))
		clear(counts.boxes)
	}
	s.layers[len(layers)-1].boxes[0] = tile
	reach = tile
	for toGo := len(layers) - 1; toGo > 0; toGo-- {
		l, counts, below := &layers[toGo], &s.layers[toGo], s.layers[toGo-1].boxes
		counts.chunks = append(counts.chunks[:0], chunk{})
		bytes := 0
		for i, n := range poll.Each(&s.team.Meter, l.nodes, 20) {
			cells := counts.boxes[i].inside(board, n.margin)
			counts.boxes[i] = cells
			if cells.empty() {
				continue
			}
			for _, e := range l.edgesOf(i) {
				below[e.child] = below[e.child].hull(cells.moved(e))
			}
			reach = reach.hull(cells)
			if bytes-counts.bytes() >= chunkBytes {
				bytes += overrun
				counts.chunks = append(counts.chunks, chunk{i, bytes})
			}
			bytes += min(cells.height(), cells.width()) * counts.columns * n.word.bytes()
		}
		counts.chunks = append(counts.chunks, chunk{len(l.nodes), bytes + overrun})
		ringBytes += counts.bytes()
		largest = max(largest, counts.bytes())
	}
	// Two layers are there for both diagonals, and one may not fit before the ring's end.
	return reach, s.endBytes() + ringBytes + 3*largest, largest
}

// endBytes is the start of the ring, which always holds the end node's one way for each row.
func (s *Sweeper) endBytes() int { return s.task.Board.Height * word16.bytes() }

func (s *Sweeper) sweep(tile, reach box, share float64, total *big.Int) error {
	s.begin()
	root := &s.layers[len(s.layers)-1]
	diagonals := reach.lastDiagonal() - tile.firstDiagonal() + 1
	fill := s.fill
	for s.diagonal = reach.lastDiagonal(); s.diagonal >= tile.firstDiagonal(); s.diagonal-- {
		s.readLetters(reach)
		for s.toGo = 1; s.toGo < len(s.layers); s.toGo++ {
			counts := &s.layers[s.toGo]
			s.turn(counts)
			if !s.team.Each(0, len(counts.chunks)-1, fill, nil) {
				return s.team.Err()
			}
		}
		s.collect(root, total)
		s.task.Advance(share / float64(diagonals))
	}
	return nil
}

// begin leaves no ways on the diagonal after the last.
func (s *Sweeper) begin() {
	for toGo := range s.layers {
		counts := &s.layers[toGo]
		for i := range counts.spans {
			counts.spans[i] = resize(counts.spans[i], len(counts.boxes))
		}
		clear(counts.spans[0])
	}
	ones := view[uint16](s.ring, s.task.Board.Height)
	for row := range ones {
		ones[row] = 1
	}
	s.layers[0].spans[0][0].end = int16(len(ones))
	s.head = s.endBytes()
}

func (s *Sweeper) readLetters(reach box) {
	board := s.task.Board
	top, end := reach.rowsOn(s.diagonal)
	for row := top; row < end; row++ {
		s.isTracked[row] = 0
		if board.Cells[row*board.Width+s.diagonal-row] == s.task.Tracked {
			s.isTracked[row] = 1
		}
	}
}

// turn makes a layer's counts those of the next diagonal, and finds it a new place in the ring.
func (s *Sweeper) turn(counts *layerCounts) {
	if s.head+counts.bytes() > len(s.ring) {
		s.head = s.endBytes()
	}
	counts.starts = [2]int{s.head, counts.starts[0]}
	counts.spans = [2][]span{counts.spans[1], counts.spans[0]}
	s.head += counts.bytes()
}

// collect adds the root's ways to the total.
func (s *Sweeper) collect(root *layerCounts, total *big.Int) {
	ways, length := s.ring[root.starts[0]:], int(root.spans[0][0].end-root.spans[0][0].top)*root.columns
	switch s.task.Diagram.layers[len(s.layers)-1].nodes[0].word {
	case word16:
		addUp(view[uint16](ways, length), total)
	case word32:
		addUp(view[uint32](ways, length), total)
	default:
		addUp(view[uint64](ways, length), total)
	}
}

func addUp[Count count](counts []Count, total *big.Int) {
	var term big.Int
	for _, count := range counts {
		total.Add(total, term.SetUint64(uint64(count)))
	}
}

func resize[T any](slice []T, length int) []T {
	return slices.Grow(slice[:0], length)[:length]
}
