package princess_test

import (
	"bytes"
	"math/big"
	"os"
	"testing"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/princess"
)

func filled(height, width int, letter byte) solver.Grid {
	return solver.Grid{Height: height, Width: width, Cells: bytes.Repeat([]byte{letter}, height*width)}
}

func solve(t *testing.T, s *princess.Solver, board solver.Grid, size, minS int) *big.Int {
	t.Helper()
	count, err := s.Solve(t.Context(), board, princess.Rule{GroupSize: size, MinS: minS})
	if err != nil {
		t.Fatalf("%dx%d, groups of %d: %v", board.Height, board.Width, size, err)
	}
	if count.Big == nil {
		return big.NewInt(count.Small)
	}
	if count.Big.IsInt64() || count.Small != 0 || count.String() != count.Big.String() {
		t.Errorf("got the malformed count %+v", count)
	}
	return count.Big
}

func isLong() bool { return os.Getenv("BOARDMILL_LONG") == "1" }

// OEIS A272435: groups of n cells on an n x n board.
func TestGroupsAsLargeAsTheSide(t *testing.T) {
	for i, want := range []int64{1, 4, 22, 113, 571, 2816, 13616, 64678, 302574, 1397318, 6382660, 28882214} {
		n := i + 1
		if got := solve(t, new(princess.Solver), filled(n, n, 'S'), n, n); got.Cmp(big.NewInt(want)) != 0 {
			t.Errorf("n = %d: got %v, want %d", n, got, want)
		}
	}
}

// OEIS A059525: groups of all sizes on an n x n board.
func TestGroupsOfAllSizes(t *testing.T) {
	published := []string{"1", "13", "218", "11506", "2301877", "1732082741", "4872949974666", "51016818604894742", "1980555831431088025753"}
	if !isLong() {
		published = published[:7]
	}
	for i, want := range published {
		n, sum, s := i+1, new(big.Int), new(princess.Solver)
		for size := 1; size <= n*n; size++ {
			sum.Add(sum, solve(t, s, filled(n, n, 'S'), size, size))
		}
		if sum.String() != want {
			t.Errorf("n = %d: got %v, want %s", n, sum, want)
		}
	}
}

// ladder counts the groups of a board of two rows by size and by S, column by column, in big integers.
func ladder(board solver.Grid, size, minS int) *big.Int {
	type state struct{ rows, cells, s int }
	total, ways := new(big.Int), map[state]*big.Int{}
	for column := range board.Width {
		ways[state{rows: 3}] = big.NewInt(1) // a group may start here
		next := map[state]*big.Int{}
		for from, count := range ways {
			for rows := 1; rows <= 3; rows++ {
				to := state{rows, from.cells, from.s}
				for row := range 2 {
					to.cells += rows >> row & 1
					if board.Cells[row*board.Width+column] == 'S' {
						to.s += rows >> row & 1
					}
				}
				switch {
				case rows&from.rows == 0:
				case to.cells == size && to.s >= minS:
					total.Add(total, count)
				case to.cells < size && to.cells+2*(board.Width-1-column) >= size:
					if next[to] == nil {
						next[to] = new(big.Int)
					}
					next[to].Add(next[to], count)
				}
			}
		}
		ways = next
	}
	return total
}

func TestCountsOfSeveralWords(t *testing.T) {
	const size = 150
	board := filled(2, 100, 'Y')
	for i := range board.Cells {
		if i*i%7 < 2 {
			board.Cells[i] = 'S'
		}
	}
	for _, minS := range []int{0, 64, 76} {
		got, want := solve(t, new(princess.Solver), board, size, minS), ladder(board, size, minS)
		if got.Cmp(want) != 0 || want.BitLen() < 96 {
			t.Errorf("at least %d S: got %v, want %v, which should need three limbs", minS, got, want)
		}
	}
}

func TestNearlyWholeBoards(t *testing.T) {
	// Two holes split a board only by cutting off a corner.
	for _, c := range []struct {
		side, holes int
		want        int64
	}{{1024, 0, 1}, {1024, 1, 1 << 20}, {30, 2, 900*899/2 - 4}} {
		got := solve(t, new(princess.Solver), filled(c.side, c.side, 'Y'), c.side*c.side-c.holes, 0)
		if got.Cmp(big.NewInt(c.want)) != 0 {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestLargeGroupsOfScarceS(t *testing.T) {
	board := filled(200, 200, 'Y')
	copy(board.Cells[20_010:], bytes.Repeat([]byte{'S'}, 100))
	if got := solve(t, new(princess.Solver), board, 60, 60); got.Int64() != 41 {
		t.Errorf("got %v runs of 60 in a line of 100, want 41", got)
	}
}
