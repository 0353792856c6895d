package cctvtest

import (
	"context"
	"math/rand/v2"
	"sync/atomic"

	"github.com/boardmill/boardmill/solver/cctv/internal/network"
	"github.com/boardmill/boardmill/solver/internal/poll"
)

// Meter returns a meter that never stops.
func Meter() *poll.Meter {
	meter := poll.New(context.Background())
	return &meter
}

// Fuse is a context that is canceled after it has been looked at so many times.
// It stops a solver at a point that does not depend on the clock.
type Fuse struct {
	context.Context //nolint:containedctx // It is a context.
	looks           atomic.Int64
}

// NewFuse returns a context whose first looks find no error.
func NewFuse(looks int) *Fuse {
	f := &Fuse{Context: context.Background()}
	f.looks.Store(int64(looks))
	return f
}

// Err counts a look.
func (f *Fuse) Err() error {
	if f.looks.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}

// Network returns a network with the given percentage of node pairs joined. Its states pull against each other,
// so that it is hard for its size. Like a reduced part, it has its edges in order of their first node.
// With hard edges it may have no solution.
func Network(random *rand.Rand, nodes, density int) *network.Network {
	net := new(network.Network)
	for id := range int32(nodes) {
		ports := 2 + random.IntN(3)
		for port := range ports {
			net.Ports = append(net.Ports, network.Port{Node: id})
			flags := uint32(1)<<port | random.Uint32()&random.Uint32()&random.Uint32()&(1<<ports-1)
			net.States = append(net.States, network.State{Flags: flags, Cost: random.Int32N(3)})
		}
		if random.IntN(3) == 0 {
			net.States = append(net.States, network.State{Cost: 2 + random.Int32N(8)})
		}
		net.CloseNode()
	}
	anyPort := func(n network.Node) int32 { return n.FirstPort + random.Int32N(n.EndPort-n.FirstPort) }
	for id, near := range net.Nodes {
		for _, far := range net.Nodes[id+1:] {
			if random.IntN(100) >= density {
				continue
			}
			for range 1 + random.IntN(5) {
				weight := 1 + random.Int32N(4)
				if random.IntN(10) == 0 {
					weight = network.Hard
				}
				net.Edges = append(net.Edges, network.Edge{A: anyPort(near), B: anyPort(far), Weight: weight})
			}
		}
	}
	return net
}

// Cost returns what a solution costs, up to Hard, or -1 unless it has one state of each node.
func Cost(net *network.Network, solution []int32) int64 {
	var cost int64
	raised := make([]bool, len(net.Ports))
	for _, n := range net.Nodes {
		count := 0
		for _, state := range solution {
			if state >= n.FirstState && state < n.EndState {
				count++
				cost += int64(net.States[state].Cost)
				raise(raised, n, net.States[state].Flags)
			}
		}
		if count != 1 || len(solution) != len(net.Nodes) {
			return -1
		}
	}
	return min(cost+edgeCost(net.Edges, raised), network.Hard)
}

func raise(raised []bool, n network.Node, flags uint32) {
	for p := n.FirstPort; p < n.EndPort; p++ {
		raised[p] = flags>>(p-n.FirstPort)&1 != 0
	}
}

func edgeCost(edges []network.Edge, raised []bool) (cost int64) {
	for _, edge := range edges {
		if raised[edge.A] && raised[edge.B] {
			cost += int64(edge.Weight)
		}
	}
	return cost
}

// Optimum tries every solution without the dropped states, which may be nil, skipping only those whose
// first nodes already cost too much. If there is none, the cost is Hard.
func Optimum(net *network.Network, dropped []bool) (best []int32, least int64) {
	completedBy := make([][]network.Edge, len(net.Nodes))
	for _, edge := range net.Edges {
		last := max(net.Ports[edge.A].Node, net.Ports[edge.B].Node)
		completedBy[last] = append(completedBy[last], edge)
	}
	least = network.Hard
	raised, solution := make([]bool, len(net.Ports)), make([]int32, len(net.Nodes))
	var try func(id int, cost int64)
	try = func(id int, cost int64) {
		if cost >= least {
			return
		}
		if id == len(net.Nodes) {
			best, least = append(best[:0], solution...), cost
			return
		}
		n := net.Nodes[id]
		for state := n.FirstState; state < n.EndState; state++ {
			if dropped == nil || !dropped[state] {
				solution[id] = state
				raise(raised, n, net.States[state].Flags)
				try(id+1, cost+int64(net.States[state].Cost)+edgeCost(completedBy[id], raised))
			}
		}
	}
	try(0, 0)
	return best, least
}

// Dropped marks about one state in five.
func Dropped(random *rand.Rand, net *network.Network) []bool {
	dropped := make([]bool, len(net.States))
	for i := range dropped {
		dropped[i] = random.IntN(5) == 0
	}
	return dropped
}

// Frustrated returns a network whose linear relaxation is weak: each node must raise one of its two or three flags,
// and the flags are joined at random, with the given percentage inside a room and a tenth of that between two rooms.
// It has a solution unless hard edges, one in thirty, rule all out.
func Frustrated(random *rand.Rand, rooms, roomNodes, density int) *network.Network {
	net := new(network.Network)
	for id := range int32(rooms * roomNodes) {
		for port := range 2 + random.IntN(2) {
			net.Ports = append(net.Ports, network.Port{Node: id})
			net.States = append(net.States, network.State{Flags: 1 << port, Cost: random.Int32N(2)})
		}
		net.CloseNode()
	}
	for a, near := range net.Ports {
		for b, far := range net.Ports {
			chance := 10 * density
			if int(near.Node)/roomNodes != int(far.Node)/roomNodes {
				chance = density
			}
			if near.Node >= far.Node || random.IntN(1000) >= chance {
				continue
			}
			weight := 1 + random.Int32N(2)
			if random.IntN(30) == 0 {
				weight = network.Hard
			}
			net.Edges = append(net.Edges, network.Edge{A: int32(a), B: int32(b), Weight: weight})
		}
	}
	return net
}
