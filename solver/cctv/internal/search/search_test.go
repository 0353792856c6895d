package search

import (
	"slices"
	"testing"

	"github.com/boardmill/boardmill/solver/cctv/internal/anneal"
	"github.com/boardmill/boardmill/solver/cctv/internal/cctvtest"
	"github.com/boardmill/boardmill/solver/cctv/internal/network"
	"github.com/boardmill/boardmill/solver/cctv/internal/reduce"
)

const plenty = 1 << 40

func TestBelowMatchesBruteForce(t *testing.T) {
	// With no memory the search is in place, and with a little it changes method on the way down.
	for _, memory := range []int64{plenty, 40_000, 0} {
		var s Searcher
		branched := 0
		for seed := range 400 {
			random := cctvtest.Random(seed)
			net := cctvtest.Network(random, 2+random.IntN(10), 90)
			_, optimum := cctvtest.Optimum(net, nil)
			s.Reset(1, cctvtest.Meter(), &network.Budget{Limit: memory})
			for _, cutoff := range []int64{network.Hard, optimum, min(optimum+1, network.Hard)} {
				got := s.Below(net, cutoff, plenty)
				if !got.Complete || got.Cost != optimum || (got.Solution != nil) != (optimum < cutoff) ||
					got.Solution != nil && cctvtest.Cost(net, got.Solution) != optimum {
					t.Fatalf("memory %d, seed %d, cutoff %d: got %+v, want %d", memory, seed, cutoff, got, optimum)
				}
			}
			if s.Nodes > 6 {
				branched++
			}
			if lower := s.Bound(net); optimum < network.Hard && lower > optimum {
				t.Fatalf("seed %d: bound %d is above the optimum %d", seed, lower, optimum)
			}
		}
		if branched < 40 {
			t.Errorf("memory %d: only %d searches branched", memory, branched)
		}
	}
}

func TestAmongMatchesBruteForceWhenItSaysSo(t *testing.T) {
	var s Searcher
	var annealer anneal.Annealer
	finished := 0
	for seed := range 500 {
		random := cctvtest.Random(seed)
		net := cctvtest.Network(random, 2+random.IntN(10), 20+random.IntN(70))
		dropped := cctvtest.Dropped(random, net)
		_, optimum := cctvtest.Optimum(net, dropped)
		s.Reset(1, cctvtest.Meter(), &network.Budget{Limit: plenty})
		got, isBest := s.Among(net, dropped, &annealer)
		if got == nil && optimum == network.Hard {
			continue
		}
		cost := cctvtest.Cost(net, got)
		if cost < optimum || isBest && cost > optimum || slices.ContainsFunc(got, func(state int32) bool { return dropped[state] }) {
			t.Fatalf("seed %d: got %v for %d, and the optimum is %d", seed, got, cost, optimum)
		}
		if isBest {
			finished++
		}
	}
	if finished < 250 {
		t.Errorf("only %d searches finished", finished)
	}
}

func TestAmongTakesNoMemoryBeyondItsBudget(t *testing.T) {
	var s Searcher
	net := cctvtest.Network(cctvtest.Random(1), 10, 50)
	s.Reset(1, cctvtest.Meter(), &network.Budget{Limit: reduce.Bytes(net.Shape())})
	if got, isBest := s.Among(net, nil, new(anneal.Annealer)); got != nil || isBest || s.Held() > 0 {
		t.Errorf("got %v and %v, and holds %d bytes", got, isBest, s.Held())
	}
}

func TestASearchOutOfWorkClaimsNoProof(t *testing.T) {
	var s Searcher
	cut := 0
	for seed := range 200 {
		random := cctvtest.Random(seed)
		net := cctvtest.Network(random, 11, 90)
		_, optimum := cctvtest.Optimum(net, nil)
		s.Reset(1, cctvtest.Meter(), &network.Budget{Limit: plenty})
		got := s.Below(net, network.Hard, random.Int64N(200_000))
		if got.Complete && got.Cost != optimum || got.Solution != nil && cctvtest.Cost(net, got.Solution) != got.Cost {
			t.Fatalf("seed %d: got %+v, and the optimum is %d", seed, got, optimum)
		}
		if !got.Complete {
			cut++
		}
	}
	if cut < 20 {
		t.Errorf("only %d searches ran out of work", cut)
	}
}
