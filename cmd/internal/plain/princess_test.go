package plain

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/boardmill/boardmill/solver"
)

// flood returns the part of a set of cells that is connected to one cell.
func flood(board solver.Grid, set uint, row, column int, found uint) uint {
	if !inside(board, row, column) || (set&^found)>>(row*board.Width+column)&1 == 0 {
		return found
	}
	found |= 1 << (row*board.Width + column)
	for _, step := range [][2]int{{0, 1}, {0, -1}, {1, 0}, {-1, 0}} {
		found = flood(board, set, row+step[0], column+step[1], found)
	}
	return found
}

func countSubsets(board solver.Grid, groupSize, minS int) (count int64) {
	for set := range uint(1) << len(board.Cells) {
		size, s, last := 0, 0, 0
		for i, cell := range board.Cells {
			if set>>i&1 == 1 {
				size, last = size+1, i
				if cell == 'S' {
					s++
				}
			}
		}
		if size == groupSize && s >= minS && flood(board, set, last/board.Width, last%board.Width, 0) == set {
			count++
		}
	}
	return count
}

func TestCountGroupsAgreesWithEverySubset(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 0))
	for range 400 {
		board := randomGrid(random, 4, "SY")
		groupSize := 1 + random.IntN(len(board.Cells)+1)
		minS := random.IntN(1 + random.IntN(groupSize+2))
		want := countSubsets(board, groupSize, minS)
		if got, ok := CountGroups(board, groupSize, minS, math.MaxInt64); got != want || !ok {
			t.Fatalf("%+v, %d of %d: got %d, %v, want %d", board, minS, groupSize, got, ok, want)
		}
	}
}

func TestCountGroupsMatchesOEISA272435(t *testing.T) {
	for i, want := range []int64{1, 4, 22, 113, 571, 2816, 13616, 64678} {
		if got, ok := CountGroups(filled(i+1, i+1, 'S'), i+1, 1, 1e6); got != want || !ok {
			t.Errorf("side %d: got %d, %v, want %d", i+1, got, ok, want)
		}
	}
}

func TestCountGroupsGivesNoPartialCount(t *testing.T) {
	for _, board := range []solver.Grid{filled(5, 5, 'S'), filled(1, solver.MaxSide, 'S'), filled(solver.MaxSide, solver.MaxSide, 'S'), grid("0")} {
		if count, ok := CountGroups(board, 7, 4, 10000); ok || count != 0 {
			t.Errorf("%dx%d: got %d, %v", board.Height, board.Width, count, ok)
		}
	}
	if _, ok := CountGroups(filled(solver.MaxSide, solver.MaxSide, 'S'), 500, 4, 1e15); ok {
		t.Error("counted groups of 500")
	}
}

func BenchmarkCountGroups(b *testing.B) {
	for b.Loop() {
		CountGroups(filled(5, 5, 'S'), 7, 4, math.MaxInt64)
	}
}
