// Package prover finds the steps of a proof, and hands them to package checker.
//
// Nothing here is trusted. It runs the solver's search on the checker's own networks, knowing the bound to reach.
// The board is split into parts. A part is proven by bounds and forks or, where the solver needs them, by pieces.
// Each piece is split again, and so is a part that has lost most of its states.
package prover

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/cctv/internal/anytime"
	"github.com/boardmill/boardmill/solver/cctv/internal/checker"
	"github.com/boardmill/boardmill/solver/cctv/internal/network"
	"github.com/boardmill/boardmill/solver/cctv/internal/segments"
	"github.com/boardmill/boardmill/solver/internal/poll"
)

var errBelowTarget = fmt.Errorf("%w: the prover has come on a solution below the bound to be proven", checker.ErrRefused)

// Prover is the checker.Proof of one board.
type Prover struct {
	ctx   context.Context //nolint:containedctx // It lives for one proof.
	meter poll.Meter
	model segments.Model
	shape network.Shape // the most that the checker's network can hold
	room  room
}

// New prepares a proof for a valid board, within so many bytes for itself and the checker.
// Its errors, and those of Prove, are solver.ErrMemory, the context's, or match checker.ErrRefused.
func New(ctx context.Context, board solver.Grid, memory int64) (*Prover, error) {
	p := &Prover{ctx: ctx, meter: poll.New(ctx), room: room(memory)}
	if err := p.room.take(p.model.Load(board) + cellBytes*int64(len(board.Cells))); err != nil {
		return nil, err
	}
	if _, ok := p.model.Settle(&p.meter); !ok {
		return nil, p.meter.Err()
	}
	p.shape = modelShape(board, &p.model)
	return p, p.room.take(checkedBytes(p.shape))
}

// Frees frees the segments that the solver sees whole, which leaves the optimum as it is.
func (p *Prover) Frees(firstCell int, axis checker.Axis) bool {
	return p.model.IsWhole(firstCell, int(axis))
}

// Prove raises the bound of the whole board.
func (p *Prover) Prove(problem checker.Problem, target int64) error {
	err := p.split(problem, p.shape, aim{target: target, unit: 1, mayDivide: true}, p.room)
	if err == nil && problem.Lower() < target && p.meter.Look() {
		return p.meter.Err() // which may have cut a reduction short
	}
	return err
}

// aim is what is to be proven of a network.
type aim struct {
	target    int64
	unit      int64 // the cost of one cell
	mayDivide bool  // whether the solver is to be asked for pieces before any fork
}

// split proves a problem of at most some shape.
func (p *Prover) split(problem checker.Problem, shape network.Shape, aim aim, room room) error {
	if err := room.holds(splitBytes(shape)); err != nil {
		return err
	}
	return problem.Split(p.reduce, func(base int64, problems []checker.Problem) error {
		missing := aim.target - base
		var parts []*part
		for _, problem := range problems {
			if p.meter.Look() {
				return p.meter.Err()
			}
			part := p.newPart(problem, aim)
			if err := room.take(partBytes(part.net.Shape())); err != nil {
				return err
			}
			missing -= part.base
			parts = append(parts, part)
		}
		return proveParts(parts, missing, room)
	})
}

// proveParts raises the parts' bounds by what is missing.
// The largest need not be solved first: it must give what the others leave.
func proveParts(parts []*part, missing int64, room room) (err error) {
	slices.SortStableFunc(parts, func(a, b *part) int { return cmp.Compare(a.net.Size(), b.net.Size()) })
	for i, part := range parts {
		if missing <= 0 {
			break
		}
		found, isLargest := anytime.Finding{Lower: missing}, i == len(parts)-1
		if !isLargest {
			if found, err = part.solve(missing, room); err != nil {
				return err
			}
		}
		part.target = found.Lower
		part.mayDivide = part.mayDivide && isLargest
		if found.Division != nil {
			err = part.divide(found, room)
		} else {
			err = part.branch(room)
		}
		if err != nil {
			return err
		}
		missing -= found.Lower
	}
	return nil
}
