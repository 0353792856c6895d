// Package segments turns a board into a network, and a solution of the network into facings.
//
// A segment is a run of a row or column without walls. What it leaves unseen is one interval, set by
// its first camera that looks forward and its last that looks backward: that pair is its state.
// Two segments meet in at most one cell. An empty cell is blind when both leave it unseen, and a camera
// is overtaxed when both claim it. Either is an edge that costs when two flags are up.
package segments

import (
	"math/bits"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/cctv/internal/network"
)

// The axes.
const (
	across = 0
	down   = 1
)

// Rays are bits, clockwise from up.
var (
	forwardRay  = [2]uint8{across: 2, down: 4}
	backwardRay = [2]uint8{across: 8, down: 1}
	raysFacesUp = [6]uint8{1: 0b0001, 2: 0b0101, 3: 0b0011, 4: 0b1011, 5: 0b1111}
)

const none = -1

type camera struct {
	at      int32
	segment [2]int32 // by axis
	next    [2]int32 // the segment's next camera, or none
	kind    uint8    // 1 to 5
	serves  uint8    // the axis that gets its spare unit; see saturate.go
	wanted  uint8    // the rays asked of it
}

// segment is a run without walls that holds a camera.
type segment struct {
	start, end  int32 // its first cell, and one stride past its last
	first, last int32 // cameras
	units       int16
	axis        uint8
	status      status
}

// Model is one board. The zero value is ready, and keeps its buffers from board to board.
type Model struct {
	Network network.Network
	Unseen  int // empty cells that no camera can see, which Network leaves out

	board    solver.Grid
	stride   [2]int32
	empty    int
	cameras  []camera
	segments []segment
	marks    []uint8 // by cell
	facings  []byte
	columns  []run
	beams    []uint8 // by column
	saturation
	builder
}

// run is the segment that a scan is in.
type run struct{ start, segment int32 }

// Bytes is the memory that a Model needs for a valid board, its network aside.
func Bytes(board solver.Grid) int64 {
	cameras, _ := census(board)
	return int64(6*len(board.Cells) + 8*board.Width + 100*cameras)
}

func census(board solver.Grid) (cameras, empty int) {
	var counts [8]int
	for _, cell := range board.Cells {
		counts[cell&7]++
	}
	return len(board.Cells) - counts[0] - counts[6], counts[0]
}

// Scan finds the cameras and segments of a valid board. After it, Face works.
func (m *Model) Scan(board solver.Grid) {
	cameras, empty := census(board)
	width := int32(board.Width)
	m.board, m.stride, m.empty, m.Unseen = board, [2]int32{1, width}, empty, 0
	m.cameras = network.Resize(m.cameras, cameras)[:0]
	walls := len(board.Cells) - cameras - empty
	m.segments = network.Resize(m.segments, min(2*cameras, 2*walls+board.Height+board.Width))[:0]
	m.columns = network.Resize(m.columns, board.Width)
	for x := range m.columns {
		m.columns[x] = run{int32(x), none}
	}
	size := int32(len(board.Cells))
	for left := int32(0); left < size; left += width {
		row := run{left, none}
		for x, cell := range board.Cells[left : left+width] {
			switch at := left + int32(x); cell {
			case '0':
			case '6':
				m.endRun(&row, at, 1)
				m.endRun(&m.columns[x], at, width)
			default:
				m.cameras = append(m.cameras, camera{
					at: at, kind: cell - '0', next: [2]int32{none, none},
					segment: [2]int32{m.join(&row, across), m.join(&m.columns[x], down)},
				})
			}
		}
		m.endRun(&row, left+width, 1)
	}
	for x := range m.columns {
		m.endRun(&m.columns[x], size+int32(x), width)
	}
}

func (m *Model) endRun(r *run, wall, stride int32) {
	if r.segment != none {
		m.segments[r.segment].end = wall
	}
	*r = run{wall + stride, none}
}

// join adds the next camera to the run's segment, and returns the segment.
func (m *Model) join(r *run, axis uint8) int32 {
	id := int32(len(m.cameras))
	if r.segment == none {
		r.segment = int32(len(m.segments))
		m.segments = append(m.segments, segment{start: r.start, first: id, last: id, axis: axis})
	} else {
		s := &m.segments[r.segment]
		m.cameras[s.last].next[axis], s.last = id, id
	}
	return r.segment
}

// turns gives, by type and wanted rays, the quarter turns that cast the most of those rays.
var turns = func() (table [6][16]uint8) {
	for kind := range table {
		for wanted := range uint8(16) {
			best := &table[kind][wanted]
			for turn := range uint8(4) {
				if bits.OnesCount8(rays(uint8(kind), turn)&wanted) > bits.OnesCount8(rays(uint8(kind), *best)&wanted) {
					*best = turn
				}
			}
		}
	}
	return table
}()

func rays(kind, turn uint8) uint8 {
	return (raysFacesUp[kind]<<turn | raysFacesUp[kind]>>(4-turn)) & 15
}

// Face turns the cameras as the given states of Network ask, and counts the blind spots on the board itself.
// Any nodes may be left out, and states may clash. It is called once a board.
func (m *Model) Face(states []int32) (facings []byte, blind int) {
	for _, state := range states {
		m.want(m.sources[state])
	}
	m.facings = network.Resize(m.facings, len(m.cameras))
	m.marks = network.Zeroed(m.marks, len(m.board.Cells))
	// Each camera's rays go in the low half of its cell's mark.
	for i, c := range m.cameras {
		turn := turns[c.kind][c.wanted]
		m.facings[i], m.marks[c.at] = "URDL"[turn], rays(c.kind, turn)
	}
	return m.facings, m.countBlind()
}

// countBlind carries the rays in marks through the board, one sweep for right and down and one for left and up.
func (m *Model) countBlind() (blind int) {
	const up, right, downward, left, seen = 1, 2, 4, 8, 16
	passes := [8]uint8{15, 15, 15, 15, 15, 15, 0}
	isEmpty := [8]uint8{1}
	width := m.board.Width
	m.beams = network.Zeroed(m.beams, width)
	beams := m.beams
	for start := 0; start < len(m.marks); start += width {
		marks, beam := m.marks[start:start+width], uint8(0)
		for x, cell := range m.board.Cells[start : start+width] {
			beam = (beam&right | beams[x]&downward | marks[x]&(right|downward)) & passes[cell&7]
			beams[x] = beam
			marks[x] |= (beam + 15) & seen
		}
	}
	clear(beams)
	for start := len(m.marks) - width; start >= 0; start -= width {
		marks, cells, beam := m.marks[start:start+width], m.board.Cells[start:start+width], uint8(0)
		for x := width - 1; x >= 0; x-- {
			beam = (beam&left | beams[x]&up | marks[x]&(left|up)) & passes[cells[x]&7]
			beams[x] = beam
			blind += int(^(marks[x] | (beam + 15)) / seen & isEmpty[cells[x]&7])
		}
	}
	return blind
}
