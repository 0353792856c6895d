package windows

import (
	"math/rand/v2"
	"testing"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/poll"
	"github.com/boardmill/boardmill/solver/princess/internal/packed"
	"github.com/boardmill/boardmill/solver/princess/internal/shapes"
)

// The tables of a class serve each of its sizes, through the vector code and through its twin.
func TestTablesAgreeWithShapes(t *testing.T) {
	random, meter := rand.New(rand.NewPCG(1, 1)), poll.New(t.Context())
	var counter shapes.Counter
	var board packed.Board
	for size := 2; size <= 8; size++ {
		built, minS := map[Class]*Tables{}, size/2+1
		for _, sides := range [][2]int{{5, 5}, {8, 8}, {2, 32}, {9, 9}, {32, 17}, {3, 22}, {3, 32}, {22, 3}, {size, 32}} {
			height, width := sides[0], sides[1]
			class := ClassOf(height, width, size)
			if built[class] == nil {
				built[class] = Build(&meter, height, width, size, minS)
			}
			for range 5 {
				board.Load(&solver.Grid{Height: height, Width: width, Cells: randomCells(random, height*width)})
				counter.Load(&board, size, size-minS)
				want := counter.Count(&meter, 0)
				if got, plain := built[class].Count(&board), built[class].slide(&board); got != want || plain != want {
					t.Fatalf("%v, groups of %d: got %d, and %d from the twin, want %d", sides, size, got, plain, want)
				}
			}
		}
	}
}

func TestJudgeMatchesItsTwin(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for minS := range 8 {
		judge := BuildJudge(minS)
		for i := range 5000 {
			cells := (*[25]byte)(randomCells(random, 25))
			if i%2 == 0 {
				cells[random.IntN(25)] = byte(random.Uint32())
			}
			if got, want := judge.Count(cells), judge.countPlain(cells); got != want {
				t.Fatalf("%q, at least %d S: got %d, want %d", cells, minS, got, want)
			}
		}
	}
}

func randomCells(random *rand.Rand, count int) []byte {
	cells := make([]byte, count)
	for i := range cells {
		cells[i] = "SY"[random.IntN(2)]
	}
	return cells
}
