package segments

import (
	"encoding/binary"
	"math/bits"

	"github.com/boardmill/boardmill/solver/cctv/internal/network"
	"github.com/boardmill/boardmill/solver/internal/poll"
)

// linkCameras is the most cameras in one node. A segment's states grow with the square of its
// cameras, so a crowded one is cut into a chain of links, which hard edges oblige to pass rays on.
// With so many, a link has at most 60 states, which is within network.MaxStates.
const linkCameras = 7

// While the network is built, a cell's mark tells which needy segments hold it.
const (
	inRow    = 1 << across
	inColumn = 1 << down
	covered  = 4 // in a whole segment
)

type builder struct {
	sources  []source // by state
	rowPort  []int32  // by cell: the port of its row segment
	nextCell int32    // where the next link starts
}

// Settle settles the segments that need no search, sets Unseen and bounds the shape of the network of the rest.
// It reports false if the meter stopped it.
func (m *Model) Settle(meter *poll.Meter) (plan network.Shape, ok bool) {
	m.wanted = network.Zeroed(m.wanted, len(m.board.Cells))
	if !m.scan(meter) || !m.saturate(meter) {
		return plan, false
	}
	m.marks = network.Zeroed(m.marks, len(m.board.Cells))
	marks := m.marks
	for i := range m.segments {
		s := &m.segments[i]
		mark, stride := uint8(1)<<s.axis, m.stride[s.axis]
		if s.status == whole {
			mark = covered
			m.wantWhole(s)
		}
		for at, end := s.start, s.end; at < end; at += stride {
			marks[at] |= mark
		}
		if meter.Stopped(20 + 2*int((s.end-s.start)/stride)) {
			return plan, false
		}
	}
	m.Unseen, plan.Edges = m.countEmptyCells()
	for i := range m.segments {
		if m.segments[i].status != needy {
			continue
		}
		work := m.plan(&m.segments[i], &plan)
		if meter.Stopped(work) {
			return plan, false
		}
	}
	return plan, true
}

// IsWhole reports whether Settle found that the segment through a cell along an axis can be seen from end to end.
func (m *Model) IsWhole(cell, axis int) bool { return m.marks[cell]&(1<<axis) == 0 }

// countEmptyCells counts those in no segment, and those where two needy ones cross. It takes eight cells at a time.
func (m *Model) countEmptyCells() (unseen, crossings int) {
	const (
		eachByte = 0x0101010101010101
		crossing = inRow | inColumn
	)
	// countZeros counts the bytes whose low three bits are 0. Adding 7 carries any others into the fourth bit.
	countZeros := func(word uint64) int {
		return bits.OnesCount64(^(word&(7*eachByte) + 7*eachByte) & (8 * eachByte))
	}
	cells, marks := m.board.Cells, m.marks
	for ; len(cells) >= 8; cells, marks = cells[8:], marks[8:] {
		digits, eight := binary.LittleEndian.Uint64(cells), binary.LittleEndian.Uint64(marks)
		unseen += countZeros(digits | eight)
		crossings += countZeros(digits | (eight ^ crossing*eachByte))
	}
	for at, cell := range cells {
		if cell == '0' && marks[at] == 0 {
			unseen++
		} else if cell == '0' && marks[at] == crossing {
			crossings++
		}
	}
	return unseen, crossings
}

// plan adds a needy segment to the plan, or finds it idle. It returns the work done.
func (m *Model) plan(s *segment, plan *network.Shape) (work int) {
	at := s.start
	for ; at < s.end && (m.marks[at] >= covered || m.board.Cells[at] != '0'); at += m.stride[s.axis] {
		work += 4
	}
	if at >= s.end {
		s.status = idle
		return work
	}
	cameras := 0
	for i := s.first; i != none; i = m.cameras[i].next[s.axis] {
		cameras++
	}
	links, each := (cameras+linkCameras-1)/linkCameras, min(cameras, linkCameras)
	states := 1 + 2*each + each*(each+1)/2
	if links > 1 {
		states += 2*each + 3
	}
	plan.Nodes += links
	plan.States += links * states
	plan.Ports += 2*cameras + links + 4*(links-1)
	plan.Edges += cameras*int(s.axis) + 2*(links-1)
	return work + 20*cameras
}

