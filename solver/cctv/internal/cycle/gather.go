package cycle

import (
	"math/bits"

	"github.com/boardmill/boardmill/solver/cctv/internal/dual"
	"github.com/boardmill/boardmill/solver/cctv/internal/network"
	"github.com/boardmill/boardmill/solver/internal/poll"
)

// Most states and edges are far from moving, so each round gathers the rest into flat lists first.

// These set only how fast the bound rises.
const (
	nearSlack = one         // a state this near the cheapest takes part in a round
	margin    = one / 5     // an edge whose mass is this far from one unit sits a round out
	sumGive   = 4 * one     // the give of a sum, times its rows
	edgeGive  = 3 * one / 4 // the give of an overlap, times its weight
	leastGive = one / 2     // of a row's sums and overlaps together
)

// The first two sums stand for every set that holds none, or all, of its node's moving states.
const (
	neverSum = iota
	alwaysSum
	constantSums
)

// hardOverlap is the first overlap, which stands for every hard edge and stays 0.
const hardOverlap = 0

// nodeView finds a node's sums.
type nodeView struct {
	moving     stateSet
	firstState int32 // in states
	lastSum    int32
	stiffness  int64
}

// sumKey says which states a sum adds up.
type sumKey struct {
	states   stateSet
	node     int32
	previous int32 // sum of the same node
	rows     int32
}

func (r *Relaxation) gather() bool {
	r.gatherStates()
	r.keys = append(r.keys[:0], sumKey{}, sumKey{})
	r.sums = append(r.sums[:0], sum{}, sum{target: one * one, mass: one})
	r.memberRoom = r.quota.members
	r.portSum = network.Resize(r.portSum, len(r.net.Ports))
	if r.meter.Stopped(0) {
		return false
	}
	for p, port := range poll.Each(r.meter, r.net.Ports, 15) {
		r.portSum[p] = r.sumOf(port.Node, r.raisers[p])
	}
	r.gatherCuts()
	if r.meter.Stopped(0) {
		return false
	}
	r.gatherEdges()
	r.setGives()
	r.setSteps()
	return !r.meter.Stopped(0)
}

// gatherStates lists the states that have a share or are nearly the cheapest.
func (r *Relaxation) gatherStates() {
	r.views = network.Resize(r.views, len(r.net.Nodes))
	r.states, r.groups = r.states[:0], r.groups[:0]
	for id, n := range poll.Each(r.meter, r.net.Nodes, 40) {
		view := nodeView{firstState: int32(len(r.states))}
		near := r.least[id] + nearSlack*r.unit
		for states := r.Allowed[id]; states != 0; states &= states - 1 {
			bit := bits.TrailingZeros64(states)
			i := n.FirstState + int32(bit)
			if r.Shares[i] > 0 || r.payment[i] <= near {
				view.moving |= 1 << bit
				r.states = append(r.states, dual.MovingState{Fixed: int64(r.net.States[i].Cost) * one, Share: r.Shares[i], Index: i})
			}
		}
		if len(r.states) == int(view.firstState)+1 {
			r.Shares[r.states[view.firstState].Index] = one
			r.states = r.states[:view.firstState]
		} else {
			r.groups = append(r.groups, group{node: int32(id), endState: int32(len(r.states))})
		}
		r.views[id] = view
	}
}

// sumOf finds or makes the sum of the moving states in a set.
func (r *Relaxation) sumOf(node int32, states stateSet) int32 {
	view := &r.views[node]
	states &= view.moving
	switch states {
	case 0:
		return neverSum
	case view.moving:
		return alwaysSum
	}
	for i := view.lastSum; i != 0; i = r.keys[i].previous {
		if r.keys[i].states == states {
			return i
		}
	}
	r.memberRoom -= bits.OnesCount64(states)
	if r.memberRoom < 0 || len(r.sums) >= r.quota.sums {
		return neverSum // its rows then lose their prices
	}
	r.keys = append(r.keys, sumKey{states: states, node: node, previous: view.lastSum})
	r.sums = append(r.sums, sum{})
	view.lastSum = int32(len(r.sums) - 1)
	return view.lastSum
}

// enter makes a row a part of a sum's load.
func (r *Relaxation) enter(sum, price int32) {
	r.sums[sum].load += int64(price)
	r.keys[sum].rows++
}

