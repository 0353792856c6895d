package bitboard

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/boardmill/boardmill/solver"
)

// BenchmarkSolve cycles through more distinct boards than a branch predictor can learn.
// Up to 8 cameras it also reports how many times faster that is than trying everything.
func BenchmarkSolve(b *testing.B) {
	for _, m := range []mix{
		{8, 8, 8, 6, "12345"}, {8, 8, 8, 0, "12345"}, {8, 8, 8, 6, "1"}, {8, 8, 8, 0, "1"}, {8, 8, 8, 0, "3"},
		{6, 7, 8, 4, "12345"}, {4, 16, 8, 6, "12345"}, {1, 64, 8, 6, "12345"},
		{8, 8, 9, 6, "12345"}, {8, 8, 12, 6, "12345"}, {8, 8, 16, 6, "12345"}, {8, 8, 16, 0, "12345"},
		{8, 8, 12, 6, "1"}, {8, 8, 16, 6, "1"}, {8, 8, 16, 0, "1"}, {8, 8, 16, 6, "3"},
	} {
		b.Run(fmt.Sprintf("%dx%d-c%d-w%d-t%s", m.height, m.width, m.cameras, m.walls, m.kinds), func(b *testing.B) {
			random := rand.New(rand.NewPCG(1, 0))
			boards := make([]solver.Grid, 1<<15)
			for i := range boards {
				boards[i] = m.board(random)
			}
			var s Solver
			var solved, nodes int64
			for b.Loop() {
				result, _ := s.Solve(boards[solved&(1<<15-1)], math.MaxInt64)
				solved++
				nodes += result.Nodes
			}
			b.ReportMetric(float64(nodes)/float64(solved), "nodes/op")
			if m.cameras <= judgeCameras {
				b.ReportMetric(peerSeconds(boards)*float64(solved)/b.Elapsed().Seconds(), "x-peer")
			}
		})
	}
}

// peerSeconds is the mean time that trying everything takes on a board.
func peerSeconds(boards []solver.Grid) float64 {
	start, tried := time.Now(), 0
	for ; tried < len(boards) && time.Since(start) < 200*time.Millisecond; tried++ {
		tryEverything(boards[tried])
	}
	return time.Since(start).Seconds() / float64(tried)
}
