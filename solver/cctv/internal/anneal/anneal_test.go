package anneal

import (
	"testing"

	"github.com/boardmill/boardmill/solver/cctv/internal/cctvtest"
	"github.com/boardmill/boardmill/solver/cctv/internal/network"
)

func TestAnnealingReportsTrueCostsAndMostlyFindsTheOptimum(t *testing.T) {
	const networks = 300
	var a Annealer
	optimal := 0
	for seed := range networks {
		random := cctvtest.Random(seed)
		net := cctvtest.Network(random, 2+random.IntN(8), 50)
		_, optimum := cctvtest.Optimum(net, nil)
		for _, work := range []int64{0, 100_000} {
			solution, cost := a.Run(net, Schedule{Unit: 1, Work: work, Heat: Hot}, cctvtest.Meter())
			if cost = min(cost, network.Hard); cost != cctvtest.Cost(net, solution) {
				t.Fatalf("seed %d: reported %d for a solution of %d", seed, cost, cctvtest.Cost(net, solution))
			}
			if work > 0 && cost == optimum {
				optimal++
			}
		}
	}
	if optimal < networks*3/4 {
		t.Errorf("found the optimum of only %d of %d networks", optimal, networks)
	}
}
