package plain

import "github.com/boardmill/boardmill/solver"

// stepsPerGroup is the cost of visiting one group: its newest cell and that cell's four neighbours.
const stepsPerGroup = 5

// CountGroups counts, one by one, the connected groups of groupSize cells that hold at least minS cells S.
// It returns false if that takes more than maxSteps steps of a few nanoseconds, or if the input is not a princess problem.
func CountGroups(board solver.Grid, groupSize, minS int, maxSteps int64) (count int64, ok bool) {
	if groupSize < 1 || board.Check(solver.Princess) != nil {
		return 0, false
	}
	if groupSize > len(board.Cells) || minS > groupSize {
		return 0, true
	}
	if leastGroups(board, groupSize) > maxSteps/stepsPerGroup {
		return 0, false
	}
	counter := groupCounter{board: board, offered: make([]bool, len(board.Cells)), stepsLeft: maxSteps}
	// Each group is grown from its first cell. Earlier cells stay marked, so they are never offered again.
	for first := range board.Cells {
		counter.offered[first] = true
		counter.queue = append(counter.queue[:0], first)
		if !counter.grow(0, groupSize, minS) {
			return 0, false
		}
	}
	return counter.count, true
}

// leastGroups is a lower bound on the groups of at most groupSize cells: the paths that step only right or down.
func leastGroups(board solver.Grid, groupSize int) int64 {
	length := min(groupSize, board.Height, board.Width, 40)
	starts := int64(board.Height-length+1) * int64(board.Width-length+1)
	return starts << (length - 1)
}

// groupCounter is Redelmeier's method. The queue lists the cells that have touched the growing group, and
// a group takes cells in the order of the queue. A cell that was passed over stays out, so no group is met twice.
type groupCounter struct {
	board            solver.Grid
	queue            []int
	offered          []bool // whether a cell is in the queue, or comes before the group's first cell
	count, stepsLeft int64
}

// grow counts the ways to finish the group with cells from queue[from:] and their neighbours.
// It returns false when the steps run out.
func (g *groupCounter) grow(from, cellsNeeded, sNeeded int) bool {
	end := len(g.queue)
	for i := from; i < end; i++ {
		if g.stepsLeft -= stepsPerGroup; g.stepsLeft < 0 {
			return false
		}
		cell, stillNeeded := g.queue[i], sNeeded
		if g.board.Cells[cell] == 'S' {
			stillNeeded--
		}
		if cellsNeeded == 1 {
			if stillNeeded <= 0 {
				g.count++
			}
			continue
		}
		g.offerNeighbours(cell)
		if !g.grow(i+1, cellsNeeded-1, stillNeeded) {
			return false
		}
		for _, neighbour := range g.queue[end:] {
			g.offered[neighbour] = false
		}
		g.queue = g.queue[:end]
	}
	return true
}

func (g *groupCounter) offerNeighbours(cell int) {
	cellRow, cellColumn := cell/g.board.Width, cell%g.board.Width
	for direction := range 4 {
		row, column := cellRow+rowStep[direction], cellColumn+columnStep[direction]
		if neighbour := row*g.board.Width + column; inside(g.board, row, column) && !g.offered[neighbour] {
			g.offered[neighbour] = true
			g.queue = append(g.queue, neighbour)
		}
	}
}
