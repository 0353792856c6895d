package checker

import "slices"

// A segment is a stretch of a row or column, from wall to wall, that holds a camera. Rays stay within their segments.
// The proof may free any segments: the model takes them as seen from end to end, and asks nothing of their cameras.
// That can only lower the optimum. Each other segment is cut into links of a few cameras, and each link is a node.
//
// What must be shown is that any facings give a solution which costs no more than their blind spots.
// Give each link the state that says where the first forward ray and the last backward ray on it start. Then:
//
//   - An empty cell is counted once at most, and only if each segment through it leaves it unseen.
//   - No camera is taken by both of its segments, as the comment on takes shows.
//   - A link needs a ray from its neighbour only if one comes, and then that neighbour does not say that it gives none.
//
// So no hard edge is paid, and the network's optimum is at most the board's.

// Axis is the way that a segment runs. Forward is to the right, or down.
type Axis int

// The axes.
const (
	Across Axis = iota
	Down
)

// linkCameras is the most cameras in a link, whose states grow with their square.
const linkCameras = 7

// The flags of a link. Its gap j is the empty cells that come after j of its cameras.
const (
	gapUnseen   = 0                           // plus the gap
	cameraTaken = gapUnseen + linkCameras + 1 // plus the camera

	needsForwardRay    = cameraTaken + linkCameras // from the link before
	givesNoBackwardRay = needsForwardRay + 1       // to the link before
	needsBackwardRay   = needsForwardRay + 2       // from the link after
	givesNoForwardRay  = needsForwardRay + 3       // to the link after
)

type model struct {
	board Board
	net   Network

	// By cell.
	isFreed  []bool  // it lies in a freed segment
	holders  []uint8 // the other segments that it lies in: 0, 1 or 2
	rowFlags []Flag  // if there are 2, the flag that it has in its row
}

type segment struct {
	axis  Axis
	cells []int
}

func networkOf(board Board, frees func(firstCell int, axis Axis) bool) Network {
	area := len(board.Cells)
	m := model{board: board, isFreed: make([]bool, area), holders: make([]uint8, area), rowFlags: make([]Flag, area)}
	var kept []segment
	board.forEachSegment(func(s segment) {
		if frees(s.cells[0], s.axis) {
			for _, at := range s.cells {
				m.isFreed[at] = true
			}
			return
		}
		for _, at := range s.cells {
			m.holders[at]++
		}
		kept = append(kept, segment{s.axis, slices.Clone(s.cells)})
	})
	for _, s := range kept {
		m.addSegment(s)
	}
	m.addUnseeable()
	return m.net
}

// forEachSegment visits those of all rows, and then those of all columns. It reuses their list of cells.
func (b Board) forEachSegment(visit func(segment)) {
	var cells []int
	walkLine := func(axis Axis, first, stride, length int) {
		for i := range length + 1 {
			if at := first + i*stride; i < length && b.Cells[at] != wall {
				cells = append(cells, at)
				continue
			}
			if slices.ContainsFunc(cells, func(at int) bool { return isCamera(b.Cells[at]) }) {
				visit(segment{axis, cells})
			}
			cells = cells[:0]
		}
	}
	for row := range b.Height {
		walkLine(Across, row*b.Width, 1, b.Width)
	}
	for column := range b.Width {
		walkLine(Down, column, b.Width, b.Height)
	}
}

// addUnseeable adds a node with no choice, which costs the empty cells that lie in no segment.
func (m *model) addUnseeable() {
	var unseeable State
	for at, cell := range m.board.Cells {
		if cell == empty && !m.isFreed[at] && m.holders[at] == 0 {
			unseeable.Cost++
		}
	}
	m.net.Nodes = append(m.net.Nodes, []State{unseeable})
}

// link is a node in the making.
type link struct {
	cameras             []byte                 // their types
	private             [linkCameras + 1]int64 // by gap: the cells that no other segment can see
	hasBefore, hasAfter bool                   // whether the segment has a link on that side
}

