// Package checker confirms that no facings leave fewer blind spots on a board than some given ones.
//
// It imports only the standard library, and computes in exact integers. Read it in this order:
//
//	checker.go  counts the blind spots of the facings, and holds that count against a lower bound
//	network.go  says what a network is, and why no number overflows
//	model.go    turns the board into a network whose optimum is at most the board's
//	problem.go  keeps a proven lower bound on a network, and has the steps Fork and Propagate
//	bound.go, divide.go and split.go have a step each, and rules.go the rules by which Split shrinks a network
//
// A proof is a series of steps, which a prover takes one at a time, on one goroutine. The prover only chooses: the checker
// works out what each step shows. So a bad choice can make the bound too low, but never untrue. No step searches or repeats
// itself, so the sizes of the network and of the step bound its time and memory.
package checker

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// ErrRefused is matched by the error for a proof that has a faulty step, or that falls short.
var ErrRefused = errors.New("the checker refused the proof")

func refuse(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrRefused, fmt.Sprintf(format, args...))
}

// Board is a grid of the digits 0 for an empty cell, 1 to 5 for a camera and 6 for a wall, row by row.
type Board struct {
	Height, Width int
	Cells         []byte
}

const empty, wall, maxSide = '0', '6', 1024

// Proof is the prover's side of a check.
type Proof interface {
	// Frees reports whether to take a segment as seen from end to end. See model.go.
	Frees(firstCell int, axis Axis) bool
	// Prove takes steps that raise the problem's bound to the target.
	Prove(problem Problem, target int64) error
}

// Check returns the blind spots that the facings leave. Its error is nil only if no facings leave fewer.
// The facings are U, R, D or L for each camera, in reading order.
func Check(board Board, facings []byte, proof Proof) (blind int64, err error) {
	board.Cells = slices.Clone(board.Cells) // out of the prover's reach
	if !board.isValid() {
		return 0, errors.New("not a cctv board")
	}
	blind, err = board.blindSpots(facings)
	if err != nil || blind == 0 {
		return blind, err
	}
	problem := newProblem(networkOf(board, proof.Frees))
	if err := proof.Prove(problem, blind); err != nil {
		return blind, err
	}
	if problem.lower != blind { // a higher bound would be a fault of the checker's own
		return blind, refuse("it shows at least %d blind spots, not %d", problem.lower, blind)
	}
	return blind, nil
}

func (b Board) isValid() bool {
	isSide := func(side int) bool { return side >= 1 && side <= maxSide }
	isForeign := func(cell byte) bool { return cell < empty || cell > wall }
	return isSide(b.Height) && isSide(b.Width) && len(b.Cells) == b.Height*b.Width && !slices.ContainsFunc(b.Cells, isForeign)
}

func isCamera(cell byte) bool { return cell != empty && cell != wall }

// Axis is the way that a segment runs. Forward is to the right, or down.
type Axis int

// The axes.
const (
	Across Axis = iota
	Down
)

// segment is a stretch of a row or column, from wall to wall, that holds a camera. Rays stay within their segments.
type segment struct {
	axis  Axis
	cells []int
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

// looks holds the directions in which each type of camera looks, when it faces U, R, D and L.
var looks = [...][4]string{
	'1': {"U", "R", "D", "L"},
	'2': {"UD", "RL", "UD", "RL"},
	'3': {"UR", "RD", "DL", "LU"},
	'4': {"LUR", "URD", "RDL", "DLU"},
	'5': {"URDL", "URDL", "URDL", "URDL"},
}

// blindSpots counts the empty cells that no ray reaches.
func (b Board) blindSpots(facings []byte) (blind int64, err error) {
	rays := make([]string, len(b.Cells)) // by cell: the directions in which it looks
	for at, cell := range b.Cells {
		if !isCamera(cell) {
			continue
		}
		if len(facings) == 0 || strings.IndexByte("URDL", facings[0]) < 0 {
			return 0, errors.New("a camera has no facing")
		}
		rays[at], facings = looks[cell][strings.IndexByte("URDL", facings[0])], facings[1:]
	}
	if len(facings) > 0 {
		return 0, errors.New("a facing has no camera")
	}
	isSeen := make([]bool, len(b.Cells))
	b.forEachSegment(func(s segment) {
		for _, direction := range [...]string{Across: "RL", Down: "DU"}[s.axis] { // forward, then backward
			hasRay := false
			for _, at := range s.cells {
				hasRay = hasRay || strings.ContainsRune(rays[at], direction)
				isSeen[at] = isSeen[at] || hasRay
			}
			slices.Reverse(s.cells)
		}
	})
	for at, cell := range b.Cells {
		if cell == empty && !isSeen[at] {
			blind++
		}
	}
	return blind, nil
}
