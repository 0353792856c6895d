// Package cycle proves lower bounds that are far stronger than those of package dual, by pricing odd cycles too.
//
// Follow a cycle of k edges, and give each node on it a test of the two flags by which the cycle enters and leaves:
// "both are up", or at m of the nodes "either is up". Twice a test is at most its two flags, plus 1 for "either".
// An edge's two flags are at most 1, plus 1 if it is paid. So 2*passed <= k + m + paid, and if k+m is odd,
//
//	passed - paid <= (k+m-1)/2.
//
// That is a cut. Adding its left side less its right, times any price, to a solution's cost can only lower it.
// After that each node and each edge is minimised alone. Any prices are valid, and the sums are exact integers.
package cycle

import (
	"math"
	"math/bits"
	"slices"

	"github.com/boardmill/boardmill/solver/cctv/internal/network"
	"github.com/boardmill/boardmill/solver/internal/poll"
)

const one = network.One

// stateSet holds some states of one node: bit i is state FirstState+i.
type stateSet = uint64

func allStates(n network.Node) stateSet {
	return math.MaxUint64 >> (network.MaxStates - (n.EndState - n.FirstState))
}

// Point is all that a Relaxation carries from round to round. The same point always leads to the same results.
type Point struct {
	Allowed []uint64 // by node: the set of its states that are not ruled out
	Shares  []int32  // by state
	Prices  []int32  // by edge
	Paid    []uint16 // by edge: the part of it that the fractional solution pays, up to One-1
	Cuts    []Cut
	Hops    []Hop  // of all cuts, end to end
	Turn    uint32 // counts the ports from which cycles were sought
}

// Cut is an odd cycle with its price.
type Cut struct {
	Price int32
	Hops  uint8
	Idle  uint8 // rounds for which it has had no price
}

// Hop is an edge of a cycle, the way in which it is crossed, and the test of the node beyond it.
type Hop uint32

const (
	either   Hop = 1 // the test passes if either flag is up
	backward Hop = 2 // from B to A
	hopBits      = 2
)

func (h Hop) edge() int32 { return int32(h >> hopBits) }

// Unpack returns what a hop holds.
func (h Hop) Unpack() (edge int, isBackward, isEither bool) {
	return int(h.edge()), h&backward != 0, h&either != 0
}

// ends returns the ports by which the hop leaves one node and enters the next.
func (h Hop) ends(net *network.Network) (from, to int32) {
	edge := &net.Edges[h.edge()]
	if h&backward != 0 {
		return edge.B, edge.A
	}
	return edge.A, edge.B
}

// NewPoint starts from the shares and prices that a network holds, with no cuts.
func NewPoint(net *network.Network) *Point {
	p := &Point{
		Allowed: make([]uint64, len(net.Nodes)), Shares: make([]int32, len(net.States)),
		Prices: make([]int32, len(net.Edges)), Paid: make([]uint16, len(net.Edges)),
	}
	for id, n := range net.Nodes {
		p.Allowed[id] = allStates(n)
	}
	for i, state := range net.States {
		p.Shares[i] = state.Share
	}
	for i, edge := range net.Edges {
		p.Prices[i] = edge.Price
	}
	return p
}

// Reopened returns the point with every state allowed again.
func (p *Point) Reopened(net *network.Network) *Point {
	reopened := *p
	reopened.Allowed = make([]uint64, len(net.Nodes))
	for id, n := range net.Nodes {
		reopened.Allowed[id] = allStates(n)
	}
	return &reopened
}

// Warm puts the shares and prices of a point that has no cuts into a network.
func (p *Point) Warm(net *network.Network) {
	net.SetShares(p.Shares)
	for i, price := range p.Prices {
		net.Edges[i].Price = price
	}
}

// Clone returns a copy that shares nothing.
func (p *Point) Clone() *Point {
	return &Point{slices.Clone(p.Allowed), slices.Clone(p.Shares), slices.Clone(p.Prices), slices.Clone(p.Paid),
		slices.Clone(p.Cuts), slices.Clone(p.Hops), p.Turn}
}

// Relaxation works on one point at a time. The zero value is ready.
type Relaxation struct {
	Point

	net   *network.Network
	unit  int64 // the cost of one cell
	meter *poll.Meter
	quota quota

	raisers []stateSet // by port: the states that raise it
	tests   []test     // by hop
	mass    []int32    // by port: the sum of the shares that raise it

	// Evaluate sets these.
	portLoad []int64 // the prices of a port's edges
	cutLoad  []int64 // by edge: the prices of the cuts through it
	payment  []int64 // by state: its cost, and the prices of the flags and tests that it raises and passes
	least    []int64 // by node: the least payment of an allowed state

	stepper
	finder
}

// test is what a cut asks of one node.
type test struct {
	passers stateSet
	node    int32
}

// Load takes up a copy of a point of a network, in whose costs a cell is so many units.
func (r *Relaxation) Load(net *network.Network, unit int64, from *Point, meter *poll.Meter) {
	r.net, r.unit, r.meter, r.quota = net, unit, meter, quotaOf(net.Shape())
	r.Point = Point{
		append(r.Allowed[:0], from.Allowed...), append(r.Shares[:0], from.Shares...), append(r.Prices[:0], from.Prices...),
		append(r.Paid[:0], from.Paid...), append(r.Cuts[:0], from.Cuts...), append(r.Hops[:0], from.Hops...), from.Turn,
	}
	r.raisers = network.Zeroed(r.raisers, len(net.Ports))
	for _, n := range net.Nodes {
		for i, state := range net.StatesOf(n) {
			for flags := state.Flags; flags != 0; flags &= flags - 1 {
				r.raisers[n.FirstPort+int32(bits.TrailingZeros32(flags))] |= 1 << i
			}
		}
	}
	r.tests = r.tests[:0]
	hops := r.Hops
	for _, cut := range r.Cuts {
		r.addTests(hops[:cut.Hops])
		hops = hops[cut.Hops:]
	}
	r.setMasses()
	meter.Charge(8*len(net.States) + len(net.Edges) + 8*len(r.Hops))
}

func (r *Relaxation) addTests(cycle []Hop) {
	for i, hop := range cycle {
		next := cycle[0]
		if i+1 < len(cycle) {
			next = cycle[i+1]
		}
		_, in := hop.ends(r.net)
		out, _ := next.ends(r.net)
		passers := r.raisers[in] & r.raisers[out]
		if hop&either != 0 {
			passers = r.raisers[in] | r.raisers[out]
		}
		r.tests = append(r.tests, test{passers, r.net.Ports[in].Node})
	}
}

// limitOf is the right side of a cycle's cut.
func limitOf(cycle []Hop) int64 {
	count := len(cycle)
	for _, hop := range cycle {
		count += int(hop & either)
	}
	return int64(count / 2)
}

// shareOf sums the shares of some states of a node.
func (r *Relaxation) shareOf(node int32, states stateSet) (sum int32) {
	shares := r.Shares[r.net.Nodes[node].FirstState:]
	for ; states != 0; states &= states - 1 {
		sum += shares[bits.TrailingZeros64(states)]
	}
	return sum
}

func (r *Relaxation) setMasses() {
	r.mass = network.Resize(r.mass, len(r.net.Ports))
	for p, port := range r.net.Ports {
		r.mass[p] = r.shareOf(port.Node, r.raisers[p]&r.Allowed[port.Node])
	}
	r.meter.Charge(8 * len(r.mass))
}
