package network_test

import (
	"slices"
	"testing"

	"github.com/boardmill/boardmill/solver/cctv/internal/cctvtest"
	"github.com/boardmill/boardmill/solver/cctv/internal/network"
)

func TestLinksListEachEdgeAtBothPorts(t *testing.T) {
	var links network.Links
	for seed := range 100 {
		net := cctvtest.Network(cctvtest.Random(seed), 1+seed%9, 60)
		links.Index(net, cctvtest.Meter())
		want := make([][]network.Link, len(net.Ports))
		for _, edge := range net.Edges {
			want[edge.A] = append(want[edge.A], network.Link{Port: edge.B, Weight: edge.Weight})
			want[edge.B] = append(want[edge.B], network.Link{Port: edge.A, Weight: edge.Weight})
		}
		for port := range want {
			if got := links.At(int32(port)); !slices.Equal(got, want[port]) {
				t.Fatalf("seed %d, port %d: got %v, want %v", seed, port, got, want[port])
			}
		}
	}
}

func TestCrossTakesTheCheaperSolutionInEachRegion(t *testing.T) {
	betterThanBoth := 0
	for seed := range 500 {
		random := cctvtest.Random(seed)
		net := cctvtest.Network(random, 2+random.IntN(12), 5+random.IntN(30))
		var kept, other []int32
		for _, n := range net.Nodes {
			kept = append(kept, n.FirstState+random.Int32N(n.EndState-n.FirstState))
			other = append(other, n.FirstState+random.Int32N(n.EndState-n.FirstState))
		}
		crossed := net.Cross(kept, other)
		cost, parents := cctvtest.Cost(net, crossed), min(cctvtest.Cost(net, kept), cctvtest.Cost(net, other))
		if cost < 0 || cost > parents {
			t.Fatalf("seed %d: got %d from %d", seed, cost, parents)
		}
		if cost < parents {
			betterThanBoth++
		}
		// Crossing a solution with the optimum can only give an optimum.
		best, optimum := cctvtest.Optimum(net, nil)
		if optimum < network.Hard && cctvtest.Cost(net, net.Cross(best, other)) != optimum {
			t.Fatalf("seed %d: the optimum was lost", seed)
		}
	}
	if betterThanBoth < 150 {
		t.Errorf("only %d crossings beat both solutions", betterThanBoth)
	}
}

func TestTheHashCoversEveryField(t *testing.T) {
	fresh := func() *network.Network { return cctvtest.Network(cctvtest.Random(1), 6, 90) }
	for name, change := range map[string]func(*network.Network){
		"states": func(n *network.Network) { n.Nodes[0].EndState-- },
		"ports":  func(n *network.Network) { n.Nodes[0].EndPort-- },
		"flags":  func(n *network.Network) { n.States[3].Flags ^= 1 },
		"cost":   func(n *network.Network) { n.States[3].Cost++ },
		"share":  func(n *network.Network) { n.States[3].Share++ },
		"ends":   func(n *network.Network) { n.Edges[2].A, n.Edges[2].B = n.Edges[2].B, n.Edges[2].A },
		"weight": func(n *network.Network) { n.Edges[2].Weight++ },
		"price":  func(n *network.Network) { n.Edges[2].Price++ },
	} {
		net := fresh()
		change(net)
		if net.Hash(0) == fresh().Hash(0) {
			t.Errorf("%s: the hash is the same", name)
		}
	}
}

func TestBudgetRefusesWithoutTaking(t *testing.T) {
	budget := network.Budget{Limit: 10}
	if !budget.Take(7) || budget.Take(4) || !budget.Take(3) || budget.Taken != 10 {
		t.Errorf("took %d of 10", budget.Taken)
	}
}
