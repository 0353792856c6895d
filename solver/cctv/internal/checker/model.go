package checker

import "slices"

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

const linkCameras = 7 // at most, since a link's states grow with their square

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
	rowFlags []Flag  // the flag that it has in its row
}

func networkOf(board Board, frees func(firstCell int, axis Axis) bool) Network {
	area := len(board.Cells)
	m := model{board: board, isFreed: make([]bool, area), holders: make([]uint8, area), rowFlags: make([]Flag, area)}
	var held []segment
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
		held = append(held, segment{s.axis, slices.Clone(s.cells)})
	})
	for _, s := range held {
		m.addSegment(s)
	}
	var unseeable State // of a node with no choice, which costs the empty cells that lie in no segment
	for at, cell := range board.Cells {
		if cell == empty && !m.isFreed[at] && m.holders[at] == 0 {
			unseeable.Cost++
		}
	}
	return Network{append(m.net.Nodes, []State{unseeable}), m.net.Edges}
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
		flag, weight := Flag{node, gapUnseen + gap}, int64(1)
		if isCamera(cell) {
			flag, weight = Flag{node, cameraTaken + len(l.cameras)}, Infinite
			l.cameras = append(l.cameras, cell)
		}
		switch {
		case m.holders[at] == 2 && s.axis == Across:
			m.rowFlags[at] = flag
		case m.holders[at] == 2:
			m.net.Edges = append(m.net.Edges, Edge{m.rowFlags[at], flag, weight})
		case cell == empty && !m.isFreed[at]:
			l.private[gap]++
		}
	}
	m.addLink(l)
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

// states has one for each pair of starts that facings can give.
func (l link) states() (states []State) {
	after := len(l.cameras)
	for forward := before; forward <= after; forward++ {
		for backward := before; backward <= after; backward++ {
			comesFromNowhere := forward == before && !l.hasBefore || backward == after && !l.hasAfter
			isOneCamera := forward == backward && isIndex(forward, len(l.cameras))
			if !comesFromNowhere && (!isOneCamera || canLookBothWays(l.cameras[forward])) {
				states = append(states, l.state(forward, backward))
			}
		}
	}
	return states
}

func (l link) state(forward, backward int) (state State) {
	raiseIf := func(condition bool, bit int) {
		if condition {
			state.Flags |= 1 << bit
		}
	}
	after := len(l.cameras)
	raiseIf(forward == before, needsForwardRay)
	raiseIf(forward == after, givesNoForwardRay)
	raiseIf(backward == after, needsBackwardRay)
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
	if camera == '4' {
		return forward && backward
	}
	return (camera == '1' || camera == '2') && (forward || backward)
}
