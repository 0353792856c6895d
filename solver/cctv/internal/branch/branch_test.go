package branch

import (
	"testing"

	"github.com/boardmill/boardmill/solver/cctv/internal/anneal"
	"github.com/boardmill/boardmill/solver/cctv/internal/cctvtest"
	"github.com/boardmill/boardmill/solver/cctv/internal/cycle"
	"github.com/boardmill/boardmill/solver/cctv/internal/network"
)

func TestSearchMatchesBruteForce(t *testing.T) {
	for name, c := range map[string]struct {
		limits Limits
		work   int64
	}{
		"with room":          {Limits{Points: 1 << 20, Nodes: 1 << 20}, 1 << 30},
		"in the least steps": {Limits{Points: 1 << 20, Nodes: 1 << 20}, 0},
		"with little room":   {Limits{Nodes: 4000}, 1 << 30},
	} {
		var w Worker
		splits := 0
		for seed := range 40 {
			net := cctvtest.Frustrated(cctvtest.Random(seed), 1, 8+seed%4, 55)
			_, optimum := cctvtest.Optimum(net, nil)
			if optimum == network.Hard {
				continue
			}
			tree, upper := NewTree(cycle.NewPoint(net)), int64(network.Hard)
			var outcomes []Outcome
			for tree.Lower(upper) < upper {
				if tree.Lower(upper) > optimum {
					t.Fatalf("%s, seed %d: the bound %d is above the optimum %d", name, seed, tree.Lower(upper), optimum)
				}
				if node, ok := tree.Take(upper, c.limits); ok {
					if node.Fork != nil {
						splits++
					}
					step := Step{Net: net, Unit: 1, Node: node, Root: tree.Root, Upper: upper, Work: c.work}
					outcomes = append(outcomes, w.Advance(step, new(anneal.Annealer), cctvtest.Meter()))
					continue
				}
				outcome := outcomes[0]
				if outcome.Upper < upper && cctvtest.Cost(net, outcome.Solution) != outcome.Upper {
					t.Fatalf("%s, seed %d: a solution does not cost the %d claimed", name, seed, outcome.Upper)
				}
				tree.Put(outcome, c.limits)
				outcomes, upper = outcomes[1:], min(upper, outcome.Upper)
			}
			if upper != optimum {
				t.Fatalf("%s, seed %d: got %d, want %d", name, seed, upper, optimum)
			}
		}
		if splits < 20 {
			t.Errorf("%s: only %d splits", name, splits)
		}
	}
}

func TestANodeWithEveryFlagFixedIsSolvedOutright(t *testing.T) {
	for seed := range 50 {
		net := cctvtest.Network(cctvtest.Random(seed), 6, 90)
		best, optimum := cctvtest.Optimum(net, nil)
		if optimum == network.Hard {
			continue
		}
		node := Node{Point: cycle.NewPoint(net)}
		for p, port := range net.Ports {
			node.Fixes = append(node.Fixes, Fix{int32(p), net.Raises(best[port.Node], int32(p))})
		}
		step := Step{Net: net, Unit: 1, Node: node, Upper: network.Hard, Work: 1 << 30}
		if got := new(Worker).Advance(step, new(anneal.Annealer), cctvtest.Meter()); got.Upper != optimum || len(got.Nodes) > 0 {
			t.Fatalf("seed %d: got %d and %d open nodes, want %d", seed, got.Upper, len(got.Nodes), optimum)
		}
	}
}
