package verify

import (
	"math/rand/v2"
	"testing"

	"github.com/boardmill/boardmill/cmd/internal/plain"
	"github.com/boardmill/boardmill/solver"
)

func TestRecountAgreesWithPlain(t *testing.T) {
	var r recounter
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(letters string) byte { return letters[random.IntN(len(letters))] }
	for trial := range 20_000 {
		board := solver.Grid{Height: 1 + random.IntN(1<<random.IntN(7))}
		board.Width = 1 + random.IntN(maskCells/board.Height)
		var facings []byte
		for range board.Height * board.Width {
			cell := pick("0000000000000000666612345")
			if board.Cells = append(board.Cells, cell); cell != '0' && cell != '6' {
				facings = append(facings, pick("URDL"))
			}
		}
		if trial%10 == 0 {
			board.Cells[random.IntN(len(board.Cells))] = pick("/7S\x00\xff01")
		}
		want, err := plain.BlindSpots(board, facings)
		if got, ok := r.blindSpots(board, facings); ok != (err == nil) || got != want {
			t.Fatalf("%dx%d %q facing %s: got %d, %v; want %d, %v", board.Height, board.Width, board.Cells, facings, got, ok, want, err)
		}
	}
}
