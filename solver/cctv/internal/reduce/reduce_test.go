package reduce

import (
	"testing"

	"github.com/boardmill/boardmill/solver/cctv/internal/cctvtest"
	"github.com/boardmill/boardmill/solver/cctv/internal/network"
)

// solveParts solves each part by brute force, and lifts the solutions.
func solveParts(r *Reducer) (solution []int32, total int64) {
	solution, total = r.LiftDecided(nil), r.Base
	for i := range r.Parts {
		states, cost := cctvtest.Optimum(&r.Parts[i], nil)
		solution, total = r.Lift(solution, i, states), total+cost
	}
	return solution, min(total, network.Hard)
}

func TestReductionKeepsTheOptimum(t *testing.T) {
	var r Reducer
	var merged, left, unsolvable int
	for seed := range 4000 {
		random := cctvtest.Random(seed)
		net := cctvtest.Network(random, 1+random.IntN(10), 15+random.IntN(60))
		options := Options{Thorough: random.IntN(2) == 0}
		if seed%2 == 0 {
			options.Dropped = cctvtest.Dropped(random, net)
		}
		_, want := cctvtest.Optimum(net, options.Dropped)
		if !r.Reduce(net, options, cctvtest.Meter()) {
			if unsolvable++; want < network.Hard {
				t.Fatalf("seed %d: found no solution, want %d", seed, want)
			}
			continue
		}
		solution, got := solveParts(&r)
		if got != want || want < network.Hard && cctvtest.Cost(net, solution) != want {
			t.Fatalf("seed %d: optimum %d, lifted cost %d, want %d", seed, got, cctvtest.Cost(net, solution), want)
		}
		merged += min(len(r.pairs), 1)
		left += min(len(r.Parts), 1)
	}
	if min(merged, left, unsolvable) < 100 {
		t.Errorf("too few cases: %d merged, %d left a part, %d unsolvable", merged, left, unsolvable)
	}
}

func TestSeparateNetworksSplit(t *testing.T) {
	var r Reducer
	split := 0
	for seed := range 100 {
		net := cctvtest.Network(cctvtest.Random(seed), 10, 100)
		edges := net.Edges[:0]
		for _, edge := range net.Edges {
			if net.Ports[edge.A].Node%2 == net.Ports[edge.B].Node%2 {
				edges = append(edges, edge)
			}
		}
		net.Edges = edges
		if !r.Reduce(net, Options{}, cctvtest.Meter()) || len(r.Parts) < 2 {
			continue
		}
		split++
		_, want := cctvtest.Optimum(net, nil)
		if _, got := solveParts(&r); got != want || len(r.Parts[0].Edges) > len(r.Parts[1].Edges) {
			t.Fatalf("seed %d: optimum %d, want %d and the largest part last", seed, got, want)
		}
	}
	if split < 20 {
		t.Errorf("only %d networks split", split)
	}
}

// chain returns nodes in a line, each of which must raise a flag toward one neighbour or the other.
func chain(nodes int32, closed bool) *network.Network {
	net := new(network.Network)
	for id := range nodes {
		net.States = append(net.States, network.State{Flags: 1, Cost: id % 2}, network.State{Flags: 2, Cost: id % 3})
		net.Ports = append(net.Ports, network.Port{Node: id}, network.Port{Node: id})
		net.CloseNode()
		if closed || id+1 < nodes {
			net.Edges = append(net.Edges, network.Edge{A: 2*id + 1, B: 2 * (id + 1) % (2 * nodes), Weight: 5})
		}
	}
	return net
}

func TestEliminationDissolvesPathsAndRings(t *testing.T) {
	var r Reducer
	for _, closed := range []bool{false, true} {
		net := chain(16, closed)
		_, want := cctvtest.Optimum(net, nil)
		if !r.Reduce(net, Options{Thorough: true}, cctvtest.Meter()) || len(r.Parts) > 0 || r.Base != want {
			t.Errorf("closed %v: %d parts and base %d, want none and %d", closed, len(r.Parts), r.Base, want)
		}
	}
}

func TestACameraGoesToTheNodeThatGainsMore(t *testing.T) {
	net := &network.Network{Edges: []network.Edge{{A: 0, B: 1, Weight: network.Hard}}}
	for id, loss := range []int32{3, 2} {
		net.States = append(net.States, network.State{Flags: 1}, network.State{Cost: loss})
		net.Ports = append(net.Ports, network.Port{Node: int32(id)})
		net.CloseNode()
	}
	var r Reducer
	if !r.Reduce(net, Options{}, cctvtest.Meter()) || r.Base != 2 || len(r.pairs) > 0 {
		t.Errorf("base %d after %d merged states, want 2 by dominance alone", r.Base, len(r.pairs))
	}
}