func (m *model) addSegment(s segment) {
	var l link
	for _, at := range s.cells {
		cell := m.board.Cells[at]
		if isCamera(cell) && len(l.cameras) == linkCameras {
			l.hasAfter = true
			m.addLink(l)
			l = link{hasBefore: true}
		}
		node, gap := len(m.net.Nodes), len(l.cameras)
		switch {
		case isCamera(cell):
			m.cross(at, s.axis, Flag{node, cameraTaken + len(l.cameras)}, Infinite)
			l.cameras = append(l.cameras, cell)
		case m.holders[at] == 2:
			m.cross(at, s.axis, Flag{node, gapUnseen + gap}, 1)
		case !m.isFreed[at]:
			l.private[gap]++
		}
	}
	m.addLink(l)
}

// cross joins the flags that a cell has in its row and in its column, if it has both.
func (m *model) cross(at int, axis Axis, flag Flag, weight int64) {
	switch {
	case m.holders[at] < 2:
	case axis == Across:
		m.rowFlags[at] = flag
	default:
		m.net.Edges = append(m.net.Edges, Edge{m.rowFlags[at], flag, weight})
	}
}

func (m *model) addLink(l link) {
	node := len(m.net.Nodes)
	m.net.Nodes = append(m.net.Nodes, l.states())
	if l.hasBefore {
		m.net.Edges = append(m.net.Edges,
			Edge{Flag{node - 1, givesNoForwardRay}, Flag{node, needsForwardRay}, Infinite},
			Edge{Flag{node - 1, needsBackwardRay}, Flag{node, givesNoBackwardRay}, Infinite})
	}
}

// A ray starts at one of a link's cameras, which count from 0, or before or after them all. A forward ray that starts
// before them comes from an earlier link, and one that starts after them is no ray. For a backward ray it is the reverse.
const before = -1

func (l link) after() int { return len(l.cameras) }

// states has one for each pair of starts that facings can give.
func (l link) states() []State {
	starts := len(l.cameras) + 1
	states := make([]State, 0, starts*starts)
	for forward := before; forward <= l.after(); forward++ {
		for backward := before; backward <= l.after(); backward++ {
			if l.isPossible(forward, backward) {
				states = append(states, l.state(forward, backward))
			}
		}
	}
	return states
}

func (l link) isPossible(forward, backward int) bool {
	if forward == before && !l.hasBefore || backward == l.after() && !l.hasAfter {
		return false
	}
	if forward == backward && forward != before && forward != l.after() {
		return canLookBothWays(l.cameras[forward])
	}
	return true
}

func (l link) state(forward, backward int) (state State) {
	raiseIf := func(condition bool, bit int) {
		if condition {
			state.Flags |= 1 << bit
		}
	}
	raiseIf(forward == before, needsForwardRay)
	raiseIf(forward == l.after(), givesNoForwardRay)
	raiseIf(backward == l.after(), needsBackwardRay)
	raiseIf(backward == before, givesNoBackwardRay)
	for i, camera := range l.cameras {
		raiseIf(takes(camera, i == forward, i == backward), cameraTaken+i)
	}
	// The backward ray sees the gaps up to its start, and the forward ray those beyond its own.
	for gap := backward + 1; gap <= forward; gap++ {
		state.Flags |= 1 << (gapUnseen + gap)
		state.Cost += l.private[gap]
	}
	return state
}

func canLookBothWays(camera byte) bool { return camera != '1' && camera != '3' }

// takes reports whether a segment takes a camera by asking these rays of it. Its row and its column cannot both do so:
// types 1 and 2 look along one axis only, and type 4 looks both ways along one only.
func takes(camera byte, forward, backward bool) bool {
	switch camera {
	case '1', '2':
		return forward || backward
	case '4':
		return forward && backward
	}
	return false
}
