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

func TestBudgetRefusesWithoutTaking(t *testing.T) {
	budget := network.Budget{Limit: 10}
	if !budget.Take(7) || budget.Take(4) || !budget.Take(3) || budget.Taken != 10 {
		t.Errorf("took %d of 10", budget.Taken)
	}
}