func (r *Relaxation) gatherCuts() {
	r.overlapOf = network.Zeroed(r.overlapOf, len(r.net.Edges))
	r.overlaps = append(r.overlaps[:0], overlap{})
	r.cuts, r.terms = r.cuts[:0], r.terms[:0]
	for _, cut := range poll.Each(r.meter, r.Cuts, 120) {
		first := len(r.terms)
		hops := r.Hops[first : first+int(cut.Hops)]
		for i, hop := range hops {
			test := r.tests[first+i]
			t := term{r.sumOf(test.node, test.passers), r.overlapAt(hop.edge())}
			r.enter(t.sum, cut.Price)
			r.terms = append(r.terms, t)
		}
		r.cuts = append(r.cuts, movingCut{price: cut.Price, hops: int32(len(hops)), limit: limitOf(hops) * one * one})
	}
}

// overlapAt finds or makes the overlap of an edge that is in a cut.
func (r *Relaxation) overlapAt(edge int32) int32 {
	weight := int64(r.net.Edges[edge].Weight)
	if weight < network.Hard && r.overlapOf[edge] == hardOverlap {
		r.overlapOf[edge] = int32(len(r.overlaps))
		excess := r.cutLoad[edge] + int64(r.Prices[edge]) - weight*one
		r.overlaps = append(r.overlaps, overlap{paid: int64(r.Paid[edge]) * one, excess: excess, give: max(edgeGive/weight, 1)})
	}
	return r.overlapOf[edge]
}

// gatherEdges lists the edges that are in a cut, and the others whose price is not held at one end of its range.
func (r *Relaxation) gatherEdges() {
	r.plain, r.shared = r.plain[:0], r.shared[:0]
	for i, edge := range poll.Each(r.meter, r.net.Edges, 5) {
		price, excess := r.Prices[i], r.mass[edge.A]+r.mass[edge.B]-one
		if price == 0 && excess <= -margin && r.overlapOf[i] == hardOverlap {
			continue
		}
		moving := movingEdge{a: r.portSum[edge.A], b: r.portSum[edge.B], price: price, index: int32(i)}
		moving.limit = int32(min(int64(edge.Weight)*one, maxPrice))
		r.sums[moving.a].load += int64(price)
		r.sums[moving.b].load += int64(price)
		switch {
		case r.overlapOf[i] != hardOverlap:
			moving.overlap = r.overlapOf[i]
			r.shared = append(r.shared, moving)
		case r.isResting(moving, excess):
			continue
		default:
			r.plain = append(r.plain, moving)
		}
		r.keys[moving.a].rows++
		r.keys[moving.b].rows++
	}
}

// isResting reports whether a plain edge's price would stay as it is.
func (r *Relaxation) isResting(edge movingEdge, excess int32) bool {
	switch {
	case edge.a < constantSums && edge.b < constantSums && edge.a != edge.b:
		return true
	case edge.price == 0:
		return edge.a == neverSum || edge.b == neverSum
	case edge.price == edge.limit:
		return excess >= margin || edge.a == alwaysSum || edge.b == alwaysSum
	}
	return false
}

// setGives lists the members of each sum, and makes each node's step as long as it can be without diverging.
func (r *Relaxation) setGives() {
	r.members = r.members[:0]
	for i, key := range poll.Each(r.meter, r.keys[constantSums:], 30) {
		id := int32(constantSums + i)
		view, s := &r.views[key.node], &r.sums[id]
		s.give = max(sumGive/(r.unit*int64(max(key.rows, 1))), 1)
		for states := key.states; states != 0; states &= states - 1 {
			earlier := view.moving & (states&-states - 1) // the moving states below the lowest of these
			state := view.firstState + int32(bits.OnesCount64(earlier))
			r.members = append(r.members, member{state, id})
			s.mass += r.states[state].Share
		}
		in, all := int64(bits.OnesCount64(key.states)), int64(bits.OnesCount64(view.moving))
		view.stiffness += in * (all - in) * one * one / (all * s.give)
	}
	if r.meter.Stopped(0) {
		return
	}
	for i := range r.groups {
		g := &r.groups[i]
		g.step = one * one / max(r.views[g.node].stiffness, r.unit*one/16)
	}
}

// setSteps gives each row the step that would just meet it.
func (r *Relaxation) setSteps() {
	if r.meter.Stopped(0) {
		return
	}
	step := func(give int64) int32 { return int32(one * one / max(give, leastGive/r.unit)) }
	for _, edges := range [2][]movingEdge{r.plain, r.shared} {
		for i := range edges {
			edge := &edges[i]
			edge.step = step(r.sums[edge.a].give + r.sums[edge.b].give + r.overlaps[edge.overlap].give)
		}
	}
	terms := r.terms
	for i := range r.cuts {
		cut, give := &r.cuts[i], int64(0)
		for _, t := range terms[:cut.hops] {
			give += r.sums[t.sum].give + r.overlaps[t.overlap].give
		}
		cut.step, terms = step(give), terms[cut.hops:]
	}
	r.meter.Charge(8*(len(r.plain)+len(r.shared)) + 3*len(r.terms))
}
