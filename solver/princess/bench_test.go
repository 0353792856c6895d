package princess

import (
	"context"
	"fmt"
	"math"
	"testing"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/poll"
	"github.com/boardmill/boardmill/solver/princess/internal/grow"
)

func majority(size int) Rule { return Rule{GroupSize: size, MinS: size/2 + 1} }

var sink int64

// BenchmarkRun times a board of a long run, beside the plain scan of all its groups.
func BenchmarkRun(b *testing.B) {
	for _, c := range []struct{ side, size int }{{5, 7}, {6, 7}, {5, 8}, {6, 8}, {8, 7}, {5, 9}, {5, 13}} {
		random, rule := seeded(1), majority(c.size)
		boards, masks := make([]solver.Grid, 1<<16), make([]uint64, 1<<16)
		for i := range boards {
			boards[i] = randomBoard(random, c.side, c.side, 0.5)
			masks[i] = sMask(boards[i])
		}
		name := fmt.Sprintf("%dx%d-k%d", c.side, c.side, c.size)
		b.Run(name+"/solve", func(b *testing.B) {
			var s Solver
			ctx := b.Context()
			for _, board := range boards[:3000] {
				mustSolve(b, &s, board, rule)
			}
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				count, _ := s.Solve(ctx, boards[i%(1<<16)], rule)
				sink += count.Small
			}
		})
		b.Run(name+"/plain-scan", func(b *testing.B) {
			meter := poll.New(b.Context())
			groups := grow.Masks(&meter, c.side, c.side, c.size, 0)
			for i := 0; b.Loop(); i++ {
				sink += plainScan(groups, masks[i%(1<<16)], rule.MinS)
			}
		})
	}
}

// BenchmarkOne times a new solver on one board, beside Redelmeier's walk where that ends within seconds.
func BenchmarkOne(b *testing.B) {
	for _, c := range []struct {
		height, width, size int
		walks               bool
	}{{5, 5, 7, true}, {256, 256, 7, true}, {64, 64, 12, true}, {7, 7, 16, true}, {9, 9, 45, false}, {5, 60, 40, false}, {16, 16, 20, false}} {
		board, rule := randomBoard(seeded(1), c.height, c.width, 0.5), majority(c.size)
		name := fmt.Sprintf("%dx%d-k%d", c.height, c.width, c.size)
		b.Run(name+"/solve", func(b *testing.B) {
			for b.Loop() {
				mustSolve(b, new(Solver), board, rule)
			}
		})
		if !c.walks {
			continue
		}
		b.Run(name+"/plain-walk", func(b *testing.B) {
			s := new(Solver)
			hold(b, s, board, rule)
			for b.Loop() {
				if err := s.walkAlone(math.Inf(1)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkCensus(b *testing.B) {
	for _, size := range []int{7, 15} {
		b.Run(fmt.Sprintf("k%d", size), func(b *testing.B) {
			for b.Loop() {
				if _, err := Census(b.Context(), majority(size)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func mustSolve(tb testing.TB, s *Solver, board solver.Grid, rule Rule) Count {
	count, err := s.Solve(context.Background(), board, rule)
	if err != nil {
		tb.Helper()
		tb.Fatalf("%dx%d %+v: %v", board.Height, board.Width, rule, err)
	}
	return count
}
