package anytime

import (
	"context"
	"testing"

	"github.com/boardmill/boardmill/solver/cctv/internal/branch"
	"github.com/boardmill/boardmill/solver/cctv/internal/cctvtest"
	"github.com/boardmill/boardmill/solver/cctv/internal/cycle"
	"github.com/boardmill/boardmill/solver/cctv/internal/network"
	"github.com/boardmill/boardmill/solver/internal/poll"
)

func solve(ctx context.Context, t *testing.T, s *Solver, net *network.Network) {
	t.Helper()
	meter := poll.New(ctx)
	if err := s.Load(net, &meter, &network.Budget{Limit: 1 << 30}); err != nil {
		t.Fatal(err)
	}
	if err := s.Search(ctx, nil, func() bool { return true }); err != nil {
		t.Fatal(err)
	}
}

func TestSearchMatchesBruteForce(t *testing.T) {
	var s Solver
	searched := 0
	for seed := range 400 {
		random := cctvtest.Random(seed)
		net := cctvtest.Network(random, 4+random.IntN(9), 90)
		_, optimum := cctvtest.Optimum(net, nil)
		if optimum == network.Hard {
			continue
		}
		solve(t.Context(), t, &s, net)
		if lower, upper := s.Bounds(); lower != optimum || upper != optimum || cctvtest.Cost(net, s.Solution()) != optimum {
			t.Fatalf("seed %d: got %d..%d, want %d", seed, lower, upper, optimum)
		}
		searched += int(min(s.Nodes, 1))
	}
	if searched < 40 {
		t.Errorf("only %d networks needed a search", searched)
	}
}

func TestATaskWhoseTreeIsFullIsStillSolved(t *testing.T) {
	net := cctvtest.Frustrated(cctvtest.Random(1), 1, 12, 55)
	_, optimum := cctvtest.Optimum(net, nil)
	var s Solver
	if err := s.Load(net, cctvtest.Meter(), &network.Budget{Limit: 1 << 30}); err != nil {
		t.Fatal(err)
	}
	part := &s.Parts.Tasks[0]
	part.Warm = cycle.NewPoint(part.net)
	part.Tree = branch.NewTree(part.Warm)
	part.Tree.Depth = 1 << 30 // leaves no room for another node
	if err := s.Search(t.Context(), nil, func() bool { return true }); err != nil {
		t.Fatal(err)
	}
	if lower, upper := s.Bounds(); lower != optimum || upper != optimum {
		t.Errorf("got %d..%d, want %d", lower, upper, optimum)
	}
}

func TestImprovementKeepsItsShareAmongManyJobs(t *testing.T) {
	part := task{net: hardParts(1), Tree: branch.NewTree(new(cycle.Point))}
	part.Spent[branches] = 1000 * jobWork
	part.Spent[improves] = part.Spent[branches]/improveFraction - 5*jobWork
	for part.isOwedImprovement() {
		part.improvingJob()
	}
	if jobs := part.Busy[improves]; jobs != 5 {
		t.Errorf("%d jobs make up for being five behind", jobs)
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
	tasksAfter := func(looks int) []task {
		var s Solver
		solve(cctvtest.NewFuse(looks), t, &s, net)
		if len(s.Parts.Tasks) != parts {
			t.Fatalf("got %d parts", len(s.Parts.Tasks))
		}
		return s.Parts.Tasks
	}
	early, late := tasksAfter(20), tasksAfter(1500)
	for i := range parts {
		if late[i].Lower <= early[i].Lower || late[i].Upper > early[i].Upper || late[i].Lower > late[i].Upper {
			t.Errorf("part %d went from %d..%d to %d..%d", i, early[i].Lower, early[i].Upper, late[i].Lower, late[i].Upper)
		}
		if cost := cctvtest.Cost(late[i].net, late[i].Best); cost != late[i].Upper {
			t.Errorf("part %d claims %d for a solution of %d", i, late[i].Upper, cost)
		}
	}
}
