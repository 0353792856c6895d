package prover

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/boardmill/boardmill/solver/cctv/internal/anneal"
	"github.com/boardmill/boardmill/solver/cctv/internal/branch"
	"github.com/boardmill/boardmill/solver/cctv/internal/checker"
	"github.com/boardmill/boardmill/solver/cctv/internal/cluster"
	"github.com/boardmill/boardmill/solver/cctv/internal/cycle"
	"github.com/boardmill/boardmill/solver/cctv/internal/network"
	"github.com/boardmill/boardmill/solver/cctv/internal/search"
)

const (
	// A node is split afresh, with a reduction, once the bounds have left it no more than this percentage of the states.
	// On a wide board that parts the last few doubts, where forks would multiply them.
	thinPercent = 40

	stepWork = 1000 // between two looks at that, for each element of the network
)

// tree is a branch and cut of a part. With the target known, every order needs the same nodes, so it goes depth first.
type tree struct {
	*part
	worker   branch.Worker
	annealer anneal.Annealer
}

// branch tries the cheapest means first: the prices of the edges alone, then cuts, then pieces if they serve, then forks.
func (t *part) branch(room room) error {
	shape := t.net.Shape()
	if err := room.holds(treeBytes(shape)); err != nil {
		return err
	}
	if err := t.priceEdges(); err != nil || t.problem.Lower() >= t.base+t.target {
		return err
	}
	root, err := (&tree{part: t}).bound(t.problem, branch.Node{Point: cycle.NewPoint(&t.net)})
	if err != nil || root == nil {
		return err
	}
	if t.isThin(root) {
		return t.split(t.problem, shape, aim{t.base + t.target, t.unit, t.mayDivide}, room)
	}
	if err := room.take(levelBytes(shape, root)); err != nil {
		return err
	}
	if t.mayDivide && cluster.Divide(&t.net, &t.meter) != nil {
		switch found, err := t.solve(t.target, room); {
		case err != nil:
			return err
		case found.Lower < t.target:
			return errBelowTarget
		case found.Division != nil:
			return t.divide(found, room)
		}
	}
	if err := room.take(treeBytes(shape)); err != nil {
		return err
	}
	return (&tree{part: t}).finish(t.problem, root, room)
}

// priceEdges drops no state, since the worker that may follow starts with them all.
func (t *part) priceEdges() error {
	var searcher search.Searcher
	searcher.Reset(t.unit, &t.meter, &network.Budget{})
	searcher.Bound(&t.net)
	prices := make([]uint32, len(t.net.Edges))
	for i, edge := range t.net.Edges {
		prices[i] = uint32(edge.Price)
	}
	return t.problem.Bound(prices, nil, checker.Infinite)
}

// bound raises a node's bound until that levels off, or the node is thin. It returns nil if the node is closed.
func (t *tree) bound(problem checker.Problem, node branch.Node) (*branch.Node, error) {
	var refusal error
	witness := func(r *cycle.Relaxation) {
		refusal = cmp.Or(refusal, problem.Bound(pricesOf(r), cutsOf(r), t.base+t.target))
		t.propagate(problem)
	}
	work := stepWork * int64(t.net.Size())
	step := branch.Step{Net: &t.net, Unit: t.unit, Node: node, Upper: t.target, Work: work, Witness: witness}
	for {
		outcome := t.worker.Advance(step, &t.annealer, &t.meter)
		switch {
		case refusal != nil || t.meter.Err() != nil:
			return nil, cmp.Or(refusal, t.meter.Err())
		case outcome.Upper < t.target:
			return nil, errBelowTarget
		case len(outcome.Nodes) == 0 && problem.Lower() >= t.base+t.target:
			return nil, nil
		case len(outcome.Nodes) == 0: // every flag is fixed, so a reduction leaves no part
			return nil, problem.Split(t.reduce, func(int64, []checker.Problem) error { return nil })
		}
		step.Node = outcome.Nodes[0]
		if step.Node.Fork != nil || t.isThin(&step.Node) {
			return &step.Node, nil
		}
	}
}

// propagate drops the states that the hard edges rule out, as the worker does.
func (t *tree) propagate(problem checker.Problem) {
	for problem.Propagate() && !t.meter.Look() {
	}
}

func (t *part) isThin(node *branch.Node) bool {
	states := 0
	for _, allowed := range node.Point.Allowed {
		states += bits.OnesCount64(allowed)
	}
	return 100*states <= thinPercent*len(t.net.States)
}

// finish closes a node that bound has left open.
func (t *tree) finish(problem checker.Problem, node *branch.Node, room room) error {
	if err := room.take(levelBytes(t.net.Shape(), node)); err != nil {
		return err
	}
	if t.isThin(node) {
		return t.split(problem, t.net.Shape(), aim{target: t.base + t.target, unit: t.unit}, room)
	}
	fork := node.Fork
	closeSide := func(side checker.Problem, up bool) error {
		fixes := slices.Concat(node.Fixes, []branch.Fix{{Port: fork.Port, Up: up}})
		t.propagate(side)
		open, err := t.bound(side, branch.Node{Fixes: fixes, Bound: node.Bound, Point: node.Point})
		if err != nil || open == nil {
			return err
		}
		return t.finish(side, open, room)
	}
	return problem.Fork(t.flags[fork.Port], func(down, up checker.Problem) error {
		// If the target is too high, the likelier side is the one to show it.
		sides := map[bool]checker.Problem{false: down, true: up}
		first := fork.Up
		if err := closeSide(sides[first], first); err != nil {
			return err
		}
		return closeSide(sides[!first], !first)
	})
}

func pricesOf(r *cycle.Relaxation) []uint32 {
	prices := make([]uint32, len(r.Prices))
	for i := range prices {
		prices[i] = uint32(r.HeldPrice(i))
	}
	return prices
}

func cutsOf(r *cycle.Relaxation) (cuts []checker.Cut) {
	hops := make([]checker.Hop, len(r.Hops))
	for i, hop := range r.Hops {
		hops[i].Edge, hops[i].Backward, hops[i].Either = hop.Unpack()
	}
	for _, cut := range r.Cuts {
		if cut.Price > 0 {
			cuts = append(cuts, checker.Cut{Price: uint32(cut.Price), Hops: hops[:cut.Hops]})
		}
		hops = hops[cut.Hops:]
	}
	return cuts
}