// Bytes is the further memory that Build needs.
func (m *Model) Bytes(plan network.Shape) int64 {
	rowPorts, sources := network.Index*int64(len(m.board.Cells)), network.SizeOf[source]()*int64(plan.States)
	return plan.NetworkBytes() + rowPorts + sources
}

// Build makes Network. It reports false if the meter stopped it.
func (m *Model) Build(plan network.Shape, meter *poll.Meter) bool {
	net := &m.Network
	if !network.Reserve(&net.States, plan.States, meter) || !network.Reserve(&net.Edges, plan.Edges, meter) ||
		!network.Reserve(&m.sources, plan.States, meter) {
		return false
	}
	net.Reset(plan)
	m.rowPort = network.Resize(m.rowPort, len(m.board.Cells))
	for axis := range uint8(2) {
		for i := range m.segments {
			s := &m.segments[i]
			if s.axis != axis || s.status != needy {
				continue
			}
			before := net.Size()
			m.nextCell = s.start
			for next := s.first; next != none; {
				next = m.addLink(s, next)
			}
			if meter.Stopped(10*(net.Size()-before) + 4*int((s.end-s.start)/m.stride[axis])) {
				return false
			}
		}
	}
	return true
}

// addLink adds the node that starts with the given camera, and returns the first camera of the next.
func (m *Model) addLink(s *segment, next int32) int32 {
	net := &m.Network
	p := link{axis: s.axis}
	firstPort := int32(len(net.Ports))
	newPort := func() (port int32, flag uint32) {
		port = int32(len(net.Ports))
		net.Ports = append(net.Ports, network.Port{Node: int32(len(net.Nodes))})
		return port, 1 << (port - firstPort)
	}
	if next != s.first {
		// The last two ports of the link before face these two.
		_, p.needsForward = newPort()
		_, p.givesNoBackward = newPort()
		net.Edges = append(net.Edges,
			network.Edge{A: firstPort - 2, B: firstPort, Weight: network.Hard},
			network.Edge{A: firstPort - 1, B: firstPort + 1, Weight: network.Hard})
	}
	at, gapPort := m.nextCell, int32(none)
	cells, marks, stride := m.board.Cells, m.marks, m.stride[s.axis]
	for ; at < s.end; at += stride {
		if cells[at] != '0' {
			if p.count == linkCameras {
				break
			}
			c := &m.cameras[next]
			if spareUnits[c.kind] > 0 && m.segments[c.segment[s.axis^1]].status == needy {
				var port int32
				port, p.claim[p.count] = newPort()
				m.cross(at, s.axis, port, network.Hard)
			}
			p.cells[p.count], p.kinds[p.count], next, gapPort = at, c.kind, c.next[s.axis], none
			p.count++
		} else if marks[at] == inRow|inColumn {
			if gapPort == none {
				gapPort, p.gapFlag[p.count] = newPort()
			}
			m.cross(at, s.axis, gapPort, 1)
		} else if marks[at] < covered {
			p.private[p.count]++
		}
	}
	m.nextCell = at
	if next != none {
		_, p.givesNoForward = newPort()
		_, p.needsBackward = newPort()
	}
	m.addStates(&p)
	net.CloseNode()
	return next
}

// cross joins the two ports at a cell. All rows come before any column.
func (m *Model) cross(at int32, axis uint8, port, weight int32) {
	if axis == across {
		m.rowPort[at] = port
	} else {
		m.Network.Edges = append(m.Network.Edges, network.Edge{A: m.rowPort[at], B: port, Weight: weight})
	}
}
