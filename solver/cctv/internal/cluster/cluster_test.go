package cluster

import (
	"slices"
	"testing"

	"github.com/boardmill/boardmill/solver/cctv/internal/cctvtest"
	"github.com/boardmill/boardmill/solver/cctv/internal/cycle"
	"github.com/boardmill/boardmill/solver/cctv/internal/network"
)

func TestRoomsAreFoundAndOpenSpaceIsNot(t *testing.T) {
	const rooms, roomNodes = 6, 20
	net := cctvtest.Frustrated(cctvtest.Random(1), rooms, roomNodes, 20)
	// Keep only a few of the edges between rooms.
	net.Edges = slices.DeleteFunc(net.Edges, func(e network.Edge) bool {
		return net.Ports[e.A].Node/roomNodes != net.Ports[e.B].Node/roomNodes && (e.A+e.B)%8 != 0
	})
	d := Divide(net, cctvtest.Meter())
	if d == nil {
		t.Fatal("found no rooms")
	}
	for node, home := range d.NodeHome {
		if int(home) != node/roomNodes {
			t.Fatalf("got the clusters %v", d.NodeHome)
		}
	}
	open := cctvtest.Frustrated(cctvtest.Random(1), 1, 100, 20)
	if d := Divide(open, cctvtest.Meter()); d != nil {
		t.Errorf("divided open space into %v", d.NodeHome)
	}
}

// byRoom divides a network into rooms of so many nodes, however small.
func byRoom(net *network.Network, roomNodes int) *Division {
	d := &Division{PieceOf: identity(len(net.Nodes) / roomNodes)}
	for node := range net.Nodes {
		d.NodeHome = append(d.NodeHome, int32(node/roomNodes))
	}
	d.placeEdges(net, cctvtest.Meter())
	d.listTransfers(net, cctvtest.Meter())
	var r cycle.Relaxation
	return d.WithAmounts(net, cycle.NewPoint(net), &r, cctvtest.Meter())
}

func TestPassesBoundTheOptimumAndReachIt(t *testing.T) {
	pushes, joins := 0, 0
	for seed := range 40 {
		net := cctvtest.Frustrated(cctvtest.Random(seed), 4, 3, 50)
		net.Edges = slices.DeleteFunc(net.Edges, func(e network.Edge) bool { return e.Weight == network.Hard && seed%2 == 0 })
		_, optimum := cctvtest.Optimum(net, nil)
		solution, cost := cctvtest.Optimum(net, cctvtest.Dropped(cctvtest.Random(seed), net))
		if cost == network.Hard {
			continue
		}
		d, floors := byRoom(net, 3), []int64(nil)
		for i, p := range d.Cut(net, cycle.NewPoint(net), cctvtest.Meter()) {
			if most := d.Shapes(net)[i]; most.Max(p.Net.Shape()) != most {
				t.Fatalf("seed %d: piece %d is %+v, beyond %+v", seed, i, p.Net.Shape(), most)
			}
		}
		for pass := 0; ; pass++ {
			pieces := d.Cut(net, cycle.NewPoint(net), cctvtest.Meter())
			answers, optima, sum, projected := make([]Answer, len(pieces)), make([]int64, len(pieces)), int64(0), int64(0)
			for i, p := range pieces {
				best, least := cctvtest.Optimum(&p.Net, nil)
				answers[i], optima[i] = Answer{best, true}, least+p.Base
				sum += optima[i]
				projected += cctvtest.Cost(&p.Net, p.Project(net, solution)) + p.Base
				if floors != nil && optima[i] < floors[i] {
					t.Fatalf("seed %d, pass %d: piece %d fell to %d, below %d", seed, pass, i, optima[i], floors[i])
				}
			}
			if cost = cctvtest.Cost(net, solution); sum > optimum*Unit || projected != cost*Unit || pass > 100 {
				t.Fatalf("seed %d, pass %d: the pieces give %d..%d, and the whole %d..%d", seed, pass, sum, projected, optimum*Unit, cost*Unit)
			}
			if sum > (cost-1)*Unit {
				break
			}
			revision := d.Review(net, pieces, answers, solution, cctvtest.Meter())
			d, solution, floors = revision.Division, revision.Solution, make([]int64, len(pieces))
			if got := cctvtest.Cost(net, solution); got > cost {
				t.Fatalf("seed %d, pass %d: the solution went from %d to %d", seed, pass, cost, got)
			}
			for i, change := range revision.Changes {
				floors[d.PieceOf[i]] += optima[i] - change.Fell
				if change.Pushed {
					pushes++
				}
				if change.Joined {
					joins++
				}
			}
		}
	}
	if pushes < 50 || joins < 5 {
		t.Errorf("only %d pushes and %d joins", pushes, joins)
	}
}
