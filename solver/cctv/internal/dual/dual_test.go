package dual

import (
	"testing"

	"github.com/boardmill/boardmill/solver/cctv/internal/cctvtest"
	"github.com/boardmill/boardmill/solver/cctv/internal/network"
)

func TestBoundsNeverPassTheOptimum(t *testing.T) {
	var b Bounder
	var tight, solvable int
	for seed := range 600 {
		random := cctvtest.Random(seed)
		net := cctvtest.Network(random, 2+random.IntN(7), 50)
		_, optimum := cctvtest.Optimum(net, nil)
		if optimum == network.Hard {
			continue
		}
		bound := b.Start(net, cctvtest.Meter())
		for round := 0; round < 30 && bound <= optimum*one; round++ {
			bound = b.Round()
		}
		if bound > optimum*one {
			t.Fatalf("seed %d: bound %d is above the optimum %d", seed, Ceil(bound), optimum)
		}
		if again := b.Start(net, cctvtest.Meter()); again != bound {
			t.Fatalf("seed %d: the stored prices give %d, want %d", seed, again, bound)
		}
		if solvable++; Ceil(bound) == optimum {
			tight++
		}
	}
	if tight < solvable*3/4 {
		t.Errorf("the bound met the optimum on only %d of %d networks", tight, solvable)
	}
}

// bestWith returns the least cost of a solution that has the state.
func bestWith(net *network.Network, n network.Node, state int32) int64 {
	others := make([]bool, len(net.States))
	for i := n.FirstState; i < n.EndState; i++ {
		others[i] = i != state
	}
	_, cost := cctvtest.Optimum(net, others)
	return cost
}

func TestPruneKeepsEveryGoodSolution(t *testing.T) {
	var b Bounder
	pruned := 0
	for seed := range 600 {
		random := cctvtest.Random(seed)
		net := cctvtest.Network(random, 2+random.IntN(6), 60)
		_, optimum := cctvtest.Optimum(net, nil)
		if optimum == network.Hard {
			continue
		}
		bound := b.Start(net, cctvtest.Meter())
		for range random.IntN(10) {
			bound = b.Round()
		}
		allowed, dropped := optimum+random.Int64N(3), make([]bool, len(net.States))
		if !b.Prune(allowed*one-bound, dropped) {
			t.Fatalf("seed %d: pruned a whole node", seed)
		}
		for _, n := range net.Nodes {
			for state := n.FirstState; state < n.EndState; state++ {
				if !dropped[state] {
					continue
				}
				pruned++
				if bestWith(net, n, state) <= allowed {
					t.Fatalf("seed %d: dropped state %d, which is in a solution of at most %d", seed, state, allowed)
				}
			}
		}
	}
	if pruned < 1000 {
		t.Errorf("pruned only %d states", pruned)
	}
}
