// Package checker confirms that no facings leave fewer blind spots on a board than some given ones.
//
// It is all that must be trusted. It imports only the standard library, and computes in exact integers.
// Read it in this order:
//
//	checker.go  counts the blind spots of the facings, and holds that count against a lower bound
//	network.go  says what a network is, and why no number overflows
//	model.go    turns the board into a network whose optimum is at most the board's
//	problem.go  keeps a proven lower bound on a network's optimum, and has the steps Fork and Split
//	bound.go    has the step Bound
//	divide.go   has the step Divide
//	reduce.go   has the rules by which Split shrinks a network, with dominance.go and merge.go
//
// A proof is a series of steps, which a prover hands over one at a time. The prover only chooses: the checker works out
// what each step shows. So a bad choice can make the bound too low, but never untrue. Each step ends, and takes time
// and memory that are bounded by the sizes of the board and of the step. A step that has ended leaves nothing but its result.
package checker

import (
	"context"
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

const (
	empty   = '0'
	wall    = '6'
	maxSide = 1024
)

// Proof is the prover's side of a check.
type Proof interface {
	// Frees reports whether to take a segment as seen from end to end. See model.go.
	Frees(firstCell int, axis Axis) bool
	// Prove takes steps that raise the problem's bound to the target.
	Prove(problem Problem, target int64) error
}

// Check returns the blind spots that the facings leave. Its error is nil only if no facings leave fewer.
// The facings are U, R, D or L for each camera, in reading order.
func Check(ctx context.Context, board Board, facings []byte, proof Proof) (blind int64, err error) {
	board.Cells = slices.Clone(board.Cells) // out of the prover's reach
	if !board.isValid() {
		return 0, errors.New("not a cctv board")
	}
	blind, err = board.blindSpots(facings)
	if err != nil || blind == 0 {
		return blind, err
	}
	problem := newProblem(ctx, networkOf(board, proof.Frees), false)
	if err := proof.Prove(problem, blind); err != nil {
		return blind, err
	}
	if problem.lower < blind {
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

// directions are in clockwise order. A direction or a facing is an index into it.
const directions = "URDL"

var (
	rowStep    = [4]int{-1, 0, 1, 0}
	columnStep = [4]int{0, 1, 0, -1}

	// rays holds the directions in which each type of camera looks when it faces U.
	rays = [...][]int{'1': {0}, '2': {0, 2}, '3': {0, 1}, '4': {3, 0, 1}, '5': {0, 1, 2, 3}}
)

// blindSpots counts the empty cells that no ray crosses.
func (b Board) blindSpots(facings []byte) (blind int64, err error) {
	crossed := make([][4]bool, len(b.Cells)) // by cell and direction
	for at, cell := range b.Cells {
		if !isCamera(cell) {
			continue
		}
		if len(facings) == 0 || strings.IndexByte(directions, facings[0]) < 0 {
			return 0, errors.New("a camera has no facing")
		}
		facing := strings.IndexByte(directions, facings[0])
		facings = facings[1:]
		for _, ray := range rays[cell] {
			b.cast(at, (facing+ray)%4, crossed)
		}
	}
	if len(facings) > 0 {
		return 0, errors.New("a facing has no camera")
	}
	for at, cell := range b.Cells {
		if cell == empty && crossed[at] == [4]bool{} {
			blind++
		}
	}
	return blind, nil
}

// cast marks a ray's cells up to a wall or the edge. It can stop where an earlier ray has gone the same way.
func (b Board) cast(from, direction int, crossed [][4]bool) {
	row, column := from/b.Width, from%b.Width
	for row >= 0 && row < b.Height && column >= 0 && column < b.Width {
		at := row*b.Width + column
		if b.Cells[at] == wall || crossed[at][direction] {
			return
		}
		crossed[at][direction] = true
		row += rowStep[direction]
		column += columnStep[direction]
	}
}
