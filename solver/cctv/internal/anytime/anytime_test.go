package anytime

import (
	"testing"

	"github.com/boardmill/boardmill/solver/cctv/internal/cctvtest"
	"github.com/boardmill/boardmill/solver/cctv/internal/network"
	"github.com/boardmill/boardmill/solver/internal/poll"
)

func roomy() *network.Budget { return &network.Budget{Limit: 1 << 30} }

func TestSolveMatchesBruteForce(t *testing.T) {
	var s Solver
	searched := 0
	for seed := range 400 {
		random := cctvtest.Random(seed)
		net := cctvtest.Network(random, 4+random.IntN(9), 90)
		_, optimum := cctvtest.Optimum(net, nil)
		if optimum == network.Hard {
			continue
		}
		got, err := s.Solve(net, cctvtest.Meter(), roomy())
		if err != nil || got.Lower != optimum || cctvtest.Cost(net, got.Solution) != optimum {
			t.Fatalf("seed %d: got %+v, %v, want %d", seed, got, err, optimum)
		}
		searched += int(min(got.Nodes, 1))
	}
	if searched < 40 {
		t.Errorf("only %d networks needed a search", searched)
	}
}

// hardParts returns a network of separate dense parts.
func hardParts(parts int32) *network.Network {
	net := cctvtest.Network(cctvtest.Random(1), 60*int(parts), 100)
	edges := net.Edges[:0]
	for _, edge := range net.Edges {
		if edge.Weight < network.Hard && net.Ports[edge.A].Node%parts == net.Ports[edge.B].Node%parts {
			edges = append(edges, edge)
		}
	}
	net.Edges = edges
	return net
}

func TestBoundsImproveWithWorkInEveryPart(t *testing.T) {
	const parts = 3
	net := hardParts(parts)
	progress := func(looks int) []task {
		var s Solver
		meter := poll.New(cctvtest.NewFuse(looks))
		if _, err := s.Solve(net, &meter, roomy()); err != nil || len(s.tasks) != parts {
			t.Fatalf("got %d parts and error %v", len(s.tasks), err)
		}
		return s.tasks
	}
	early, late := progress(40), progress(600)
	for i := range parts {
		if late[i].lower <= early[i].lower || late[i].upper > early[i].upper || late[i].lower > late[i].upper {
			t.Errorf("part %d went from %d..%d to %d..%d", i, early[i].lower, early[i].upper, late[i].lower, late[i].upper)
		}
		if cost := cctvtest.Cost(late[i].net, late[i].best); cost != late[i].upper {
			t.Errorf("part %d claims %d for a solution of %d", i, late[i].upper, cost)
		}
	}
}
