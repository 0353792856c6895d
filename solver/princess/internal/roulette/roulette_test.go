package roulette_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/poll"
	"github.com/boardmill/boardmill/solver/princess"
	"github.com/boardmill/boardmill/solver/princess/internal/roulette"
)

type family struct {
	name                      string
	height, width, size, minS int
	survivors                 int // about a hundredth of what half a second gives
	sRate                     func(row, column int) float64
}

func everywhere(rate float64) func(int, int) float64 { return func(int, int) float64 { return rate } }

func inPatches(row, column int) float64 {
	if row >= 9 && row < 14 && column >= 12 && column < 17 || row < 3 && column < 4 {
		return 0.9
	}
	return 0.08
}

func TestIntervalsHoldTheCount(t *testing.T) {
	if testing.Short() {
		t.Skip("it has no goroutines for the race detector")
	}
	const boards, estimatesOfEach, passesOfEach = 5, 40, 50
	for _, f := range []family{
		{"even", 12, 12, 14, 8, 30, everywhere(0.5)},
		{"sparse", 16, 16, 14, 8, 60, everywhere(0.22)},
		{"clustered", 20, 20, 14, 11, 30, inPatches},
		{"crowded", 6, 7, 26, 13, 30, everywhere(0.5)},
		{"narrow", 2, 40, 20, 11, 30, everywhere(0.5)},
	} {
		random, meter := rand.New(rand.NewPCG(1, 1941)), poll.New(t.Context())
		var stated, held, sumOfRatios float64
		for range boards {
			board := solver.Grid{Height: f.height, Width: f.width, Cells: make([]byte, f.height*f.width)}
			for cell := range board.Cells {
				board.Cells[cell] = 'Y'
				if random.Float64() < f.sRate(cell/f.width, cell%f.width) {
					board.Cells[cell] = 'S'
				}
			}
			exact, err := new(princess.Solver).Solve(t.Context(), board, princess.Rule{GroupSize: f.size, MinS: f.minS})
			if err != nil {
				t.Fatal(err)
			}
			count, guide := float64(exact.Small), roulette.NewGuide(board, f.size, f.size-f.minS)
			for range estimatesOfEach {
				walker, passes := roulette.NewWalker(guide, random), make([]float64, passesOfEach)
				for i := range passes {
					passes[i] = walker.Pass(&meter, f.survivors)
					sumOfRatios += passes[i] / count
				}
				if mean, standardError := roulette.Mean(passes); mean > 0 {
					stated++
					if math.Abs(mean-count) <= 1.96*standardError {
						held++
					}
				}
			}
		}
		bias := sumOfRatios/(boards*estimatesOfEach*passesOfEach) - 1
		t.Logf("%s: %v of %v intervals hold the count, and the mean is off by %.4f", f.name, held, stated, bias)
		if stated < 0.9*boards*estimatesOfEach || held < 0.9*stated || held > 0.99*stated || math.Abs(bias) > 0.025 {
			t.Fail()
		}
	}
}

func TestNoEstimateWhoseErrorCannotBeTrusted(t *testing.T) {
	oneHit := make([]float64, 100)
	oneHit[7] = 500
	for name, passes := range map[string][]float64{
		"few": {1, 2, 3}, "no group": make([]float64, 100), "one hit": oneHit, "overflow": append(oneHit, math.Inf(1)),
	} {
		if mean, standardError := roulette.Mean(passes); mean != 0 || standardError != 0 {
			t.Errorf("%s: got %v and %v", name, mean, standardError)
		}
	}
}
