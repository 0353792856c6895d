package cctv

import (
	"fmt"
	"testing"
	"time"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/cctv/internal/cctvtest"
)

func (f family) String() string {
	return fmt.Sprintf("n%d-c%d-w%d-t%s", f.side, f.cameras, f.walls, f.types)
}

// benchmarkBoards solves a pool of boards in each iteration, and reports the time a board and a cell.
func benchmarkBoards(b *testing.B, count int, board func(seed int) solver.Grid) {
	b.Helper()
	boards := make([]solver.Grid, count)
	for seed := range boards {
		boards[seed] = board(seed)
	}
	var s Solver
	for b.Loop() {
		for _, board := range boards {
			if _, err := s.Solve(b.Context(), board); err != nil {
				b.Fatal(err)
			}
		}
	}
	each := float64(b.Elapsed()) / float64(b.N*count)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(each/1000, "µs/board")
	b.ReportMetric(each/float64(len(boards[0].Cells)), "ns/cell")
}

// BenchmarkBeyondTheJudge looks for a cliff just above the judge's 8x8 with 8 cameras.
func BenchmarkBeyondTheJudge(b *testing.B) {
	for _, types := range []string{"12345", "1"} {
		for _, c := range [][2]int{{8, 8}, {8, 9}, {8, 12}, {8, 16}, {8, 25}, {9, 9}, {12, 16}, {16, 25}} {
			side, cameras := c[0], c[1]
			b.Run(fmt.Sprintf("types=%s/%dx%d/cameras=%d", types, side, side, cameras), func(b *testing.B) {
				benchmarkBoards(b, 1000, func(seed int) solver.Grid {
					return cctvtest.Board(cctvtest.Random(seed), side, side, cameras, side*side/10, types)
				})
			})
		}
	}
}

func BenchmarkArea(b *testing.B) {
	for side := 32; side <= solver.MaxSide; side *= 2 {
		f := family{side, 10, 20, "12345"}
		b.Run(f.String(), func(b *testing.B) { benchmarkBoards(b, 2*solver.MaxSide/side, f.board) })
	}
}

func BenchmarkFamilies(b *testing.B) {
	for _, f := range []family{
		{16, 10, 20, "12345"}, {128, 10, 20, "12345"}, {64, 10, 10, "1"}, {128, 10, 10, "123"},
		{128, 2, 0, "2"}, {128, 2, 0, "3"}, {32, 5, 0, "1"}, {64, 3, 0, "1"}, {256, 10, 10, "1"},
	} {
		b.Run(f.String(), func(b *testing.B) { benchmarkBoards(b, 6, f.board) })
	}
}

// pollTimer is a context that notes the longest wait between two looks at it.
type pollTimer struct {
	*cctvtest.Fuse
	last    time.Time
	longest time.Duration
}

func (p *pollTimer) lap() {
	p.longest, p.last = max(p.longest, time.Since(p.last)), time.Now()
}

func (p *pollTimer) Err() error {
	p.lap()
	return p.Fuse.Err()
}

// BenchmarkOverrun reports the longest that a new solver goes without a look at its context, the wrapping up included.
func BenchmarkOverrun(b *testing.B) {
	const side = solver.MaxSide
	for _, f := range []family{{side, 10, 20, "12345"}, {side, 10, 10, "1"}, {side, 1, 1, "1"}, {side, 50, 20, "1"}} {
		board := f.board(1)
		b.Run(f.String(), func(b *testing.B) {
			var longest time.Duration
			for b.Loop() {
				for looks := 0; looks < 20_000; looks = 4*looks + 10 {
					timer := pollTimer{Fuse: cctvtest.NewFuse(looks), last: time.Now()}
					_, _ = new(Solver).Solve(&timer, board)
					timer.lap()
					longest = max(longest, timer.longest)
				}
			}
			b.ReportMetric(longest.Seconds()*1000, "ms-longest")
		})
	}
}
