package plain

import (
	"bytes"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/boardmill/boardmill/solver"
)

func grid(rows ...string) solver.Grid {
	return solver.Grid{Height: len(rows), Width: len(rows[0]), Cells: []byte(strings.Join(rows, ""))}
}

func filled(height, width int, cell byte) solver.Grid {
	return solver.Grid{Height: height, Width: width, Cells: bytes.Repeat([]byte{cell}, height*width)}
}

func randomGrid(random *rand.Rand, maxSide int, letters string) solver.Grid {
	board := filled(1+random.IntN(maxSide), 1+random.IntN(maxSide), 0)
	for i := range board.Cells {
		board.Cells[i] = letters[random.IntN(len(letters))]
	}
	return board
}

// sights spells out the directions that each type sees when it faces U, R, D and L.
var sights = map[byte][4]string{
	'1': {"U", "R", "D", "L"},
	'2': {"UD", "LR", "UD", "LR"},
	'3': {"UR", "RD", "DL", "LU"},
	'4': {"LUR", "URD", "RDL", "DLU"},
	'5': {"URDL", "URDL", "URDL", "URDL"},
}

// isWatched looks outwards from a cell for a camera that looks back.
func isWatched(board solver.Grid, facings []byte, cell int) bool {
	for back, step := range map[string][2]int{"D": {-1, 0}, "U": {1, 0}, "R": {0, -1}, "L": {0, 1}} {
		for row, column := cell/board.Width, cell%board.Width; inside(board, row, column); row, column = row+step[0], column+step[1] {
			at := row*board.Width + column
			if board.Cells[at] == '6' {
				break
			}
			if sight, isCamera := sights[board.Cells[at]]; isCamera {
				camera := at - bytes.Count(board.Cells[:at], []byte("0")) - bytes.Count(board.Cells[:at], []byte("6"))
				if strings.Contains(sight[strings.IndexByte("URDL", facings[camera])], back) {
					return true
				}
			}
		}
	}
	return false
}

func TestBlindSpotsAgreesWithLookingFromEachCell(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for range 2000 {
		board := randomGrid(random, 7, "00000000011234566")
		facings := make([]byte, len(cameraCells(board)))
		for i := range facings {
			facings[i] = "URDL"[random.IntN(4)]
		}
		want := 0
		for i, cell := range board.Cells {
			if cell == '0' && !isWatched(board, facings, i) {
				want++
			}
		}
		if got, err := BlindSpots(board, facings); got != want || err != nil {
			t.Fatalf("%+v facing %s: got %d and %v, want %d", board, facings, got, err, want)
		}
	}
}

func TestBlindSpotsOnTheLargestBoard(t *testing.T) {
	board := filled(solver.MaxSide, solver.MaxSide, '1')
	board.Cells[0], board.Cells[len(board.Cells)-1] = '0', '0'
	if blind, err := BlindSpots(board, bytes.Repeat([]byte("R"), len(board.Cells)-2)); blind != 1 || err != nil {
		t.Errorf("got %d, %v, want only the first cell blind", blind, err)
	}
}

func TestBadFacingsAreNamed(t *testing.T) {
	for facings, want := range map[string]string{"U": "found 1 facings, expected 2", "UUU": "found 3", "Ur": `"r" for camera 2`} {
		if _, err := BlindSpots(grid("105"), []byte(facings)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", facings, err, want)
		}
	}
	if _, err := BlindSpots(grid("107"), []byte("UU")); err == nil {
		t.Error("accepted the cell 7")
	}
}

func TestMinBlindSpotsIsTheLeastRecount(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 0))
	for range 500 {
		board := randomGrid(random, 5, "00000000000001234566")
		facings := make([]byte, len(cameraCells(board)))
		if len(facings) > 5 {
			continue
		}
		want := math.MaxInt
		for turns := range 1 << (2 * len(facings)) {
			for i := range facings {
				facings[i] = "URDL"[turns>>(2*i)&3]
			}
			blind, _ := BlindSpots(board, facings)
			want = min(want, blind)
		}
		if got, ok := MinBlindSpots(board, math.MaxInt64); got != want || !ok {
			t.Fatalf("%+v: got %d, %v, want %d", board, got, ok, want)
		}
	}
}

func TestMinBlindSpotsRefuses(t *testing.T) {
	for name, c := range map[string]struct {
		board    solver.Grid
		maxSteps int64
	}{
		"a small budget":       {grid("1010", "0101"), 100},
		"more than 2^63 steps": {filled(solver.MaxSide, solver.MaxSide, '4'), math.MaxInt64},
		"a bad cell":           {grid("S"), 100},
	} {
		if _, ok := MinBlindSpots(c.board, c.maxSteps); ok {
			t.Errorf("answered in spite of %s", name)
		}
	}
}

func BenchmarkMinBlindSpots(b *testing.B) {
	board := grid("10000060", "00200000", "06000300", "00040000", "60000010", "00500600", "03000000", "00060046")
	for b.Loop() {
		MinBlindSpots(board, math.MaxInt64)
	}
}
