package frontier

import (
	"math"
	"slices"

	"github.com/boardmill/boardmill/solver/internal/poll"
)

// MaxWidth is the widest frontier. Its automaton alone needs gigabytes to build.
const MaxWidth = 15

// Automaton holds every frontier of one width and the moves between them. It depends on no board or rule.
type Automaton struct {
	columns []column
	fanIn   int // the most sources of any state
}

// column lists the frontiers just after a cell of that column was decided. The first is the empty one.
type column struct {
	states  []state
	sources []int32 // states of the column before, grouped by the state that they lead to
}

type state struct {
	sourcesEnd int32
	taken      uint8 // 1 if the cell just decided is in the group
	lacking    uint8 // the fewest further cells that join all the pieces
}

func (c *column) sourcesOf(state int) []int32 {
	var start int32
	if state > 0 {
		start = c.states[state-1].sourcesEnd
	}
	return c.sources[start:c.states[state].sourcesEnd]
}

// labels has four bits for the latest cell of each column: 0 if it is not in the group, else the number of its piece.
// Pieces are numbered from the left, so each frontier has one spelling.
type labels uint64

func (l labels) at(column int) labels { return l >> (4 * column & 63) & 15 }

// next decides the cell below a column. It reports false if that cuts a piece off from the frontier.
func (l labels) next(column int, take bool) (labels, bool) {
	const newPiece = 15
	above := l.at(column)
	l &^= 15 << (4 * column)
	var left labels
	if take {
		if column > 0 {
			left = l.at(column - 1)
		}
		if above == 0 {
			above = newPiece
		}
		l |= above << (4 * column)
	}
	var renamed [16]labels
	var result, pieces labels
	for shift := 0; l != 0; shift, l = shift+4, l>>4 {
		piece := l & 15
		if piece == 0 {
			continue
		}
		if piece == left {
			piece = above
		}
		if renamed[piece] == 0 {
			pieces++
			renamed[piece] = pieces
		}
		result |= renamed[piece] << (shift & 63)
	}
	return result, above == 0 || renamed[above] != 0
}

// onePiece reports whether no label is above 1.
func (l labels) onePiece() bool {
	const oneInEach = 0x1111111111111111
	return l&^oneInEach == 0
}

// cutOff stands for the state after a move that is not allowed.
const cutOff = -1

// graph is a column while the automaton is being built.
type graph struct {
	frontiers []labels
	index     map[labels]int32
	moves     [][2]int32 // by state: the state of the next column after leaving or taking its cell
}

// NewAutomaton explores the frontiers of a width, or returns nil if the meter stops.
func NewAutomaton(meter *poll.Meter, width int) *Automaton {
	graphs := explore(meter, width)
	a := &Automaton{columns: make([]column, width)}
	for c := range graphs {
		if meter.Err() != nil {
			return nil
		}
		a.columns[c] = invert(meter, graphs[(c+width-1)%width].moves, graphs[c].frontiers, c)
		for state := range a.columns[c].states {
			a.fanIn = max(a.fanIn, len(a.columns[c].sourcesOf(state)))
		}
	}
	for changed := meter.Err() == nil; changed; {
		changed = a.lowerLacking(meter, graphs)
	}
	if meter.Err() != nil {
		return nil
	}
	return a
}

func explore(meter *poll.Meter, width int) []graph {
	graphs := make([]graph, width)
	expected := int(states(width))
	for c := range graphs {
		graphs[c] = graph{make([]labels, 1, expected), make(map[labels]int32, min(expected, 1<<12)), make([][2]int32, 0, expected)}
		graphs[c].index[0] = 0
	}
	unexplored := func(g graph) bool { return len(g.moves) < len(g.frontiers) }
	for c := 0; slices.ContainsFunc(graphs, unexplored); c = (c + 1) % width {
		from, to := &graphs[(c+width-1)%width], &graphs[c]
		for len(from.moves) < len(from.frontiers) {
			if meter.Stopped(250) {
				return graphs
			}
			frontier := from.frontiers[len(from.moves)]
			from.moves = append(from.moves, [2]int32{to.find(frontier.next(c, false)), to.find(frontier.next(c, true))})
		}
	}
	return graphs
}

func (g *graph) find(frontier labels, allowed bool) int32 {
	if !allowed {
		return cutOff
	}
	index, known := g.index[frontier]
	if !known {
		index = int32(len(g.frontiers))
		g.index[frontier] = index
		g.frontiers = append(g.frontiers, frontier)
	}
	return index
}

// invert turns the moves into a column round, so that each state lists its sources.
func invert(meter *poll.Meter, moves [][2]int32, frontiers []labels, c int) column {
	states := make([]state, len(frontiers))
	for _, targets := range moves {
		if meter.Stopped(10) {
			return column{}
		}
		for _, target := range targets {
			if target != cutOff {
				states[target].sourcesEnd++
			}
		}
	}
	var start int32
	for i, frontier := range frontiers {
		s := &states[i]
		sourceCount := s.sourcesEnd
		s.sourcesEnd = start // it moves to the end as the sources are filled in
		start += sourceCount
		s.taken = uint8(min(frontier.at(c), 1))
		if !frontier.onePiece() {
			s.lacking = math.MaxUint8 - 1 // not known yet; adding a cell must not wrap round
		}
	}
	sources := make([]int32, start)
	for source, targets := range moves {
		if meter.Stopped(10) {
			return column{}
		}
		for _, target := range targets {
			if target != cutOff {
				sources[states[target].sourcesEnd] = int32(source)
				states[target].sourcesEnd++
			}
		}
	}
	return column{states, sources}
}

// lowerLacking is one round of Bellman and Ford's shortest paths. It reports whether another is needed.
func (a *Automaton) lowerLacking(meter *poll.Meter, graphs []graph) (changed bool) {
	for c := len(graphs) - 1; c >= 0; c-- {
		states, next := a.columns[c].states, a.columns[(c+1)%len(graphs)].states
		for i, targets := range graphs[c].moves {
			if meter.Stopped(10) {
				return false
			}
			for taken, target := range targets {
				if target != cutOff && next[target].lacking+uint8(taken) < states[i].lacking {
					states[i].lacking, changed = next[target].lacking+uint8(taken), true
				}
			}
		}
	}
	return changed
}
