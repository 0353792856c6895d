package cctv

import (
	"context"
	"errors"
	"slices"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/cctv/internal/anytime"
	"github.com/boardmill/boardmill/solver/cctv/internal/network"
	"github.com/boardmill/boardmill/solver/cctv/internal/segments"
	"github.com/boardmill/boardmill/solver/internal/poll"
	"github.com/boardmill/boardmill/solver/internal/relay"
)

// Between two calls of Watch lies at least this work, and this much for each cell, since each call counts the board.
const (
	watchWork     = 20_000_000
	watchCellWork = 200
)

// errUnproven would be a bug: the recount on the board differs from the optimum that a finished search proved.
var errUnproven = errors.New("internal error: the facings do not match the proven bound")

// general holds the buffers of the method for any size.
type general struct {
	meter  poll.Meter
	budget network.Budget
	held   int64 // the sum of what the boards so far took from their budgets
	model  segments.Model
	solver anytime.Solver
	attempt
}

// attempt is one call of SolveWith.
type attempt struct {
	board   solver.Grid
	memory  int64
	options Options

	known   Result // Options.Known, counted anew
	earlier Result // what was known when the search was first begun; it is part of the state
	stage   stage
	key     []byte // see keyOf
	given   []byte // the search in Options.State, until it is restored
	watched int64  // the work at the latest call of Watch
}

type stage uint8

const (
	modelling stage = iota
	loading         // the solver has the network
	searching       // and can be saved
	over            // solved or failed
)

func (g *general) solve(ctx context.Context) (Result, error) {
	if err := g.prepare(); err != nil {
		g.stage = over
		return Result{}, err
	}
	if g.stage == searching && !g.meetsEarlier() {
		var crew *relay.Crew
		if g.options.Crew != nil {
			crew = &g.options.Crew.crew
		}
		if err := g.solver.Search(ctx, crew, g.goOn); err != nil {
			g.stage = over
			return Result{}, err
		}
	}
	if g.meter.Err() != nil {
		return g.stopped()
	}
	result := g.current()
	g.stage = over
	if result.LowerBound != result.UpperBound {
		return result, errUnproven
	}
	return result, nil
}

// prepare goes as far toward a search as the meter lets it and the board needs. Its only error is solver.ErrMemory.
func (g *general) prepare() error {
	if !g.budget.Take(g.model.Load(g.board)) {
		return solver.ErrMemory
	}
	g.recall()
	shape, ok := g.model.Settle(&g.meter)
	if !ok || shape.Nodes == 0 {
		return nil
	}
	if !g.budget.Take(g.model.Bytes(shape)) {
		return solver.ErrMemory
	}
	if !g.model.Build(shape, &g.meter) {
		return nil
	}
	if g.earlier.Facings != nil {
		g.model.Favour(g.earlier.Facings)
	}
	g.stage = loading
	if err := g.solver.Load(&g.model.Network, &g.meter, &g.budget); err != nil {
		return err
	}
	if g.meter.Err() == nil && !g.restore() {
		// The network leans toward the facings in that state, so it is built again.
		g.options.State, g.given = nil, nil
		g.stage, g.budget.Taken = modelling, 0
		return g.prepare()
	}
	if g.meter.Err() == nil {
		g.stage = searching
	}
	return nil
}

// recall takes in what the options say of earlier attempts.
func (g *general) recall() {
	known := g.options.Known
	if known.Facings != nil && g.model.CheckFacings(known.Facings) == nil {
		// They may lie in the model's own buffer.
		known.Facings = slices.Clone(known.Facings)
		known.UpperBound = g.model.Count(known.Facings)
	} else {
		known.Facings = nil
	}
	g.known = known
	if !g.open(g.options.State) {
		known.Nodes = max(known.Nodes, g.earlier.Nodes)
		g.earlier = known
	}
}

// goOn is called after each job of the search.
func (g *general) goOn() bool {
	if g.meetsEarlier() {
		return false
	}
	if g.options.Watch != nil && g.solver.Work-g.watched >= max(watchWork, watchCellWork*int64(len(g.board.Cells))) {
		g.watched = g.solver.Work
		g.options.Watch(unproven(g.current(), g.known))
	}
	return true
}

// meetsEarlier reports whether the bounds meet, with those that the search was begun from.
func (g *general) meetsEarlier() bool {
	lower, upper := g.solver.Bounds()
	r := Result{LowerBound: g.model.Unseen + int(lower), UpperBound: g.model.Unseen + int(upper)}
	r = better(r, g.earlier)
	return r.LowerBound == r.UpperBound
}

// current is the result of the jobs that have been merged.
func (g *general) current() Result {
	if g.stage == modelling {
		return g.resultOf(0, nil)
	}
	lower, _ := g.solver.Bounds()
	return g.resultOf(lower, g.solver.Solution())
}

func (g *general) resultOf(lower int64, solution []int32) Result {
	r := Result{LowerBound: g.model.Unseen + int(lower), Nodes: g.earlier.Nodes}
	r.Facings, r.UpperBound = g.model.Face(solution)
	if g.stage != modelling {
		r.Nodes += g.solver.Nodes
	}
	return better(r, g.earlier)
}

// stopped ends an attempt whose context has ended.
func (g *general) stopped() (Result, error) {
	var result Result
	if g.stage == searching {
		result = g.resultOf(g.solver.Glean())
	} else {
		result = g.current()
	}
	result = unproven(result, g.known)
	if result.UpperBound == 0 {
		g.stage = over
		return result, nil
	}
	// State may be called once the caller has reused the board and the options.
	g.keyOf()
	g.given = slices.Clone(g.given)
	return result, g.meter.Err()
}

// better improves a result with another's bounds and facings. A lower bound that facings disprove is left out.
func better(r, other Result) Result {
	if other.Facings != nil && other.UpperBound < r.UpperBound {
		r.UpperBound, r.Facings = other.UpperBound, other.Facings
	}
	if other.LowerBound <= r.UpperBound {
		r.LowerBound = max(r.LowerBound, other.LowerBound)
	}
	return r
}

// unproven is the best of two results of an unfinished search. It claims no proof, since its facings
// may differ from those that the search will end with.
func unproven(r, known Result) Result {
	r = better(r, known)
	r.LowerBound = max(min(r.LowerBound, r.UpperBound-1), 0)
	r.Nodes = max(r.Nodes, known.Nodes)
	return r
}
