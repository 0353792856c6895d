package princess_test

import (
	"bytes"
	"context"
	"errors"
	"math"
	"math/big"
	"testing"

	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/princess"
)

func judgeRule() princess.Rule { return princess.Rule{GroupSize: 7, MinS: 4} }

func census(t *testing.T, rule princess.Rule) []princess.CensusBin {
	t.Helper()
	bins, err := princess.Census(t.Context(), rule)
	if err != nil {
		t.Fatal(err)
	}
	return bins
}

func binSize(bin *princess.CensusBin) (boards int64) {
	for _, count := range bin.BoardsByS {
		boards += count
	}
	return boards
}

func TestDefaultCensus(t *testing.T) {
	bins := census(t, judgeRule())
	var boards, groups int64
	for i := range bins {
		boards += binSize(&bins[i])
		groups += binSize(&bins[i]) * bins[i].Answer
	}
	if boards != 1<<25 || groups != 1773<<25 || bins[0].Answer != 0 || binSize(&bins[0]) != 17107 {
		t.Errorf("got %d boards with %d groups, and the first bin %v", boards, groups, bins[0])
	}
	t.Run("holds a million generated boards", func(t *testing.T) { holdGeneratedBoards(t, bins) })
	t.Run("equals every board solved", func(t *testing.T) {
		if !isLong() {
			t.Skip("set BOARDMILL_LONG=1")
		}
		solveEveryBoard(t, bins)
	})
}

func holdGeneratedBoards(t *testing.T, bins []princess.CensusBin) {
	const boards = 1_000_000
	settings, _, err := gen.Sweep(solver.Princess, gen.Flags{})
	if err != nil {
		t.Fatal(err)
	}
	generator, err := gen.New(1, settings)
	if err != nil {
		t.Fatal(err)
	}
	var s princess.Solver
	found, cells := make([]float64, bins[len(bins)-1].Answer+1), make([]byte, 64)
	for id := range int64(boards) {
		count, err := s.Solve(t.Context(), generator.Board(id, cells), judgeRule())
		if err != nil {
			t.Fatal(err)
		}
		found[count.Small]++
	}
	// Pearson's statistic sees single bins; the greatest gap between the cumulative shares sees a drift.
	var chiSquare, surplus, gap float64
	for i := range bins {
		expected := float64(binSize(&bins[i])) * boards / (1 << 25)
		excess := found[bins[i].Answer] - expected
		chiSquare += excess * excess / expected
		surplus += excess
		gap = max(gap, math.Abs(surplus)/boards)
	}
	freedom := float64(len(bins) - 1)
	if math.Abs(chiSquare-freedom) > 4*math.Sqrt(2*freedom) || gap > 1.95/math.Sqrt(boards) {
		t.Errorf("chi-square is %.0f on %.0f degrees of freedom, and the greatest gap %.5f", chiSquare, freedom, gap)
	}
}

func solveEveryBoard(t *testing.T, bins []princess.CensusBin) {
	var s princess.Solver
	found, board := make([][26]int64, bins[len(bins)-1].Answer+1), filled(5, 5, 'Y')
	for mask := range 1 << 25 {
		for cell := range board.Cells {
			board.Cells[cell] = "YS"[mask>>cell&1]
		}
		count, err := s.Solve(t.Context(), board, judgeRule())
		if err != nil {
			t.Fatal(err)
		}
		found[count.Small][bytes.Count(board.Cells, []byte{'S'})]++
	}
	for i := range bins {
		if found[bins[i].Answer] != bins[i].BoardsByS {
			t.Fatalf("got %v, but solving gives %v", bins[i], found[bins[i].Answer])
		}
	}
}

// Among the boards with s cells S, the number on which one group qualifies follows from binomials alone.
func TestCensusMeansByNumberOfS(t *testing.T) {
	rules := []princess.Rule{{GroupSize: 14, MinS: 8}, {GroupSize: 1, MinS: 1}, {GroupSize: 3}, {GroupSize: 26}, {GroupSize: 2, MinS: 99}}
	for size := 1; isLong() && size <= 25; size++ {
		rules = append(rules, princess.Rule{GroupSize: size, MinS: size * 2 / 3})
	}
	choose := func(n, k int) int64 { return new(big.Int).Binomial(int64(n), int64(k)).Int64() }
	for _, rule := range rules {
		bins, all := census(t, rule), solve(t, new(princess.Solver), filled(5, 5, 'S'), rule.GroupSize, 0).Int64()
		var boards, groups [26]int64
		for i := range bins {
			if binSize(&bins[i]) == 0 || i > 0 && bins[i].Answer <= bins[i-1].Answer {
				t.Fatalf("%+v: bin %d is empty or out of order", rule, i)
			}
			for s, count := range bins[i].BoardsByS {
				boards[s] += count
				groups[s] += count * bins[i].Answer
			}
		}
		for s := range boards {
			var want int64
			for inside := rule.MinS; inside <= min(s, rule.GroupSize) && all > 0; inside++ {
				want += all * choose(rule.GroupSize, inside) * choose(25-rule.GroupSize, s-inside)
			}
			if boards[s] != choose(25, s) || groups[s] != want {
				t.Errorf("%+v, %d S: got %d boards with %d groups, want %d with %d", rule, s, boards[s], groups[s], choose(25, s), want)
			}
		}
	}
}

func TestCensusErrors(t *testing.T) {
	if _, err := princess.Census(t.Context(), princess.Rule{}); !errors.As(err, new(*solver.InputError)) {
		t.Errorf("got %v, want an input error", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if bins, err := princess.Census(ctx, judgeRule()); !errors.Is(err, context.Canceled) || bins != nil {
		t.Errorf("got %d bins and %v, want a cancellation", len(bins), err)
	}
}
