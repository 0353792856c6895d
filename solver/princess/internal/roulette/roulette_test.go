package roulette_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/poll"
	"github.com/boardmill/boardmill/solver/princess"
	"github.com/boardmill/boardmill/solver/princess/internal/roulette"
)

type family struct {
	name                      string
	height, width, size, minS int
	passes                    int // those of a hundredth of a second, or less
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
	const boards, estimatesOfEach = 5, 40
	for _, f := range []family{
		{"even", 12, 12, 14, 8, 90, everywhere(0.5)},
		{"sparse", 16, 16, 14, 8, 120, everywhere(0.22)},
		{"clustered", 20, 20, 14, 11, 90, inPatches},
		{"crowded", 6, 7, 26, 13, 90, everywhere(0.5)},
		{"narrow", 2, 40, 20, 11, 90, everywhere(0.5)},
	} {
		random, meter := rand.New(rand.NewPCG(1, 1941)), poll.New(t.Context())
		var stated, held float64
		var all roulette.Pass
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
				walker, passes := roulette.NewWalker(guide, random), make([]roulette.Pass, f.passes)
				for i := range passes {
					passes[i] = walker.Pass(&meter)
					all.Size += passes[i].Size
					all.Groups += passes[i].Groups / count
				}
				if mean, standardError := roulette.Mean(passes); mean > 0 {
					stated++
					if math.Abs(mean-count) <= 1.96*standardError {
						held++
					}
				}
			}
		}
		bias := all.Groups/all.Size - 1
		t.Logf("%s: %v of %v intervals hold the count, and the mean is off by %.4f", f.name, held, stated, bias)
		if stated < 0.9*boards*estimatesOfEach || held < 0.9*stated || held > 0.99*stated || math.Abs(bias) > 0.025 {
			t.Fail()
		}
	}
}

func TestNoEstimateWhoseErrorCannotBeTrusted(t *testing.T) {
	misses := slices.Repeat([]roulette.Pass{{Size: 8}}, 100)
	for name, passes := range map[string][]roulette.Pass{
		"few":      {{Size: 8, Groups: 1}, {Size: 8, Groups: 1}},
		"no group": misses,
		"one hit":  append(misses, roulette.Pass{Size: 8, Groups: 500}),
		"overflow": append(slices.Clone(misses), roulette.Pass{Size: 8, Groups: math.Inf(1)}),
	} {
		if mean, standardError := roulette.Mean(passes); mean != 0 || standardError != 0 {
			t.Errorf("%s: got %v and %v", name, mean, standardError)
		}
	}
}
